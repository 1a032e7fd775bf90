"""Own words, rivals and many unseen letters through runs; wins; kept models; torch modules."""

import itertools
import tracemalloc
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from torch import nn

import ietools as ie
from ietools.cli import main
from ietools.results import join
from ietools.store import cache, files
from ietools.studies.catalogue import find

TINY = ie.MLP((4,), epochs=6, learning_rate=0.1, init_scale=0.5)
FAMILY = ie.Gaussian(3, letters=6)
SOFT = ie.Words(
    [("A", "A"), ("A", "B"), ("Z", "B")],
    [0.9, 0.2, 0.5],
    good=[("C", "C")],
    bad=[("C", "Y"), ("B", "Z"), ("Y", "A")],
)
ON_CODES = ie.Torch(
    lambda slots, dim: nn.Sequential(nn.Flatten(), nn.Linear(slots * dim, 1)),
    epochs=4,
    learning_rate=0.1,
)
ON_IDS = ie.Torch(
    lambda slots, letters: nn.Sequential(
        nn.Embedding(letters, 2), nn.Flatten(), nn.Linear(2 * slots, 1)
    ),
    inputs="ids",
    epochs=4,
    learning_rate=0.1,
)


@dataclass(frozen=True)
class Likeness:
    """Rates a word by the inner product of its first two codes, and by its seed."""

    def __call__(self, x, y, seed):
        return lambda words: 1 / (1 + np.exp(seed % 3 - (words[:, 0] * words[:, 1]).sum(axis=1)))


LEARNERS = {
    "network": TINY,
    "classifier": LogisticRegression(),
    "function": Likeness(),
    "codes": ON_CODES,
    "ids": ON_IDS,
}


def entropy(ratings, labels):
    labels = np.array(labels)
    return -(labels * np.log(ratings) + (1 - labels) * np.log(1 - ratings)).mean(axis=1)


@pytest.mark.parametrize("label", ["network", "function", "codes", "ids"])
def test_the_gap_and_losses_of_own_words_follow_their_definitions(label):
    result = ie.run(FAMILY, LEARNERS[label], task=SOFT, runs=3, keep=True)
    r, final = result.ratings, result.table()
    assert result.good == {"C C": True, "C Y": False, "B Z": False, "Y A": False}
    np.testing.assert_allclose(result.gaps, r["C C"] - (r["C Y"] + r["B Z"] + r["Y A"]) / 3)
    for loss, expected in {
        "training": entropy(result.rate(SOFT.words), SOFT.labels),
        "validation": entropy(r, [1, 0, 0, 0]),
        "unseen": entropy(r[["C C", "C Y", "Y A"]], [1, 0, 0]),  # Z was seen, and C was not
    }.items():
        np.testing.assert_allclose(final[f"{loss}_loss"], expected, rtol=1e-4)


def test_a_network_learns_soft_labels():
    network = ie.MLP((), optimizer="lbfgs", epochs=50, dtype="float64")
    result = ie.run(ie.OneHot(letters=6), network, task=SOFT, runs=1, keep=True)
    np.testing.assert_allclose(result.rate(SOFT.words).loc[0], SOFT.labels, atol=1e-3)


def test_a_function_may_have_good_words_alone_and_no_probe_need_be_unseen():
    task = ie.Words([("A", "B", "B")], [1], good=[("A", "B", "B")], bad=[("A", "A", "B")])
    result = ie.run(FAMILY, Likeness(), task=task, runs=2)
    assert result.gaps.notna().all() and result.losses("unseen").isna().all(axis=None)


@pytest.mark.parametrize("label", ["network", "codes"])
@pytest.mark.parametrize("level", [1, 0, 0.9])
def test_a_network_is_refused_words_of_one_label(label, level):
    with pytest.raises(ValueError, match="gap would mean nothing"):
        ie.run(FAMILY, LEARNERS[label], task=replace(SOFT, labels=[level] * 3))


@pytest.mark.parametrize("labels", [[1, 1, 1], [0, 0, 0], [1, 0, 0.5]])
def test_a_classifier_needs_two_hard_classes(labels):
    with pytest.raises(ValueError, match="labels"):
        ie.Experiment(FAMILY, LogisticRegression(), task=replace(SOFT, labels=labels))


