"""Carry out a stack of runs: draw each one's code and data, train, and rate the probes."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ietools._checks import Array
from ietools.encodings import Encoding
from ietools.learners.contract import Rating
from ietools.learners.kept import Kept
from ietools.learners.network import Network, Trained
from ietools.learners.torch_module.learner import Torch
from ietools.results import Result, join
from ietools.runs.experiments import Experiment
from ietools.tasks import Data

STACK_FLOATS = 1_300_000  # a stack of about this many numbers stays in a processor's cache
FEW_PROBES = 10  # so many cost nothing worth counting

Draw = tuple[Encoding, Data, int]
"""One run's code, data and seed, as from `Experiment.draw`."""


@dataclass(frozen=True, eq=False)
class Stack:
    """Runs to be trained together. Every attribute has an entry for each run.

    Attributes:
        x: encoded training words, with shape (runs, words, slots, dim).
        y: their labels, with shape (runs, words).
        seeds: the learner's seeds.
        codes: the encodings, if the runs were drawn from an experiment.
        datasets: the draws of the task, likewise.
    """

    x: Array
    y: Array
    seeds: Sequence[int]
    codes: Sequence[Encoding] = ()
    datasets: Sequence[Data] = ()

    @classmethod
    def draw(cls, experiment: Experiment) -> "Stack":
        """Draw all the runs of an experiment."""
        return cls.of(map(experiment.draw, range(experiment.runs)))

    @classmethod
    def of(cls, draws: Iterable[Draw]) -> "Stack":
        """Encode each run's training words by its own code."""
        codes, datasets, seeds = zip(*draws, strict=True)
        x = np.stack([code.encode(data.words) for code, data in zip(codes, datasets, strict=True)])
        return cls(x, np.stack([data.labels for data in datasets]), seeds, codes, datasets)

    def probes(self, names: Sequence[str]) -> Array:
        """Encode each run's probes of these names, with shape (runs, names, slots, dim)."""
        runs = zip(self.codes, self.datasets, strict=True)
        return np.stack([code.encode([data.probes[name] for name in names]) for code, data in runs])

    def starts(self, network: Network) -> list[list[Array]]:
        """Each run's initial weights."""
        _, _, slots, dim = self.x.shape
        return [network.initial_weights(slots, dim, seed) for seed in self.seeds]

    def train(
        self,
        network: Network,
        watched: Array | None = None,
        starts: Sequence[Sequence[Array]] | None = None,
    ) -> tuple[list[Trained], Array]:
        """Train a network for each run, from its usual start unless `starts` are given.

        Returns:
            The networks, and the logits of the `watched` words, as from `engine.train`.
        """
        from ietools.learners import engine

        starts = self.starts(network) if starts is None else starts
        ends, logits = engine.train(network, starts, self.x, self.y, self.seeds, watched)
        return [Trained(network, weights) for weights in ends], logits


