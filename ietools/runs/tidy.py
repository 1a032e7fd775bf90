"""The results of a sweep as one tidy table."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ietools.results import Result


def factors(results: Mapping[Any, Result], names: Sequence[str]) -> list[tuple[Any, ...]]:
    """Split each label of a sweep into a value for each name."""
    if not isinstance(results, Mapping) or not all(isinstance(r, Result) for r in results.values()):
        raise TypeError("results must be a dict from labels to results, as from sweep")
    if not results:
        raise ValueError("results is empty; give at least one")
    labels = [label if isinstance(label, tuple) else (label,) for label in results]
    for label in labels:
        if len(label) != len(names):
            raise ValueError(f"names must name each part of a label such as {label}, not {names}")
    return labels


def table(results: Mapping[Any, Result], names: Sequence[str] | str = "condition") -> pd.DataFrame:
    """Return a sweep as one DataFrame, with a row a run.

    Args:
        results: as from `sweep` or `stored`.
        names: a column name for each part of the labels, such as ``["letters", "dim"]``.

    Returns:
        Those columns, then ``run``, the columns of `Result.table`, and ``wins``.
    """
    names = [names] if isinstance(names, str) else list(names)
    labels = factors(results, names)
    runs = [result.table().assign(wins=result.wins).reset_index() for result in results.values()]
    measured = pd.concat(runs, ignore_index=True)
    if len({*names, *measured}) < len(names) + measured.shape[1]:
        raise ValueError(f"names must differ from each other and from {list(measured)}")
    rows = [label for label, part in zip(labels, runs, strict=True) for _ in range(len(part))]
    return pd.concat([pd.DataFrame(rows, columns=names), measured], axis=1)
