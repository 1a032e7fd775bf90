"""Run experiments: in stacks, on every core, with a progress bar, keeping finished work."""

import itertools
import math
import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

from ietools._checks import whole
from ietools.encodings import Encoding, Family
from ietools.learners.mlp import MLP
from ietools.results import Result, join
from ietools.runs.experiments import Experiment
from ietools.runs.ledgers import Ledger
from ietools.runs.progress import progress_bar
from ietools.runs.stacks import compute
from ietools.runs.workers import check_jobs, in_processes, in_threads, thread_count
from ietools.store.settings import identity
from ietools.store.writing import PathLike
from ietools.tasks import Task
from ietools.words import Words

Label = TypeVar("Label", bound=Hashable)

LONG_WORK = 5e11  # operations that surely take long enough to repay starting workers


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
        jobs: how many cores to use. By default, all that would make the work faster.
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
    settings = {label: experiment.settings() for label, experiment in experiments.items()}
    keys = {label: label if cache is None else identity(settings[label]) for label in experiments}
    ledgers: dict[Hashable, Ledger] = {}
    for label, experiment in experiments.items():
        if keys[label] not in ledgers or ledgers[keys[label]].experiment.runs < experiment.runs:
            ledgers[keys[label]] = Ledger(experiment, settings[label], cache, resume=not keep)
    unfinished = [ledger for ledger in ledgers.values() if ledger.done < ledger.experiment.runs]
    _finish(unfinished, keep, jobs, stack, progress)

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


def _finish(
    ledgers: Sequence[Ledger],
    keep: bool,
    jobs: int | None,
    stack: int | None,
    progress: bool | None,
) -> None:
    """Carry out the runs that each ledger lacks, in threads where they gain from those."""
    threads, work = thread_count(jobs), 0
    threaded: list[tuple[Ledger, Callable[[], Result]]] = []
    others: list[tuple[Ledger, Callable[[], Result]]] = []
    for ledger in ledgers:
        experiment, runs = ledger.experiment, range(ledger.done, ledger.experiment.runs)
        size = stack or experiment.stack_size()
        least = experiment.least_in_a_thread()
        if threads and least and least <= size:
            plan, size = threaded, stack or _even_size(len(runs), least, size, threads)
        else:
            plan = others
            work += experiment.trainer.operations(*experiment.shape) * len(runs)
        for first in range(0, len(runs), size):
            plan.append((ledger, partial(compute, experiment, runs[first : first + size], keep)))
    if 0 < work <= LONG_WORK:
        import ietools.learners.engine  # noqa: F401  (or torch's import would count as slow work)

    total = sum(ledger.experiment.runs - ledger.done for ledger in ledgers)
    with (
        progress_bar(total, "run", progress) as bar,
        closing(in_threads([piece for _, piece in threaded], threads)) as first_parts,
        closing(in_processes([piece for _, piece in others], jobs, work > LONG_WORK)) as later,
    ):
        try:
            parts = itertools.chain(first_parts, later)
            for (ledger, _), part in zip(threaded + others, parts, strict=True):
                ledger.add(part)
                bar.update(part.runs)
        finally:  # whatever stops the work, the finished runs are kept
            for ledger in ledgers:
                ledger.save()


def _even_size(runs: int, least: int, most: int, threads: int) -> int:
    """A size of stack that gives every thread as much to do, as far as its limits allow."""
    rounds = math.ceil(runs / (most * threads))
    stacks = min(rounds * threads, max(runs // least, 1))
    return math.ceil(runs / stacks)
