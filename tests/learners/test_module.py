"""A torch module trains as it does in a plain loop, and a run depends on its seed alone."""

import copy
import inspect
import math
import pickle
import random
from types import SimpleNamespace

import joblib
import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

import ietools as ie
from ietools.learners.torch_module import safe_code, safe_layers

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script")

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
    """Two linear layers. `layer` gives it a forward pass."""

    def __init__(self, prepare):
        super().__init__()
        self.a, self.b = nn.Linear(7, 7), nn.Linear(7, 7)
        prepare(self)

    def squash(self, h, power=2):
        return h.tanh() ** power


def layer(forward, prepare=lambda self: None, **methods):
    kind = type("Own", (Layer,), {"forward": forward, **methods})
    return through(lambda: kind(prepare))


def holding(**makers):
    return lambda self: [setattr(self, name, make()) for name, make in makers.items()]


def reading(*layers):
    """A builder whose first layers, each given as a function, see the slots apart."""
    return lambda slots, dim: nn.Sequential(
        nn.Linear(dim, 4), *(layer() for layer in layers), nn.Flatten(), nn.Linear(4 * slots, 1)
    )


def attention(heads):
    return nn.TransformerEncoderLayer(4, heads, 4, dropout=0, batch_first=True)


class Recurrent(nn.Module):
    def __init__(self, slots, dim):
        super().__init__()
        self.read, self.out = nn.LSTM(dim, 3, batch_first=True), nn.Linear(3, 1)

    def forward(self, x):
        return self.out(self.read(x)[0][:, -1])


class Siamese(nn.Module):
    """Its layers bear the names of torch's functions, and it reads one's settings."""

    def __init__(self, slots, letters):
        super().__init__()
        self.embedding, self.linear = nn.Embedding(letters, 3, padding_idx=0), nn.Linear(3, 1)

    def forward(self, ids):
        codes = self.embedding(ids) + (ids == self.embedding.padding_idx).unsqueeze(-1)
        return self.linear((codes[:, 0] - codes[:, 1]).abs())


class Subclassed(nn.Sequential):
    def __init__(self, slots, dim):
        super().__init__(*through(nn.Tanh)(slots, dim))


def both(self, h):
    return self.b(self.a(h).tanh())


def halve(h):
    return h / math.sqrt(SLOTS + 2)


def looping(self, h):
    for step in self.steps:
        h = h + nn.functional.gelu(step(h))
    return torch.stack([halve(self.squash(f(h))) for f in (self.a, self.b)]).sum(dim=0) * self.gain


def drifting(self, h):
    shift = self.shift
    shift += 0.1  # in place, and in eval mode too
    return h + shift


def warming(self, h):
    self.steps += 1
    return h * min(self.steps / 3, 1)


def remembering(self, h):
    self.notes.calls.append(1)
    return h * (1 + len(self.notes.calls) / 10)


def jitter(self, h):
    return h + self.training * (np.random.rand() + random.random())


def clipping(self, h):
    if h.requires_grad:
        h.register_hook(lambda slope: slope.clamp(-0.002, 0.002))
    return h


def blocking(self, h):
    with torch.no_grad():
        gate = self.a(h)
    return gate * self.b(h)


def mask_gradient(self):
    def mask(weight):
        weight.grad[:, :3] = 0

    self.a.weight.register_post_accumulate_grad_hook(mask)


def share_memory(self):
    self.b.weight.data = self.a.weight.data


def hidden_scale(slots, dim):
    scale = 1 + (torch.initial_seed() == SEEDS[1])  # a closure, and alike in most runs
    return layer(lambda self, h: h * scale)(slots, dim)


def odd_one_out(slots, dim):
    return through(lambda: nn.LeakyReLU(0.5 if torch.initial_seed() % 4 else 0.1))(slots, dim)


TABLE, FROZEN = torch.linspace(-1, 1, 49).view(7, 7), nn.BatchNorm1d(7).requires_grad_(False)


def borrow(self):
    self.b.weight, self.frozen = nn.Parameter(TABLE), FROZEN
    mask_gradient(self)


def copied(self):
    self.b.weight, self.frozen = nn.Parameter(TABLE.clone()), copy.deepcopy(FROZEN)
    mask_gradient(self)


