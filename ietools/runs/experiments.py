"""The settings of an experiment, and the code, data and seed that they give each run."""

import reprlib
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from ietools._checks import Array, settle, whole
from ietools.encodings import Encoding, Family
from ietools.learners.contract import Classifier, as_learner
from ietools.learners.mlp import MLP
from ietools.learners.network import Network
from ietools.learners.torch_module.learner import Torch
from ietools.store.settings import call, record
from ietools.tasks import Data, Task
from ietools.words import Words

MAX_RUNS = 1_000_000
MAX_INPUT = 200_000_000  # numbers in one run's encoded training words


@dataclass(frozen=True)
class Experiment:
    """The settings of an experiment, for `sweep`. The arguments are those of `run`."""

    kind: ClassVar[str] = "result"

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
        if isinstance(self.learner, Network):
            self.learner.parameter_count(slots, dim)  # refuses a network that is too large
        if isinstance(self.learner, Torch):
            self.learner.check(slots, dim, self.code.letters)
        if isinstance(self.task, Words) or isinstance(self.learner, Classifier):
            labels = self.draw(0)[1].labels  # refuses a symbol that has no code
            if isinstance(self.learner, Classifier):
                _check_classes(labels)

    def draw(self, run: int) -> tuple[Encoding, Data, int]:
        """Return the code, the data and the learner's seed of one run.

        They depend only on the experiment's seed and on `run`, each through its own stream. So
        experiments that share a seed are paired: their runs differ only where their settings do.
        """
        streams = np.random.SeedSequence(self.seed, spawn_key=(whole("run", run, 0),)).spawn(3)
        code = self.code.draw(np.random.default_rng(streams[0]))
        data = self.task.data(code, np.random.default_rng(streams[1]))
        return code, data, int(streams[2].generate_state(1)[0])

    @property
    def shape(self) -> tuple[int, int, int]:
        """The shape of one run's encoded training words: (words, slots, dim)."""
        code = self.code.draw(0)
        return *self.task.size(code), code.dim

    def settings(self) -> dict[str, Any]:
        """Everything that run i depends on, as plain data."""
        parts = {"code": self.code, "learner": self.learner, "task": self._task, "seed": self.seed}
        settings: dict[str, Any] = trimmed(record(parts))
        if isinstance(self.task, Words) and isinstance(self.code, Encoding):
            # Codes are compared without their names, but here the names choose the words.
            settings["task"]["numbers"] = list(map(self.code.names.index, self.task.symbols))
        return settings

    def name(self) -> str:
        """The same as one line, without the defaults."""
        task = self._task
        name = f"{call(self.code)}, {call(self.learner)}, {call(task)}, seed={self.seed}"
        # Release 0.1.0 probed only two unseen letters. Its files have the name without this end.
        return f"{name}, all probed" if isinstance(task, Task) and task.unseen > 2 else name

    @property
    def _task(self) -> Task | Words:
        return self.task.over(self.code) if isinstance(self.task, Task) else self.task


def trimmed(entry: Any) -> Any:
    """Drop ``bad=None`` from the tasks in a record. Stored files name a rival only if it exists."""
    if isinstance(entry, list):
        return [trimmed(item) for item in entry]
    if not isinstance(entry, dict) or entry.get("type") == "Encoding":
        return entry
    no_rival = {"pattern", "balance"} <= set(entry) and entry.get("bad") is None
    return {key: trimmed(item) for key, item in entry.items() if not (no_rival and key == "bad")}


def _check_classes(labels: Array) -> None:
    """Refuse labels that a scikit-learn classifier cannot learn, or would take for many classes."""
    if (classes := set(labels.tolist())) != {0, 1}:
        soft = classes - {0, 1}
        fault = f"labels such as {min(soft):g}" if soft else f"only the label {min(classes):g}"
        raise ValueError(
            "a scikit-learn classifier needs labels of both 0 and 1 and no others, but this task "
            f"has {fault}; use a network such as MLP(), or a function (x, y, seed)"
        )
