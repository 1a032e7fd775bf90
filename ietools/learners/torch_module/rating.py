"""Apply a user's module to words, and rate words with a trained one without changing it."""

import sys
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import NoneType, SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parameter import is_lazy

from ietools._checks import Array
from ietools.learners import engine
from ietools.learners.torch_module.generators import seeded
from ietools.learners.training import Training

CONTAINERS = {dict, OrderedDict, defaultdict, list, deque, set}


def scores(module: Callable[[Tensor], Any], x: Tensor) -> Tensor:
    """Apply a module, and return one logit a word."""
    out, words = module(x.clone()), len(x)  # a copy, since a module may change its input
    wanted = "the module must return a tensor of logits, with shape (words,) or (words, 1)"
    if not isinstance(out, Tensor) or not out.is_floating_point():
        raise TypeError(f"{wanted}, not {getattr(out, 'dtype', type(out).__name__)}")
    if out.shape not in ((words,), (words, 1)) and (words, out.ndim) != (1, 0):
        raise ValueError(f"{wanted}; for {words} words it gave {tuple(out.shape)}")
    return out.reshape(words)


def loss(module: nn.Module, x: Tensor, y: Tensor) -> Tensor:
    """The mean cross-entropy."""
    return nn.functional.binary_cross_entropy_with_logits(scores(module, x), y)


def rate(module: nn.Module, x: Tensor) -> Tensor:
    """The logits in eval mode. The module is left as it was, even if its forward pass writes."""
    with torch.no_grad(), unchanged(module):
        module.eval()
        return scores(module, x).detach().clone()


@contextmanager
def unchanged(thing: object) -> Iterator[None]:
    """Undo, at the end, every change to the tensors and attributes that `thing` holds.

    A deep copy would not do: it drops a tensor's hooks, and a closure still sees the original.
    """
    held = _everything_in(thing)
    tensors = [(t, t.data) for t in held if isinstance(t, Tensor) and not is_lazy(t)]
    arrays = [(a, a.copy()) for a in held if isinstance(a, np.ndarray) and a.flags.writeable]
    containers = [(c, c.copy()) for c in held if type(c) in CONTAINERS]
    for tensor, data in tensors:
        tensor.data = data.clone()
    try:
        yield
    finally:
        for tensor, data in tensors:
            tensor.data = data
        for array, numbers in arrays:
            array[...] = numbers
        for container, contents in containers:
            container.clear()
            (container.extend if type(container) in (list, deque) else container.update)(contents)


def _everything_in(thing: object) -> list[Any]:
    found: dict[int, Any] = {}
    waiting = [thing]
    while waiting:
        value = waiting.pop()
        if type(value) not in (bool, int, float, str, NoneType) and id(value) not in found:
            found[id(value)] = value
            waiting += _contents(value)
    return list(found.values())


def _contents(value: object) -> list[Any]:
    """What a value holds. Python's own objects, such as classes and loggers, are not opened."""
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, torch.jit.ScriptModule):  # it keeps its parts outside Python
        return [vars(value), *value.parameters(False), *value.buffers(False), *value.children()]
    pythons = type(value).__module__.partition(".")[0] in sys.stdlib_module_names
    if isinstance(value, SimpleNamespace) or (hasattr(value, "__dict__") and not pythons):
        return [vars(value)]
    return []


def checked_words(x: Array, inputs: str) -> Array:
    """Return `x` as an array, if it holds words of the kind that `inputs` names."""
    x = np.asarray(x)
    if inputs == "ids":
        if x.ndim != 2 or x.dtype.kind not in "iu" or (x < 0).any():
            raise ValueError(
                "x must hold letter numbers from 0, with shape (words, slots), "
                f"not {x.dtype} with shape {x.shape}"
            )
    elif x.ndim != 3 or not np.isfinite(x := x.astype(float)).all():
        raise ValueError(f"x must be finite, with shape (words, slots, dim); it has {x.shape}")
    return x


def as_tensor(settings: Training, x: Array, inputs: str) -> Tensor:
    """Copy words to the device, as codes or as letter numbers."""
    x = np.ascontiguousarray(x)
    if inputs == "ids":
        return torch.tensor(x.astype(np.int64), device=settings.device)
    return engine.tensor(settings, x)


@dataclass(frozen=True, eq=False)
class TrainedModule:
    """A module with its weights. Call it on words to get ratings from 0 to 1."""

    module: nn.Module
    settings: Training = field(repr=False)
    inputs: str = field(repr=False)
    size: int = field(repr=False)  # a code's dimension, or the number of letters
    seed: int = field(repr=False)

    def logits(self, x: Array) -> Array:
        """Return the scores before the sigmoid, in eval mode."""
        x = checked_words(x, self.inputs)
        if self.inputs == "ids" and x.max(initial=0) >= self.size:
            raise ValueError(f"x holds letter {x.max()}, but the module has letters={self.size}")
        if self.inputs == "codes" and x.shape[2] != self.size:
            raise ValueError(f"x must have codes of dimension {self.size}, not {x.shape[2]}")
        with seeded(self.seed, self.settings.device):
            logits = rate(self.module, as_tensor(self.settings, x, self.inputs))
        return logits.double().cpu().numpy()

    def __call__(self, x: Array) -> Array:
        from scipy.special import expit

        return np.asarray(expit(self.logits(x)))
