"""A cache gives each experiment its own runs, never loses any, and reads what 0.1.0 wrote."""

import shutil
import subprocess
import sys
import threading
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ietools as ie
from ietools.learners.trainable import LEARNING_RATES
from ietools.store import cache, files
from ietools.store.tables import Table

RELEASED = Path(__file__).parents[1] / "data" / "release-0.1.0"
CODE, TINY = ie.OneHot(letters=6), ie.MLP((4,), epochs=3)


@dataclass(frozen=True)
class Level:
    level: float = 0.5

    def __call__(self, x, y, seed):
        return lambda words: np.full(len(words), self.level)


SOURCE = """
from dataclasses import dataclass
import numpy as np
CONSTANT = {constant}
def helper(): return {helper}
def make(closed):
    @dataclass(frozen=True)
    class Learner:
        field: float = {field}
        attribute = {attribute}
        def __call__(self, x, y, seed):
            level = self.field + self.attribute + closed + CONSTANT + helper() + {body}
            return lambda words: np.full(len(words), level)
    return Learner()
learner = make({closed})
"""
PARTS = ("field", "attribute", "body", "closed", "constant", "helper")


def defined(**values):
    """A learner as a notebook would define it, under one name each time."""
    exec(SOURCE.format(**dict.fromkeys(PARTS, 0.0) | values), scope := {"__name__": "__main__"})
    return scope["learner"]


@pytest.fixture
def forbid_training(monkeypatch):
    return lambda: monkeypatch.setattr(
        ie.runs.sweeps, "compute", lambda *_: pytest.fail("it trained")
    )


@pytest.mark.parametrize("part", PARTS)
def test_learners_of_one_name_get_their_own_results(part, tmp_path, forbid_training):
    for _ in range(2):
        work = {v: ie.Experiment(CODE, defined(**{part: v}), runs=1) for v in (0.25, 0.5, 0.75)}
        results = ie.sweep(work, cache=tmp_path)
        assert [result.ratings["YY"][0] for result in results.values()] == list(work)
        forbid_training()


@dataclass(frozen=True)
class FirstEntry:
    def __call__(self, x, y, seed):
        return lambda words: words[:, 0, 0]


@pytest.mark.parametrize("step", [1e-8, 1e-15])
def test_nearly_equal_encodings_get_their_own_results(step, tmp_path, forbid_training):
    scales = (0.5, 0.5 + step)
    work = {s: ie.Experiment(ie.Encoding(s * np.eye(6)), FirstEntry(), runs=1) for s in scales}
    for _ in range(2):
        results = ie.sweep(work, cache=tmp_path)
        assert tuple(result.ratings["AA"][0] for result in results.values()) == scales
        forbid_training()


def test_the_rate_that_was_used_is_recorded_and_compared(tmp_path, monkeypatch):
    shutil.copytree(RELEASED / "cache", tmp_path, dirs_exist_ok=True)  # its header says None
    fast = ie.run(CODE, replace(TINY, learning_rate=0.5), runs=2)
    for rate in (0.2, 0.5):
        monkeypatch.setitem(LEARNING_RATES, "adam", rate)
        result = ie.run(CODE, TINY, runs=2, cache=tmp_path)
    pd.testing.assert_frame_equal(result.ratings, fast.ratings)
    headers = [files.read(path, "result")[0] for path in tmp_path.glob("*mlp*")]
    assert {(h["settings"]["learner"]["learning_rate"], h["release"]) for h in headers} == {
        (None, "0.1.0"), (0.2, ie.__version__), (0.5, ie.__version__),
    }  # fmt: skip


def test_what_cannot_be_recorded_is_refused(tmp_path):
    frozen = pytest.importorskip("sklearn.frozen").FrozenEstimator
    fitted, lock = LogisticRegression().fit(np.eye(12), np.arange(12) % 2), threading.Lock()

    @dataclass(frozen=True)
    class Locked:
        def __call__(self, x, y, seed):
            with lock:
                return Level()(x, y, seed)

    for learner in (frozen(fitted), make_pipeline(StandardScaler(), frozen(fitted)), Locked()):
        with pytest.raises(TypeError, match="cannot be cached"):
            ie.run(CODE, learner, runs=1, cache=tmp_path)
    assert ie.run(CODE, Locked(), runs=1).runs == ie.run(CODE, frozen(fitted), runs=1).runs == 1
    assert ie.run(CODE, fitted, runs=1, cache=tmp_path).runs == 1  # it is fitted afresh


