"""What the parts of the reader share: the options, a row's name, and an account of the reading."""

import re
import reprlib
import shlex
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(frozen=True)
class Options:
    """The arguments of `read_encoding`, checked. Names in `unseen` and `symbols` are canonical."""

    unseen: list[str]
    symbols: list[str]
    names: Iterable[str] | None
    name_column: int | None
    columns: list[int] | None
    skip: int | None
    decimal: str | None
    bits: bool | None
    encoding: str
    sheet: str | None


@dataclass
class Reading:
    """How a table was read. Print it to see.

    Attributes:
        source: the file's name, ``"the DataFrame"`` or ``"the array"``.
        notes: a sentence for each decision.
        warnings: a sentence for each decision that deserves a second look.
    """

    source: str
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        warned = [f"Warning: {warning}." for warning in self.warnings]
        return "\n".join(map(isolated, [f"Read from {self.source}.", *self.notes, *warned]))


class Row(NamedTuple):
    """A symbol, and its place in the table, such as ``line 4``."""

    place: str
    name: str

    def __str__(self) -> str:
        return f"{self.place} ({reprlib.repr(self.name)})"


def canonical(name: str) -> str:
    """An accented letter has two spellings in Unicode, and they look the same."""
    return unicodedata.normalize("NFC", name)


def isolated(text: str) -> str:
    """Fence off each right-to-left word, which would otherwise drag nearby numbers its way."""

    def fenced(word: re.Match[str]) -> str:
        leftward = {"R", "AL", "AN"} & set(map(unicodedata.bidirectional, word[0]))
        return f"\u2068{word[0]}\u2069" if leftward else word[0]

    return re.sub(r"[^\s'(),]+", fenced, text)


def option(name: str, value: object) -> str:
    """An option as Python and as the command spell it, for a message."""
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"{name}={value} (--{'' if value else 'no-'}{flag})"
    return f"{name}={value!r} (--{flag} {shlex.quote(str(value))})"


def some(items: Sequence[object], between: str = ", ", most: int = 10) -> str:
    """The first few of a list, for a message."""
    more = [f"and {len(items) - most:,} more"] if len(items) > most else []
    return between.join([*map(str, items[:most]), *more])


def refuse(faults: list[str]) -> None:
    """Raise one error that names the first few faults, if there are any."""
    if faults:
        raise ValueError(some(faults, ";\n  "))
