"""A graph network, for which a word is a path with a letter at each node."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ietools._checks import settle, whole
from ietools.learners.network import Network, affine
from ietools.learners.training import Streams

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class GNN(Network):
    """Rounds of message passing, then a sum over the nodes, a ReLU layer and the output.

    It rates a word and its reversal alike, so it cannot learn a pattern such as AAB. It also
    takes every setting of `Network`.

    Args:
        width: the numbers held at each node.
        depth: the rounds of message passing.
    """

    width: int = 32
    depth: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, width=whole("width", self.width, 1), depth=whole("depth", self.depth, 1, 100))

    def layers(self, slots: int, dim: int) -> list[tuple[int, int]]:
        later = [(self.width, 2 * self.width)] * (self.depth - 1)
        return [(self.width, 2 * dim), *later, (self.width, self.width), (1, self.width)]

    def forward(self, weights: list[Tensor], x: Tensor, streams: Streams | None = None) -> Tensor:
        return head(weights, pass_messages(weights, x, _along_path).sum(2))


def pass_messages(weights: list[Tensor], h: Tensor, gather: Callable[[Tensor], Tensor]) -> Tensor:
    """Apply all layers but the last two. Each reads a node's state, and its neighbours' sum."""
    import torch

    for i in range(0, len(weights) - 4, 2):
        h = affine(weights[i], weights[i + 1], torch.cat([h, gather(h)], dim=3)).relu()
    return h


def head(weights: list[Tensor], pooled: Tensor) -> Tensor:
    """Apply the last two layers, with ReLU between, to turn one vector a word into its logit."""
    hidden, hidden_bias, out, out_bias = weights[-4:]
    return affine(out, out_bias, affine(hidden, hidden_bias, pooled).relu()).squeeze(2)


def _along_path(h: Tensor) -> Tensor:
    from torch.nn.functional import pad

    padded = pad(h, (0, 0, 1, 1))
    return padded[:, :, :-2] + padded[:, :, 2:]