STACKED = {
    "sigmoid": through(nn.Sigmoid),
    "batch norm": through(lambda: nn.BatchNorm1d(7), nn.Tanh),
    "no dropout": through(lambda: nn.Dropout(0)),
    "tied": layer(both, lambda self: setattr(self.b, "weight", self.a.weight)),
    "repeated": layer(both, lambda self: setattr(self, "b", self.a)),
    "unused": layer(lambda self, h: self.a(h)),
    "lazy": through(lambda: nn.LazyLinear(7)),
    "subclassed": Subclassed,
    "loops and helpers": layer(
        looping, holding(steps=lambda: nn.ModuleList([nn.Linear(7, 7)] * 2), gain=lambda: 0.5)
    ),
    "drifting buffer": layer(drifting, lambda self: self.register_buffer("shift", torch.zeros(7))),
    "convolution": lambda slots, dim: nn.Sequential(
        nn.Conv1d(slots, 3, 2, stride=2, padding=1, padding_mode="circular"), *through()(3, 3)
    ),
    "attention": reading(lambda: attention(1)),
    "two heads": reading(lambda: nn.TransformerEncoder(attention(2), 2)),
    "ids": embedded(),
    "ids padded": embedded(padding_idx=1),
    "ids frozen": embedded(frozen=True),
    "ids siamese": Siamese,
}
ALONE = {
    "dropout": through(nn.Dropout),
    "cumulative norm": through(lambda: nn.BatchNorm1d(7, momentum=None)),
    "lstm": Recurrent,
    "branching": layer(lambda self, h: self.a(h) if self.training and h[0, 0] > 0 else self.b(h)),
    "selecting": layer(lambda self, h: h + self.a.bias[self.a.bias > 0].sum()),
    "counting": layer(warming, holding(steps=int)),
    "remembering": layer(remembering, holding(notes=lambda: SimpleNamespace(calls=[]))),
    "other generators": layer(jitter),
    "plain tensor": layer(lambda m, h: h * m.gain, holding(gain=lambda: torch.randn(7))),
    "property": layer(lambda m, h: h * m.gain, gain=property(lambda m: m.a.bias.data)),
    "own call": layer(both, __call__=clipping),
    "no_grad": layer(blocking),
    "one memory": layer(both, share_memory),
    "hidden scale": hidden_scale,
    "gradient hook": layer(both, lambda self: self.a.weight.register_hook(torch.triu)),
    "hook after the gradient": layer(both, mask_gradient),
    "hook in forward": layer(clipping),
    "hook in a helper": layer(lambda self, h: self.squash(h), squash=clipping),
    "hook on a layer": layer(
        both, lambda self: self.a.register_full_backward_hook(lambda _, g, __: (g[0] / 2,))
    ),
    "spectral norm": through(lambda: nn.utils.parametrizations.spectral_norm(nn.Linear(7, 7))),
    "scripted": through(lambda: torch.jit.script(nn.Sequential(nn.BatchNorm1d(7), nn.Dropout()))),
    "compiled": through(lambda: torch.compile(nn.Dropout(), backend="eager")),
    "ids by frequency": embedded(scale_grad_by_freq=True),
    "ids max norm": embedded(max_norm=1.0),
}
MODULES = STACKED | ALONE | {"odd one out": odd_one_out}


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


def assert_plain(ours, plain=None):
    """Three runs of `ours` end with the weights and the ratings of a plain loop."""
    x, y = data(ours.inputs)
    ours.check(SLOTS, SIZE, SIZE)
    models, logits = ours.train_stack(x, y, SEEDS, x, SIZE)
    assert logits.shape == (3, len(ours.checkpoints()), WORDS)
    for run, (model, seed) in enumerate(zip(models, SEEDS, strict=True)):
        theirs = plain_loop(plain or ours, x[run], y[run], seed)
        ratings = [model(x[run]) for _ in range(2)]
        assert not model.module.training
        torch.testing.assert_close(
            model.module.state_dict(), theirs.state_dict(), rtol=0, atol=1e-9
        )
        expected = theirs(torch.tensor(x[run]))[:, 0].detach()
        np.testing.assert_allclose(logits[run, -1], expected, atol=1e-9)
        np.testing.assert_allclose(ratings, [expected.sigmoid()] * 2, atol=1e-9)


