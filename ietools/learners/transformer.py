"""A transformer of one block, in which the letters of a word attend to each other."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ietools._checks import settle, whole
from ietools.learners.network import Network, affine
from ietools.learners.training import Streams

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class Transformer(Network):
    """Embed letters and positions, attend, apply a ReLU layer, and rate the mean of the slots.

    The attention and the ReLU layer each add to what they read. There is no layer normalisation.
    It also takes every setting of `Network`.

    Args:
        width: the numbers held at each slot. The ReLU layer has twice as many.
        heads: the number of attention heads, which must divide `width`.
    """

    width: int = 16
    heads: int = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, width=whole("width", self.width, 1), heads=whole("heads", self.heads, 1))
        if self.width % self.heads:
            raise ValueError(f"heads={self.heads} must divide width={self.width}")

    def layers(self, slots: int, dim: int) -> list[tuple[int, int]]:
        n = self.width
        return [(n, dim), (n, slots), (3 * n, n), (n, n), (2 * n, n), (n, 2 * n), (1, n)]

    def forward(self, weights: list[Tensor], x: Tensor, streams: Streams | None = None) -> Tensor:
        embed, place, project, mix, up, down, out = zip(weights[::2], weights[1::2], strict=True)
        positions = place[0].mT + place[1].unsqueeze(1)
        h = affine(*embed, x) + positions.unsqueeze(1)
        h = h + affine(*mix, self._attend(affine(*project, h)))
        h = h + affine(*down, affine(*up, h).relu())
        return affine(*out, h.mean(2)).squeeze(2)

    def _attend(self, projected: Tensor) -> Tensor:
        """Give each slot a mean of the slots' values, weighted by its query times their keys."""
        # Words go last: a few slots make rows too short for the processor's vector instructions.
        parts = projected.permute(0, 2, 3, 1).contiguous().unflatten(2, (3, self.heads, -1))
        query, key, value = parts.unbind(2)  # each is (runs, slots, heads, size, words)
        scores = (query.unsqueeze(2) * key.unsqueeze(1)).sum(4, keepdim=True)
        shares = (scores / math.sqrt(self.width // self.heads)).softmax(2)
        means: Tensor = (shares * value.unsqueeze(1)).sum(2)
        return means.flatten(2, 3).permute(0, 3, 1, 2)
