"""Networks that compare the letters of a word, pair by pair, before anything else."""

from __future__ import annotations

import itertools
import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ietools._checks import settle, whole
from ietools.learners.mlp import MLP
from ietools.learners.network import Network, affine
from ietools.learners.training import Streams

if TYPE_CHECKING:
    from torch import Tensor


def _pairs(slots: int) -> int:
    return math.comb(whole("slots (the length of a word)", slots, 2), 2)


def _each_pair(x: Tensor) -> tuple[Tensor, Tensor]:
    """The codes in slots i and j, for all i < j, each with shape (runs, words, pairs, dim)."""
    if x.shape[2] == 2:  # slices copy nothing
        return x[:, :, :1], x[:, :, 1:]
    first, second = zip(*itertools.combinations(range(x.shape[2]), 2), strict=True)
    return x[:, :, list(first)], x[:, :, list(second)]


def _flag(name: str, value: object) -> None:
    if not isinstance(value, bool):
        raise TypeError(f"{name} must be True or False, not {value!r}")


@dataclass(frozen=True)
class _Comparison(MLP):
    """A feed-forward network that sees only a fixed comparison of each pair of slots."""

    @abstractmethod
    def compare(self, u: Tensor, v: Tensor) -> Tensor:
        """Compare codes along the last axis, and keep that axis."""

    def features(self, x: Tensor) -> Tensor:
        return self.compare(*_each_pair(x)).flatten(2)


@dataclass(frozen=True)
class Difference(_Comparison):
    """An `MLP` on the differences vᵢ − vⱼ of a word's codes, for i < j.

    Args:
        absolute: whether to drop the sign of each entry.
    """

    absolute: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        _flag("absolute", self.absolute)

    def layers(self, slots: int, dim: int) -> list[tuple[int, int]]:
        return super().layers(_pairs(slots), dim)

    def compare(self, u: Tensor, v: Tensor) -> Tensor:
        return (u - v).abs_() if self.absolute else u - v


@dataclass(frozen=True)
class InnerProduct(_Comparison):
    """An `MLP` on the inner products ⟨vᵢ, vⱼ⟩ of a word's codes, for i < j."""

    def layers(self, slots: int, dim: int) -> list[tuple[int, int]]:
        return super().layers(_pairs(slots), 1)

    def compare(self, u: Tensor, v: Tensor) -> Tensor:
        return (u * v).sum(dim=3, keepdim=True)


@dataclass(frozen=True)
class Projection(Network):
    """Rate a two-letter word by a learned product: its logit is exp(u) ⟨Qv₁ + q, Kv₂ + k⟩ + b.

    It also takes every setting of `Network`.

    Args:
        width: the number of rows of Q and of K.
        shared: whether K and k are Q and q.
    """

    width: int = 32
    shared: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, width=whole("width", self.width, 1))
        _flag("shared", self.shared)

    def layers(self, slots: int, dim: int) -> list[tuple[int, int]]:
        if slots != 2:
            raise ValueError(f"Projection needs words of 2 letters, not {slots}")
        return [(self.width, dim)] * (1 if self.shared else 2) + [(1, 1)]

    def forward(self, weights: list[Tensor], x: Tensor, streams: Streams | None = None) -> Tensor:
        *maps, u, b = weights
        query, key = affine(maps[0], maps[1], x[:, :, 0]), affine(maps[-2], maps[-1], x[:, :, 1])
        # A shared product cannot change its sign, so a run with a negative factor would be stuck.
        return u[:, 0].exp() * (query * key).sum(dim=2) + b