@pytest.mark.slow  # torch.optim takes seconds to import
@pytest.mark.parametrize("name", MODULES)
@pytest.mark.parametrize(
    "settings", [{"eps": 1e-4}, {"optimizer": "sgd", "batch_size": 4}], ids=["adam", "sgd"]
)
def test_training_is_that_of_a_plain_loop(name, settings):
    assert_plain(learner(name, dtype="float64", weight_decay=0.1, **settings))


def exact(build):
    return ie.Torch(build, optimizer="sgd", learning_rate=0.1, epochs=2, dtype="float64")


@pytest.mark.slow
def test_a_module_that_borrows_layers_keeps_its_hooks_and_leaves_them_alone():
    def forward(self, h):
        return self.frozen(self.b(self.a(h)))

    table = TABLE.clone()
    assert_plain(exact(layer(forward, borrow)), exact(layer(forward, copied)))
    assert torch.equal(TABLE, table) and FROZEN.num_batches_tracked == 0
    assert FROZEN.weight.dtype == torch.float32


@pytest.mark.slow
def test_a_hook_on_every_module_is_obeyed():
    def clip(part, given, out):
        return clipping(part, out)

    with nn.modules.module.register_module_forward_hook(clip):
        assert learner("sigmoid").stack_size(WORDS, SLOTS, SIZE, SIZE) == 1
        assert_plain(exact(MODULES["sigmoid"]))


SETTINGS = {  # for words of shape (2, 4)
    nn.Linear: (4, 4),
    nn.modules.linear.NonDynamicallyQuantizableLinear: (4, 4),
    nn.Unflatten: (2, (2, 2)),
    nn.Dropout: (0,),
    nn.Conv1d: (2, 4, 2, 1, 0, 2, 2),
    nn.AvgPool1d: (2,),
    nn.MaxPool1d: (2,),
    nn.AdaptiveAvgPool1d: (3,),
    nn.AdaptiveMaxPool1d: (3,),
    nn.BatchNorm1d: (2,),
    nn.GroupNorm: (1, 2),
    nn.LayerNorm: (4,),
    nn.RMSNorm: (4,),
    nn.Softmax: (2,),
    nn.LogSoftmax: (2,),
    nn.Conv2d: (2, 2, 2),
    nn.BatchNorm2d: (2,),
}


class Assorted(nn.Module):
    """The known layers that do not take one tensor and return one."""

    def __init__(self):
        super().__init__()
        self.attend = nn.MultiheadAttention(4, 2, batch_first=True)
        self.named = nn.ModuleDict({"pair": nn.Bilinear(4, 4, 4)})
        self.gains = nn.ParameterList([torch.randn(4)])
        self.shifts = nn.ParameterDict({"all": torch.randn(4)})

    def forward(self, h):
        mixed, _ = self.attend(h, h, h)
        return self.named["pair"](h, mixed) * self.gains[0] + self.shifts["all"]


ASSORTED = {type(part) for part in Assorted().modules()} - {Assorted}
ELSEWHERE = {nn.ModuleList, nn.Embedding, nn.TransformerEncoder, nn.TransformerEncoderLayer}


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind", [*sorted(safe_layers.LAYERS - ASSORTED - ELSEWHERE, key=str), Assorted]
)
def test_every_known_layer_stacks_rightly(kind):
    def build(slots, dim):
        square = [nn.Unflatten(2, (2, 2))] if kind in (nn.Conv2d, nn.BatchNorm2d) else []
        inner = kind(*SETTINGS.get(kind, ()))
        return nn.Sequential(nn.Linear(dim, 4), *square, inner, nn.Flatten(), nn.LazyLinear(1))

    assert exact(build).stack_size(WORDS, SLOTS, SIZE, SIZE) > 1
    assert_plain(exact(build))


F = nn.functional


def shapes(self, h):
    parts = [h.to(h.device, h.dtype).float().double().clone(), h.T.mT.t().transpose(0, 1)]
    parts.append(h.view(h.size(0), h.shape[h.dim() - h.ndim + 1]).reshape(-1, 7).contiguous())
    parts.append(h.unflatten(1, (7, 1)).permute(0, 2, 1).flatten(1).unsqueeze(2).squeeze(2))
    parts.append(h.flip(1).roll(2, 1) + h[:, :1].expand(-1, 7) + h[:, 1:2].expand_as(h))
    parts.append(torch.cat(h.chunk(2, 1)[::-1], 1) * torch.concat(h.split(3, 1), 1).detach())
    parts.append(F.pad(h[:, :3].repeat(1, 2), (1, 0)) + torch.stack(h.unbind(1), 1))
    parts.append(h @ (self.a.weight.tril() + self.b.weight.triu() + torch.eye(7)))
    parts.append(torch.zeros_like(h) + torch.ones_like(h) * torch.arange(7).long())
    return sum(parts) / 9 + torch.zeros(7) + torch.ones(7)


