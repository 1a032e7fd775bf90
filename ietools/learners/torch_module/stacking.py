"""Many torch modules as one network, and the trial that shows whether they behave alike so."""

import itertools
import random
import warnings
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from ietools.learners.torch_module.building import (
    Builder,
    loss,
    memory,
    scores,
    seeded,
    tensors,
)
from ietools.learners.training import Streams, Trainable

SIZES = {100: 100_000, 50: 160_000}  # runs in a stack, and the most numbers that each may hold


@dataclass(frozen=True, kw_only=True, eq=False)
class Stacked(Trainable):
    """Modules of one form, as a network for the engine. Its weights are those that `names` lists.

    Attributes:
        form: a module whose forward pass serves for all.
        rest: every run's buffers and frozen or unused parameters, which no optimiser touches.
    """

    form: nn.Module
    names: list[str]
    rest: dict[str, Tensor]
    ids: bool

    @classmethod
    def of(
        cls, builder: Builder, form: nn.Module, held: list[dict[str, Tensor]], names: list[str]
    ) -> "Stacked":
        """Stack the tensors that each run holds. The `form` is of no use afterwards."""
        rest = {n: torch.stack([h[n].detach() for h in held]) for n in held[0] if n not in names}
        form.apply(_adapt)
        ids = builder.inputs == "ids"
        return cls(form=form, names=names, rest=rest, ids=ids, **asdict(builder.settings))

    def forward(self, weights: list[Tensor], x: Tensor, streams: Streams | None = None) -> Tensor:
        def one(state: dict[str, Tensor], words: Tensor) -> Tensor:
            return scores(partial(torch.func.functional_call, self.form, state), words)

        self.form.train(streams is not None)
        state = dict(zip(self.names, weights, strict=True)) | self.rest
        with warnings.catch_warnings(), torch.set_grad_enabled(streams is not None):
            warnings.filterwarnings("ignore", "There is a performance drop")
            with sdpa_kernel(SDPBackend.MATH):  # vmap would loop over the fused attention
                logits: Tensor = torch.vmap(one)(state, x.long() if self.ids else x)
        return logits


def _adapt(part: nn.Module) -> None:
    """Give a layer an equivalent form, where vmap does badly with its own."""
    if type(part) is nn.Embedding and part.padding_idx is not None:  # vmap pads only the first run
        part.register_forward_hook(partial(_hold, part.padding_idx), prepend=True)
        part.padding_idx = None
    elif type(part) is nn.Conv1d and (part.groups, *part.dilation) == (1, 1):
        vars(part)["_conv_forward"] = partial(_slide, part)


def _slide(layer: nn.Conv1d, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """A convolution as one product of matrices, which stacks far faster."""
    mode = "constant" if layer.padding_mode == "zeros" else layer.padding_mode
    padded = nn.functional.pad(x, layer._reversed_padding_repeated_twice, mode)
    windows = padded.unfold(-1, layer.kernel_size[0], layer.stride[0]).transpose(-3, -2).flatten(-2)
    return nn.functional.linear(windows, weight.flatten(1), bias).mT.contiguous()


def _hold(padding: int, _: nn.Module, given: tuple[Tensor, ...], out: Tensor) -> Tensor:
    """Let no gradient reach an embedding's row of padding."""
    return torch.where((given[0] == padding).unsqueeze(-1), out.detach(), out)


def plan(builder: Builder, words: int) -> tuple[int, list[str]]:
    """The size of a stack, and the parameters that training changes. No run has a say in it."""
    if builder.settings.optimizer == "lbfgs":
        return 1, []
    module, saved = builder.start(0), []

    def count(kept: Tensor) -> Tensor:
        saved.append(kept.numel() if kept.untyped_storage().data_ptr() not in weights else 0)
        return kept.detach()

    try:
        with seeded(0, builder.settings.device):
            weights = set(memory(module))
            with torch.autograd.graph.saved_tensors_hooks(count, lambda kept: kept):
                loss(module, *builder.examples(8)).backward()
            floats = 4 * sum(t.numel() for t in tensors(module).values()) + sum(saved) * words // 8
            names = [name for name, p in module.named_parameters() if p.grad is not None]
            runs = max((runs for runs, most in SIZES.items() if floats <= most), default=1)
            if runs > 1 and _trial(builder, names):
                return runs, names
    except Exception:  # vmap refuses randomness, control flow and some layers, each in its own way
        pass
    return 1, []


def _trial(builder: Builder, names: list[str]) -> bool:
    """Say whether a stack finds the gradients, buffers and ratings that its modules find alone."""
    modules = [builder.start(seed) for seed in (1, 2)]
    if len(set(memory(modules[0]))) < len(memory(modules[0])):  # two tensors, one memory
        return False
    x, y = builder.examples(max(8, builder.size if builder.inputs == "ids" else 0))
    for module in modules:
        for name in names:  # a start at zero would hide a wrong gradient
            weight = module.get_parameter(name).detach()
            weight.add_(torch.randn_like(weight), alpha=0.1)
    before = outline(modules[0]), random.getstate(), _plain(np.random.get_state())
    held = [tensors(module) for module in modules]
    stack = Stacked.of(builder, builder.start(0), held, names)
    weights = [torch.stack([own[name].detach() for own in held]) for name in names]
    slopes, xs = [torch.empty_like(weight) for weight in weights], torch.stack([x, x])
    stack.gradient(weights, xs, torch.stack([y, y]), slopes, [])
    logits = stack.forward(weights, xs)
    state = dict(zip(names, weights, strict=True)) | stack.rest

    for run, module in enumerate(modules):
        found = torch.autograd.grad(loss(module, x, y), [held[run][name] for name in names])
        module.eval()
        pairs = [(logits[run], scores(module, x))]
        pairs += [(state[name][run], tensor) for name, tensor in tensors(module).items()]
        pairs += [(slope[run], own) for slope, own in zip(slopes, found, strict=True)]
        module.train()
        if not all(itertools.starmap(_close, pairs)):
            return False
    return before == (outline(modules[0]), random.getstate(), _plain(np.random.get_state()))


def _close(ours: Tensor, theirs: Tensor) -> bool:
    if not theirs.is_floating_point() or not theirs.numel():
        return torch.equal(ours, theirs)
    largest = float(theirs.detach().nan_to_num(0, 0, 0).abs().max())
    return torch.allclose(ours, theirs, 0, 1e-4 * largest + 10 * torch.finfo(theirs.dtype).eps)


def outline(module: nn.Module) -> Any:
    """All that a module holds, but for the values of its parameters and buffers.

    A hook on a parameter does not reach the stack, so it makes an outline that equals no other.
    """
    forms = [
        (name, t.shape, t.dtype, t.requires_grad, object() if t._backward_hooks else None)
        for name, t in tensors(module).items()
    ]
    inner = ("_parameters", "_buffers", "_modules")
    return forms, [
        (
            name,
            type(part).__qualname__,
            _plain({k: v for k, v in vars(part).items() if k not in inner}),
        )
        for name, part in module.named_modules()
    ]


def _plain(value: Any, depth: int = 5) -> Any:
    """A copy that can be compared by ==."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, nn.Module | nn.Parameter | type) or not depth:
        return getattr(value, "__qualname__", None)
    if isinstance(value, Tensor | np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, np.random.Generator):
        return _plain(value.bit_generator.state)
    if isinstance(value, dict | list | tuple | set):
        items = value.values() if isinstance(value, dict) else value
        return [_plain(item, depth - 1) for item in items]
    return getattr(value, "__name__", None), _plain(getattr(value, "__dict__", None), depth - 1)
