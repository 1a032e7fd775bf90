"""A torch module trains as it does in a plain loop, and a run depends on its seed alone."""

import pickle
import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

import ietools as ie

WORDS, SLOTS, SIZE, SEEDS = 12, 2, 5, [3, 7, 8]
CODE = ie.NoisyOneHot(0.1, letters=6)


def through(*layers):
    """A builder with these layers, each given as a function, between two linear ones."""
    return lambda slots, dim: nn.Sequential(
        nn.Flatten(), nn.Linear(slots * dim, 7), *(layer() for layer in layers), nn.Linear(7, 1)
    )


def embedded(frozen=False, **options):
    return lambda slots, letters: nn.Sequential(
        nn.Embedding(letters, 3, **options).requires_grad_(not frozen),
        *through(nn.Tanh)(slots, 3),
    )


class Layer(nn.Module):
    """Two linear layers, and a forward pass given as a function."""

    def __init__(self, act, prepare=lambda self: None):
        super().__init__()
        self.a, self.b, self.act = nn.Linear(7, 7), nn.Linear(7, 7), act
        prepare(self)

    def forward(self, h):
        return self.act(self, h)


def layer(*arguments):
    return through(lambda: Layer(*arguments))


class Recurrent(nn.Module):
    def __init__(self, slots, dim):
        super().__init__()
        self.read, self.out = nn.LSTM(dim, 3, batch_first=True), nn.Linear(3, 1)

    def forward(self, x):
        return self.out(self.read(x)[0][:, -1])


def both(self, h):
    return self.b(self.a(h).tanh())


def warming(self, h):
    self.steps += self.training
    return h * min(self.steps / 3, 1)


def jitter(self, h):
    return h + self.training * (np.random.rand() + random.random())


def hidden_scale(slots, dim):
    scale = 1 + (torch.initial_seed() == SEEDS[1])  # a closure, and alike in most runs
    return layer(lambda self, h: h * scale)(slots, dim)


STACKED = {
    "sigmoid": through(nn.Sigmoid),
    "batch norm": through(lambda: nn.BatchNorm1d(7), nn.Tanh),
    "tied": layer(both, lambda self: setattr(self.b, "weight", self.a.weight)),
    "repeated": layer(both, lambda self: setattr(self, "b", self.a)),
    "unused": layer(lambda self, h: self.a(h)),
    "lazy": through(lambda: nn.LazyLinear(7)),
    "convolution": lambda slots, dim: nn.Sequential(
        nn.Conv1d(slots, 3, 2, stride=2, padding=1, padding_mode="circular"), *through()(3, 3)
    ),
    "attention": lambda slots, dim: nn.Sequential(
        nn.TransformerEncoderLayer(dim, 1, 4, dropout=0, batch_first=True), *through()(slots, dim)
    ),
    "ids": embedded(),
    "ids padded": embedded(padding_idx=1),
    "ids frozen": embedded(frozen=True),
}
ALONE = {
    "dropout": through(nn.Dropout),
    "cumulative norm": through(lambda: nn.BatchNorm1d(7, momentum=None)),
    "lstm": Recurrent,
    "branching": layer(lambda self, h: self.a(h) if h[0, 0] > h[1, 0] else self.b(h)),
    "counting": layer(warming, lambda self: setattr(self, "steps", 0)),
    "other generators": layer(jitter),
    "plain tensor": layer(lambda m, h: h * m.gain, lambda m: setattr(m, "gain", torch.randn(7))),
    "gradient hook": layer(both, lambda self: self.a.weight.register_hook(torch.triu)),
    "ids by frequency": embedded(scale_grad_by_freq=True),
}
MODULES = STACKED | ALONE | {"hidden scale": hidden_scale}


def learner(name, **settings):
    inputs = "ids" if name.startswith("ids") else "codes"
    return ie.Torch(MODULES[name], inputs=inputs, **{"epochs": 4, "learning_rate": 0.05} | settings)