def arithmetic(self, h):
    g = h.add(1).sub(h.sin()).mul(h.cos()).div(2).neg().abs().pow(2).square().exp().log()
    g = torch.where(h > 0, (g + 1).sqrt(), h.clamp(-0.3)).masked_fill(h > 1, 0).cumsum(1)
    g = torch.maximum(g, h) + torch.minimum(g, h) + F.normalize(g) + F.layer_norm(g, (7,))
    g = F.relu(g) + F.leaky_relu(h) + F.elu(h) + F.gelu(h) + F.silu(h) + F.softplus(h)
    return g.tanh() + h.sigmoid() + h.softmax(1) + h.log_softmax(1)


def reductions(self, h):
    g = h.sum(1) + h.prod(1) + h.mean(1) + h.var(1) + h.std(1) + h.norm(dim=1) + h.logsumexp(1)
    g = g + h.max(1).values + h.min(1).values + h.amax(1) + h.amin(1)
    g = g + F.cosine_similarity(h, h.matmul(self.a.weight).mm(self.b.weight))
    column = F.linear(h, self.a.weight, self.b.bias)[..., None]
    mixed = F.scaled_dot_product_attention(column, column, column.bmm(g[:, None, None]))
    return torch.einsum("wi,wij->wi", h, mixed) / 9


def test_every_known_operation_is_tried():
    tried = {name for f in (shapes, arithmetic, reductions) for name in f.__code__.co_names}
    assert not safe_code.OPERATIONS - tried


@pytest.mark.slow
@pytest.mark.parametrize("forward", [shapes, arithmetic, reductions])
def test_every_known_operation_stacks_rightly(forward):
    assert exact(layer(forward)).stack_size(WORDS, SLOTS, SIZE, SIZE) > 1
    assert_plain(exact(layer(forward)))


@pytest.mark.parametrize("name", STACKED)
def test_what_can_be_stacked_is(name, monkeypatch):
    monkeypatch.setattr(
        "ietools.learners.torch_module.plain_loop.train", lambda *_: pytest.fail("one by one")
    )
    x, y = data((ours := learner(name)).inputs)
    assert ours.stack_size(WORDS, SLOTS, SIZE, SIZE) > 1
    _, logits = ours.train_stack(x, y, SEEDS, x, SIZE)
    assert (logits[:, 0] != logits[:, -1]).all()


@pytest.mark.slow  # torch.compile takes seconds to import
@pytest.mark.parametrize("name", ALONE)
def test_what_is_not_known_to_be_safe_is_not_stacked(name):
    assert learner(name).stack_size(WORDS, SLOTS, SIZE, SIZE) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["sigmoid", "batch norm", "attention", "ids padded", "dropout", "odd one out"]
)
def test_a_run_is_the_same_in_any_stack(name):
    first, *others = (ie.run(CODE, learner(name), runs=6, stack=n, jobs=1) for n in (1, 4, None))
    assert first.ratings["YY"].nunique() == 6
    for other in others:
        np.testing.assert_allclose(other.ratings, first.ratings, atol=1e-6)


@pytest.mark.slow
def test_a_class_is_stacked_in_a_worker_too():
    scope = {"__name__": "__main__", "nn": nn}
    exec(inspect.getsource(Siamese), scope)  # as in a notebook, where it travels as bytecode
    ask = joblib.delayed(ie.Torch(scope["Siamese"], inputs="ids").stack_size)
    assert joblib.Parallel(2)([ask(WORDS, SLOTS, SIZE, SIZE)]) == [100]


def test_a_stack_does_not_repeat_the_checks():
    builds = []
    ours = ie.Torch(lambda *shape: builds.append(1) or through()(*shape), epochs=0)
    x, y = data("codes")
    ours.train_stack(x, y, SEEDS, x, SIZE)
    assert len(builds) <= len(SEEDS) + 5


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