def test_tables_of_one_name_are_kept_apart(tmp_path):
    def table(default):
        return Table(lambda value=default: pd.DataFrame({"value": [value]}))

    for value in (1, 2):
        assert table(value).finished(tmp_path) is None
        table(value).save(tmp_path, table(value).compute())
    assert [table(value).finished(tmp_path)["value"][0] for value in (1, 2)] == [1, 2]


def test_a_slower_call_for_fewer_runs_loses_none(tmp_path, monkeypatch):
    def overtaken(experiment, runs):
        monkeypatch.undo()
        ie.run(CODE, Level(), runs=20, cache=tmp_path)
        return ie.stacks.compute(experiment, runs)

    monkeypatch.setattr(ie.runs.sweeps, "compute", overtaken)
    assert ie.run(CODE, Level(), runs=5, cache=tmp_path).runs == 5
    assert [ie.load(path).runs for path in tmp_path.iterdir()] == [20]


COUNT = """
import sys
from pathlib import Path
from ietools.store.cache import locked
count = Path(sys.argv[1], "count")
for _ in range(200):
    with locked(count.parent):
        count.write_text(str(int(count.read_text()) + 1))
"""


@pytest.mark.slow
def test_one_process_at_a_time_holds_a_cache(tmp_path):
    (tmp_path / "count").write_text("0")
    processes = [subprocess.Popen([sys.executable, "-c", COUNT, tmp_path]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert (tmp_path / "count").read_text() == "600"


@pytest.mark.slow
def test_a_users_learner_has_the_same_settings_in_every_process():
    source = SOURCE.format(**dict.fromkeys(PARTS, "('a' in {'a', 'b', 'c', 'd'})"))
    script = f"{source}\nimport ietools as ie\nprint(ie.settings.record(learner))"
    first, second = (subprocess.check_output([sys.executable, "-c", script]) for _ in range(2))
    assert first == second and ie.settings.FINGERPRINT.encode() in first


# Release 0.1.0 wrote the files in RELEASED, from this work. Never remake them.
OLD = {
    "adam": (CODE, TINY),
    "sgd": (ie.Encoding(np.eye(6) + np.arange(6) / 7), ie.LSTM(2, optimizer="sgd", epochs=3)),
    "pipeline": (CODE, make_pipeline(StandardScaler(), LogisticRegression(C=2.0))),
    "own": (CODE, Level(0.25)),
}


@pytest.mark.parametrize("label", OLD)
def test_a_released_cache_is_found_and_resumed(label, tmp_path, monkeypatch):
    def noted(experiment, runs):
        trained.extend(runs)
        return ie.stacks.compute(experiment, runs)

    shutil.copytree(RELEASED / "cache", tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(ie.runs.sweeps, "compute", noted)
    expected, trained = pd.read_csv(RELEASED / "cache.csv", index_col=[0, 1]).loc[label], []
    for runs, release in ((2, "0.1.0"), (3, ie.__version__), (3, ie.__version__)):
        result = ie.run(*OLD[label], runs=runs, cache=tmp_path, jobs=1)
        pd.testing.assert_frame_equal(result.table().head(2), expected, check_dtype=False)
        assert result.release == release
    assert trained == [2]
    assert cache.finished(tmp_path, ie.Experiment(*OLD[label])).runs == 3
    assert len(list(tmp_path.iterdir())) == 5


def test_a_released_table_is_found():
    def squares(experiment, count):
        pytest.fail("it computed")

    table = Table(squares, experiment=ie.Experiment(CODE, TINY, runs=2), count=2)
    found = table.finished(RELEASED / "cache")
    assert found.to_dict("list") == {"name": ["NA", "ʃ"], "square": [0, 1]}
