"""The trained models of an experiment, kept so that they can rate words after it has ended."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ietools._checks import Array
from ietools.encodings import Encoding
from ietools.learners.contract import Rating
from ietools.words import checked, name, numbers

AT_ONCE = 250_000  # numbers in the encoded words that a model is given in one call


@dataclass(frozen=True, eq=False)
class Kept:
    """One run's model.

    Attributes:
        model: its rating function.
        code: the encoding that it was trained with.
        ids: whether it takes letter numbers, and not their codes.
        probes: the letter numbers of a few of the run's probes.
        ratings: their ratings at the end of the run, which are NaN if it diverged.
    """

    model: Rating
    code: Encoding
    ids: bool
    probes: Array
    ratings: Array

    @property
    def diverged(self) -> bool:
        """Whether the run diverged."""
        return bool(np.isnan(self.ratings).any())

    def rate(self, words: Array) -> Array:
        """Rate rows of letter numbers. A run that diverged gives NaN."""
        if self.diverged:
            return np.full(len(words), np.nan)
        if not np.allclose(self._ask(self.probes), self.ratings, 1e-3, 1e-4):
            message = (
                "a kept model does not rate the probes as it did in its run. It may be random, "
                "or the learner may refit one object, where each run needs its own."
            )
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        step = max(AT_ONCE // (words.shape[1] * self.code.dim), 1)
        return np.concatenate([self._ask(words[i : i + step]) for i in range(0, len(words), step)])

    def _ask(self, words: Array) -> Array:
        given = words.copy() if self.ids else self.code.encode(words)
        return np.asarray(self.model(given), dtype=float)


def rate(runs: Sequence[Kept], words: Iterable[Sequence[str]]) -> pd.DataFrame:
    """Rate words by their symbols' names, with a row a run."""
    if isinstance(words, list):
        symbols = set(runs[0].code.names)
        words = [
            tuple(word) if isinstance(word, str) and _spells(word, symbols) else word
            for word in words
        ]
    spelled = checked("words", words, runs[0].probes.shape[1])
    rows = [run.rate(numbers("words", spelled, run.code)) for run in runs]
    return pd.DataFrame(np.array(rows), columns=[name(word) for word in spelled])


def _spells(text: str, symbols: set[str]) -> bool:
    """Whether a string such as "YZ" is a word of one-character symbols, and no symbol itself."""
    return text not in symbols and symbols.issuperset(text)


def rate_all(runs: Sequence[Kept], pattern: str) -> pd.DataFrame:
    """The mean rating of the word that `pattern` makes of each pair of symbols."""
    names, slots = runs[0].code.names, runs[0].probes.shape[1]
    if not isinstance(pattern, str) or set(pattern) != {"A", "B"} or len(pattern) != slots:
        example = f", such as {'A'.ljust(slots, 'B')!r}" if slots > 1 else ""
        raise ValueError(
            f"pattern must spell a word of {slots} symbols with both A (the row's symbol) and B "
            f"(the column's){example}, not {pattern!r}; rate(words) takes any other words"
        )
    pairs = np.indices((len(names), len(names))).reshape(2, -1).T
    words = pairs[:, ["AB".index(letter) for letter in pattern]]
    sound = [run for run in runs if not run.diverged]
    total = sum((run.rate(words) for run in sound), np.zeros(len(words)))
    mean = total.reshape(len(names), -1) / (len(sound) or np.nan)
    return pd.DataFrame(mean, pd.Index(names, name="A"), pd.Index(names, name="B"))
