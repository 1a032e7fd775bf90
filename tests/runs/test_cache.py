"""A cache gives each experiment its own runs, never loses any, and reads released files."""

import importlib
import random
import shutil
import subprocess
import sys
import threading
import types
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
import sklearn
from packaging.version import Version
from scipy.stats import loguniform
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import ietools as ie
from ietools.learners.training import LEARNING_RATES
from ietools.runs.stacks import compute
from ietools.store import files
from ietools.store.settings import FINGERPRINT, record
from ietools.store.tables import Table, load_table
from ietools.studies.catalogue import find

DATA = Path(__file__).parents[1] / "data"
RELEASED = DATA / "release-0.1.0"
CODE, TINY = ie.OneHot(letters=6), ie.MLP((4,), epochs=3)


@dataclass(frozen=True)
class Level:
    level: float = 0.5

    def __call__(self, x, y, seed):
        return lambda words: np.full(len(words), self.level)


SOURCE = """
from dataclasses import dataclass
import types
import numpy as np
CONSTANT, CFG, LIST = {constant}, dict(p={dict}), [{list}]
namespace = types.SimpleNamespace(p={space})
def helper(): return {helper}
def make(closed):
    @dataclass(frozen=True)
    class Learner:
        field: float = {field}
        attribute = {attribute}
        def __call__(self, x, y, seed):
            level = self.field + self.attribute + closed + CONSTANT + helper() + {body}
            level += CFG["p"] + LIST[0] + namespace.p
            return lambda words: np.full(len(words), level)
    return Learner()
learner = make({closed})
"""
PARTS = ("field", "attribute", "body", "closed", "constant", "helper", "dict", "list", "space")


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


def test_a_helper_in_a_users_own_file_counts(tmp_path):
    helpers = types.ModuleType("helpers")

    @dataclass(frozen=True)
    class Asking:
        def __call__(self, x, y, seed):
            return Level(helpers.level())(x, y, seed)

    for level in (0.1, 0.9):
        exec(f"def level(): return {level}", vars(helpers))
        assert ie.run(CODE, Asking(), runs=1, cache=tmp_path).ratings["YY"][0] == level


def test_a_package_that_is_installed_again_under_one_version_counts(tmp_path, monkeypatch):
    found = []
    for body in (0.25, 0.5, 0.25):
        folder = tmp_path / str(len(found)) / "site-packages"
        folder.mkdir(parents=True)
        source = SOURCE.format(**dict.fromkeys(PARTS, 0.0) | {"body": body})
        (folder / "my_learners.py").write_text(source)
        monkeypatch.syspath_prepend(folder)
        found.append(record(importlib.import_module("my_learners").learner)[FINGERPRINT])
        del sys.modules["my_learners"]
    assert found[0] == found[2] != found[1]


def test_a_constant_of_an_installed_module_counts(tmp_path, monkeypatch):
    (folder := tmp_path / "site-packages").mkdir()
    (folder / "my_lab.py").write_text("CFG = {'p': 0.1}")
    monkeypatch.syspath_prepend(folder)
    assert levels_follow("my_lab", tmp_path, monkeypatch)


def test_a_users_file_with_a_name_from_pythons_library_counts(tmp_path, monkeypatch):
    (tmp_path / "colorsys.py").write_text("CFG = {'p': 0.1}")
    monkeypatch.syspath_prepend(tmp_path)
    assert levels_follow("colorsys", tmp_path, monkeypatch)


def levels_follow(name, folder, monkeypatch):
    monkeypatch.setitem(sys.modules, name, None)  # so that it is put back as it was
    del sys.modules[name]
    lab = importlib.import_module(name)

    @dataclass(frozen=True)
    class Asking:
        def __call__(self, x, y, seed):
            return Level(lab.CFG["p"])(x, y, seed)

    found = []
    for lab.CFG["p"] in (0.1, 0.9):
        found += list(ie.run(CODE, Asking(), runs=1, cache=folder).ratings["YY"])
    return found == [0.1, 0.9]


