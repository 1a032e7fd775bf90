"""Train torch modules: as one stack where `stacking` finds that safe, or else one by one."""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ietools._checks import Array
from ietools.learners import engine
from ietools.learners.torch_module.building import (
    Builder,
    TrainedModule,
    as_tensor,
    loss,
    seeded,
    tensors,
)
from ietools.learners.torch_module.stacking import Stacked, outline, plan
from ietools.learners.training import LEARNING_RATES, Training

LANES, BLOCK = 4, 32  # see `_places`

Outcome = tuple[list[TrainedModule], Array]


def train(builder: Builder, x: Array, y: Array, seeds: list[int], watched: Array) -> Outcome:
    """Train a module for each seed, as `Torch.train_stack` describes."""
    runs, names = plan(builder, x.shape[1])
    if runs > 1 and (outcome := _together(builder, names, x, y, seeds, watched)):
        return outcome
    each = [_alone(builder, *run) for run in zip(x, y, seeds, watched, strict=True)]
    return [model for model, _ in each], np.stack([logits for _, logits in each])


def _together(
    builder: Builder, names: list[str], x: Array, y: Array, seeds: list[int], watched: Array
) -> Outcome | None:
    """Train one stack, unless its modules differ in more than their tensors."""
    modules, spare = [builder.start(seed) for seed in seeds], builder.start(0)
    form = outline(spare)
    if any(outline(module) != form for module in modules):
        return None
    places, length = _places(seeds)
    owners = np.zeros(length, dtype=int)  # an empty place repeats the first run
    owners[places] = range(len(seeds))
    with seeded(0, builder.settings.device), torch.no_grad():
        held = [tensors(module) for module in modules]
        stack = Stacked.of(builder, spare, [held[run] for run in owners], names)
        starts = [[held[run][name].detach().cpu().numpy() for name in names] for run in owners]
        ends, logits = engine.train(
            stack, starts, x[owners], y[owners], [seeds[run] for run in owners], watched[owners]
        )
        for place, own in zip(places, held, strict=True):
            for name, end in zip(names, ends[place], strict=True):
                own[name].copy_(torch.as_tensor(end))
            for name, rest in stack.rest.items():
                own[name].copy_(rest[place])
    models = list(map(builder.trained, modules, seeds))
    # Each module must agree with the stack, in case it hides a difference from `outline`.
    for model, words, last in zip(models, watched, logits[places, -1], strict=True):
        slack = 1e-3 * (1 + abs(last).max())
        if np.isfinite(slack) and not np.allclose(model.logits(words), last, 0, slack):
            return None
    return models, logits[places]


def _places(seeds: list[int]) -> tuple[list[int], int]:
    """Each run's place in a stack, and the stack's length, such that no run's rounding varies.

    Torch's rounding depends on a number's address modulo 16 bytes, and on whether it is left over
    after the last block of a tensor. Batch norm with Adam magnifies that ten thousand times. So a
    run's seed fixes its place modulo 4, and the length leaves nothing over.
    """
    lanes = [itertools.count(lane, LANES) for lane in range(LANES)]
    places = [next(lanes[seed % LANES]) for seed in seeds]
    return places, BLOCK * (max(places) // BLOCK + 1)


def _alone(
    builder: Builder, x: Array, y: Array, seed: int, watched: Array
) -> tuple[TrainedModule, Array]:
    settings, wanted = builder.settings, engine.checkpoints(builder.settings)
    with seeded(seed, settings.device):
        model = builder.trained(builder.new(), seed)
        words, labels = as_tensor(settings, x, builder.inputs), engine.tensor(settings, y)
        logits = [model.logits(watched)]
        for epoch in _epochs(settings, model.module, words, labels, seed):
            if epoch in wanted:
                logits.append(model.logits(watched))
        model.module.zero_grad()
    return model, np.stack(logits)


def _epochs(
    settings: Training, module: nn.Module, x: Tensor, y: Tensor, seed: int
) -> Iterator[int]:
    """Train one module, and yield the number of each finished epoch.

    Torch's optimisers serve here, since they skip a parameter in any step that does not use it.
    """
    leaves = [p for p in module.parameters() if p.requires_grad]
    if settings.optimizer == "lbfgs":
        if settings.epochs:
            module.train()
            engine.minimise(settings, leaves, partial(loss, module, x, y))
            yield settings.epochs
        return
    kind: Any = torch.optim.SGD
    if settings.optimizer == "adam":
        kind = partial(torch.optim.Adam, eps=settings.eps)
    rate = settings.learning_rate or LEARNING_RATES[settings.optimizer]
    optimizer = kind(leaves, lr=rate, weight_decay=settings.weight_decay)
    streams = [engine.stream(seed)]
    for epoch in range(1, settings.epochs + 1):
        module.train()
        for words, labels in engine.batches(x[None], y[None], settings.batch_size, streams):
            optimizer.zero_grad()
            loss(module, words[0], labels[0]).backward()
            optimizer.step()
        yield epoch
