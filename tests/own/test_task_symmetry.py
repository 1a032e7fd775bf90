"""Verdicts on any task, the ranking of pairs, and what a diagnosis shows."""

import html
import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag, hadamard
from scipy.sparse.csgraph import connected_components

import ietools as ie
from ietools.own import task_symmetry, trials
from ietools.symmetry import EXACT, KINDS, NEARLY, has_swap

ALL, NOT_ADAM = ("SGD", "L-BFGS", "Adam"), ("SGD", "L-BFGS")
TASKS = [ie.Task(), ie.Task("ABA"), ie.Task("ABB", bad="AAB"), ie.Task("ABA", bad="ABB")]


def forbidden(matrix, task=None, unseen=2):
    return ie.diagnose(ie.Encoding(matrix, unseen=unseen), task, train=False).forbidden


def words(training, good, bad):
    training, good, bad = ([tuple(word) for word in side.split()] for side in (training, good, bad))
    return ie.Words(training, [1] * len(training), good=good, bad=bad)


@pytest.mark.parametrize("task", TASKS, ids=str)
@pytest.mark.parametrize("unseen", [2, 3, 5])
def test_orthonormal_codes_tie_every_pattern(task, unseen):
    assert forbidden(np.eye(9), task, unseen) == ALL
    assert forbidden(ie.Haar(letters=9).draw().matrix, task, unseen) == NOT_ADAM
    assert forbidden(ie.NoisyOneHot(letters=9).draw().matrix, task, unseen) == ()


def test_a_symmetric_last_pair_does_not_speak_for_a_third_unseen_symbol():
    matrix = np.eye(6)
    matrix[0, 3] = 1
    assert forbidden(matrix) == ALL and forbidden(matrix, unseen=3) == ()
    assert forbidden(matrix, ie.Task(unseen=3)) == ()


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        (words("AA BB", "YY", "YZ"), ALL),
        (words("AA BB", "YY", "YZ ZY CC"), ALL),  # C is unseen too
        (words("AA BZ", "YY", "YZ"), ()),  # training has Z in the second slot
        (words("AA ZB", "YY", "YZ"), ALL),  # but the first does no harm
        (words("AA BB", "AA", "YZ"), ()),
        (words("AA BB", "YY AY", "YZ AZ"), ALL),
        (words("AA BB", "YY AY", "YZ ZY AZ"), ()),  # the families' shares differ
    ],
)
def test_own_words_are_judged_by_what_training_holds(task, expected):
    assert forbidden(np.eye(5), task) == expected


def test_a_forbidden_task_has_reflections_that_fix_its_training_words():
    """Check by the mirror test on whole words, which knows nothing of slots."""
    rng, met = np.random.default_rng(0), Counter()
    for _ in range(300):
        matrix = rng.integers(-1, 2, (4, 6)) * (rng.random((4, 6)) < 0.5)
        if np.unique(matrix, axis=1).shape[1] < 6:
            continue
        code = ie.Encoding(matrix)
        spell = np.array(code.names)
        probes = rng.permutation(list(itertools.product(spell[3:], repeat=2)))
        n = rng.integers(1, 3)
        training = spell[rng.integers(0, 4, (2, 2))]
        task = ie.Words(training, [1, 0], good=probes[:n], bad=probes[n : 2 * n])
        met[verdict := ie.diagnose(code, task, train=False).forbidden] += 1
        if verdict:
            seen = code.encode(task.data(code).words).reshape(2, -1)
            good, bad = (
                sorted((w @ w, *(seen @ w)) for w in code.encode(side).reshape(n, -1))
                for side in task.sides(code)
            )
            assert good == bad
    assert met[()] and met[ALL]


def test_a_verdict_needs_no_list_of_the_training_words():
    assert forbidden(np.eye(300), ie.Task("ABCA")) == ALL


@pytest.mark.parametrize(
    ("matrix", "expected"),
    [
        (np.eye(130), ALL),
        (ie.Haar(letters=130).draw().matrix, NOT_ADAM),
        (block_diag(np.eye(10), ie.Haar(letters=120).draw().matrix), ALL),
        (ie.NoisyOneHot(1e-7, letters=130).draw().matrix, ()),
        (ie.Gaussian(10, letters=130).draw().matrix, ()),
        (np.diag(np.arange(1, 131)), ()),
    ],
)
def test_many_unseen_symbols_need_few_full_tests_each(monkeypatch, matrix, expected):
    tested = []
    monkeypatch.setattr(task_symmetry, "has_swap", lambda *a: tested.append(1) or has_swap(*a))
    assert forbidden(matrix, unseen=120) == expected
    assert len(tested) < 4 * 120


