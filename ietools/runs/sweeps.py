"""Run experiments: in stacks, on every core, with a progress bar, keeping finished work."""

import time
import warnings
from collections.abc import Hashable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from ietools._checks import whole
from ietools.encodings import Encoding, Family
from ietools.learners.mlp import MLP
from ietools.results import Result, join
from ietools.runs.experiments import Experiment
from ietools.runs.progress import progress_bar
from ietools.runs.stacks import compute, operations, stack_size
from ietools.runs.workers import check_jobs, in_order
from ietools.store import cache as caches
from ietools.store.files import PathLike
from ietools.tasks import Task
from ietools.words import Words

Label = TypeVar("Label", bound=Hashable)

LONG_WORK = 5e11  # operations that surely take long enough to repay starting workers
SAVE_EVERY = 2.0  # seconds between saves of an unfinished experiment


class DivergenceWarning(RuntimeWarning):
    """Some runs diverged. Their ratings are NaN, and means leave them out."""


def run(
    code: Family | Encoding,
    learner: Any = None,
    *,
    task: Task | Words | None = None,
    runs: int = 40,
    seed: int = 0,
    keep: bool = False,
    jobs: int | None = None,
    stack: int | None = None,
    cache: PathLike | None = None,
    progress: bool | None = None,
) -> Result:
    """Train a learner `runs` times, and rate the probe words after each.

    Args:
        code: a family, which is drawn afresh for each run, or an `Encoding`, which stays.
        learner: a network (by default ``MLP()``), your own module in `Torch`, a scikit-learn
            classifier, or a function ``(x, y, seed)`` that returns a rating function.
        task: by default ``Task("AA")``, whose bad words are drawn afresh for each run; or your
            own `Words`.
        runs: from 1 to 1,000,000.
        seed: run i depends only on the seed and on i.
        keep: whether the result keeps its models, to rate other words. A cache holds no models,
            so every run is then trained, even if the cache has it.
        jobs: worker processes. By default, short work uses none and long work uses every core.
        stack: networks that one worker trains at once. By default, as many as fit its cache.
        cache: a folder that keeps finished runs, so that an interrupted call can resume.
        progress: whether to show a bar. By default, only for long work in a terminal or notebook.
    """
    learner, task = MLP() if learner is None else learner, Task() if task is None else task
    experiment = Experiment(code, learner, task=task, runs=runs, seed=seed)
    one = {"this experiment": experiment}
    (result,) = sweep(
        one, keep=keep, jobs=jobs, stack=stack, cache=cache, progress=progress
    ).values()
    return result


def sweep(
    experiments: Mapping[Label, Experiment],
    *,
    keep: bool = False,
    jobs: int | None = None,
    stack: int | None = None,
    cache: PathLike | None = None,
    progress: bool | None = None,
) -> dict[Label, Result]:
    """Run several experiments, and return their results under the same labels.

    The other arguments are those of `run`.
    """
    if not isinstance(experiments, Mapping) or not all(
        isinstance(experiment, Experiment) for experiment in experiments.values()
    ):
        raise TypeError("experiments must be a dict from labels to Experiment(...)")
    if keep not in (True, False):
        raise TypeError(f"keep must be True or False, not {keep!r}")
    check_jobs(jobs)
    if stack is not None:
        whole("stack", stack, 1)

    # In a cache, experiments that differ only in their number of runs share one file.
    keys = {
        label: label if cache is None else (e.name(), repr(e.settings()))
        for label, e in experiments.items()
    }
    ledgers: dict[Hashable, _Ledger] = {}
    for label, experiment in experiments.items():
        if keys[label] not in ledgers or ledgers[keys[label]].experiment.runs < experiment.runs:
            ledgers[keys[label]] = _Ledger(experiment, cache, resume=not keep)
    plan = [(ledger, runs) for ledger in ledgers.values() for runs in ledger.missing(stack)]
    carry_out = partial(compute, keep=True) if keep else compute
    pieces = [partial(carry_out, ledger.experiment, runs) for ledger, runs in plan]

    work = sum(
        operations(ledger.experiment) * max(ledger.experiment.runs - ledger.done, 0)
        for ledger in ledgers.values()
    )
    if 0 < work <= LONG_WORK:
        import ietools.learners.engine  # noqa: F401  (or torch's import would count as slow work)

    with (
        progress_bar(sum(len(runs) for _, runs in plan), "run", progress) as bar,
        closing(in_order(pieces, jobs, long=work > LONG_WORK)) as outcomes,
    ):
        try:
            for (ledger, runs), part in zip(plan, outcomes, strict=True):
                ledger.add(part)
                bar.update(len(runs))
        finally:  # whatever stops the work, the finished runs are kept
            for ledger in ledgers.values():
                ledger.save()

    results = {
        label: join(*ledgers[keys[label]].parts).head(experiment.runs)
        for label, experiment in experiments.items()
    }
    for label, result in results.items():
        if lost := result.diverged.sum():
            message = (
                f"{lost} of {result.runs} runs of {label} diverged. Their ratings are NaN, and "
                "means leave them out. A lower learning_rate may help."
            )
            warnings.warn(message, DivergenceWarning, stacklevel=2)
    return results


class _Ledger:
    """The finished runs of one experiment, and their file in the cache."""

    def __init__(self, experiment: Experiment, cache: PathLike | None, resume: bool) -> None:
        self.experiment, self.cache, self.settings = experiment, cache, experiment.settings()
        earlier = None if cache is None else caches.finished(cache, experiment)
        self.parts = [earlier] if earlier and resume else []
        self.done = sum(part.runs for part in self.parts)
        self.saved = 0 if earlier is None else earlier.runs
        self.saved_at = time.monotonic()

    def missing(self, stack: int | None) -> list[range]:
        runs, size = self.experiment.runs, stack or stack_size(self.experiment)
        return [range(first, min(first + size, runs)) for first in range(self.done, runs, size)]

    def add(self, part: Result) -> None:
        self.parts.append(replace(part, settings=self.settings))
        self.done += part.runs
        if self.done == self.experiment.runs or time.monotonic() > self.saved_at + SAVE_EVERY:
            self.save()

    def save(self) -> None:
        if self.cache is not None and self.done > self.saved:
            self.parts = [join(*self.parts)]
            caches.keep(self.cache, self.experiment, self.parts[0])
            self.saved, self.saved_at = self.done, time.monotonic()
