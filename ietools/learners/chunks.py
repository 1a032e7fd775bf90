"""Rate words a chunk at a time, since all their codes together may not fit in memory."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ietools._checks import Array
from ietools.encodings import Encoding

MAX_NUMBERS, MAX_WORDS = 2_000_000, 5000  # in one run's part of a chunk


@dataclass(frozen=True, eq=False)
class Unencoded:
    """Stands for an array of encoded words, and holds only their letter numbers.

    Attributes:
        codes: each run's encoding.
        words: each run's words, with shape (runs, count, slots).
    """

    codes: Sequence[Encoding]
    words: Array

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of that array: (runs, count, slots, dim)."""
        return *self.words.shape, self.codes[0].dim

    def __getitem__(self, runs: list[int] | Array) -> "Unencoded":
        return Unencoded([self.codes[run] for run in runs], self.words[runs])


Watched = Array | Unencoded
"""Words to be rated, with a first axis of runs and a second of words."""


def encoded(codes: Sequence[Encoding], words: Array) -> Watched:
    """Encode each run's words by its own code: now if they make one chunk, or else when needed."""
    later = Unencoded(codes, words)
    return next(_chunks(later)) if words.shape[1] <= _length(later) else later


def in_chunks(rate: Callable[[Array], Array], watched: Watched) -> Array:
    """Apply `rate` to each chunk, and return one number a word, with shape (runs, count)."""
    # Filled in place: a list of small results could keep every chunk alive, or fragment memory.
    out, done = np.empty(watched.shape[:2]), 0
    for part in _chunks(watched):
        out[:, done : done + part.shape[1]] = rate(part)
        done += part.shape[1]
    return out


def _chunks(watched: Watched) -> Iterator[Array]:
    """Cut the axis of words, at places that do not depend on the number of runs."""
    length = _length(watched)
    parts = [slice(first, first + length) for first in range(0, watched.shape[1], length)]
    if isinstance(watched, Unencoded):
        tables = [np.ascontiguousarray(code.matrix.T) for code in watched.codes]
        for part in parts:
            yield np.stack([t[w[part]] for t, w in zip(tables, watched.words, strict=True)])
    else:
        yield from (watched[:, part] for part in parts)


def _length(watched: Watched) -> int:
    return min(max(MAX_NUMBERS // math.prod(watched.shape[2:]), 1), MAX_WORDS)
