"""A torch module whose results would mislead is refused by its cause, and an honest one is not."""

import copy
import cProfile
import random
import sys
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

import ietools as ie

CODE = ie.OneHot(letters=6)
X, Y = np.eye(6)[[[0, 0], [0, 1], [1, 0], [1, 1]]], np.array([1, 0, 0, 1])


class Net(nn.Module):
    """Two layers, with a step of the test's choosing at each place."""

    def __init__(self, before=None, between=None, after=None, hidden=None, out=None):
        super().__init__()
        self.hidden, self.out = hidden or (lambda self, h: h), out or (lambda self, z: z[:, 0])
        before and before(self)
        self.first = nn.Linear(12, 5)
        between and between(self)
        self.last = nn.Linear(5, 2)
        after and after(self)

    def forward(self, x):
        return self.out(self, self.last(self.hidden(self, self.first(x.flatten(1)).tanh())))


def net(**steps):
    return lambda slots, dim: Net(**steps)


def start(draw):
    """The first layer's bias comes from `draw`, and the rest from the run's seed."""
    return net(after=lambda self: self.first.bias.data.copy_(torch.as_tensor(draw())))


def noise(draw, **steps):
    return net(
        hidden=lambda self, h: h + torch.as_tensor(draw(self)) if self.training else h, **steps
    )


def zeros(self):
    for weight in self.parameters():
        nn.init.zeros_(weight)


def forked():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        return torch.randn(5)


@contextmanager
def numpy_seed():
    before = np.random.get_state()
    np.random.seed(0)
    yield
    np.random.set_state(before)


def keeping(make):
    return lambda self: setattr(self, "rng", make())


def experiment(build, **settings):
    return ie.Experiment(CODE, ie.Torch(build, **settings))


FIXED_SEEDS = {
    "torch": net(before=lambda _: torch.manual_seed(123)),
    "half-way": net(between=lambda _: torch.manual_seed(0)),
    "at the end, for dropout": noise(lambda _: torch.rand(5), after=lambda _: torch.manual_seed(0)),
    "in forward": noise(lambda _: torch.rand(5, generator=torch.manual_seed(0))),
    "numpy": start(lambda: np.random.seed(0) or np.random.rand(5)),
    "python": start(lambda: random.seed(0) or random.random()),
    "torch, restored after": start(forked),
    "numpy, restored after": start(numpy_seed()(lambda: np.random.rand(5))),
    "torch's Generator": start(lambda: torch.rand(5, generator=torch.Generator().manual_seed(4))),
    "a Generator's default seed": start(lambda: torch.rand(5, generator=torch.Generator())),
    "default_rng": start(lambda: np.random.default_rng(0).random(5)),
    "RandomState": start(lambda: np.random.RandomState(0).rand(5)),
    "Random": start(lambda: random.Random(0).random()),
    "default_rng in forward": noise(lambda _: np.random.default_rng(0).random()),
    "a generator in the module": noise(
        lambda self: self.rng.random(), after=keeping(lambda: np.random.default_rng(0))
    ),
}


@pytest.mark.parametrize("name", FIXED_SEEDS)
def test_a_fixed_seed_is_refused(name):
    with pytest.raises(ValueError, match="fixed seed"):
        experiment(FIXED_SEEDS[name])


@pytest.mark.slow
def test_so_is_one_that_is_set_late_in_training():
    def reseeding(self, h):
        self.calls = getattr(self, "calls", 0) + 1
        if self.calls == 20:
            torch.manual_seed(0)
        return h

    with pytest.raises(ValueError, match="seeds torch during training"):
        ie.Torch(net(hidden=reseeding), epochs=30)(X, Y, 1)


NUMPY, PYTHON, TORCH = np.random.default_rng(0), random.Random(0), torch.Generator()
UNSEEDED = {
    "start": start(lambda: NUMPY.random(5)),
    "fresh start": start(lambda: np.random.default_rng().random(5)),
    "noise": noise(lambda _: NUMPY.random()),
    "rare noise from numpy": noise(lambda _: 1.0 * (NUMPY.random() < 1e-4)),
    "rare noise from python": noise(lambda _: 1.0 * (PYTHON.random() < 1e-4)),
    "rare noise from torch": noise(lambda _: torch.rand(1, generator=TORCH) < 1e-4),
    "the system's noise": noise(lambda _: random.SystemRandom().random()),
}


