"""The feed-forward network, and the settings of each publication."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ietools._checks import one_of, settle, whole
from ietools.learners.network import Network, affine
from ietools.learners.training import Streams

if TYPE_CHECKING:
    from torch import Tensor

    from ietools.learners.gradients import Gradient

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": lambda z: z.relu(),
    "tanh": lambda z: z.tanh(),
    "sigmoid": lambda z: z.sigmoid(),
    "softplus": lambda z: z.logaddexp(z.new_zeros(())),
}
STEP_IN_A_THREAD = 1e7  # with less arithmetic in a step, threads mostly wait for Python's lock


@dataclass(frozen=True)
class MLP(Network):
    """A feed-forward network on the codes of a word's letters, laid end to end.

    The defaults are the network of Glickman (2025). It also takes every setting of `Network`.

    Args:
        hidden: the width of each hidden layer. With none, ``()``, this is logistic regression.
        activation: ``"relu"``, ``"tanh"``, ``"sigmoid"`` or ``"softplus"``.
    """

    hidden: tuple[int, ...] = (256, 256)
    activation: str = "relu"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.hidden, tuple | list):
            raise TypeError(f"hidden must list widths, such as (32, 32), not {self.hidden!r}")
        settle(self, hidden=tuple(whole("each width in hidden", n, 1) for n in self.hidden))
        one_of("activation", self.activation, ACTIVATIONS)

    def layers(self, slots: int, dim: int) -> list[tuple[int, int]]:
        return [(out, into) for into, out in itertools.pairwise([slots * dim, *self.hidden, 1])]

    def features(self, x: Tensor) -> Tensor:
        """What the first layer sees of each word, with shape (runs, words, inputs)."""
        return x.flatten(2)

    def forward(self, weights: list[Tensor], x: Tensor, streams: Streams | None = None) -> Tensor:
        h = self.features(x)
        for matrix, bias in zip(weights[:-2:2], weights[1:-2:2], strict=True):
            h = ACTIVATIONS[self.activation](affine(matrix, bias, h))
        return affine(weights[-2], weights[-1], h).squeeze(2)

    def gradient(self, weights: list[Tensor], out: list[Tensor], streams: Streams) -> Gradient:
        from ietools.learners.gradients import Backpropagation

        if not self._by_hand:
            return super().gradient(weights, out, streams)

        # One for each size of batch, since an epoch's last may be shorter than the others.
        passes = functools.cache(functools.partial(Backpropagation, self.activation, weights, out))
        return lambda x, y: passes(y.shape[1])(self.features(x), y)

    def least_in_a_thread(self, words: int, slots: int, dim: int) -> int | None:
        if not self._by_hand:
            return None
        step = 6 * min(self.batch_size or words, words) * self.parameter_count(slots, dim)
        return math.ceil(STEP_IN_A_THREAD / step)

    @property
    def _by_hand(self) -> bool:
        usual = type(self).forward is MLP.forward
        return usual and self.device == "cpu" and self.optimizer != "lbfgs"


PRESETS = {
    "glickman2025": MLP(),
    "tupper2016": MLP((256,), "tanh", optimizer="lbfgs", epochs=100, init="torch"),
    "brugiapaglia2022": MLP(optimizer="sgd", epochs=5000),
}
"""The network of each publication. Vary one with `dataclasses.replace`."""