def test_named_tuples_with_equal_fields_get_their_own_results(tmp_path):
    class Low(NamedTuple):
        k: int = 1

        def __call__(self, x, y, seed):
            return Level(0.1)(x, y, seed)

    class High(Low):
        def __call__(self, x, y, seed):
            return Level(0.9)(x, y, seed)

    results = [ie.run(CODE, each, runs=1, cache=tmp_path) for each in (Low(), High())]
    assert [result.ratings["YY"][0] for result in results] == [0.1, 0.9]


def test_the_state_of_a_global_generator_does_not_count():
    search = RandomizedSearchCV(SVC(), {"C": loguniform(0.1, 10)})
    before = record([search, random.gauss, np.random.normal])
    np.random.normal(), random.random()
    assert record([search, random.gauss, np.random.normal]) == before
    assert record(RandomizedSearchCV(SVC(), {"C": loguniform(0.1, 20)})) != before[0]


def test_a_file_that_a_user_named_is_left_alone(tmp_path):
    ie.run(CODE, TINY, runs=2).save(tmp_path / "pilot.npz")
    ie.run(CODE, TINY, runs=5, cache=tmp_path)
    assert ie.load(tmp_path / "pilot.npz").runs == 2


def searches(folds=3, score=chi2):
    return [
        GridSearchCV(SVC(), {"C": [1, 10]}, cv=StratifiedKFold(folds)),
        make_pipeline(SelectKBest(score, k=5), LogisticRegression()),
    ]


def test_estimators_that_hold_splitters_and_functions_are_cached(tmp_path, forbid_training):
    def run(learners):
        work = {i: ie.Experiment(CODE, each, runs=1) for i, each in enumerate(learners)}
        return [result.ratings for result in ie.sweep(work, cache=tmp_path).values()]

    first = run(searches())
    run(searches(2, lambda x, y: x.sum(axis=0)))
    assert len(list(tmp_path.iterdir())) == 4
    forbid_training()
    assert all(map(pd.DataFrame.equals, run(searches()), first))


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
        (0.001, "0.1.0"), (0.2, ie.__version__), (0.5, ie.__version__),
    }  # fmt: skip


def test_what_cannot_be_recorded_is_refused(tmp_path):
    frozen = pytest.importorskip("sklearn.frozen").FrozenEstimator
    fitted, lock = LogisticRegression().fit(np.eye(12), np.arange(12) % 2), threading.Lock()

    @dataclass(frozen=True)
    class Locked:
        def __call__(self, x, y, seed):
            with lock:
                return Level()(x, y, seed)

    @dataclass(frozen=True)
    class Importing:
        def __call__(self, x, y, seed):
            return importlib.import_module("helpers").learn(x, y, seed)

    pipeline = make_pipeline(StandardScaler(), frozen(fitted))
    for learner in (frozen(fitted), pipeline, Locked(), Importing()):
        with pytest.raises(TypeError, match="cannot be cached"):
            ie.run(CODE, learner, runs=1, cache=tmp_path)
    assert ie.run(CODE, Locked(), runs=1).runs == ie.run(CODE, frozen(fitted), runs=1).runs == 1
    assert ie.run(CODE, fitted, runs=1, cache=tmp_path).runs == 1  # it is fitted afresh


def test_tables_of_one_name_are_kept_apart(tmp_path):
    def table(default):
        return Table(lambda value=default: pd.DataFrame({"value": [value]}))

    for value in (1, 2):
        assert find(table(value), tmp_path) is None
        table(value).save(tmp_path, table(value).compute())
    assert [find(table(value), tmp_path)["value"][0] for value in (1, 2)] == [1, 2]