@pytest.mark.parametrize("name", UNSEEDED)
def test_a_generator_that_the_run_cannot_seed_is_refused(name):
    with pytest.raises(ValueError, match="generator of your own"):
        experiment(UNSEEDED[name])


PRETRAINED = Net()
HONEST = {
    "zeros": net(after=zeros),
    "ones": start(lambda: torch.ones(5)),
    "pretrained": lambda slots, dim: copy.deepcopy(PRETRAINED),
    "loaded": net(after=lambda self: self.load_state_dict(PRETRAINED.state_dict())),
    "numpy's start": start(lambda: np.random.rand(5)),
    "a generator seeded from the run": start(
        lambda: np.random.default_rng(torch.initial_seed()).random(5)
    ),
    "torch seeded from the run": net(between=lambda _: torch.manual_seed(torch.initial_seed() + 1)),
    "noise": noise(lambda _: torch.rand(5)),
    "small": net(out=lambda _, z: 1e-5 * z[:, 0]),
    "near a half": net(out=lambda _, z: 0.5 + 1e-3 * z[:, 0]),
    "positive": net(after=lambda self: nn.init.constant_(self.last.bias, 50)),
    "negative": net(out=lambda _, z: z[:, 0] - 100),
    "bounded": net(out=lambda _, z: z[:, 0].tanh()),
    "log-odds": net(out=lambda _, z: z[:, 0].sigmoid().logit(1e-6)),
    "a difference of log-probabilities": net(out=lambda _, z: z.log_softmax(1).diff()),
    "a bias less a distance": net(
        after=lambda self: setattr(self, "bias", nn.Parameter(torch.zeros(()))),
        out=lambda self, z: self.bias - 5 - z.square().sum(1),
    ),
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_module_is_rated_as_it_was_built(name):
    torch.manual_seed(3)
    np.random.seed(3)
    expected = HONEST[name](2, 6).eval()(torch.tensor(X).float()).detach().flatten()
    logits = ie.Torch(HONEST[name], epochs=0)(X, Y, 3).logits(X)
    np.testing.assert_allclose(logits, expected, rtol=1e-6)


NOT_LOGITS = {
    "sigmoid, then a column": lambda _, z: torch.sigmoid(z)[:, 0],
    "softmax": lambda _, z: z.softmax(1)[:, 1],
    "written out": lambda _, z: 1 / (1 + torch.exp(-z[:, 0])),
    "tanh, rescaled": lambda _, z: (1 + z[:, 0].tanh()) / 2,
    "clamped": lambda _, z: z[:, 0].clamp(0, 1),
    "a mean of two": lambda _, z: z.sigmoid().mean(1),
    "a likeness": lambda _, z: z.square().sum(1).neg().exp(),
    "relu": lambda _, z: z[:, 0].relu(),
    "only in eval mode": lambda self, z: z[:, 0] if self.training else z[:, 0].sigmoid(),
    "only in train mode": lambda self, z: z[:, 0].sigmoid() if self.training else z[:, 0],
    "log softmax": lambda _, z: z.log_softmax(1)[:, 1],
    "log of a sigmoid": lambda _, z: (z[:, 0].sigmoid() + 1e-4).log(),
}


@pytest.mark.parametrize("name", NOT_LOGITS)
def test_a_probability_is_refused(name):
    side = "above" if name.startswith("log") else "below"
    with pytest.raises(ValueError, match=f"must return logits.*never {side} 0"):
        experiment(net(out=NOT_LOGITS[name]))


def across(make):
    return lambda slots, dim: nn.Sequential(make(), nn.Flatten(), nn.Linear(slots * dim, 1))


ACROSS_WORDS = {
    "attention": across(lambda: nn.TransformerEncoderLayer(6, 2, 8, 0.0)),
    "batch statistics": across(lambda: nn.BatchNorm1d(2, track_running_stats=False)),
    "centring": net(hidden=lambda _, h: h - h.mean(0)),
    "places": net(hidden=lambda _, h: h + torch.arange(len(h))[:, None]),
    "their number": net(hidden=lambda _, h: h / len(h)),
}


@pytest.mark.parametrize("name", ACROSS_WORDS)
def test_a_rating_that_depends_on_other_words_is_refused(name):
    with pytest.raises(ValueError, match="batch_first=True"):
        experiment(ACROSS_WORDS[name])


@pytest.mark.slow
def test_so_is_one_that_shows_only_after_training():
    build = net(hidden=lambda _, h: h - h.mean(0), after=lambda self: zeros(self.last))
    with pytest.raises(ValueError, match="batch_first=True"):
        ie.run(CODE, ie.Torch(build, epochs=20, learning_rate=0.1), runs=1, jobs=1)


def test_a_random_rating_is_refused():
    with pytest.raises(ValueError, match="random in eval mode"):
        experiment(net(hidden=lambda _, h: nn.functional.dropout(h)))


def counting(self, h):
    self.calls = getattr(self, "calls", 0) + 1
    return h * self.calls


@pytest.mark.parametrize(
    "build",
    [across(nn.Dropout), across(lambda: nn.Dropout(1e-6)), net(hidden=counting)],
    ids=["dropout", "rare dropout", "counting"],
)
def test_lbfgs_is_refused_a_loss_that_varies(build):
    with pytest.raises(ValueError, match="L-BFGS"):
        experiment(build, optimizer="lbfgs")


@pytest.mark.parametrize(
    "make",
    [
        lambda: nn.Linear(10**6, 10**6),  # four terabytes
        lambda: nn.ParameterList([torch.randn(10**6, 10**6)]),
        lambda: nn.LazyLinear(10**11),
        lambda: nn.ParameterList(torch.empty(10**6) for _ in range(10**6)),
        lambda: nn.ParameterList([torch.empty(50_000_001)]),
    ],
)
def test_too_many_parameters_are_refused_before_they_are_filled(make):
    with pytest.raises(ValueError, match="the limit is 50,000,000"):
        experiment(across(make))


def test_a_direct_call_is_checked_too():
    with pytest.raises(ValueError, match="fixed seed"):
        ie.Torch(FIXED_SEEDS["torch"])(X, Y)


def test_the_checks_leave_a_profiler_running():
    with cProfile.Profile():
        before = sys.getprofile()
        experiment(net())
        assert sys.getprofile() is before


ONE = across(nn.Identity)(2, 6)
MISTAKES = {
    "the same module": ("a new module", lambda slots, dim: ONE),
    "the same layers": ("a new module", lambda slots, dim: nn.Sequential(*ONE)),
    "no module": ("must return a torch.nn.Module", lambda slots, dim: torch.sum),
    "a tuple": ("not tuple", lambda slots, dim: nn.LSTM(dim, 1)),
    "two logits": ("shape", net(out=lambda _, z: z)),
    "a logit a slot": ("shape", lambda slots, dim: nn.Linear(dim, 1)),
    "another size": ("failed on codes", lambda slots, dim: nn.Linear(dim + 1, 1)),
    "letter numbers": ("inputs='ids'", lambda slots, letters: nn.Embedding(letters, 1)),
    "all frozen": ("nothing to train", net(after=lambda self: self.requires_grad_(False))),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_wrong_builder_is_refused_before_training(mistake):
    cause, build = MISTAKES[mistake]
    with pytest.raises((TypeError, ValueError), match=cause):
        experiment(build)


@pytest.mark.parametrize("bare", [nn.Linear(2, 1), Net])
def test_a_bare_module_is_pointed_to_the_adapter(bare):
    with pytest.raises(TypeError, match=r"ie\.Torch\(lambda"):
        ie.Experiment(CODE, bare)


@pytest.mark.parametrize(
    "wrong",
    [
        {"init": "normal"},
        {"init_scale": 0.1},
        {"inputs": "words"},
        {"epochs": -1},
        {"build": ONE},
        {"build": lambda: ONE},
    ],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises((TypeError, ValueError), match=next(iter(wrong))):
        replace(ie.Torch(net()), **wrong)