def test_own_words_are_saved_and_plotted(tmp_path):
    result = ie.run(FAMILY, TINY, task=SOFT, runs=2)
    result.save(tmp_path / "own.npz")
    again = ie.load(tmp_path / "own.npz")
    pd.testing.assert_frame_equal(again.table(), result.table())
    assert again.wins.equals(result.wins) and again.settings == result.settings
    assert [len(bars.y) for bars in ie.plots.ratings(again).data[::2]] == [1, 3]


def test_the_cache_tells_words_labels_rivals_and_the_places_of_names_apart(tmp_path):
    code = FAMILY.draw(0)
    work = [
        (code, SOFT),
        (code, replace(SOFT, labels=[0.9, 0.2, 0.6])),
        (code, replace(SOFT, bad=SOFT.bad[:2])),
        (ie.Encoding(code.matrix, code.names[::-1]), SOFT),
        (code, ie.Task("ABB")),
        (code, ie.Task("ABB", bad="AAB")),
        (code, ie.Task("ABB", bad="ABA")),
        (ie.Encoding(code.matrix, unseen=3), ie.Task("ABB")),
    ]
    experiments = [ie.Experiment(code, Likeness(), task=task, runs=1) for code, task in work]
    for experiment in experiments:
        assert find(experiment, tmp_path) is None
        made = ie.sweep({0: experiment}, cache=tmp_path)[0]
        assert find(experiment, tmp_path).table().equals(made.table())
    assert len(list(tmp_path.iterdir())) == len(work)


def test_the_gap_and_the_unseen_loss_cover_every_unseen_letter():
    code = ie.Encoding(FAMILY.draw(0).matrix, unseen=3)
    result = ie.run(code, TINY, runs=2)
    assert result.ratings.equals(
        ie.run(FAMILY.draw(0), TINY, task=ie.Task(unseen=3), runs=2).ratings
    )
    r, bad = result.ratings, ["".join(pair) for pair in itertools.permutations("DYZ", 2)]
    np.testing.assert_allclose(result.gaps, (r.DD + r.YY + r.ZZ) / 3 - r[bad].mean(axis=1))
    new = r.drop(columns=["AA", "xy"])
    expected = entropy(new, [result.good[word] for word in new])
    np.testing.assert_allclose(result.losses().iloc[:, -1], expected, rtol=1e-4)


def test_a_released_file_that_probed_two_of_three_letters_is_neither_used_nor_lost(tmp_path):
    experiment = ie.Experiment(FAMILY, TINY, task=ie.Task(unseen=3), runs=2)
    path = cache.locate(tmp_path, experiment.settings())
    good = {"YY": True, "ZZ": True, "YZ": False, "ZY": False}
    header = {"settings": experiment.settings(), "good": good, "contrast": [*good], "epochs": [0]}
    arrays = {"ratings": np.tile([1.0, 1, 0, 0.5], (5, 1)), "curves": np.zeros((5, 1, 3))}
    path.write_bytes(files.pack("result", header, arrays))
    before = path.read_bytes()
    assert len(ie.sweep({0: experiment}, cache=tmp_path)[0].contrast) == 9
    assert path.read_bytes() == before and ie.load(path).gap.mean == 0.75


def test_wins_count_pairs_in_order_and_half_of_each_tie():
    result = ie.run(FAMILY, Likeness(), task=ie.Task(unseen=3), runs=30)
    ratings = result.ratings * 0 + np.random.default_rng(0).integers(3, size=result.ratings.shape)
    ratings.loc[29] = np.nan
    good, bad = ([w for w in result.contrast if result.good[w] == side] for side in (True, False))
    signs = [np.sign(ratings[g] - ratings[b]) for g in good for b in bad]
    np.testing.assert_allclose(replace(result, ratings=ratings).wins, (np.mean(signs, 0) + 1) / 2)


LINEAR = ie.MLP((), init="zeros", optimizer="sgd")


@pytest.mark.parametrize("learner", [SVC(), LINEAR, lambda x, y, seed: LINEAR(x, y, seed)])
def test_rounding_wins_no_pair(learner):
    """On a rotated one-hot code, both rate YY as they do YZ, but for the last bits."""
    result = ie.run(ie.Haar().draw(3), learner, runs=10)
    assert (result.ratings.YY != result.ratings.YZ).any()
    assert result.wins.tolist() == [0.5] * 10


