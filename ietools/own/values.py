"""Turn the cells of the chosen rows into codes. A cell that is a number already stays as it is."""

import re
import reprlib
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd

from ietools._checks import Array
from ietools.own.numerals import MISSING, SIGNS, decimal_mark, is_number, number
from ietools.own.rows import Options, Reading, Row, option, refuse, some


def code_columns(
    cells: pd.DataFrame, names: int, known: list[int], options: Options, reading: Reading
) -> list[int]:
    """All columns but those of the names and of mere text. Some are `known` to be codes."""
    if options.columns:
        return options.columns
    others = [int(column) for column in cells.columns.difference([names, *known])]
    text = [column for column in others if _is_text(cells[column])]
    if text:
        reading.notes.append(f"Columns with no numbers were left out: {some(text)}.")
    return sorted({*known, *others} - {*text})


def _is_text(column: pd.Series) -> bool:
    """Is this mere text? Cells such as ``3 cm`` or ``+,-`` are more, and so are yes and no."""
    if column.dtype.kind != "O":
        return False
    cells = ["" if pd.isna(cell) is True or str(cell) == "NA" else cell for cell in column]
    if any(not isinstance(cell, str) or is_number(cell.strip()) for cell in cells):
        return False
    filled = list(filter(None, cells))
    if len(set(cells)) == 2 and min(map(len, filled)) <= 3:
        return False
    return 2 * sum(bool(re.match(r"\W*\d|[-+],", cell)) for cell in filled) <= len(filled)


def codes(
    rows: list[Row], cells: pd.DataFrame, usual: str, options: Options, reading: Reading
) -> Array:
    """Return the codes, with shape (symbols, dim). `usual` is the likelier decimal mark."""
    worded = cells.loc[:, [dtype.kind not in "biuf" for dtype in cells.dtypes]]
    texts = [cell for cell in worded.to_numpy().ravel() if isinstance(cell, str)]
    decimal = options.decimal or decimal_mark(texts, usual)
    if decimal == "," and any("," in cell for cell in texts):
        reading.notes.append("The decimal mark is a comma.")

    def value(cell: object) -> float:
        if isinstance(cell, str):
            return number(cell.strip(), decimal)
        return float(cell) if isinstance(cell, Real | Decimal | np.bool_) else np.nan

    values = np.column_stack(
        [
            list(map(value, column)) if label in worded else column.to_numpy(float, na_value=np.nan)
            for label, column in cells.items()
        ]
    )
    bad = ~np.isfinite(values)
    if (sparse := bad.mean(axis=0) > 0.5).any():
        j = int(sparse.argmax())
        i = int((bad[:, j] == bad[:, j].all()).argmax())  # a row with a number, if there is one
        raise ValueError(
            f"{rows[i]} has {reprlib.repr(cells.iat[i, j])} in column {cells.columns[j]}, where "
            "most rows have no number. Write one in every row, or choose with columns= (--columns)"
        )
    faults = [(i, int(bad[i].argmax())) for i in np.flatnonzero(bad.any(axis=1)).tolist()]
    refuse([_fault(rows[i], cells.columns[j], cells.iat[i, j]) for i, j in faults])
    if (signs := cells.isin(list(SIGNS)).to_numpy()).any():
        _check_signs(rows, cells, values, signs)
        reading.notes.append("A + is 1, and a − is −1.")
    parts = list(values.T[:, :, None])
    for j in np.flatnonzero(((values >= 0) & (values % 1 == 0)).all(axis=0)).tolist():
        if options.bits or (options.bits is None and isinstance(cells.iat[0, j], str)):
            parts[j] = _bits(cells.iloc[:, j], parts[j], options.bits, len(parts) == 1, reading)
    return np.hstack(parts)


def _fault(row: Row, column: object, cell: object) -> str:
    place = f"in column {column}"
    if re.fullmatch(r"[-+0](, ?[-+0])+", str(cell)) and str(cell).strip("0, "):
        return (
            f"{row} has {cell!r} {place}, which is a contour: the feature changes during the "
            "sound. Write one value there, or choose other rows with symbols= (--symbols)"
        )
    if MISSING.fullmatch(str(cell)):
        return f"{row} has a missing value {place}, which needs a number"
    return f"{row} has {reprlib.repr(cell)} {place}, which is not a finite number"


def _check_signs(rows: list[Row], cells: pd.DataFrame, values: Array, signs: Array) -> None:
    """A lone minus is a feature's value only among other signs. Elsewhere it may mean 'none'."""
    doubtful = signs & ((values != 0) & ~signs).any(axis=0) if (values[signs] > 0).any() else signs
    if doubtful.any():
        i, j = np.argwhere(doubtful)[0].tolist()
        raise ValueError(
            f"{rows[i]} has a lone {cells.iat[i, j]!r} in column {cells.columns[j]}, which could "
            "be a feature's value or a missing one; write a number, or only +, − and 0 there"
        )


def _bits(
    column: pd.Series, values: Array, split: bool | None, alone: bool, reading: Reading
) -> Array:
    """Cut a column of strings such as 0100 into bits. Unless told to `split`, refuse one."""
    cells = [str(cell) for cell in column.tolist()]
    lengths, longest = set(map(len, cells)), max(cells, key=len)
    if len(longest) == 1 or any(cell.strip("01") for cell in cells):
        return values
    if split and len(lengths) > 1:
        raise ValueError(f"the bits in column {column.name} differ in length; were zeros lost?")
    if split:
        reading.notes.append(f"Column {column.name} holds {len(longest)} bits.")
        return np.array([list(cell) for cell in cells], dtype=float)
    padded = [cell for cell in cells if len(cell) > 1 and cell[0] == "0"]
    if padded or (len(longest) > 2 and (alone or len(lengths) == 1 < len(set(cells)))):
        raise ValueError(
            f"column {column.name} has {[*padded, longest][0]}, which could be a string of bits or "
            f"one number. For bits, give {option('bits', True)}; for numbers, give "
            f"{option('bits', False)}"
        )
    return values