def stack_size(experiment: Experiment) -> int:
    """How many runs to train at once."""
    network = experiment.learner
    if not isinstance(network, Network | Torch) or network.optimizer == "lbfgs":
        return 1
    words, slots, dim = experiment.shape
    words += max(len(experiment.draw(0)[1].probes) - FEW_PROBES, 0)
    if isinstance(network, Torch):
        return network.stack_size(words, slots, dim, experiment.code.letters)
    units = sum(outputs for outputs, _ in network.layers(slots, dim))
    floats = 4 * network.parameter_count(slots, dim) + words * (slots * dim + 2 * units)
    return min(max(STACK_FLOATS // floats, 1), 50)


def operations(experiment: Experiment) -> int:
    """Roughly the arithmetic of one run of a network. For another learner it is unknown: 0."""
    network, (words, slots, dim) = experiment.learner, experiment.shape
    if not isinstance(network, Network):
        return 0
    return 6 * network.epochs * words * network.parameter_count(slots, dim)


def compute(experiment: Experiment, runs: range, keep: bool = False) -> Result:
    """Carry out some of the runs in this process: as one stack, if their words have one shape."""
    first = experiment.draw(0)  # it names the columns of every stack
    draws = map(experiment.draw, runs)
    alike = itertools.groupby(draws, lambda draw: (draw[0].dim, draw[1].words.shape))
    result = join(*(_rate(experiment, Stack.of(group), first, keep) for _, group in alike))
    return replace(result, ratings=result.ratings.set_axis(pd.Index(runs, name="run")))


def _rate(experiment: Experiment, stack: Stack, first: Draw, keep: bool) -> Result:
    """Train a stack, and rate the probes that the `first` run names."""
    learner, task, names = experiment.learner, experiment.task, list(first[1].probes)
    for data in stack.datasets:
        if set(data.probes) != set(names):
            raise ValueError(
                f"task must give every run probes of the same names, not {names} in one run "
                f"and {list(data.probes)} in another"
            )
    keys = list(map(task.key, stack.codes, stack.datasets))
    good = np.array([[key.good[name] for name in names] for key in keys])
    unseen = np.array([[key.unseen[name] for name in names] for key in keys])[:, None]
    # Each run rates its training words, and then its probes.
    probes = np.array([[data.probes[name] for name in names] for data in stack.datasets])
    if ids := isinstance(learner, Torch) and learner.inputs == "ids":
        words = np.concatenate([[data.words for data in stack.datasets], probes], axis=1)
    else:
        words = np.concatenate([stack.x, stack.probes(names)], axis=1)
    labels, n = np.concatenate([stack.y, good], axis=1), stack.y.shape[1]
    fit = _fit_one_by_one
    if isinstance(learner, Network | Torch):
        fit = _fit_networks if isinstance(learner, Network) else _fit_modules
    with np.errstate(invalid="ignore", over="ignore"):  # divergence is reported below
        models, epochs, ratings, losses = fit(learner, stack, words, labels)
        training, asked = losses[..., :n], losses[..., n:]
        novel = asked.sum(2, where=unseen) / unseen.sum(2)  # NaN if no probe has an unseen letter
        curves = np.stack([training.mean(2), asked.mean(2), novel], axis=2).astype(np.float32)
    grew = curves[:, -1, 0] > 10 * np.maximum(curves[:, 0, 0], np.log(2))
    diverged = grew | ~np.isfinite(ratings).all(axis=1)
    ratings[diverged] = curves[diverged, -1] = np.nan
    key, ratings = task.key(*first[:2]), ratings[:, n:].copy()
    kept = tuple(
        Kept(model, code, ids, probes[run, :FEW_PROBES], ratings[run, :FEW_PROBES].copy())
        for run, (model, code) in enumerate(zip(models, stack.codes, strict=True))
    )
    return Result(
        settings={},  # the caller adds them once, since a fixed code can be large
        ratings=pd.DataFrame(ratings, columns=names),
        good=key.good,
        contrast=key.sides[0] + key.sides[1],
        split=len(key.sides[0]),
        epochs=tuple(epochs),
        curves=curves,
        kept=kept if keep else None,
    )


Fitted = tuple[Sequence[Rating], list[int], Array, Array]
"""The models; the epochs; final ratings (runs, words); each word's loss (runs, epochs, words)."""


def _fit_networks(learner: Any, stack: Stack, words: Array, labels: Array) -> Fitted:
    """Train on the stack, and rate each run's `words` against its `labels`."""
    from ietools.learners.engine import checkpoints

    models, logits = stack.train(learner, watched=words)
    return models, checkpoints(learner), *_from_logits(logits, labels)


def _fit_modules(learner: Any, stack: Stack, words: Array, labels: Array) -> Fitted:
    """The same for a `Torch` learner. Its `words`, which may be letter numbers, start with x."""
    x, letters = words[:, : stack.y.shape[1]], stack.codes[0].letters
    models, logits = learner.train_stack(x, stack.y, stack.seeds, words, letters)
    return models, learner.checkpoints(), *_from_logits(logits, labels)


def _from_logits(logits: Array, labels: Array) -> tuple[Array, Array]:
    """The final ratings, and the cross-entropy at every epoch."""
    from scipy.special import expit

    ratings = np.where(np.isfinite(logits[:, -1]), expit(logits[:, -1]), np.nan)
    nearest = labels.round()[:, None]
    error = (1 - 2 * nearest) * logits  # the logit of the wrong answer
    softness = np.abs(labels[:, None] - nearest)  # 0 for a label of 0 or 1, which so stays exact
    return ratings, np.logaddexp(0, error) - softness * error


def _fit_one_by_one(learner: Any, stack: Stack, words: Array, labels: Array) -> Fitted:
    """The same for any learner. Ratings outside [0, 1] have no cross-entropy, so theirs is NaN."""
    models, ratings = [], np.empty(words.shape[:2])
    for run, (x, seed) in enumerate(zip(words, stack.seeds, strict=True)):
        rate = learner(stack.x[run].copy(), stack.y[run].astype(float), seed)
        if not callable(rate):
            raise TypeError(f"learner must return a function that rates words, not {rate!r}")
        if np.shape(rated := rate(x)) != (len(x),):
            raise ValueError(
                f"learner must rate each word, with shape {(len(x),)}, not {np.shape(rated)}"
            )
        models.append(rate)
        ratings[run] = rated
    if_good, if_bad = -np.log(np.maximum([ratings, 1 - ratings], 1e-15))
    inside = (ratings >= 0) & (ratings <= 1)
    losses = np.where(inside, labels * if_good + (1 - labels) * if_bad, np.nan)
    return models, [0], ratings, losses[:, None]
