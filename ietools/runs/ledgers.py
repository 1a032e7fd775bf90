"""The finished runs of one experiment, and their file in the cache."""

import time
from dataclasses import replace
from typing import Any

from ietools.results import Result, join, load
from ietools.runs.experiments import Experiment
from ietools.store.cache import locate, locked
from ietools.store.writing import PathLike

SAVE_EVERY = 2.0  # seconds between saves of an unfinished experiment


class Ledger:
    """Gathers an experiment's runs in order. With `resume`, it starts from those in the cache."""

    def __init__(
        self, experiment: Experiment, settings: dict[str, Any], cache: PathLike | None, resume: bool
    ) -> None:
        self.experiment, self.settings, self.cache = experiment, settings, cache
        path = None if cache is None else locate(cache, self.settings)
        earlier = [load(path)] if path and path.exists() else []
        self.parts = earlier if resume else []
        self.done = sum(part.runs for part in self.parts)
        self.saved, self.saved_at = sum(part.runs for part in earlier), time.monotonic()

    def add(self, part: Result) -> None:
        """Take the next runs."""
        self.parts.append(replace(part, settings=self.settings))
        self.done += part.runs
        if self.done == self.experiment.runs or time.monotonic() > self.saved_at + SAVE_EVERY:
            self.save()

    def save(self) -> None:
        """Store the runs so far, unless another process has stored as many."""
        if self.cache is None or self.done <= self.saved:
            return
        self.parts = [join(*self.parts)]
        with locked(self.cache):
            path = locate(self.cache, self.settings)
            if not path.exists() or load(path).runs < self.done:
                self.parts[0].save(path)
        self.saved, self.saved_at = self.done, time.monotonic()
