"""Sliders over a figure: ipywidgets under a kernel, and native sliders on the static site."""

import html
import itertools
import json
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ietools import display

MAX_FRAMES = 400
PLOTLY = "application/vnd.plotly.v1+json"


class Explorer:
    """Sliders over a function that returns a figure, or a list of figures to set side by side.

    Args:
        draw: takes a value for each slider, by name.
        about: the caption. By default, the figures' own descriptions.
        start: the value at which a slider opens. By default, its first.
        free: whether `draw` takes numbers that are not listed. A kernel then offers a box to
            type one in.
        sliders: the values of each slider. Together they may have up to 400 positions.
            One with two or three values is shown as a row of buttons.
    """

    def __init__(
        self,
        draw: Callable[..., Any],
        /,
        *,
        about: str | None = None,
        start: Mapping[str, Any] | None = None,
        free: bool = False,
        **sliders: Iterable[Any],
    ) -> None:
        self.draw, self.about, self.free = draw, about, free
        self.sliders = {name: _values(name, values) for name, values in sliders.items()}
        if (positions := math.prod(map(len, self.sliders.values()))) > MAX_FRAMES:
            raise ValueError(f"the sliders have {positions:,} positions; the limit is {MAX_FRAMES}")
        self.start = {name: values[0] for name, values in self.sliders.items()}
        for name, value in (start or {}).items():
            if value not in self.sliders.get(name, []):
                raise ValueError(f"start sets {name}={value!r}, which is not a value of a slider")
            self.start[name] = self.sliders[name][self.sliders[name].index(value)]

    def frame(self, **values: Any) -> list[Any]:
        """Return the figures at these values, and at the start for the other sliders."""
        drawn = self.draw(**self.start | values)
        return list(drawn) if isinstance(drawn, list | tuple) else [drawn]

    def widget(self) -> Any:
        """Return the live form, which calls `draw` each time a slider is released."""
        import ipywidgets as widgets

        values, caption = dict(self.start), widgets.HTML()
        panels = widgets.HBox(layout={"flex_flow": "row wrap"})

        def show(outputs: list[dict[str, Any]], about: str) -> None:
            if len(panels.children) != len(outputs):
                layout = {"flex": "1 1 320px", "min_width": "0", "min_height": "380px"}
                panels.children = [widgets.Output(layout=layout) for _ in outputs]
            for panel, data in zip(panels.children, outputs, strict=True):
                panel.outputs = ({"output_type": "display_data", "data": data, "metadata": {}},)
            caption.value = html.escape(about)

        def draw() -> None:
            figures = self.frame(**values)
            # Colab draws only what plotly's renderer for it gives.
            outputs = [f._repr_mimebundle_() | {PLOTLY: json.loads(f.to_json())} for f in figures]
            show(outputs, self._caption(figures))

        def redraw(**changed: Any) -> None:
            values.update(changed)
            try:
                draw()
            except Exception as error:  # a widget would hide it in a log, and keep the old plot
                show([{"text/plain": f"{type(error).__name__}: {error}"}], "")

        def control(name: str, options: list[Any]) -> Any:
            few = len(options) <= display.MAX_BUTTONS
            slider = (widgets.ToggleButtons if few else widgets.SelectionSlider)(
                options=[(display.label(option), option) for option in options],
                value=values[name],
                description=name.replace("_", " "),
                style={"description_width": "initial"},
            )
            if few:
                slider.style.button_width = "auto"
            else:
                slider.continuous_update, slider.layout.width = False, "32em"
            if not self.free or not all(isinstance(option, int | float) for option in options):
                slider.observe(lambda change: redraw(**{name: change.new}), "value")
                return slider
            kind = (
                widgets.IntText if all(isinstance(o, int) for o in options) else widgets.FloatText
            )
            box = kind(values[name], description="or type", layout={"width": "14em"})
            widgets.dlink((slider, "value"), (box, "value"))
            box.observe(lambda change: redraw(**{name: change.new}), "value")
            return widgets.HBox([slider, box])

        draw()
        return widgets.VBox([*itertools.starmap(control, self.sliders.items()), panels, caption])

    def _caption(self, figures: list[Any]) -> str:
        return self.about or " ".join(dict.fromkeys(map(display.description, figures)))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not display.building():
            return self.widget()._repr_mimebundle_(**options)
        positions = list(itertools.product(*self.sliders.values()))
        frames = [self.frame(**dict(zip(self.sliders, at, strict=True))) for at in positions]
        return display.bundle(
            frames,
            self._caption(frames[positions.index(tuple(self.start.values()))]),
            {name.replace("_", " "): values for name, values in self.sliders.items()},
            [values.index(self.start[name]) for name, values in self.sliders.items()],
        )


def _values(name: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"slider {name} needs a list of values, not {values!r}")
    first = itertools.islice(values, MAX_FRAMES + 1)
    listed = [value.item() if isinstance(value, np.generic) else value for value in first]
    if len(listed) > MAX_FRAMES:
        raise ValueError(f"slider {name} has too many values; the limit is {MAX_FRAMES}")
    if len(listed) < 2 or len(set(map(display.label, listed))) < len(listed):
        raise ValueError(f"slider {name} needs two or more values that all differ, not {listed}")
    return listed
