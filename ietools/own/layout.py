"""Find the first symbol, the names and the codes from the values at the top of a file.

No heading is read for its meaning. Where the values leave two fair readings, the error names the
option that settles it. Lines and columns count from 1.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ietools.own import margins
from ietools.own.numerals import MISSING, SIGNS, any_number, counts, is_number
from ietools.own.rows import Options, Row, canonical, option

NO_TABLE = "it has no table of numbers with a row a symbol. An empty cell is never taken for 0"


class Layout(NamedTuple):
    """The line of the first symbol, the column of names (or 0), and the columns of numbers."""

    start: int
    names: int
    codes: list[int]
    longest: int  # name

    def could_be_symbol(self, name: str, cells: Iterable[str]) -> bool:
        """Could a row with no number be a symbol's, and not a title or a remark?"""
        marked = any(cell and MISSING.fullmatch(cell) for cell in cells)
        return bool(name) and (marked or (" " not in name and len(name) <= 2 * self.longest))


def find(top: pd.DataFrame, options: Options, unit: str) -> Layout:
    """Work out the layout from the `top` rows, as text. A file's `unit` is the line or the row."""
    every = top.map(any_number).drop(columns=[options.name_column], errors="ignore")
    if not (top == "+").any(axis=None):
        every = every.mask(top.isin(list(SIGNS)))  # a dash then stands for nothing
    values = every.loc[(options.skip or 0) + 1 :].dropna(how="all")
    numeric = options.columns or list(map(int, values.columns[values.notna().mean() > 0.5]))
    if not numeric or values.empty:
        raise ValueError(NO_TABLE)
    if lacking := set(numeric) - set(values.columns):
        raise ValueError(f"columns has {min(lacking)}, which is empty or holds the names")
    values = values.loc[values[numeric].notna().all(axis=1).idxmax() :]
    first = top.loc[values.index[0], (top != "").any()]
    if len(values) > 1 and not first.iloc[0] and counts(first.iloc[1:].map(any_number)):
        values = values.iloc[1:]  # pandas numbers the columns, after an empty corner

    names = options.name_column
    if names is None:
        names = _name_column(top, values, numeric, options)
    elif names > top.shape[1]:
        raise ValueError(f"name_column is {names}, but there are {top.shape[1]} columns")
    codes = options.columns or [column for column in numeric if column > names] or numeric
    labels = top[names or codes[0]]
    start = int(values.index[0]) if options.skip is None else options.skip + 1
    layout = Layout(start, names, codes, int(labels[values.index].str.len().max()))
    if options.skip is None and (doubt := _doubt(top[codes], labels, every[codes], layout)):
        line, reason = doubt
        wanted = canonical(labels[line]) in options.symbols + options.unseen
        if wanted or not (names and options.symbols):
            raise ValueError(
                f"{Row(f'{unit} {line}', labels[line])} could be a title or header, or a symbol"
                f"{reason}. To leave it out, give {option('skip', line)}; to keep it, give "
                f"{option('skip', line - 1)}"
            )
    if options.columns is None:
        margins.check_columns(values[codes].dropna(), named=names > 0)
    return layout


def text_names(cells: pd.DataFrame) -> int:
    """The first column of text in which most rows differ, or 0."""
    for column in cells.columns:
        texts = cells[column].dropna().astype(str).replace("", None).dropna()
        numbers = texts.map(any_number).astype(float)
        worded = numbers.isna().mean() >= 0.5 and (numbers % 1 > 0).mean() < 0.3
        if worded and 2 * texts.nunique() > len(cells):
            return int(column)
    return 0


