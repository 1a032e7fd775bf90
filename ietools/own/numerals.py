"""Numbers as people and spreadsheets write them: 0.5, 0,5, −1, 1 250, TRUE, + and −."""

import math
import re
from collections.abc import Collection, Iterable

SIGNS = {"+": 1.0} | dict.fromkeys("-−–‐‑", -1.0)
CONSTANTS = SIGNS | {"true": 1.0, "false": 0.0}
PLAIN = str.maketrans("−–‐‑－．，", "-----.,")
MISSING = re.compile(r"\W*(n/?a|nan|null|none)?\W*", re.IGNORECASE)  # as programs write it
GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}([,\s'’]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}([.\s'’]\d{3})+(,\d*)?"),
}


def number(cell: str, decimal: str) -> float:
    """Return a cell's value, or NaN if it has no finite one. `decimal` is ``"."`` or ``","``."""
    if cell.lower() in CONSTANTS:
        return CONSTANTS[cell.lower()]
    cell = cell if cell.isascii() else cell.translate(PLAIN)
    if GROUPED[decimal].fullmatch(cell):
        cell = re.sub(rf"[^-\d{decimal}]", "", cell)
    if "_" in cell or (decimal == "," and "." in cell):
        return math.nan
    try:
        value = float(cell.replace(decimal, "."))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def any_number(cell: str) -> float:
    """A cell's value under either decimal mark, which will do to find a table's layout."""
    return number(cell, ",") if math.isnan(value := number(cell, ".")) else value


def is_number(cell: str) -> bool:
    """Say whether a cell has a value under either decimal mark."""
    return not math.isnan(any_number(cell))


def counts(values: Iterable[float]) -> bool:
    """Are these 0, 1, 2, … or 1, 2, 3, …?"""
    return {value - i for i, value in enumerate(values)} in ({0}, {1})


def decimal_mark(cells: Collection[str], usual: str) -> str:
    """Choose the point or the comma. In 1,250 and 1.250, either might only group the digits."""
    other = "," if usual == "." else "."
    if not (odd := [cell for cell in cells if other in cell and is_number(cell)]):
        return usual
    if both := next((cell for cell in odd if usual in cell), None):
        return max(".,", key=both.rindex)
    if clash := next((cell for cell in cells if usual in cell and is_number(cell)), None):
        cause = f"it has {odd[0]}, but also {clash}"
    elif any(math.isnan(number(cell, usual)) for cell in odd):
        return other
    else:
        cause = f"it has {odd[0]}, where {other!r} could mark decimals or thousands"
    raise ValueError(
        f"{cause}. Use one decimal mark, and name it: decimal='.' or decimal=',' (--decimal)"
    )
