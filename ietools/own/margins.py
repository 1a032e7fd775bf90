"""Refuse a file's row or column of numbers that may only total or count the others."""

import numpy as np
import pandas as pd

from ietools._checks import Array
from ietools.own.numerals import counts
from ietools.own.rows import Options, Row, canonical


def check_rows(rows: list[Row], codes: Array, options: Options) -> None:
    """Look at the first and the last row, unless they were asked for."""
    for i in () if options.symbols else (-1, 0) if options.skip is None else (-1,):
        word = _summary(codes[i], np.delete(codes, i, axis=0))
        if word and canonical(rows[i].name) not in options.unseen:
            raise ValueError(
                f"{rows[i]} is the {word} of the other rows, so it may be no symbol. Delete it, "
                "or list the rows to keep in symbols= (--symbols)"
            )


def check_columns(values: pd.DataFrame, named: bool) -> None:
    """Look for a column that counts the rows, or a last one that totals the others."""
    if len(values) < 4 or values.shape[1] < 2:
        return
    unsettled = values.columns[0 if named else 1 :]  # name_column= has settled the first
    jobs = {column: "counts the rows" for column in unsettled if counts(values[column])}
    *others, last = values.to_numpy().T
    if np.ptp(last) and (word := _summary(last, np.array(others))):
        jobs[values.columns[-1]] = f"is the {word} of the others"
    for column, job in jobs.items():
        span = f"{values.columns[0]}-{values.columns[-1]}"
        raise ValueError(
            f"column {column} {job}, so it may be no part of the codes. List the columns to keep, "
            f"with or without it, as in columns={span!r} (--columns {span})"
        )


def _summary(part: Array, rest: Array) -> str | None:
    """Say whether `part` is the sum or the mean of the rows of `rest`, allowing for rounding."""
    if len(rest) < (2 if len(part) > 3 else 3) or len(part) < 2 or not part.any():
        return None  # so few numbers often agree by chance
    for word, whole in {"sum": rest.sum(axis=0), "mean": rest.mean(axis=0)}.items():
        scale = np.ptp(rest, axis=0) + np.abs(whole - rest.mean(axis=0))
        if (np.abs(part - whole) <= scale / 100 + 1e-12 * np.abs(whole)).all():
            return word
    return None
