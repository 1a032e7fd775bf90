"""Figures of encodings and results. Each returns a plotly figure, and none trains anything.

Each takes `title`, `about` (its description in words) and any plotly layout setting.
"""

from ietools.plots.figures import (
    band,
    code,
    gaps,
    gram,
    heatmap,
    losses,
    rating_map,
    ratings,
    sweep,
    words,
)
from ietools.style import figure

__all__ = [
    "band",
    "code",
    "figure",
    "gaps",
    "gram",
    "heatmap",
    "losses",
    "rating_map",
    "ratings",
    "sweep",
    "words",
]
