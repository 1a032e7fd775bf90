from dataclasses import replace

import numpy as np
import pytest
import torch

import ietools as ie
from ietools.learners.engine import tensor
from ietools.learners.network import Trained
from ietools.studies.adam import KerasAdam
from ietools.studies.keras_lstm import WORDS, KerasLSTM, keras_runs, lstm2022_keras

NETWORK = KerasLSTM(5, dtype="float64", init_scale=1.5)
DATA = ie.Task().draw(0)
X = ie.Distributed().draw(0).encode(DATA.words)


def test_the_start_is_orthogonal_with_a_forget_bias_of_one():
    _, bias, recur, second_bias, *_ = NETWORK.initial_weights(2, 26)
    assert recur.T @ recur == pytest.approx(np.eye(5))
    assert (bias == 1).tolist() == [False] * 5 + [True] * 5 + [False] * 10
    assert not second_bias.any()


def test_the_forward_pass_has_hard_gates():
    weights = NETWORK.initial_weights(2, 26)
    read, bias, recur, _, out, out_bias = weights
    state = cell = np.zeros((len(X), 5))
    for slot in range(2):
        i, f, c, o = np.split(X[:, slot] @ read.T + state @ recur.T + bias, 4, axis=1)
        i, f, o = (np.interp(z, [-2.5, 2.5], [0, 1]) for z in (i, f, o))
        cell = f * cell + i * np.tanh(c)
        state = o * np.tanh(cell)
    assert Trained(NETWORK, weights).logits(X) == pytest.approx(state @ out[0] + out_bias)


@pytest.mark.parametrize(("bias", "learns"), [(5, True), (40, False), (-40, False)])
def test_a_clipped_loss_has_no_gradient_and_the_second_bias_never_has(bias, learns):
    start = [*NETWORK.initial_weights(2, 26)[:-1], np.array([bias])]
    weights = [tensor(NETWORK, w[None]) for w in start]
    out = [torch.ones_like(w) for w in weights]
    NETWORK.gradient(weights, out, [])(tensor(NETWORK, X[None]), tensor(NETWORK, DATA.labels[None]))
    assert [bool(g.any()) for g in out] == [learns] * 3 + [False] + [learns] * 2


def test_stacked_runs_take_the_steps_of_keras_adam():
    network = replace(NETWORK, epochs=20, eps=1e-3, learning_rate=0.01)
    experiment = ie.Experiment(ie.Distributed(), network, runs=2)
    stacked = keras_runs(experiment)[list(WORDS)].iloc[1]
    code, data, seed = experiment.draw(1)
    keras, plain = (
        learner(code.encode(data.words), data.labels, seed)(code.encode(WORDS))
        for learner in (KerasAdam(network), network)
    )
    assert np.allclose(stacked, keras)
    assert not np.allclose(stacked, plain, atol=1e-3)


@pytest.mark.slow
def test_the_stored_networks_fit_and_a_sample_is_remade():
    stored = ie.stored("lstm2022-keras")
    assert max(table.training_loss.max() for table in stored.values()) < 0.01
    remade = keras_runs(replace(lstm2022_keras()["3 of 26"].arguments["experiment"], runs=3))
    assert (remade - stored["3 of 26"].head(3)).abs().median(axis=None) < 0.02
