"""A convolutional network, which slides one window along the word."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ietools._checks import settle, whole
from ietools.learners.graph import head
from ietools.learners.network import Network, affine
from ietools.learners.training import Streams

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class CNN(Network):
    """A 1-D convolution with ReLU, then a sum over the positions, a ReLU layer and the output.

    It also takes every setting of `Network`.

    Args:
        width: the number of channels.
        window: how many neighbouring letters a filter reads.
        padding: the blank letters added at each end. With none, and a window as long as the
            word, this is ``MLP((width, width))``.
    """

    width: int = 32
    window: int = 2
    padding: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, width=whole("width", self.width, 1), window=whole("window", self.window, 1))
        settle(self, padding=whole("padding", self.padding, 0, self.window))

    def layers(self, slots: int, dim: int) -> list[tuple[int, int]]:
        if self.window > slots + 2 * self.padding:
            raise ValueError(
                f"window={self.window} is longer than a word of {slots} letters with "
                f"padding={self.padding} at each end"
            )
        return [(self.width, self.window * dim), (self.width, self.width), (1, self.width)]

    def forward(self, weights: list[Tensor], x: Tensor, streams: Streams | None = None) -> Tensor:
        from torch.nn.functional import pad

        padded = pad(x, (0, 0, self.padding, self.padding))
        windows = padded.unfold(2, self.window, 1).mT.flatten(3)  # each window's codes, end to end
        return head(weights, affine(weights[0], weights[1], windows).relu().sum(2))
