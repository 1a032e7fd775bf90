"""Refuse a file's row or column of numbers that may only total or count the others."""

import numpy as np
import pandas as pd

from ietools._checks import Array
from ietools.own.numerals import counts
from ietools.own.rows import Options, Row, canonical


def check_rows(rows: list[Row], codes: Array, options: Options) -> None:
    """Compare the first row with the others, and each of the last three with those above it."""
    others = {i: codes[:i] for i in range(len(rows))[-3:]}
    if options.skip is None:
        others[0] = codes[1:]
    for i, rest in others.items():
        if (word := _summary(codes[i], rest)) and canonical(rows[i].name) not in options.unseen:
            raise ValueError(
                f"{rows[i]} is the {word} of {len(rest):,} other rows, so it may be no symbol. "
                "Delete it, or list the rows to keep in symbols= (--symbols)"
            )


def check_columns(values: pd.DataFrame, named: bool) -> None:
    """Look for a column that counts the rows, or a first or last one that totals the others.

    In a table that is not `named`, ``name_column=`` has settled whether the first may count.
    """
    if len(values) < 4 or values.shape[1] < 2:
        return
    table, last = values.to_numpy().T, values.shape[1] - 1
    for i, part in enumerate(table):
        word = i in (0, last) and np.ptp(part) and _summary(part, np.delete(table, i, axis=0))
        if word or ((i or named) and counts(part - np.floor(part[0]))):
            job = f"is the {word} of the others" if word else "counts the rows"
            span = f"{values.columns[0]}-{values.columns[-1]}"
            raise ValueError(
                f"column {values.columns[i]} {job}, so it may be no part of the codes. List the "
                f"columns to keep, with or without it, as in columns={span!r} (--columns {span})"
            )


def _summary(part: Array, rest: Array) -> str | None:
    """Say whether `part` is the sum or the mean of the rows of `rest`, allowing for rounding."""
    if len(rest) < (2 if len(part) > 3 else 3) or len(part) < 2 or not part.any():
        return None  # so few numbers often agree by chance
    features = len(part) < 8 and np.isin(np.vstack([part, rest]), (-1, 0, 1)).all()
    if features and (np.count_nonzero(rest, axis=1) != 1).any():
        return None  # and so do a few features, unless the rest are one-hot
    for word, whole in {"sum": rest.sum(axis=0), "mean": rest.mean(axis=0)}.items():
        error = (np.ptp(rest, axis=0) + np.abs(whole - rest.mean(axis=0))) / 100
        if len(part) > 2 and (part % 1).any() and (part == part.round(1)).all():
            error = error.clip(0.05)  # it may have been cut to one decimal place
        if (np.abs(part - whole) <= error + 1e-12 * np.abs(whole)).all():
            return word
    return None
