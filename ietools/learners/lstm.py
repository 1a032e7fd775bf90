"""A recurrent network that reads a word one letter at a time."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ietools._checks import real, settle, whole
from ietools.learners.network import Network, affine
from ietools.learners.training import Streams

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class LSTM(Network):
    """One layer of long short-term memory, as in ``torch.nn.LSTM``, rated from its last state.

    It also takes every setting of `Network`.

    Args:
        width: the number of units.
        dropout: the chance that a training step hides a unit of a word's last state.
    """

    width: int = 32
    dropout: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, width=whole("width", self.width, 1), dropout=real("dropout", self.dropout))
        if self.dropout >= 1:
            raise ValueError(f"dropout must be below 1, not {self.dropout!r}")
        if self.dropout and self.optimizer == "lbfgs":
            raise ValueError("dropout must be 0 for L-BFGS, which needs the same loss at each step")

    def layers(self, slots: int, dim: int) -> list[tuple[int, int]]:
        return [(4 * self.width, dim), (4 * self.width, self.width), (1, self.width)]

    def forward(self, weights: list[Tensor], x: Tensor, streams: Streams | None = None) -> Tensor:
        read, read_bias, recur, recur_bias, out, out_bias = weights
        state = cell = x.new_zeros(*x.shape[:2], self.width)
        for slot, letter in enumerate(x.unbind(2)):
            gates = affine(read, read_bias + recur_bias, letter)
            if slot:  # the first state is zero
                gates = gates.baddbmm(state, recur.mT)
            write, keep, news, show = gates.chunk(4, dim=2)
            cell = keep.sigmoid() * cell + write.sigmoid() * news.contiguous().tanh()
            state = show.sigmoid() * cell.tanh()
        if streams and self.dropout:
            coins = np.stack([stream.random(state.shape[1:]) for stream in streams])
            state = state * state.new_tensor(coins >= self.dropout) / (1 - self.dropout)
        return affine(out, out_bias, state).squeeze(2)
