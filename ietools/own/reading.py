"""Read an encoding from a table with a row a symbol."""

import io
import os
import reprlib
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from tokenize import TokenError

import numpy as np
import pandas as pd

from ietools._checks import Array, one_of, whole
from ietools.encodings import MAX_DIM, MAX_LETTERS, Encoding
from ietools.own import sheets, sources, values
from ietools.own.rows import Options, Reading, Row, canonical
from ietools.store.writing import PathLike

Names = Iterable[str | int]


class ReadEncoding(Encoding):
    """An encoding from `read_encoding`. Its `reading` says how the table was read."""

    reading: Reading


def read_encoding(
    path: PathLike | pd.DataFrame,
    unseen: Names | None = None,
    *,
    symbols: Names | PathLike | None = None,
    names: Names | PathLike | None = None,
    name_column: int | None = None,
    skip: int | None = None,
    decimal: str | None = None,
    bits: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> ReadEncoding:
    """Read a table with a row a symbol. ``print(code.reading)`` then says how it was read.

    Args:
        path: a DataFrame, an ``.xlsx`` workbook, a ``.npy`` array, or text with spaces, commas,
            semicolons or tabs between cells. A lone + or − is 1 or −1.
        unseen: two or more symbols that training leaves out, which move to the end. By default,
            the last two.
        symbols: the rows to keep besides the unseen, in this order: a list, or a file with a name
            a line. There may be 3 to 2,000 in all, in up to 4,096 dimensions.
        names: a list, or a file with a name a line, for a table without names. By default its
            rows are named ``"0"``, ``"1"``, … as NumPy counts them.
        name_column: the column of names, counted from 1, or 0 for none. Earlier ones are left out.
        skip: how many lines come before the first symbol.
        decimal: ``"."`` or ``","``.
        bits: whether a cell such as 0100 is a string of bits, and not one number.
        encoding: that of text without a byte-order mark, such as ``"cp1252"``. By default UTF-8.
        sheet: the name of a workbook's sheet, if it has several.
    """
    if not isinstance(path, str | os.PathLike | pd.DataFrame):
        raise TypeError(
            f"path must be a file's name or a DataFrame, not {type(path).__name__}; "
            "for an array with shape (dim, letters), use Encoding(matrix)"
        )
    source = path if isinstance(path, pd.DataFrame) else Path(path)
    _check_encoding_name(encoding)
    last = None if unseen is None else _listed("unseen", unseen, 2)
    first = None
    if symbols is not None:
        first = _listed("symbols", _names("symbols", symbols, encoding), 1)
    options = Options(
        None if first is None else frozenset(map(canonical, first + (last or []))),
        None if names is None else _names("names", names, encoding),
        *(name_column, skip, decimal, bits, encoding, sheet),
    )
    _check(options, source)
    reading = Reading(str(source) if isinstance(source, Path) else "the DataFrame")
    try:
        rows, codes = _rows(source, options, reading)
        order = _order(rows, first, last)
        held_out = len(last or "YZ")
        order = _without_twins(order, held_out, rows, codes, reading)
        _check_size(len(order), codes.shape[1])
        if held_out == len(order):
            raise ValueError("unseen leaves no symbol to train on")
    except ValueError as error:
        raise ValueError(f"{reading.source}: {error}") from None
    code = ReadEncoding(codes[order].T, [rows[i].name for i in order], unseen=held_out)
    example = rows[order[0]]
    start = ", ".join(f"{value:g}" for value in codes[order[0], :4]) + ", …" * (code.dim > 4)
    reading.notes.append(f"Of its rows, {code.letters:,} are used: {example} is ({start}).")
    if last is None:
        reading.notes.append("The last two are unseen, since no others were named.")
    for warning in reading.warnings:
        warnings.warn(warning, stacklevel=2)
    code.reading = reading
    return code


def _check_encoding_name(encoding: str | None) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), "utf-8" if encoding is None else encoding)
    except (LookupError, TypeError):
        raise ValueError(
            f"encoding must name a text encoding, such as 'cp1252', not {encoding!r}"
        ) from None


def _check(options: Options, source: Path | pd.DataFrame) -> None:
    if options.skip is not None:
        whole("skip", options.skip, 0)
    if options.name_column is not None:
        whole("name_column", options.name_column, 0)
    if options.decimal is not None:
        one_of("decimal", options.decimal, (".", ","))
    if not isinstance(options.bits, bool | None):
        raise TypeError(f"bits must be True or False, not {options.bits!r}")
    workbook = isinstance(source, Path) and source.suffix.lower() in sources.WORKBOOKS
    if options.sheet is not None and not workbook:
        raise ValueError("sheet is only for an .xlsx workbook")
    if options.skip and isinstance(source, pd.DataFrame):
        raise ValueError("skip is only for a file; choose a DataFrame's rows with symbols=")


def _names(argument: str, given: Names | PathLike, encoding: str | None) -> Iterator[str]:
    """Give the names in a list or a file one by one, as there may be millions."""
    if isinstance(given, str | os.PathLike) and Path(given).exists():
        with sources.text(Path(given), encoding, strict=True) as (lines, _):
            yield from (line.strip() or line.rstrip("\n") for line in lines if line != "\n")
    elif isinstance(given, str | os.PathLike):
        raise ValueError(f"{argument} must be a list or a file, and there is no file '{given}'")
    elif isinstance(given, Iterable) and not isinstance(given, set | frozenset | pd.DataFrame):
        yield from (str(name).strip() or str(name) for name in given)
    else:
        raise TypeError(f"{argument} must be a list or a file, not {type(given).__name__}")


