"""Each architecture against its plain torch form, and the symmetries that it keeps and breaks."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.linalg import block_diag
from torch import nn

import ietools as ie
from ietools.dicyclic import adjacencies, dicyclic
from ietools.learners.bridge import BridgeGNN
from ietools.learners.convolution import CNN
from ietools.learners.graph import GNN
from ietools.learners.lstm import LSTM
from ietools.learners.transformer import Transformer
from ietools.store.tables import Table
from ietools.studies import catalogue
from ietools.studies.adam import KerasAdam
from ietools.studies.architectures import new_letter_logits
from ietools.studies.catalogue import BUNDLED
from ietools.studies.disagreement import Sharpened

DIM = 6
SMALL = {"epochs": 12, "learning_rate": 0.02, "init_scale": 0.4, "dtype": "float64"}
SHARED = [LSTM(5, 0.5, **SMALL), GNN(5, 2, **SMALL), CNN(5, **SMALL), Transformer(6, **SMALL)]


def named(network):
    return type(network).__name__


def put(parameters, weights):
    for parameter, weight in zip(parameters, weights, strict=True):
        assert parameter.shape == weight.shape
        parameter.data = torch.tensor(weight)


def plain_head(width):
    return nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))


class PlainLSTM(nn.Module):
    def __init__(self, net, weights, slots):
        super().__init__()
        self.lstm, self.out = nn.LSTM(DIM, net.width, batch_first=True), nn.Linear(net.width, 1)
        put(self.parameters(), [weights[i] for i in (0, 2, 1, 3, 4, 5)])
        self.dropout, self.coins = net.dropout, np.random.default_rng([0, 1])

    def forward(self, x):
        state = self.lstm(x)[0][:, -1]
        if self.training:
            kept = torch.tensor(self.coins.random(state.shape) >= self.dropout)
            state = state * kept / (1 - self.dropout)
        return self.out(state)[:, 0]


class PlainGNN(nn.Module):
    def __init__(self, net, weights, slots):
        super().__init__()
        sizes = [weights[0].shape[1] // 2] + [net.width] * (net.depth - 1)
        self.own = nn.ModuleList(nn.Linear(size, net.width) for size in sizes)
        self.others = nn.ModuleList(nn.Linear(size, net.width, bias=False) for size in sizes)
        self.head, self.net = plain_head(net.width), net
        for i, size in enumerate(sizes):
            put(self.own[i].parameters(), [weights[2 * i][:, :size], weights[2 * i + 1]])
            put(self.others[i].parameters(), [weights[2 * i][:, size:]])
        put(self.head.parameters(), weights[-4:])

    def states(self, h, adjacency):
        target, source = adjacency.nonzero().T
        for own, others in zip(self.own, self.others, strict=True):
            h = own(h).index_add(-2, target, others(h)[..., source, :]).relu()
        return h

    def forward(self, x):
        places = torch.arange(x.shape[1])
        return self.head(self.states(x, (places[:, None] - places).abs() == 1).sum(1))[:, 0]


class PlainBridge(PlainGNN):
    def forward(self, x):
        ends = [self.states(graph.new_ones(len(graph), 1), graph)[:2] for graph in x]
        a, b = torch.stack(ends, 1)
        return self.head(a + b if self.net.readout == "sum" else (a - b).abs())[:, 0]


class PlainCNN(nn.Module):
    def __init__(self, net, weights, slots):
        super().__init__()
        self.conv = nn.Conv1d(DIM, net.width, net.window, padding=net.padding)
        self.head = plain_head(net.width)
        filters = weights[0].reshape(net.width, net.window, DIM).transpose(0, 2, 1).copy()
        put(self.parameters(), [filters, *weights[1:]])

    def forward(self, x):
        return self.head(self.conv(x.mT).relu().sum(2))[:, 0]


class PlainTransformer(nn.Module):
    def __init__(self, net, weights, slots):
        super().__init__()
        n = net.width
        self.embed, self.place = nn.Linear(DIM, n), nn.Linear(slots, n)
        self.attention = nn.MultiheadAttention(n, net.heads, batch_first=True)
        self.feed = nn.Sequential(nn.Linear(n, 2 * n), nn.ReLU(), nn.Linear(2 * n, n))
        self.out = nn.Linear(n, 1)
        put(self.parameters(), weights)

    def forward(self, x):
        h = self.embed(x) + self.place(torch.eye(x.shape[1], dtype=x.dtype))
        h = h + self.attention(h, h, h)[0]
        return self.out((h + self.feed(h)).mean(1))[:, 0]


def assert_trains_like(plain, net, x, y):
    """The same logits before and after training, from the same weights."""
    module = plain(net, net.initial_weights(*x.shape[1:]), x.shape[1])
    words, labels = torch.tensor(x), torch.tensor(y)
    before = module.eval()(words).detach().numpy()
    np.testing.assert_allclose(replace(net, epochs=0)(x, y).logits(x), before, atol=1e-11)
    if net.optimizer == "adam":
        optimizer = torch.optim.Adam(module.parameters(), net.learning_rate, eps=net.eps)
    else:
        optimizer = torch.optim.SGD(module.parameters(), net.learning_rate)
    for _ in range(net.epochs):
        optimizer.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(module.train()(words), labels).backward()
        optimizer.step()
    after = module.eval()(words).detach().numpy()
    assert np.abs(after - before).max() > 0.01
    np.testing.assert_allclose(net(x, y).logits(x), after, atol=1e-7)


@pytest.mark.parametrize(("optimizer", "slots"), [("adam", 2), ("sgd", 3)])
@pytest.mark.parametrize(
    ("plain", "net"),
    [
        *zip([PlainLSTM, PlainGNN, PlainCNN, PlainTransformer], SHARED, strict=True),
        (PlainLSTM, LSTM(5, **SMALL)),
        (PlainCNN, CNN(5, 3, 2, **SMALL)),
    ],
)
def test_words_train_as_in_plain_torch(plain, net, optimizer, slots):
    x = np.random.default_rng(0).normal(size=(9, slots, DIM))
    assert_trains_like(plain, replace(net, optimizer=optimizer), x, np.arange(9.0) % 2)


@pytest.mark.parametrize("readout", ["sum", "difference"])
def test_graphs_train_as_in_plain_torch(readout):
    x = adjacencies([(3, 3), (3, 4), (3, 6), (4, 5)])
    assert_trains_like(PlainBridge, BridgeGNN(6, 5, readout, **SMALL), x, np.eye(4)[0])


def test_isolated_nodes_change_no_rating():
    x = adjacencies([(3, 4), (6, 6)])
    model = BridgeGNN(6, 4, **SMALL)(x, [0, 1])
    np.testing.assert_allclose(model.logits(dicyclic(3, 4)[None]), model.logits(x)[:1])


@pytest.mark.parametrize("net", SHARED, ids=named)
def test_a_run_does_not_depend_on_its_stack(net):
    one, three = (
        ie.run(ie.Haar(letters=DIM), net, runs=3, jobs=1, stack=stack, progress=False).ratings
        for stack in (1, 3)
    )
    np.testing.assert_allclose(one, three, atol=1e-9)


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
@pytest.mark.parametrize(
    "net",
    [*SHARED, ie.MLP((5,), optimizer="lbfgs", epochs=5), KerasAdam(Sharpened((5,), **SMALL))],
    ids=named,
)
def test_a_network_trains_although_the_caller_has_turned_gradients_off(net, mode):
    x, y = np.random.default_rng(0).normal(size=(8, 2, DIM)), np.arange(8.0) % 2
    with mode():
        logits = net(x, y).logits(x)
        assert not torch.is_grad_enabled()
    np.testing.assert_array_equal(logits, net(x, y).logits(x))


def twins_apart(net, first, second):
    """Respell each slot by its own matrix, and start from the twin under the second matrix."""
    code, data = ie.OneHot(letters=DIM).draw(), ie.Task().draw(0, DIM)
    x = code.encode(np.vstack([data.words, *data.probes.values()]))
    moved = (x.reshape(len(x), -1) @ block_diag(first, second).T).reshape(x.shape)
    start = net.initial_weights(2, DIM)
    twin = [(start[0].reshape(-1, DIM) @ second.T).reshape(start[0].shape), *start[1:]]
    n = len(data.labels)
    one, two = net(x[:n], data.labels), net(moved[:n], data.labels, weights=twin)
    return np.abs(one.logits(x) - two.logits(moved)).max()


@pytest.mark.parametrize("net", SHARED, ids=named)
def test_twins_exist_only_when_both_slots_move(net):
    net = replace(net, width=16)  # a narrow ReLU network may be dead from the start
    same, swap = np.eye(DIM), np.eye(DIM)[[0, 1, 2, 3, 5, 4]]
    turn = ie.Haar(letters=DIM).draw(0).matrix
    turn_unseen = block_diag(np.eye(4), [[0.6, -0.8], [0.8, 0.6]])
    assert twins_apart(replace(net, optimizer="sgd"), turn, turn) < 1e-10
    assert twins_apart(net, swap, swap) < 1e-10
    assert twins_apart(net, turn_unseen, turn_unseen) < 1e-10
    assert twins_apart(net, turn, turn) > 1e-8
    assert twins_apart(net, same, swap) > 1e-8


def test_a_convolution_with_one_position_is_the_feed_forward_network():
    x, y = np.random.default_rng(0).normal(size=(8, 2, DIM)), np.arange(8) % 2
    cnn, mlp = CNN(5, padding=0, **SMALL), ie.MLP((5, 5), **SMALL)
    np.testing.assert_allclose(cnn(x, y).logits(x), mlp(x, y).logits(x), atol=1e-9)


@pytest.mark.parametrize("net", [*SHARED, ie.MLP((5,), **SMALL)], ids=named)
def test_new_letters_drawn_afterwards_are_rated_as_the_unseen_ones(net):
    code, data = ie.OneHot(letters=DIM).draw(), ie.Task().draw(0, DIM)
    model = net(code.encode(data.words), data.labels)
    columns = net.initial_weights(2, DIM)[0].reshape(-1, DIM)[:, -2:]
    direct = model.logits(code.encode(["YY", "YZ", "ZY", "ZZ"]))
    np.testing.assert_allclose(new_letter_logits(model, DIM, columns).ravel(), direct)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: LSTM(0), "width"),
        (lambda: LSTM(dropout=1), "dropout"),
        (lambda: LSTM(dropout=0.5, optimizer="lbfgs"), "dropout"),
        (lambda: GNN(depth=0), "depth"),
        (lambda: BridgeGNN(readout="max"), "readout"),
        (lambda: CNN(padding=3), "padding"),
        (lambda: ie.Experiment(ie.OneHot(), CNN(window=3, padding=0)), "window"),
        (lambda: Transformer(16, 3), "heads"),
        (lambda: ie.Experiment(ie.OneHot(), LSTM(10_000)), "parameters"),
    ],
)
def test_bad_settings_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["LSTM", "GNN", "CNN", "transformer"])
def test_a_retrained_sample_matches_the_stored_runs(name):
    """Rounding differs between processors and grows, so the first epochs are held tighter."""
    experiment = catalogue.plan("architectures")[name, 0.1]
    stored = catalogue.find(experiment, BUNDLED)
    again = ie.sweep({name: replace(experiment, runs=3)}, jobs=1)[name]
    np.testing.assert_allclose(again.curves[:, :5], stored.curves[:3, :5], rtol=1e-3)
    assert np.median(np.abs(again.ratings - stored.ratings[:3])) < 0.01


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "label", "column"),
    [("architectures-one-hot", "GNN", "gap"), ("dicyclic", ("difference", 4), "rating")],
)
def test_a_remade_sample_matches_the_stored_table(study, label, column):
    table = catalogue.plan(study)[label]
    again = Table(table.function, **table.arguments | {"runs": 2}).compute()
    stored = catalogue.find(table, BUNDLED).query("run < 2")
    assert np.abs(again[column] - stored[column].to_numpy()).mean() < 0.005
