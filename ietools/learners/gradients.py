"""The gradient of each run's loss: by autograd for any network, and by hand for an MLP."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from ietools.learners.training import Streams

Gradient = Callable[[Tensor, Tensor], None]
"""Takes a batch (x, y), and writes the gradient of each run's mean cross-entropy."""


def by_autograd(
    forward: Callable[..., Tensor], weights: list[Tensor], out: list[Tensor], streams: Streams
) -> Gradient:
    """Differentiate any forward pass, into `out`."""
    leaves = [weight.detach().requires_grad_() for weight in weights]  # the same memory

    def write(x: Tensor, y: Tensor) -> None:
        logits = forward(leaves, x, streams)
        slopes = _sigmoid(logits.detach().clone()).sub_(y).div_(y.shape[1])
        gradients = torch.autograd.grad(logits, leaves, slopes, materialize_grads=True)
        for target, gradient in zip(out, gradients, strict=True):
            target.copy_(gradient.detach())  # older torch tracks the zeros of an unused weight

    return write


# These two are written out, since the last bit of torch's depends on a number's place in the stack.
def _sigmoid(z: Tensor) -> Tensor:
    return z.neg_().exp_().add_(1).reciprocal_()


def _softplus(z: Tensor) -> Tensor:
    rest = z.abs().neg_().exp_().log1p_()
    return z.relu_().add_(rest)


def _where_active(delta: Tensor, h: Tensor) -> None:
    torch.ops.aten.threshold_backward.grad_input(delta, h, 0, grad_input=delta)  # in one pass


# Each activation overwrites z with h. Its partner multiplies delta by the slope, found from h.
IN_PLACE: dict[str, tuple[Callable[[Tensor], object], Callable[[Tensor, Tensor], object]]] = {
    "relu": (Tensor.relu_, _where_active),
    "tanh": (Tensor.tanh_, lambda delta, h: delta.mul_(1 - h * h)),
    "sigmoid": (_sigmoid, lambda delta, h: delta.mul_(h * (1 - h))),
    "softplus": (_softplus, lambda delta, h: delta.mul_(-(-h).expm1())),
}


class Backpropagation:
    """An MLP's two passes on a CPU, for batches of one size, in memory that every step reuses.

    NumPy does the products of matrices, since torch's ignore AVX-512 on some processors. Torch does
    the rest, at which it is the faster. So a tensor such as `h` has an array, `H`, in its memory.
    """

    def __init__(
        self, activation: str, weights: list[Tensor], out: list[Tensor], words: int
    ) -> None:
        self.activate, self.slope = IN_PLACE[activation]
        self.w, self.b = weights[::2], [bias.unsqueeze(1) for bias in weights[1::2]]
        # For each layer: its output, and the slope of the loss in its output before the activation.
        self.h = [w.new_empty(len(w), words, w.shape[1]) for w in self.w]
        self.delta = [torch.empty_like(h) for h in self.h]
        self.W, self.H, self.Delta, self.dW, self.db = (
            [tensor.numpy() for tensor in group]
            for group in (self.w, self.h, self.delta, out[::2], out[1::2])
        )
        self.ones = np.ones(words, self.W[0].dtype)

    def __call__(self, x: Tensor, y: Tensor) -> None:
        """Write the gradient for `x`, with shape (runs, words, inputs), and its labels."""
        inputs, last = [x.numpy(), *self.H], len(self.W) - 1
        for layer in range(last + 1):
            np.matmul(inputs[layer], self.W[layer].mT, out=self.H[layer])
            self.h[layer].add_(self.b[layer])
            if layer < last:
                self.activate(self.h[layer])

        # The slope of the mean cross-entropy in a word's logit is (rating − label) / words.
        ratings = 1 / (1 + np.exp(-self.H[last]))
        np.divide(ratings - y.numpy()[..., None], len(self.ones), out=self.Delta[last])

        for layer in range(last, -1, -1):
            np.matmul(self.Delta[layer].mT, inputs[layer], out=self.dW[layer])
            np.matmul(self.ones, self.Delta[layer], out=self.db[layer])
            if layer == 0:
                break
            if layer == last:  # this matrix has one row, so broadcasting is the faster product
                torch.mul(self.delta[layer], self.w[layer], out=self.delta[layer - 1])
            else:
                np.matmul(self.Delta[layer], self.W[layer], out=self.Delta[layer - 1])
            self.slope(self.delta[layer - 1], self.h[layer - 1])