def _name_column(
    top: pd.DataFrame, values: pd.DataFrame, numeric: list[int], options: Options
) -> int:
    body, above = top.loc[values.index], top.loc[: values.index[0] - 1, numeric] != ""
    text, first = text_names(body.drop(columns=numeric)), values[numeric[0]]
    before = [column for column in numeric if column < text]
    ask = option("name_column", text)
    if text and options.names is not None:
        raise ValueError(f"it has names already; to replace them, give {ask} too")
    if options.columns:
        return text
    if text and not before:
        parts = body[text].str.extract(r"^(.*[^\s,;:|])[\s,;:|]+(.+)$").fillna("")
        if parts[0].is_unique and parts[1].map(is_number).all():
            raise ValueError(
                f"every name ends in a number, as {body[text].iloc[0]!r} does, which could belong "
                f"to its code. Use one separator throughout, or give {ask} to keep the names whole"
            )
    if text and before != numeric:
        if all(counts(values[column]) for column in before):  # they only number the rows
            return text
        raise ValueError(
            f"there are numbers on both sides of the text in column {text}. To leave out the "
            f"earlier ones, give {ask}; or choose with columns= (--columns)"
        )
    # Numbers can be names if most of them differ, and they are whole or in order.
    tidy = not (first % 1).any() or (first.is_monotonic_increasing and not text)
    varied = first.nunique() > max(2, len(first) / 2)
    worded = (first.isna() & (body[numeric[0]] != "") & values[numeric[-1]].notna()).any()
    if len(numeric) == 1 or not (worded or (tidy and varied)):
        return text
    headers = above[above.sum(axis=1) >= len(numeric) - 1]
    if len(headers) and not headers[numeric[0]].any():
        return numeric[0]  # pandas and R give them no heading
    if options.names is not None and not counts(first):
        return 0
    raise ValueError(
        f"column {numeric[0]} holds numbers, which could be names or part of the codes. For names, "
        f"give {option('name_column', numeric[0])}; for codes, give {ask}"
    )


def _doubt(
    cells: pd.DataFrame, names: pd.Series, values: pd.DataFrame, layout: Layout
) -> tuple[int, str] | None:
    """The first line of numbers if it may be a header, or the one above if it may be a symbol."""
    start, signs = layout.start, cells.loc[layout.start].isin(list(SIGNS)).any()
    body = values.loc[start:].dropna()
    if not names[start] or (not signs and _like_labels(body, names[body.index])):
        return start, ""
    if start == cells.index[0]:
        return None
    line = int(cells.index[cells.index < start][-1])
    row, lacking = list(map(str, cells.loc[line])), values.loc[line].isna()
    partial = not lacking.all() and (names[line] or not layout.names)
    blank = all(map(MISSING.fullmatch, row)) and layout.could_be_symbol(names[line], row)
    return (line, f" with no number in column {lacking.idxmax()}") if partial or blank else None


def _like_labels(values: pd.DataFrame, names: pd.Series) -> bool:
    """Could the first row's numbers label the columns, as angles or years do?

    They could if they are two of these: round, in order, unlike the other rows. If some are equal,
    they must all be far from the other rows, and not be mere zeros.
    """
    if len(values) < 2:
        return False
    row, rest, name = values.iloc[0].to_numpy(), values.iloc[1:].to_numpy(), names.iloc[0]
    far = np.abs(row - row.clip(rest.min(), rest.max())) > np.ptp(rest) / 4
    if not (values.iloc[0].is_unique or (far.all() and row.any())):
        return False
    steps, whole = np.diff(row), not (row % 1).any()
    even = len(row) > 2 and np.allclose(steps, steps[0])
    rising = len(row) > 2 and (steps > 0).all() and (np.diff(rest) > 0).all(axis=1).mean() < 0.5
    apart = far.mean() >= 0.5 or whole == (rest % 1).any()
    longer = not is_number(name) and len(name) > names.iloc[1:].str.len().max() + 1
    unlike = (apart and len(row) > 1) or (longer and not np.isin(row, rest).all())
    hints = [whole or even or len(row) > 5, even or rising, unlike]
    return counts([any_number(name), *row]) or sum(map(bool, hints)) >= 2