def data(inputs, runs=3):
    rng, shape = np.random.default_rng(0), (runs, WORDS, SLOTS)
    x = rng.integers(SIZE, size=shape) if inputs == "ids" else rng.normal(size=(*shape, SIZE))
    return x, rng.integers(2, size=shape[:2]).astype(float)


def plain_loop(settings, x, y, seed):
    torch.manual_seed(seed)
    np.random.seed(seed)
    random.seed(seed)
    module, x, y = settings.build(SLOTS, SIZE).double(), torch.tensor(x), torch.tensor(y)
    options = {"lr": settings.learning_rate, "weight_decay": settings.weight_decay}
    if settings.optimizer == "sgd":
        optimizer = torch.optim.SGD(module.parameters(), **options)
    else:
        optimizer = torch.optim.Adam(module.parameters(), eps=settings.eps, **options)
    order, size = np.random.default_rng([seed, 1]), settings.batch_size
    for _ in range(settings.epochs):
        for batch in order.permutation(WORDS).reshape(-1, size) if size else [slice(None)]:
            optimizer.zero_grad()
            cross_entropy(module(x[batch])[:, 0], y[batch]).backward()
            optimizer.step()
    return module.eval()


@pytest.mark.slow  # torch.optim takes seconds to import
@pytest.mark.parametrize("name", MODULES)
@pytest.mark.parametrize(
    "settings", [{"eps": 1e-4}, {"optimizer": "sgd", "batch_size": 4}], ids=["adam", "sgd"]
)
def test_training_is_that_of_a_plain_loop(name, settings):
    ours = learner(name, dtype="float64", weight_decay=0.1, **settings)
    x, y = data(ours.inputs)
    models, logits = ours.train_stack(x, y, SEEDS, x, SIZE)
    assert logits.shape == (3, len(ours.checkpoints()), WORDS)
    for run, seed in enumerate(SEEDS):
        theirs = plain_loop(ours, x[run], y[run], seed)
        torch.testing.assert_close(
            models[run].module.state_dict(), theirs.state_dict(), rtol=0, atol=1e-9
        )
        expected = theirs(torch.tensor(x[run]))[:, 0].detach()
        np.testing.assert_allclose(logits[run, -1], expected, atol=1e-9)
        np.testing.assert_allclose(models[run](x[run]), expected.sigmoid(), atol=1e-9)


@pytest.mark.parametrize("name", STACKED)
def test_what_can_be_stacked_is(name, monkeypatch):
    monkeypatch.setattr(
        "ietools.learners.torch_module.fitting._alone", lambda *_: pytest.fail("one by one")
    )
    x, y = data((ours := learner(name)).inputs)
    assert ours.stack_size(WORDS, SLOTS, SIZE, SIZE) > 1
    _, logits = ours.train_stack(x, y, SEEDS, x, SIZE)
    assert (logits[:, 0] != logits[:, -1]).all()


@pytest.mark.parametrize("name", ["dropout", "lstm", "branching", "counting", "other generators"])
def test_what_cannot_be_stacked_is_not(name):
    assert learner(name).stack_size(WORDS, SLOTS, SIZE, SIZE) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sigmoid", "batch norm", "attention", "ids padded", "dropout"])
def test_a_run_is_the_same_in_any_stack(name):
    first, *others = (ie.run(CODE, learner(name), runs=6, stack=n, jobs=1) for n in (1, 4, None))
    assert first.ratings["YY"].nunique() == 6
    for other in others:
        np.testing.assert_allclose(other.ratings, first.ratings, atol=1e-6)


@pytest.mark.slow
def test_lbfgs_is_that_of_a_plain_loop():
    ours = learner("sigmoid", optimizer="lbfgs", learning_rate=None, dtype="float64")
    (x,), (y,) = data("codes", 1)
    torch.manual_seed(5)
    module = ours.build(SLOTS, SIZE).double()
    optimizer = torch.optim.LBFGS(module.parameters(), max_iter=4, line_search_fn="strong_wolfe")

    def objective():
        optimizer.zero_grad()
        (loss := cross_entropy(module(torch.tensor(x))[:, 0], torch.tensor(y))).backward()
        return loss

    optimizer.step(objective)
    torch.testing.assert_close(ours(x, y, 5).module.state_dict(), module.state_dict())