@pytest.mark.parametrize(
    ("good", "bad", "wins"),
    [
        (1e-20, 1e-21, 1),
        (1e-200, 0, 1),
        (1, 1 - 1e-12, 1),
        (0.3 + 1e-10, 0.3, 1),
        (-2 + 1e-9, -2, 1),
        (0.1 + 0.2, 0.3, 0.5),
        (1, 1 - 1e-16, 0.5),
        (1e-17, -1e-17, 0.5),
    ],
)
def test_a_tiny_difference_wins_unless_rounding_could_make_it(good, bad, wins):
    result = ie.run(FAMILY, Likeness(), runs=1)
    for first, second, share in ((good, bad, wins), (bad, good, 1 - wins)):
        ratings = result.ratings.assign(YY=first, ZZ=first, YZ=second, ZY=second)
        assert replace(result, ratings=ratings).wins[0] == share


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
@pytest.mark.parametrize("label", LEARNERS)
def test_kept_models_give_their_runs_ratings(label, jobs):
    result = ie.run(FAMILY, LEARNERS[label], runs=3, keep=True, stack=2, jobs=jobs)
    rated = result.rate([("Y", "Y"), "ZY", ("A", "Y")])
    assert list(rated) == ["Y Y", "Z Y", "A Y"] and len(result.models) == 3
    np.testing.assert_allclose(rated, result.ratings[["YY", "ZY", "AY"]], atol=1e-6)
    grid = result.rate_all()
    assert list(grid.index) == list(grid) == list("ABCDYZ")
    for word in ("YZ", "ZY", "ZB"):
        assert grid.loc[*word] == pytest.approx(result.ratings[word].mean(), abs=1e-6)
    alone = ie.run(FAMILY, LEARNERS[label], runs=3, stack=1, jobs=1)
    np.testing.assert_allclose(alone.ratings, result.ratings, atol=1e-5)
    np.testing.assert_allclose(alone.curves, result.curves, atol=1e-5)


def test_longer_words_are_mapped_by_a_pattern():
    result = ie.run(FAMILY, TINY, task=ie.Task("ABB", bad="AAB"), runs=2, keep=True)
    for pattern, probe in {"ABB": "YZZ", "AAB": "YYZ"}.items():
        assert result.rate_all(pattern).loc["Y", "Z"] == pytest.approx(
            result.ratings[probe].mean(), abs=1e-6
        )
    with pytest.raises(ValueError, match="pattern"):
        result.rate_all()
    for words in ([("Y", "Z")], [("Y", "Z", "q")], ("Y", "Z", "Z")):
        with pytest.raises((TypeError, ValueError), match="words"):
            result.rate(words)


def test_too_many_pairs_are_refused():
    task = ie.Words([("A", "A")], [1], good=[("Y", "Y")], bad=[("Y", "Z")])
    result = ie.run(ie.Gaussian(2, letters=4097), Likeness(), task=task, runs=1, keep=True)
    with pytest.raises(ValueError, match=r"rate_all .* up to 4,096"):
        result.rate_all()


def test_heads_and_joins_keep_models_in_step():
    result = ie.run(FAMILY, Likeness(), runs=3, keep=True)
    both = join(result.head(2), result)
    assert both.models == result.models[:2] + result.models
    np.testing.assert_allclose(both.rate(["YZ"])["Y Z"], both.ratings.YZ)
    np.testing.assert_allclose(both.models[1](both.codes[1].encode(["YZ"])), both.ratings.YZ[1])
    with pytest.raises(ValueError, match="keep=True"):
        join(result, ie.run(FAMILY, Likeness(), runs=1)).rate(["YZ"])


def test_keep_trains_every_run_and_costs_the_cache_none(tmp_path):
    ie.run(FAMILY, TINY, runs=3, cache=tmp_path)
    (path,) = tmp_path.iterdir()
    for runs, held in ((2, 3), (5, 5)):
        result = ie.run(FAMILY, TINY, runs=runs, cache=tmp_path, keep=True)
        np.testing.assert_allclose(result.rate(["YZ"])["Y Z"], result.ratings.YZ, atol=1e-6)
        assert (len(result.models), ie.load(path).runs) == (runs, held)
    for bare in (ie.load(path), ie.run(FAMILY, TINY, runs=2, cache=tmp_path)):
        with pytest.raises(ValueError, match="keep=True"):
            len(bare.models)


