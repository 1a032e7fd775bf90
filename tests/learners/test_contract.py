import random

import numpy as np
import pytest
import torch
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import ietools as ie


def test_a_function_is_a_learner():
    def compare(x, y, seed):
        return lambda words: (words[:, 0] == words[:, 1]).all(axis=1).astype(float)

    result = ie.run(ie.Haar(), compare, runs=3)
    assert result.gaps.tolist() == [1, 1, 1]
    assert (result.losses("training") == 0).all(axis=None)


def test_a_classifier_without_probabilities_is_a_learner():
    result = ie.run(ie.OneHot(), SVC(C=100), runs=2)
    assert (result.ratings["AA"] > 0.5).all()
    assert (result.ratings["xy"] < 0.5).all()
    assert result.gaps.abs().max() < 1e-12


def test_a_nested_classifier_takes_the_run_s_seed_and_is_left_unfitted():
    forest = RandomForestClassifier(5)
    first, again = (ie.run(ie.Haar(), make_pipeline(forest), runs=2) for _ in range(2))
    assert first.ratings.equals(again.ratings)
    assert forest.random_state is None
    assert not hasattr(forest, "classes_")


def drawing(x, y, seed):
    level = (np.random.rand() + random.random() + torch.rand(()).item()) / 3
    return lambda words: np.full(len(words), level)


@pytest.mark.parametrize(
    "learner", [CalibratedClassifierCV(SVC(), cv=StratifiedKFold(3, shuffle=True)), drawing]
)
def test_a_learner_that_draws_from_the_global_generators_follows_the_seed(learner):
    def states():
        return np.random.get_state()[1].tolist(), random.getstate(), torch.get_rng_state().tolist()

    before = states()
    first = ie.run(ie.Gaussian(4, letters=12), learner, runs=3)
    assert states() == before
    drawing(None, None, 0)
    assert first.ratings.equals(ie.run(ie.Gaussian(4, letters=12), learner, runs=3).ratings)
    assert first.ratings["YY"].nunique() == 3


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (ie.MLP, r"MLP\(\)"),
        ("mlp", "learner"),
        (LinearRegression(), "predict_proba"),
        (lambda x, y, seed: 0.5, "learner"),
        (lambda x, y, seed: lambda words: np.zeros(3), "learner"),
    ],
)
def test_what_is_no_learner_is_refused(learner, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ie.run(ie.OneHot(), learner, runs=1)


def test_a_builder_of_modules_is_not_taken_for_a_learner():
    with pytest.raises(TypeError, match=r"ie\.Torch"):
        ie.Experiment(ie.OneHot(), lambda slots, dim: None)