@pytest.mark.parametrize("name", ["sigmoid", pytest.param("dropout", marks=pytest.mark.slow)])
def test_the_callers_state_is_neither_used_nor_changed(name):
    def state():
        generators = torch.get_rng_state().tolist(), np.random.get_state()[1].tolist()
        return generators, random.getstate(), torch.get_num_threads(), torch.get_default_dtype()

    (x,), (y,) = data("codes", 1)
    expected, threads = learner(name)(x, y, 1)(x), torch.get_num_threads()
    try:
        torch.manual_seed(99)
        torch.set_num_threads(3)
        torch.set_default_dtype(torch.float64)
        before = state()
        with torch.inference_mode():
            np.testing.assert_array_equal(learner(name)(x, y, 1)(x), expected)
        assert state() == before
    finally:
        torch.set_num_threads(threads)
        torch.set_default_dtype(torch.float32)


def test_it_is_a_plain_learner_whose_models_pickle():
    x, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([1, 0, 0, 1])
    rate = pickle.loads(pickle.dumps(learner("ids", epochs=40)(x, y, 0)))
    np.testing.assert_allclose(rate(x), y, atol=0.2)
    assert rate([[24, 25]]).shape == (1,)
    for bad in ([[26, 0]], [[-1, 0]], [[0.5, 1]], [0, 1]):
        with pytest.raises(ValueError, match="x "):
            rate(bad)


def test_a_pretrained_table_starts_every_run_and_is_left_alone():
    table = torch.ones(26, 3)

    def build(slots, letters):
        embed = nn.Embedding.from_pretrained(table, freeze=False)
        return nn.Sequential(embed, nn.Flatten(), nn.Linear(3 * slots, 1))

    (x,), (y,) = data("ids", 1)
    model = ie.Torch(build, inputs="ids", epochs=2)(x, y)
    assert (table == 1).all() and (model.module[0].weight[0] != 1).all()


@pytest.mark.parametrize("bare", [nn.Linear(2, 1), Recurrent])
def test_a_bare_module_is_pointed_to_the_adapter(bare):
    with pytest.raises(TypeError, match=r"ie\.Torch\(lambda"):
        ie.Experiment(CODE, bare)


ONE = through()(2, 6)
MISTAKES = {
    "the same module": (ValueError, lambda slots, dim: ONE),
    "the same layers": (ValueError, lambda slots, dim: nn.Sequential(*ONE)),
    "no module": (TypeError, lambda slots, dim: torch.sum),
    "a tuple": (TypeError, lambda slots, dim: nn.LSTM(dim, 1)),
    "two logits": (ValueError, lambda s, d: nn.Sequential(nn.Flatten(), nn.Linear(s * d, 2))),
    "a logit a slot": (ValueError, lambda slots, dim: nn.Linear(dim, 1)),
    "another size": (ValueError, lambda slots, dim: through()(slots, dim + 1)),
    "letter numbers": (ValueError, embedded()),
    "all frozen": (ValueError, lambda slots, dim: through()(slots, dim).requires_grad_(False)),
    "its own generator": (
        ValueError,
        layer(both, lambda m: nn.init.constant_(m.a.bias, np.random.default_rng().random())),
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_wrong_builder_is_refused_before_training(mistake):
    error, build = MISTAKES[mistake]
    with pytest.raises(error):
        ie.Experiment(CODE, ie.Torch(build))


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
        replace(learner("sigmoid"), **wrong)


@pytest.mark.parametrize("after", [[], [nn.Flatten(0)]])
def test_a_final_sigmoid_is_refused_before_training(after):
    def build(slots, dim):
        return nn.Sequential(nn.Flatten(), nn.Linear(slots * dim, 1), nn.Sigmoid(), *after)

    with pytest.raises(ValueError, match="sigmoid"):
        ie.Experiment(ie.OneHot(letters=4), ie.Torch(build))