def test_a_run_that_diverged_rates_nothing():
    levels = iter([0.2, np.inf, 0.4])

    def learner(x, y, seed):
        level = next(levels)
        return lambda words: np.full(len(words), level)

    with pytest.warns(ie.DivergenceWarning):
        result = ie.run(FAMILY, learner, runs=3, keep=True, jobs=1)
    np.testing.assert_array_equal(result.rate(["YZ"])["Y Z"], [0.2, np.nan, 0.4])
    np.testing.assert_allclose(result.rate_all(), 0.3)


def test_a_learner_that_refits_one_object_is_noticed():
    shared = LogisticRegression()

    def learner(x, y, seed):
        shared.fit(x.reshape(len(x), -1), y)
        return lambda words: shared.predict_proba(words.reshape(len(words), -1))[:, 1]

    result = ie.run(FAMILY, learner, runs=2, keep=True, jobs=1)
    for use in (lambda: result.rate(["YZ"]), result.rate_all, lambda: result.models):
        with pytest.raises(ValueError, match="refit one object"):
            use()
    assert len(result.codes) == 2


@pytest.mark.parametrize("label", LEARNERS)
def test_probes_are_rated_in_chunks(label, monkeypatch):
    whole = ie.run(FAMILY, LEARNERS[label], runs=3, jobs=1)
    monkeypatch.setattr("ietools.learners.chunks.MAX_WORDS", 3)
    parts = ie.run(FAMILY, LEARNERS[label], runs=3, jobs=1, keep=True)
    np.testing.assert_allclose(parts.ratings, whole.ratings, atol=1e-6)
    np.testing.assert_allclose(parts.curves, whole.curves, atol=1e-6)
    np.testing.assert_allclose(parts.rate_all().loc["Y", "Z"], whole.ratings.YZ.mean(), atol=1e-6)


@pytest.mark.parametrize(
    "learner",
    [ie.MLP((2,), epochs=0), lambda *_: lambda words: words[:, 0, 0]],
    ids=["network", "view"],
)
def test_many_long_probes_are_never_encoded_at_once(learner):
    code = ie.Gaussian(4096, letters=60).draw()
    pairs = list(itertools.product(code.names, repeat=2))  # 236 MB once encoded
    task = ie.Words(pairs[:2], [1, 0], good=pairs[:1800], bad=pairs[1800:])
    ie.run(FAMILY, learner, runs=1)  # so that imports are not counted
    tracemalloc.start()
    try:
        assert ie.run(code, learner, task=task, runs=1).ratings.shape == (1, 3600)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("label", ["codes", "ids"])
def test_a_module_has_curves_and_resumes_from_the_cache(label, tmp_path):
    learner = LEARNERS[label]
    whole = ie.run(FAMILY, learner, runs=3)
    assert whole.epochs == (0, 1, 2, 3, 4) and whole.losses("training")[0].nunique() == 3
    ie.run(FAMILY, learner, runs=2, cache=tmp_path)
    assert [ie.load(path).runs for path in tmp_path.iterdir()] == [2]
    resumed = ie.run(FAMILY, learner, runs=3, cache=tmp_path)
    np.testing.assert_allclose(resumed.ratings, whole.ratings, atol=1e-5)
    code, data, seed = ie.Experiment(FAMILY, learner).draw(2)
    spell = np.array if label == "ids" else code.encode
    model = learner(spell(data.words), data.labels, seed, letters=6)
    np.testing.assert_allclose(model(spell([*data.probes.values()])), whole.ratings.loc[2], 1e-4)


def test_a_module_of_the_wrong_shape_is_refused_before_training():
    with pytest.raises((TypeError, ValueError)):
        ie.Experiment(FAMILY, ie.Torch(lambda slots, dim: nn.Linear(dim, 2)))


def test_the_command_takes_a_rival_and_a_gaussian_code(tmp_path):
    flags = "run --code gaussian --dim 3 --letters 6 --pattern ABB --bad AAB --unseen 3 --runs 2"
    assert main([*flags.split(), "--hidden", "4", "--epochs", "2", "--out", str(tmp_path)]) == 0
    task = ie.Task("ABB", bad="AAB", unseen=3)
    expected = ie.run(FAMILY, ie.MLP((4,), epochs=2), task=task, runs=2)
    pd.testing.assert_frame_equal(ie.load(tmp_path / "result.npz").table(), expected.table())