def _listed(argument: str, given: Names, fewest: int) -> list[str]:
    rule = f"{argument} must list {'two different symbols or more' if fewest > 1 else 'symbols'}"
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"{rule}, such as ['s', 'z'], not {given!r}")
    names = [str(name).strip() or str(name) for name in given]
    if not fewest <= len(names) <= MAX_LETTERS:
        raise ValueError(f"{rule}, up to {MAX_LETTERS:,}, but it has {len(names):,}")
    if (repeated := pd.Index(map(canonical, names)).duplicated()).any():
        raise ValueError(f"{rule}, each once, but {names[repeated.argmax()]!r} comes again")
    return names


def _rows(
    source: Path | pd.DataFrame, options: Options, reading: Reading
) -> tuple[list[Row], Array]:
    if isinstance(source, Path) and source.suffix.lower() == ".npy":
        return _array(source, options, reading)
    table = sheets.find(source, options, reading)
    _check_found(options, table.rows)
    _check_size(len(table.rows), table.width)
    return values.codes(table, options, reading)


def _array(path: Path, options: Options, reading: Reading) -> tuple[list[Row], Array]:
    try:
        array = np.lib.format.open_memmap(path, mode="r")  # reads the shape, and no number yet
    except (TokenError, ValueError):
        raise ValueError("it is damaged, or is not an array of numbers from numpy.save") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise ValueError(
            "it must hold real numbers with shape (symbols, dim), "
            f"not {array.dtype} with shape {array.shape}"
        )
    if options.chosen is None:
        _check_size(*array.shape)
    rows = [
        Row(i, name, 0, "", "row")
        for name, (i, _) in sheets.named(options.names, ((i, ()) for i in range(len(array))))
        if options.chosen is None or canonical(name) in options.chosen
    ]
    _check_found(options, rows)
    _check_size(len(rows), array.shape[1])
    codes = np.array(array[[row.line for row in rows]], dtype=float)
    values.refuse(
        [
            f"row {row.line} has a missing or infinite value in column {bad.argmax()}"
            for row, bad in zip(rows, ~np.isfinite(codes), strict=True)
            if bad.any()
        ]
    )
    reading.notes += [f"It is an array of shape {array.shape}.", sheets.whence_names(options)]
    return rows, codes


def _check_found(options: Options, rows: list[Row]) -> None:
    if missing := sorted((options.chosen or set()) - {canonical(row.name) for row in rows}):
        hint = "; IPA tables write g as 'ɡ' (U+0261)" if "g" in missing else ""
        raise ValueError(f"no row has the name {_some(missing)}{hint}")


def _check_size(symbols: int, dim: int) -> None:
    if not (3 <= symbols <= MAX_LETTERS and 1 <= dim <= MAX_DIM):
        hint = ". Choose some with symbols= (--symbols)" if symbols > MAX_LETTERS else ""
        raise ValueError(
            f"it gives {symbols:,} symbols in {dim:,} dimensions, with a row a symbol; there must "
            f"be 3 to {MAX_LETTERS:,} symbols, and the limit is {MAX_DIM:,} dimensions{hint}"
        )


def _some(names: list[str]) -> str:
    return ", ".join(map(reprlib.repr, names[:40])) + (", …" if len(names) > 40 else "")


def _order(rows: list[Row], first: list[str] | None, last: list[str] | None) -> list[int]:
    """The places of the rows, in the order asked for."""
    places: dict[str, int] = {}
    values.refuse(
        [
            f"{rows[owner]} and {row} have the same name; rename one, or choose other rows with "
            "symbols= (--symbols)"
            for i, row in enumerate(rows)
            if (owner := places.setdefault(canonical(row.name), i)) != i
        ]
    )
    for name in last or []:
        if canonical(name) not in places:
            raise ValueError(
                f"unseen names {name!r}, but no row has that name; "
                f"the symbols are {_some([row.name for row in rows])}"
            )
    end = [places[canonical(name)] for name in last or []]
    start = [places[canonical(name)] for name in first or places]
    return [i for i in start if i not in end] + end


def _without_twins(
    order: list[int], unseen: int, rows: list[Row], codes: Array, reading: Reading
) -> list[int]:
    """Of seen symbols that share a code, keep the first. A network cannot tell them apart."""
    owners: dict[bytes, int] = {}
    twins = {i: j for i in order if (j := owners.setdefault((codes[i] + 0.0).tobytes(), i)) != i}
    values.refuse(
        [
            f"{_place(rows[twins[i]])} and {_place(rows[i])} have the same code, and an unseen "
            "symbol needs its own; change unseen= (--unseen) or symbols= (--symbols)"
            for i in order[-unseen:]
            if i in twins
        ]
    )
    if twins:
        pairs = [f"{rows[i].name!r} (as {rows[j].name!r})" for i, j in twins.items()]
        more = f" and {len(pairs) - values.LISTED:,} more" if len(pairs) > values.LISTED else ""
        reading.warnings.append(
            "seen symbols with the same code as an earlier one were left out: "
            f"{', '.join(pairs[: values.LISTED])}{more}"
        )
    return [i for i in order if i not in twins]


def _place(row: Row) -> str:
    return f"{row.unit} {row.line}" if row.name == str(row.line) else str(row)