def test_a_slower_call_for_fewer_runs_loses_none(tmp_path, monkeypatch):
    def overtaken(experiment, runs, keep):
        monkeypatch.undo()
        ie.run(CODE, Level(), runs=20, cache=tmp_path)
        return compute(experiment, runs)

    monkeypatch.setattr(ie.runs.sweeps, "compute", overtaken)
    assert ie.run(CODE, Level(), runs=5, cache=tmp_path).runs == 5
    assert [ie.load(path).runs for path in tmp_path.iterdir()] == [20]


@pytest.mark.slow
def test_a_users_learner_has_the_same_settings_in_every_process():
    source = SOURCE.format(**dict.fromkeys(PARTS, "('a' in {'a', 'b', 'c', 'd'})"))
    script = f"{source}\nfrom ietools.store.settings import record\nprint(record(learner))"
    first, second = (subprocess.check_output([sys.executable, "-c", script]) for _ in range(2))
    assert first == second and FINGERPRINT.encode() in first


# Those releases wrote the files in DATA, from this work. Never remake them.
FIXED = ie.Encoding(np.eye(6) + np.arange(6) / 7)
WORDS = ie.Words([("A", "A"), ("A", "B")], [1, 0], good=[("Y", "Y")], bad=[("Y", "Z")])
OLD = {
    "adam": ie.Experiment(CODE, TINY),
    "sgd": ie.Experiment(FIXED, ie.LSTM(2, optimizer="sgd", epochs=3)),
    "pipeline": ie.Experiment(CODE, make_pipeline(StandardScaler(), LogisticRegression(C=2.0))),
    "words": ie.Experiment(FIXED, TINY, task=WORDS),
    "unseen": ie.Experiment(CODE, TINY, task=ie.Task(unseen=3)),
    "rival": ie.Experiment(CODE, TINY, task=ie.Task("ABB", bad="AAB")),
}


@pytest.mark.parametrize(
    ("release", "label"),
    [("0.1.0", label) for label in ("adam", "sgd", "pipeline")]
    + [("0.2.0", label) for label in OLD if label != "sgd"],
)
def test_a_released_cache_is_found_and_resumed(release, label, tmp_path, monkeypatch):
    def noted(experiment, runs, keep):
        trained.extend(runs)
        return compute(experiment, runs)

    folder, trained = DATA / f"release-{release}", []
    expected = pd.read_csv(folder / "cache.csv", index_col=[0, 1]).loc[label].dropna(axis=1)
    shutil.copytree(folder / "cache", tmp_path, dirs_exist_ok=True)
    if label == "pipeline" and Version(sklearn.__version__) < Version("1.9"):
        pytest.skip("the files hold the settings of a later scikit-learn")
    monkeypatch.setattr(ie.runs.sweeps, "compute", noted)
    for runs, maker in ((2, release), (3, ie.__version__), (3, ie.__version__)):
        result = ie.sweep({0: replace(OLD[label], runs=runs)}, cache=tmp_path, jobs=1)[0]
        pd.testing.assert_frame_equal(
            result.table().head(2), expected, check_dtype=False, check_like=True, check_names=False
        )
        assert result.release == maker
    assert trained == [2]
    assert len(list(tmp_path.iterdir())) == 5


def test_a_released_file_of_a_users_learner_opens_but_is_not_reused(tmp_path):
    """Nothing in it shows what the learner's code was."""

    @dataclass(frozen=True)
    class Level:
        level: float

        def __call__(self, x, y, seed):
            return lambda words: np.full(len(words), 1 - self.level)

    shutil.copytree(RELEASED / "cache", tmp_path, dirs_exist_ok=True)
    (old,) = tmp_path.glob("*level*")
    assert ie.run(CODE, Level(0.25), runs=2, cache=tmp_path).ratings["YY"].tolist() == [0.75] * 2
    assert ie.load(old).ratings["YY"].tolist() == [0.25] * 2


def test_a_released_table_opens():
    (path,) = (RELEASED / "cache").glob("squares*")
    assert load_table(path).to_dict("list") == {"name": ["NA", "ʃ"], "square": [0, 1]}
