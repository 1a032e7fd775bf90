"""Build a user's torch module from a seed, check it, and rate words with it."""

import copy
import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ietools._checks import Array
from ietools.learners import engine
from ietools.learners.training import Training

_TURN = threading.RLock()  # threads share the global generators, so they take turns


@contextmanager
def seeded(seed: int, device: str) -> Iterator[None]:
    """Seed the global generators of torch, NumPy and Python, and restore them after.

    The default precision is float32 meanwhile, as it is in a worker.
    """
    place = torch.device(device)
    others = [] if place.type == "cpu" else [place]
    with _TURN, engine.training(), torch.random.fork_rng(others, device_type=place.type):
        python, numpy, dtype = random.getstate(), np.random.get_state(), torch.get_default_dtype()
        try:
            random.seed(seed)
            np.random.seed(seed % 2**32)
            torch.default_generator.manual_seed(seed % 2**64)  # torch.manual_seed seeds every GPU
            for other in others:
                state = torch.Generator(other).manual_seed(seed % 2**64).get_state()
                getattr(torch, other.type).set_rng_state(state, other)
            torch.set_default_dtype(torch.float32)
            yield
        finally:
            random.setstate(python)
            np.random.set_state(numpy)
            torch.set_default_dtype(dtype)


def tensors(module: nn.Module) -> dict[str, Tensor]:
    """A module's parameters and buffers. A tied one appears once."""
    return {**dict(module.named_parameters()), **dict(module.named_buffers())}


def memory(module: nn.Module) -> list[int]:
    """The address of each of those tensors."""
    held = [t for t in tensors(module).values() if not (nn.parameter.is_lazy(t) or t.is_sparse)]
    return [t.untyped_storage().data_ptr() for t in held if t.numel()]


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


def _ends_in_sigmoid(out: Tensor) -> bool:
    """Was the last step a sigmoid, but for changes of shape? Ratings would then exceed 0.5."""
    step = out.grad_fn
    while step is not None and step.name().startswith(("View", "Squeeze", "Unsqueeze", "Reshape")):
        step = step.next_functions[0][0]
    return step is not None and step.name().startswith("Sigmoid")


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
        with seeded(self.seed, self.settings.device), torch.no_grad():
            self.module.eval()
            out = scores(self.module, as_tensor(self.settings, x, self.inputs))
            return out.detach().double().cpu().numpy().copy()

    def __call__(self, x: Array) -> Array:
        from scipy.special import expit

        return np.asarray(expit(self.logits(x)))


class Builder:
    """A user's `build` for words of one shape. Making one checks it."""

    def __init__(
        self, build: Callable[..., Any], settings: Training, inputs: str, slots: int, size: int
    ) -> None:
        self.build, self.inputs, self.slots, self.size = build, inputs, slots, size
        # The bare settings, since `build` may be a lambda, which a trained module could not pickle.
        self.settings = Training(**{f.name: getattr(settings, f.name) for f in fields(Training)})
        engine.tensor(self.settings, np.zeros(1))  # refuses a missing device
        self.shares = self._check_fresh()
        with seeded(0, settings.device):
            self._check_passes(self.new())

    def new(self) -> nn.Module:
        """Build a module from the global generators, in the precision and on the device asked."""
        module = self._raw()
        if self.shares:  # a pretrained table, say, which no run may change for the others
            module = copy.deepcopy(module)
        module.to(self.settings.device, getattr(torch, self.settings.dtype))
        if any(map(nn.parameter.is_lazy, tensors(module).values())):
            module.eval()
            self._try(module, self.examples(2)[0])  # lazy layers draw their start here
        module.train()
        return module

    def start(self, seed: int) -> nn.Module:
        """The untrained module of the run with this seed."""
        with seeded(seed, self.settings.device):
            return self.new()

    def trained(self, module: nn.Module, seed: int) -> TrainedModule:
        """Wrap a module as a rating function."""
        return TrainedModule(module, self.settings, self.inputs, self.size, seed)

    def examples(self, words: int) -> tuple[Tensor, Tensor]:
        """Made-up words and labels, the same every time. Letter numbers take turns."""
        rng, shape = np.random.default_rng(0), (words, self.slots)
        x: Array
        if self.inputs == "ids":
            x = rng.permutation(words * self.slots).reshape(shape) % self.size
        else:
            x = rng.random((*shape, self.size))
        y = engine.tensor(self.settings, np.arange(words) % 2)
        return as_tensor(self.settings, x, self.inputs), y

    def _raw(self) -> nn.Module:
        module = self.build(self.slots, self.size)
        if not isinstance(module, nn.Module):
            raise TypeError(f"build must return a torch.nn.Module, not {module!r}")
        return module

    def _check_fresh(self) -> bool:
        """Build twice from one seed, and say whether the two modules share anything."""
        with seeded(0, self.settings.device):
            first = self._raw()
        with seeded(0, self.settings.device):
            second = self._raw()
        learned = {id(p) for p in first.parameters() if p.requires_grad}
        if first is second or learned & set(map(id, second.parameters())):
            raise ValueError(
                "build must make a new module, with new layers, each time it is called, or one "
                "run would go on from another; create them inside build, or use copy.deepcopy"
            )
        starts = [
            {name: t for name, t in tensors(module).items() if not nn.parameter.is_lazy(t)}
            for module in (first, second)
        ]
        try:
            torch.testing.assert_close(*starts, rtol=0, atol=0, equal_nan=True)
        except AssertionError:
            raise ValueError(
                "build gave two different starts from one seed; set every weight, and draw from "
                "the global generator of torch, numpy.random or random, which each run seeds"
            ) from None
        parts = [{*map(id, module.modules()), *memory(module)} for module in (first, second)]
        return bool(parts[0] & parts[1])

    def _check_passes(self, module: nn.Module) -> None:
        x, y = self.examples(7)
        logits = self._try(module, x)
        if not logits.requires_grad:
            raise ValueError(
                "the module has nothing to train: its output must depend on a parameter that "
                "requires a gradient"
            )
        if _ends_in_sigmoid(logits):
            raise ValueError("the module must return logits; leave out its final sigmoid")
        loss(module, x, y).backward()
        sparse = any(p.grad is not None and p.grad.is_sparse for p in module.parameters())
        if sparse and (self.settings.optimizer != "sgd" or self.settings.weight_decay):
            raise ValueError("sparse gradients need SGD with no weight_decay; use sparse=False")
        module.eval()
        self._try(module, x[:5])

    def _try(self, module: nn.Module, x: Tensor) -> Tensor:
        def apply(words: Tensor) -> Any:
            try:
                return module(words)
            except Exception as error:  # a user's code may raise anything
                given = (
                    f"letter numbers below {self.size}, with shape (words, slots)"
                    if self.inputs == "ids"
                    else "codes (not inputs='ids'), with shape (words, slots, dim)"
                )
                raise ValueError(
                    f"the module from build failed on {given} = {tuple(x.shape)}: {error}"
                ) from error

        return scores(apply, x)
