"""Choose a table's rows by name, and put them in order. No other row is kept in memory."""

import itertools
import reprlib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

from ietools._checks import Array
from ietools.encodings import MAX_DIM, MAX_ENTRIES, MAX_LETTERS
from ietools.own.rows import Options, Reading, Row, canonical, refuse, some

REMEMBERED = 3000  # names, among which to look for one that is like a missing name
NAME_A_LINE = "a file of names has one name a line"

Cells = TypeVar("Cells")


def pick(
    table: Iterable[tuple[Row, Cells]], dim: int, options: Options, reading: Reading
) -> tuple[list[Row], list[Cells]]:
    """Return the rows that were asked for, or all, and their cells."""
    if not 1 <= dim <= MAX_DIM:
        raise ValueError(f"it has {dim:,} dimensions, and there must be 1 to {MAX_DIM:,}")
    most, asked = min(MAX_LETTERS, MAX_ENTRIES // dim), {*options.symbols, *options.unseen}
    rows, kept, met, count = [], [], list[str](), 0
    for row, cells in table if options.names is None else _named(table, options.names):
        if (count := count + 1) <= REMEMBERED:
            met.append(row.name)
        if not options.symbols or canonical(row.name) in asked:
            rows.append(row)
            kept.append(cells)
        if len(rows) > most:
            raise ValueError(
                f"it has too many rows; in {dim:,} dimensions the limit is {most:,} symbols. "
                "Choose some with symbols= (--symbols)"
            )
    missing = sorted(asked - {canonical(row.name) for row in rows})
    refuse([_missing(name, met) for name in missing[:11]])
    if not rows:
        raise ValueError("it has no rows")
    refuse([f"{row.place} has no name" for row in rows if not row.name])
    reading.notes.append(f"It has {count:,} rows of {dim:,} value{'s' * (dim > 1)}.")
    return rows, kept


def _named(table: Iterable[tuple[Row, Cells]], names: Iterable[str]) -> Iterator[tuple[Row, Cells]]:
    rows = given = 0
    for found, name in itertools.zip_longest(table, names):
        rows, given = rows + (found is not None), given + (name is not None)
        if rows == given:
            yield found[0]._replace(name=name), found[1]
    if rows != given:
        raise ValueError(f"it has {rows:,} rows, but names has {given:,}; {NAME_A_LINE}")


def _missing(name: str, met: list[str]) -> str:
    start, shape = f"no row has the name {reprlib.repr(name)}", _shape(name)
    if alike := sorted({other for other in met if _shape(other) == shape}, key=len):
        spelled = [f"{s!r} ({' '.join(f'U+{ord(c):04X}' for c in s)})" for s in alike]
        return f"{start}; the table has the look-alike {some(spelled, ' and ', 5)}"
    rule = f" ({NAME_A_LINE})" if " " in name else ""
    return f"{start}{rule}; the first are {', '.join(map(reprlib.repr, met[:30]))}"


def _shape(name: str) -> list[str]:
    """The last word of each character's Unicode name, as in LATIN SMALL LETTER SCRIPT G."""
    plain = unicodedata.normalize("NFKD", name)
    visible = (c for c in plain if unicodedata.category(c) not in ("Mn", "Cf", "Zs"))
    return [unicodedata.name(c, c).rpartition(" ")[2] for c in visible]


def arrange(
    rows: list[Row], codes: Array, options: Options, reading: Reading
) -> tuple[list[Row], Array]:
    """Put the unseen rows last, and give each row a name and a code of its own."""
    keys = [(code + 0.0).tobytes() for code in codes]
    firsts: dict[tuple[str, bytes], int] = {}
    for i, row in enumerate(rows):
        firsts.setdefault((canonical(row.name), keys[i]), i)
    if len(firsts) < len(rows):
        reading.notes.append(f"Exact copies of rows were left out: {len(rows) - len(firsts):,}.")
    names = {i: name for (name, _), i in firsts.items()}
    rank = {name: n for n, name in enumerate(options.symbols + options.unseen, 1)}
    order = sorted(names, key=lambda i: rank.get(names[i], 0))
    unseen = {names[i] for i in order[-(len(options.unseen) or 2) :]}

    counts = Counter(names.values())
    namesakes = [i for i in order if counts[names[i]] > 1]
    if asked := [rows[i] for i in namesakes if names[i] in rank or names[i] in unseen]:
        raise ValueError(
            f"one name has several codes: {some(asked)}. Rename a row, or choose others with "
            "symbols= (--symbols)"
        )
    if namesakes:
        listed = some([rows[i] for i in namesakes])
        reading.warnings.append(f"rows that share a name were all kept, as two symbols: {listed}")
    for i in namesakes:
        rows[i] = rows[i]._replace(name=f"{rows[i].name} ({rows[i].place})")

    owners: dict[bytes, int] = {}
    twins = {i: j for i in order if (j := owners.setdefault(keys[i], i)) != i}
    refuse(
        [
            f"{rows[j]} and {rows[i]} have the same code, and an unseen symbol needs its own; "
            "change unseen= (--unseen) or symbols= (--symbols)"
            for i, j in twins.items()
            if names[i] in unseen
        ]
    )
    if twins:  # a network cannot tell them apart
        listed = some([f"{rows[i].name!r} (as {rows[j].name!r})" for i, j in twins.items()])
        reading.warnings.append(
            f"seen symbols with the code of an earlier one were left out: {listed}"
        )
    order = [i for i in order if i not in twins]
    return [rows[i] for i in order], codes[order]