def test_the_search_stops_once_a_task_is_seen_to_be_untied(monkeypatch):
    tested = []
    monkeypatch.setattr(task_symmetry, "has_swap", lambda *a: tested.append(1) or has_swap(*a))
    assert forbidden(hadamard(512), unseen=100) == NOT_ADAM  # whose near marks are all alike
    assert len(tested) < 4 * 100


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("tolerance", "noise"), [(EXACT, 0), (NEARLY, 0), (NEARLY, 4e-4)])
def test_the_quick_marks_pass_over_no_pair_that_has_a_swap(kind, tolerance, noise):
    rng, joined = np.random.default_rng(0), 0
    draws = [rng.integers(-1, 2, (4, 9)) * (rng.random((4, 9)) < 0.6) for _ in range(25)]
    for draw in [hadamard(8), np.eye(6), 1 - np.eye(6), *draws]:
        matrix = rng.permutation(np.unique(draw, axis=1), axis=1).astype(float)
        matrix += noise * rng.uniform(-1, 1, matrix.shape)
        free = list(range(2, matrix.shape[1]))
        swaps = [
            [y < z and has_swap(matrix[:, [0, 1, y, z]], kind, tolerance) for z in free]
            for y in free
        ]
        expected = connected_components(np.array(swaps), directed=False)[1]
        search = task_symmetry._search(ie.Encoding(matrix), [0, 1], free, kind, tolerance)
        found = search(rng.permutation(free))[free]
        assert (np.equal.outer(found, found) == np.equal.outer(expected, expected)).all()
        joined += np.sum(swaps)
    assert joined > 10


def test_training_follows_the_task(monkeypatch, tmp_path):
    monkeypatch.setattr(trials, "SCHEDULES", dict.fromkeys(("SGD", "Adam"), ((0.01, 2),)))
    code = ie.Encoding(np.eye(60), unseen=3)
    found = ie.diagnose(code, task := ie.Task("ABB", bad="AAB"), runs=2, jobs=1)
    trial = found.trials["Adam"]
    sides = [tuple(code.names[i] for i in word) for word in np.vstack(task.sides(code))]
    assert [trial.probes[probe] for probe in trial.result.contrast] == sides
    found.save_report(tmp_path / "report.html")

    soft = ie.Words([("C", "C"), ("C", "D")], [0.5, 1], good=[("Y", "Y")], bad=[("Y", "Z")])
    found = ie.diagnose(code, soft, runs=2, jobs=1)
    assert found.trials["SGD"].result.contrast == ("Y Y", "Y Z")
    assert found.trials["SGD"].floor == pytest.approx(np.log(2) / 2)
    found.save_report(tmp_path / "report.html")


@pytest.mark.parametrize(
    "family", [ie.Gaussian(3, letters=7), ie.OneCold(letters=5), ie.NoisyOneHot(1e-9, letters=5)]
)
@pytest.mark.parametrize("scale", [1, 1e200])
def test_each_pair_has_the_gram_defect_that_it_would_have_if_unseen(family, scale):
    code = ie.Encoding((family.draw().matrix + 1) * scale)
    pairs = ie.rank_pairs(code)
    assert pairs["gram_defect"].is_monotonic_increasing
    found = {(first, second): defect for first, second, defect in pairs.itertuples(index=False)}
    expected = {}
    for pair in itertools.combinations(range(code.letters), 2):
        order = [i for i in range(code.letters) if i not in pair] + list(pair)
        names = tuple(code.names[i] for i in pair)
        expected[names] = ie.gram_defect(ie.Encoding(code.matrix[:, order]))
    assert found == pytest.approx(expected, rel=1e-4, abs=1e-14)


def test_the_text_and_the_report_give_the_answer_the_file_the_warnings_and_a_scale(tmp_path):
    (path := tmp_path / "sounds.csv").write_text("a,1,0\nb,1,0\nc,2,7\nשם,1,3\nاب,0,1\n", "utf-8")
    with pytest.warns(UserWarning) as caught:
        code = ie.read_encoding(path)
    found = ie.diagnose(code, train=False)
    found.save_report(report := tmp_path / "report.html")
    assert found.reading.warnings == [str(warning.message) for warning in caught]
    assert str(found).splitlines()[0] == found.answer
    median = f"{ie.rank_pairs(code)['gram_defect'].median():.3g}"
    for text in (" ".join(str(found).split()), html.unescape(report.read_text("utf-8"))):
        assert all(p in text for p in (found.answer, str(path), median, *found.reading.warnings))
        for name in code.names[-2:]:
            assert text.count(name) == text.count(f"\u2068{name}\u2069") > 0


def test_a_code_that_was_read_runs_as_any_other():
    code = ie.read_encoding(pd.DataFrame(np.eye(5), list("abcde")), list("cde"))
    plain = ie.Encoding(code.matrix, code.names, unseen=3)
    assert ie.Experiment(code).settings() == ie.Experiment(plain).settings()
