"""The trained models of an experiment, kept so that they can rate words after it has ended."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ietools._checks import Array
from ietools.encodings import Encoding, check_paired
from ietools.learners.chunks import Unencoded, in_chunks
from ietools.learners.contract import Rating, Trainer
from ietools.words import checked, name, numbers

SAMPLE = 100  # words whose ratings show whether a model is still that of its run


@dataclass(frozen=True, eq=False)
class Kept:
    """One run's model.

    Attributes:
        model: its rating function.
        code: the encoding that it was trained with.
        ids: whether it takes letter numbers, and not their codes.
        fresh: whether it is known to be no other run's model.
        sample: the letter numbers of some words that the run rated.
        ratings: their ratings at the end of the run, which are NaN if it diverged.
    """

    model: Rating
    code: Encoding
    ids: bool
    fresh: bool
    sample: Array
    ratings: Array

    @classmethod
    def of(
        cls, model: Rating, code: Encoding, words: Array, ratings: Array, learner: Trainer
    ) -> "Kept":
        """Keep a model, with a sample from all the words that its run rated."""
        places = np.linspace(0, len(words) - 1, min(len(words), SAMPLE)).astype(int)
        return cls(
            model,
            code,
            learner.inputs == "ids",
            learner.fresh_models,
            words[places],
            ratings[places],
        )

    @property
    def diverged(self) -> bool:
        """Whether the run diverged."""
        return bool(np.isnan(self.ratings).any())

    def rate(self, words: Array) -> Array:
        """Rate rows of letter numbers. A run that diverged gives NaN."""
        if self.diverged:
            return np.full(len(words), np.nan)
        given = words[None].copy() if self.ids else Unencoded([self.code], words[None])
        return in_chunks(lambda part: self.model(part[0]), given).ravel()

    def check(self) -> None:
        """Refuse a model that no longer gives the ratings of its run."""
        if self.fresh:
            return
        if not np.allclose(self.rate(self.sample), self.ratings, 1e-4, 1e-5, equal_nan=True):
            raise ValueError(
                "a kept model does not give the ratings that it gave in its run. The learner must "
                "make a new model for each run, and not refit one object; the model must give a "
                "word one rating, whatever words come with it"
            )


def rate(runs: Sequence[Kept], words: Iterable[Sequence[str]]) -> pd.DataFrame:
    """Rate words by their symbols' names, with a row a run."""
    if isinstance(words, list):
        symbols = set(runs[0].code.names)
        words = [
            tuple(word) if isinstance(word, str) and _spells(word, symbols) else word
            for word in words
        ]
    spelled = checked("words", words, runs[0].sample.shape[1])
    rows = [run.rate(numbers("words", spelled, run.code)) for run in runs]
    return pd.DataFrame(np.array(rows), columns=[name(word) for word in spelled])


def _spells(text: str, symbols: set[str]) -> bool:
    """Whether a string such as "YZ" is a word of one-character symbols, and no symbol itself."""
    return text not in symbols and symbols.issuperset(text)


def rate_all(runs: Sequence[Kept], pattern: str) -> pd.DataFrame:
    """The mean rating of the word that `pattern` makes of each pair of symbols."""
    names, slots = runs[0].code.names, runs[0].sample.shape[1]
    if not isinstance(pattern, str) or set(pattern) != {"A", "B"} or len(pattern) != slots:
        example = f", such as {'A'.ljust(slots, 'B')!r}" if slots > 1 else ""
        raise ValueError(
            f"pattern must spell a word of {slots} symbols with both A (the row's symbol) and B "
            f"(the column's){example}, not {pattern!r}; rate(words) takes any other words"
        )
    check_paired("rate_all", len(names))
    pairs = np.indices((len(names), len(names))).reshape(2, -1).T
    words = pairs[:, ["AB".index(letter) for letter in pattern]]
    sound = [run for run in runs if not run.diverged]
    total = sum((run.rate(words) for run in sound), np.zeros(len(words)))
    mean = total.reshape(len(names), -1) / (len(sound) or np.nan)
    return pd.DataFrame(mean, pd.Index(names, name="A"), pd.Index(names, name="B"))
