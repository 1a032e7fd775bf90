"""Train one torch module by itself. This loop defines what a run is."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ietools._checks import Array
from ietools.learners import engine
from ietools.learners.chunks import Watched, in_chunks
from ietools.learners.torch_module.builder import Builder
from ietools.learners.torch_module.generators import seeded
from ietools.learners.torch_module.rating import TrainedModule, as_tensor, loss
from ietools.learners.training import Training


def train(
    builder: Builder, x: Array, y: Array, seed: int, watched: Watched
) -> tuple[TrainedModule, Array]:
    """Return the trained module, and the watched words' logits at each checkpoint."""
    settings, wanted = builder.settings, builder.settings.checkpoints()

    def rate() -> Array:
        return in_chunks(lambda part: model.logits(part[0]), watched).ravel()

    with seeded(seed, settings.device):
        model = builder.trained(builder.new(), seed)
        words, labels = as_tensor(settings, x, builder.inputs), engine.tensor(settings, y)
        logits, seed_at_start = [rate()], torch.initial_seed()
        for epoch in _epochs(settings, model.module, words, labels, seed):
            if epoch in wanted:
                logits.append(rate())
        if torch.initial_seed() != seed_at_start:  # later than the checks could see
            raise ValueError(
                "the module seeds torch during training, so runs may draw the same numbers; "
                "leave out torch.manual_seed, since each run is seeded for you"
            )
        model.module.zero_grad()
        model.module.eval()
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
    optimizer = kind(leaves, lr=settings.step_size, weight_decay=settings.weight_decay)
    streams = [engine.stream(seed)]
    for epoch in range(1, settings.epochs + 1):
        module.train()
        for words, labels in engine.batches(x[None], y[None], settings.batch_size, streams):
            optimizer.zero_grad()
            loss(module, words[0], labels[0]).backward()
            optimizer.step()
        yield epoch
