"""Try a user's module on made-up words, and refuse one whose results would mislead."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress

import torch
from torch import Tensor, nn
from torch.nn.parameter import is_lazy

from ietools.learners.torch_module.builder import Builder, tensors
from ietools.learners.torch_module.generators import (
    global_generators,
    other_generators,
    seeded,
    state,
    watching,
)
from ietools.learners.torch_module.rating import loss, rate, scores, unchanged

SEED, OTHER_SEED = 314_159, 2_718_281_828  # far apart, since a builder may add to its run's seed
PUSHES = (0.1, 1, 10, 1e3, 1e6)  # how far weights are moved, in search of both signs
MARGIN = 0.01  # log(p + ε) is a little above 0, and is still no logit


def check(builder: Builder) -> None:
    """Raise an error that names the first fault of this builder or its modules."""
    with seeded(0, builder.settings.device):
        module = builder.new()
        _check_trainable(builder, module)
        if builder.settings.optimizer == "lbfgs":
            _check_steady(builder, module)
    _check_seeding(builder)
    check_ratings(builder, module)
    with seeded(0, builder.settings.device):
        _check_logits(builder, module)


def _check_trainable(builder: Builder, module: nn.Module) -> None:
    x, y = builder.words, builder.labels
    if not builder.attempt(module, x).requires_grad:
        raise ValueError(
            "the module has nothing to train: its output must depend on a parameter that "
            "requires a gradient"
        )
    loss(module, x, y).backward()
    sparse = any(p.grad is not None and p.grad.is_sparse for p in module.parameters())
    if sparse and (builder.settings.optimizer != "sgd" or builder.settings.weight_decay):
        raise ValueError("sparse gradients need SGD with no weight_decay; use sparse=False")
    with unchanged(module):
        module.eval()
        builder.attempt(module, x[:5])


def _check_steady(builder: Builder, module: nn.Module) -> None:
    """The line search of L-BFGS compares losses, so they must depend on the weights alone."""
    before = list(map(state, global_generators()))
    steady = _agree(_step(builder, module), _step(builder, module))
    if not steady or before != list(map(state, global_generators())):
        raise ValueError(
            "L-BFGS needs the same loss from the same weights, but this module is random or "
            "changes from call to call; leave out its dropout, or use optimizer='adam'"
        )


def _check_seeding(builder: Builder) -> None:
    """One seed must give one run, and two seeds must have no random numbers in common."""
    others = other_generators()
    before = list(map(state, others))
    values, states = _rehearse(builder, SEED)
    values_again, states_again = _rehearse(builder, SEED)
    repeats = _agree(values, values_again) and states == states_again
    if not repeats or before != list(map(state, others)):
        raise ValueError(
            "build or its module does not depend on the run's seed alone. Set every weight, and "
            "draw from the global generator of torch, numpy.random or random, which each run "
            "seeds, and not from a generator of your own"
        )
    if states & _rehearse(builder, OTHER_SEED)[1]:
        raise ValueError(
            "build or its module uses a fixed seed, so all runs would draw the same numbers, and "
            "their luck would look like a gap. Leave out torch.manual_seed, any other seeding and "
            "any generator of your own: each run is seeded for you. To give all runs the same "
            "weights on purpose, make those outside build"
        )


def _rehearse(builder: Builder, seed: int) -> tuple[list[Tensor], set[bytes]]:
    """Build, take a gradient and rate. Return all the values, and the generators' states."""
    with seeded(seed, builder.settings.device), watching() as states:
        module = builder.new()
        values = [*_step(builder, module), rate(module, builder.words)]
    return values + [t for t in tensors(module).values() if not is_lazy(t)], states


def _step(builder: Builder, module: nn.Module) -> list[Tensor]:
    """The loss and its gradients."""
    module.zero_grad()
    measured = loss(module, builder.words, builder.labels)
    measured.backward()
    return [measured, *(p.grad for p in module.parameters() if p.grad is not None)]


def _agree(first: Sequence[Tensor], second: Sequence[Tensor]) -> bool:
    return len(first) == len(second) and all(
        a.shape == b.shape and torch.allclose(a.to_dense(), b.to_dense(), 1e-4, 1e-6, True)
        for a, b in zip(first, second, strict=True)
    )


def check_ratings(builder: Builder, module: nn.Module) -> None:
    """A word must have one rating, whenever it is asked for and whichever words come with it."""
    x = builder.words
    some = [5, 3, 0, 1]  # fewer words, each in a new place
    with seeded(0, builder.settings.device):
        first, again, among_fewer = rate(module, x), rate(module, x), rate(module, x[some])
    if not first.isfinite().all():  # a run that diverged is reported as such
        return
    rounding = 1e-3 + 1e-4 * first.abs().max()
    if (again - first).abs().max() > rounding:
        raise ValueError(
            "the module is random in eval mode, so a word has no one rating; use nn.Dropout, or "
            "add noise only if self.training"
        )
    if (among_fewer - first[some]).abs().max() > rounding:
        raise ValueError(
            "the module's rating of a word depends on the other words that it is given. Their "
            "axis comes first, so attention and recurrent layers need batch_first=True, and "
            "batch norm needs its running statistics"
        )


def _check_logits(builder: Builder, module: nn.Module) -> None:
    """Some weights make a logit positive, and some negative. None do both for a probability."""
    for training in (True, False):
        module.train(training)
        low, high = torch.inf, -torch.inf
        for outputs in _pushed_outputs(builder, module):
            numbers = outputs[~outputs.isnan()].tolist()
            low, high = min([low, *numbers]), max([high, *numbers])
            if low < -MARGIN and high > MARGIN:
                break
        else:
            if low > high:  # it gave only NaN, which shows nothing
                continue
            side, like = "below", "a probability"
            if low < -MARGIN:
                side, like = "above", "the logarithm of a probability"
            raise ValueError(
                f"the module must return logits, but whatever its weights, its output is never "
                f"{side} 0, like {like}. Leave out its final sigmoid, softmax or other "
                "activation, or end with a linear layer"
            )


def _pushed_outputs(builder: Builder, module: nn.Module) -> Iterator[Tensor]:
    """The outputs as the weights are moved further and further, all at once and one by one."""
    x = builder.words
    batches = [x, 4 * x - 2] if builder.inputs == "codes" else [x]  # codes may be negative too
    weights = [p for p in module.parameters() if p.requires_grad and not is_lazy(p)]
    groups = [weights, *([weight] for weight in reversed(weights))]
    for group, push, words in itertools.product(groups, PUSHES, batches):
        moves = [push * torch.randn_like(weight) for weight in group]
        for sign in (1, -1):
            outputs = torch.empty(0)
            # A user's code may raise anything at such weights.
            with torch.no_grad(), unchanged(module), suppress(Exception):
                for weight, move in zip(group, moves, strict=True):
                    weight.add_(move, alpha=sign)
                outputs = scores(module, words).clone()
            yield outputs
