"""The settings of an experiment, and the code, data and seed that they give each run."""

import reprlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ietools._checks import settle, whole
from ietools.encodings import Encoding, Family
from ietools.learners.contract import Trainer
from ietools.learners.functions import as_learner, as_trainer
from ietools.learners.mlp import MLP
from ietools.store.fingerprints import is_standard
from ietools.store.settings import record, record_learner
from ietools.tasks import Data, Task
from ietools.words import Words

FEW_PROBES = 10  # so many cost nothing worth counting
MAX_RUNS = 1_000_000
MAX_INPUT = 200_000_000  # numbers in one run's encoded training words


@dataclass(frozen=True)
class Experiment:
    """The settings of an experiment, for `sweep`. The arguments are those of `run`."""

    code: Family | Encoding
    learner: Any = field(default_factory=MLP)
    task: Task | Words = field(default_factory=Task, kw_only=True)
    runs: int = field(default=40, kw_only=True)
    seed: int = field(default=0, kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.code, Family | Encoding):
            raise TypeError(
                "code must be a family such as OneHot(), Encoding(matrix), or read_encoding(table) "
                f"for a file or a DataFrame, not {reprlib.repr(self.code)}"
            )
        if not isinstance(self.task, Task | Words):
            raise TypeError(
                f"task must be a Task, such as Task('AAB'), or Words(...), not {self.task!r}"
            )
        settle(
            self,
            learner=as_learner(self.learner),
            runs=whole("runs", self.runs, 1, MAX_RUNS),
            seed=whole("seed", self.seed, 0),
        )
        words, slots, dim = self.shape
        if words * slots * dim > MAX_INPUT:
            raise ValueError(
                f"the encoded training words hold {words * slots * dim:,} numbers, and the limit "
                f"is {MAX_INPUT:,}; use fewer letters or dimensions"
            )
        self.trainer.check(slots, dim, self.code.letters)
        self.trainer.check_labels(self.draw(0)[1].labels)  # drawing refuses an unknown symbol

    def draw(self, run: int) -> tuple[Encoding, Data, int]:
        """Return the code, the data and the learner's seed of one run.

        They depend only on the experiment's seed and on `run`, each through its own stream. So
        experiments that share a seed are paired: their runs differ only where their settings do.
        """
        streams = np.random.SeedSequence(self.seed, spawn_key=(whole("run", run, 0),)).spawn(3)
        code = self.code.draw(np.random.default_rng(streams[0]))
        data = self.task.data(code, np.random.default_rng(streams[1]))
        return code, data, int(streams[2].generate_state(1)[0])

    @cached_property
    def shape(self) -> tuple[int, int, int]:
        """The shape of one run's encoded training words: (words, slots, dim)."""
        code = self.code.draw(0)
        return *self.task.size(code), code.dim

    @property
    def trainer(self) -> Trainer:
        """The learner, with the methods that train a stack of runs."""
        return as_trainer(self.learner)

    def stack_size(self) -> int:
        """How many runs the learner would train at once."""
        words, slots, dim = self.shape
        words += max(len(self.draw(0)[1].probes) - FEW_PROBES, 0)
        return self.trainer.stack_size(words, slots, dim, self.code.letters)

    def least_in_a_thread(self) -> int | None:
        """The smallest stack that gains from a thread. A user's own code may not be safe in one."""
        ours = all(is_standard(type(part)) for part in (self.code, self.learner, self.task))
        return self.trainer.least_in_a_thread(*self.shape) if ours else None

    def settings(self) -> dict[str, Any]:
        """Everything that run i depends on, as plain data."""
        task = self.task.over(self.code) if isinstance(self.task, Task) else self.task
        learner = record_learner(self.learner)
        return {
            "code": record(self.code),
            "learner": learner,
            "task": record(task),
            "seed": self.seed,
        }
