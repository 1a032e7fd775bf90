"""A cache tells torch modules apart, and a notebook's builders reach the workers."""

import subprocess
import sys
import threading
import types
from dataclasses import dataclass

import numpy as np
import pytest
from torch import nn

import ietools as ie
from ietools.store.settings import FINGERPRINT, record

CODE = ie.OneHot(letters=6)
NOTEBOOK = """
import dataclasses, functools, types
import torch
from torch import nn
import ietools as ie

NUMBER, LIST, DICT = {number}, [{list}], dict(level={dict}, tags=set("abcd"))
SPACE, TENSOR = types.SimpleNamespace(level={space}), torch.tensor({tensor})
FROZEN = nn.Linear(1, 1).requires_grad_(False)
FROZEN.weight.fill_(0), FROZEN.bias.fill_({frozen})
BUILTIN = torch.sin if {builtin} else torch.cos

@dataclasses.dataclass
class Config:
    level: float = {config}
    notes: list = dataclasses.field(default_factory=list)

@functools.cache
def helper(): return {helper}

class Base(nn.Module):
    def __init__(self):
        super().__init__()
        self.level = {base}

class Net(Base):
    attribute = {attribute}
    def __init__(self, level):
        super().__init__()
        self.bias = nn.Parameter(torch.tensor(self.level + level + {init}))
    @torch.no_grad()
    def extra(self): return {decorated}
    def forward(self, x):
        rest = self.attribute + self.extra() + {forward} + BUILTIN(torch.zeros(())) - 1
        return (self.bias + rest).expand(len(x))

def make(closed):
    def build(slots, dim, given, default={default}):
        named = NUMBER + LIST[0] + DICT["level"] + SPACE.level + TENSOR.item() + FROZEN.bias.item()
        return Net(closed + given + default + named + Config().level + helper())
    return functools.partial(build, given={partial})

learner = ie.Torch(make({closed}), epochs=0)
"""
PARTS = [
    *("number", "list", "dict", "space", "tensor", "frozen", "builtin", "config", "helper", "base"),
    *("attribute", "init", "decorated", "forward", "default", "partial", "closed"),
]


def source(**values):
    return NOTEBOOK.format(**dict.fromkeys(PARTS, 0.0) | values)


def defined(**values):
    exec(source(**values), scope := {"__name__": "__main__"})
    return scope["learner"]


@pytest.mark.parametrize("part", PARTS)
def test_modules_of_one_name_get_their_own_results(part, tmp_path, monkeypatch):
    for _ in range(2):
        work = {v: ie.Experiment(CODE, defined(**{part: v}), runs=1) for v in (0.0, -1.0)}
        results = ie.sweep(work, cache=tmp_path, jobs=1)
        ratings = [result.ratings["YY"][0] for result in results.values()]
        assert ratings == pytest.approx([0.5, 1 / (1 + np.e)])
        monkeypatch.setattr(ie.runs.sweeps, "compute", lambda *_: pytest.fail("it trained"))


def test_the_code_of_a_users_own_file_counts(monkeypatch):
    def importing(slots, dim):
        from my_models import build

        return build(slots, dim)

    found = []
    for width in (1, 2, 1):
        monkeypatch.setitem(sys.modules, "my_models", models := types.ModuleType("my_models"))
        exec(f"def build(slots, dim): return {width}", vars(models))
        builders = importing, lambda slots, dim, models=models: models.build(slots, dim)
        found.append([record(ie.Torch(build))["build"][FINGERPRINT] for build in builders])
    assert found[0] == found[2] and not set(found[0]) & set(found[1])


def test_a_module_inside_a_users_learner_counts():
    def wrapped(inner):
        @dataclass(frozen=True)
        class Learner:
            def __call__(self, x, y, seed):
                return inner(x, y, seed)

        return record(Learner())[FINGERPRINT]

    assert wrapped(defined()) == wrapped(defined()) != wrapped(defined(init=1.0))


def test_what_cannot_be_recorded_is_refused(tmp_path):
    lock = threading.Lock()

    def locked(slots, dim):
        with lock:
            return nn.Sequential(nn.Flatten(), nn.Linear(slots * dim, 1))

    def hidden(slots, dim):
        return nn.Sequential(nn.Flatten(), globals()["nn"].Linear(slots * dim, 1))

    for build in (locked, hidden):
        with pytest.raises(TypeError, match="cannot be cached"):
            ie.run(CODE, ie.Torch(build, epochs=1), runs=1, cache=tmp_path)
        assert ie.run(CODE, ie.Torch(build, epochs=1), runs=1).runs == 1


WORKERS = """
class Dropping(nn.Sequential):
    def __init__(self, slots, dim):
        super().__init__(nn.Flatten(), nn.Dropout(NUMBER), nn.Linear(slots * dim, 1))

for build in (Dropping, lambda slots, dim: nn.Sequential(*Dropping(slots, dim).children()).eval()):
    here, there = (
        ie.run(ie.OneHot(letters=6), ie.Torch(build, epochs=3), runs=3, jobs=jobs, keep=True)
        for jobs in (1, 2)
    )
    assert here.ratings.equals(there.ratings) and here.ratings["YY"].nunique() == 3
    assert isinstance(there.models[0].module, nn.Sequential)
"""


@pytest.mark.slow
def test_a_scripts_modules_reach_workers_and_keep_their_fingerprint():
    script = source(number=0.5) + WORKERS + "print(ie.store.settings.record(learner))"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert record(defined(number=0.5))["build"][FINGERPRINT] in printed
