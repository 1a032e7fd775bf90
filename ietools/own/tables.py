"""Get the chosen rows and their codes from a file, a DataFrame or an array."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from ietools._checks import Array
from ietools.own import layout, margins, sources, values
from ietools.own.choosing import pick
from ietools.own.numerals import is_number
from ietools.own.rows import Options, Reading, Row, some

TOP = 100  # rows that show a table's layout


def from_frame(frame: pd.DataFrame, options: Options, reading: Reading) -> tuple[list[Row], Array]:
    """Every row is a symbol, and every column a coordinate unless it is mere text."""
    cells = frame.copy(deep=False)
    cells.columns = pd.RangeIndex(2, frame.shape[1] + 2)  # the index is column 1
    names = options.name_column
    if names is None:
        names = _frame_names(cells.head(TOP))
    if lacking := {max(names, 2), *(options.columns or ())} - set(cells.columns):
        raise ValueError(f"it has no column {min(lacking)}; its index counts as column 1")
    if names > 1:
        reading.notes.append(f"The names are under {frame.columns[names - 2]!r}.")
    columns = values.code_columns(cells, names, [], options, reading)
    labels = cells[names] if names > 1 else frame.index if names else pd.RangeIndex(len(frame))
    texts = ("" if pd.isna(label) is True else str(label) for label in labels)
    table = ((Row(f"row {i}", text.strip() or text), i) for i, text in enumerate(texts))
    rows, places = pick(table, len(columns), options, reading)
    return rows, values.codes(rows, cells.iloc[places][columns], ".", options, reading)


def _frame_names(top: pd.DataFrame) -> int:
    """The index holds the names, unless it is whole numbers and a column of text does."""
    worded = top.select_dtypes(exclude=["number", "bool"])
    if worded.empty or not pd.api.types.is_integer_dtype(top.index):
        return 1
    if not (names := layout.text_names(worded)) and 2 in worded and worded[2].is_unique:
        raise ValueError(
            "its first column holds numbers as text, which could be names or part of the codes. "
            "For names, give name_column=2; for codes, give name_column=1"
        )
    return names or 1


def from_file(path: Path, options: Options, reading: Reading) -> tuple[list[Row], Array]:
    """Find the table in a text file or a workbook, among its titles, headers and remarks."""
    separator, records = sources.records(path, options, reading)
    records = (r for r in records if r[0] >= (options.skip or 0) and any(map(str.strip, r[1])))
    top, unit = dict(itertools.islice(records, TOP)), "line" if separator else "row"
    if not top:
        raise ValueError(layout.NO_TABLE)
    found = layout.find(_grid(top), options, unit)
    width, passed, number = max(found.names, *found.codes), list[Row](), itertools.count()

    def symbols() -> Iterator[tuple[Row, str]]:
        for line, cells in itertools.chain(top.items(), records):
            cells += [""] * (width - len(cells))
            name = cells[(found.names or found.codes[0]) - 1]
            row = Row(f"{unit} {line}", name.strip() or name)  # a quoted space is a name
            if line >= found.start and (
                any(is_number(cells[column - 1].strip()) for column in found.codes)
                or found.could_be_symbol(row.name, (cells[column - 1] for column in found.codes))
            ):
                # One string takes far less memory than a list, until the size has been checked.
                yield row if found.names else Row(row.place, str(next(number))), "\0".join(cells)
            else:
                passed.append(Row(row.place, next(filter(str.strip, cells))))

    rows, texts = pick(symbols(), len(found.codes), options, reading)
    for row, text in zip(rows, texts, strict=True):
        sources.check_decoded(row.place, text)
    if passed:
        reading.notes.append(f"Left out as titles, headers or remarks: {some(passed)}.")
    if found.names:
        reading.notes.append(f"The names are in column {found.names}.")
    cells = _grid({i: text.split("\0") for i, text in enumerate(texts)})
    if found.names < min(found.codes):
        cells = cells.loc[:, found.names :]  # earlier columns are left out
    columns = values.code_columns(cells, found.names, found.codes, options, reading)
    codes = values.codes(rows, cells[columns], "," if separator == ";" else ".", options, reading)
    if not options.symbols:
        margins.check_rows(rows, codes, options)
    return rows, codes


def _grid(rows: dict[int, list[str]]) -> pd.DataFrame:
    """Rows of any lengths as one table of text, with its columns counted from 1."""
    width = max(map(len, rows.values()))
    padded = [[*map(str.strip, row), *[""] * (width - len(row))] for row in rows.values()]
    return pd.DataFrame(padded, list(rows), range(1, width + 1), dtype=object)
