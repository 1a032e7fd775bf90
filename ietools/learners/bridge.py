"""A graph network that rates a dicyclic graph from the two ends of its bridge."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ietools._checks import one_of
from ietools.learners.graph import GNN, head, pass_messages
from ietools.learners.training import Streams

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class BridgeGNN(GNN):
    """A `GNN` whose "words" are adjacency matrices. Every node starts from the number 1.

    Args:
        readout: whether the last layers read the ``"sum"`` of the states of nodes 0 and 1, or
            their absolute ``"difference"``.
    """

    readout: str = "sum"

    def __post_init__(self) -> None:
        super().__post_init__()
        one_of("readout", self.readout, ("sum", "difference"))

    def layers(self, slots: int, dim: int) -> list[tuple[int, int]]:
        return super().layers(slots, 1)

    def forward(self, weights: list[Tensor], x: Tensor, streams: Streams | None = None) -> Tensor:
        h = pass_messages(weights, x.new_ones(*x.shape[:3], 1), x.matmul)
        a, b = h[:, :, 0], h[:, :, 1]
        return head(weights, a + b if self.readout == "sum" else (a - b).abs())
