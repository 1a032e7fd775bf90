"""Train many torch modules of one form at once, through `torch.vmap`."""

import itertools
import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from ietools._checks import Array
from ietools.learners import engine
from ietools.learners.chunks import Watched
from ietools.learners.gradients import Gradient, by_autograd
from ietools.learners.torch_module.builder import Builder, memory, tensors
from ietools.learners.torch_module.generators import seeded
from ietools.learners.torch_module.rating import TrainedModule, loss, scores
from ietools.learners.torch_module.safe_layers import Form, safe_form
from ietools.learners.training import Streams

SIZES = {100: 100_000, 50: 160_000}  # runs in a stack, and the most numbers that each may hold
LANES, BLOCK = 4, 32  # see `_places`


@dataclass(frozen=True, eq=False)
class VectorisedModules:
    """Modules of one form, as a model for the engine. Its weights are those that `names` lists.

    Attributes:
        template: a module whose forward pass serves for all.
        rest: every run's buffers and frozen or unused parameters, which no optimiser touches.
    """

    template: nn.Module
    names: list[str]
    rest: dict[str, Tensor]
    ids: bool

    @classmethod
    def of(
        cls, builder: Builder, held: list[dict[str, Tensor]], names: list[str]
    ) -> "VectorisedModules":
        """Stack the tensors that each run holds."""
        rest = {n: torch.stack([h[n].detach() for h in held]) for n in held[0] if n not in names}
        template, ids = builder.start(0).apply(_adapt), builder.inputs == "ids"
        return cls(template, names, rest, ids)

    def forward(self, weights: list[Tensor], x: Tensor, streams: Streams | None = None) -> Tensor:
        def one(state: dict[str, Tensor], words: Tensor) -> Tensor:
            return scores(partial(torch.func.functional_call, self.template, state), words)

        training = streams is not None
        self.template.train(training)
        state = dict(zip(self.names, weights, strict=True)) | self.rest
        if not training:  # rating must change nothing
            state = {name: tensor.clone() for name, tensor in state.items()}
        with warnings.catch_warnings(), torch.set_grad_enabled(training):
            warnings.filterwarnings("ignore", "There is a performance drop")
            with sdpa_kernel(SDPBackend.MATH):  # vmap would loop over the fused attention
                logits: Tensor = torch.vmap(one)(state, x.long() if self.ids else x)
        return logits

    def gradient(self, weights: list[Tensor], out: list[Tensor], streams: Streams) -> Gradient:
        return by_autograd(self.forward, weights, out, streams)


def _adapt(part: nn.Module) -> None:
    """Give a layer an equivalent form, where vmap does badly with its own."""
    if type(part) is nn.Embedding and part.padding_idx is not None:  # vmap pads only the first run
        vars(part)["forward"] = partial(_look_up, part)
    elif type(part) is nn.Conv1d and (part.groups, *part.dilation) == (1, 1):
        vars(part)["_conv_forward"] = partial(_slide, part)


def _slide(layer: nn.Conv1d, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """A convolution as one product of matrices, which stacks far faster."""
    mode = "constant" if layer.padding_mode == "zeros" else layer.padding_mode
    padded = nn.functional.pad(x, layer._reversed_padding_repeated_twice, mode)
    windows = padded.unfold(-1, layer.kernel_size[0], layer.stride[0]).transpose(-3, -2).flatten(-2)
    return nn.functional.linear(windows, weight.flatten(1), bias).mT.contiguous()


def _look_up(layer: nn.Embedding, letters: Tensor) -> Tensor:
    """An embedding whose row of padding gets no gradient."""
    codes = nn.functional.embedding(letters, layer.weight)
    padded = torch.as_tensor(letters == layer.padding_idx)
    return torch.where(padded.unsqueeze(-1), codes.detach(), codes)


@dataclass(frozen=True)
class Plan:
    """How many modules to train at once, their form, and the parameters that training changes."""

    runs: int
    form: Form
    names: list[str]


def plan(builder: Builder, words: int) -> Plan | None:
    """How to train this builder's modules at once, if that is safe and pays. No run has a say."""
    if builder.settings.optimizer == "lbfgs":
        return None
    module = builder.start(0)
    form = safe_form(module)
    if form is None or form != safe_form(builder.start(0)):  # each build may define a new class
        return None
    weights, saved = memory(module), []

    def count(kept: Tensor) -> Tensor:
        saved.append(kept.numel() if kept.untyped_storage().data_ptr() not in weights else 0)
        return kept.detach()

    with seeded(0, builder.settings.device):
        with torch.autograd.graph.saved_tensors_hooks(count, lambda kept: kept):
            loss(module, builder.words, builder.labels).backward()
        floats = 4 * sum(t.numel() for t in tensors(module).values())
        floats += sum(saved) * words // len(builder.words)
        names = [name for name, p in module.named_parameters() if p.grad is not None]
        runs = max((runs for runs, most in SIZES.items() if floats <= most), default=1)
        if runs == 1 or not _vmap_accepts(builder, tensors(module), names):
            return None
    return Plan(runs, form, names)


def _vmap_accepts(builder: Builder, held: dict[str, Tensor], names: list[str]) -> bool:
    """Vmap refuses some safe code, such as a mask that selects by the data. It raises at once."""
    pair = VectorisedModules.of(builder, [held, held], names)
    weights = [torch.stack([held[name]] * 2) for name in names]
    x = torch.stack([builder.words] * 2)
    try:
        torch.autograd.grad(pair.forward(weights, x, streams=[]).sum(), weights)
        pair.forward(weights, x)
    except RuntimeError:
        return False
    return True


def train(
    builder: Builder, x: Array, y: Array, seeds: list[int], watched: Watched
) -> dict[int, tuple[TrainedModule, Array]]:
    """Train those runs whose modules have the plan's form, and leave out the others.

    Returns:
        By each run's position in `seeds`: its module, and its watched words' logits.
    """
    planned = plan(builder, x.shape[1])
    if planned is None:
        return {}
    built = enumerate(map(builder.start, seeds))
    modules = {run: module for run, module in built if safe_form(module) == planned.form}
    if not modules:
        return {}
    places, length = _places([seeds[run] for run in modules])
    owners = np.full(length, min(modules))  # an empty place repeats the first run
    owners[places] = list(modules)
    with seeded(0, builder.settings.device), torch.no_grad():
        held = [tensors(modules[run]) for run in owners]
        network = VectorisedModules.of(builder, held, planned.names)
        starts = [[own[name].detach().cpu().numpy() for name in planned.names] for own in held]
        their_seeds = [seeds[run] for run in owners]
        ends, logits = engine.train(
            builder.settings, network, starts, x[owners], y[owners], their_seeds, watched[owners]
        )
        for place in places:
            for name, end in zip(planned.names, ends[place], strict=True):
                held[place][name].copy_(torch.as_tensor(end))
            for name, rest in network.rest.items():
                held[place][name].data = rest[place].clone()
    return {
        run: (builder.trained(module.eval(), seeds[run]), logits[place])
        for (run, module), place in zip(modules.items(), places, strict=True)
    }


def _places(seeds: list[int]) -> tuple[list[int], int]:
    """Each run's place in a stack, and the stack's length, such that no run's rounding varies.

    Torch's rounding depends on a number's address modulo 16 bytes, and on whether it is left over
    after the last block of a tensor. Batch norm with Adam magnifies that ten thousand times. So a
    run's seed fixes its place modulo 4, and the length leaves nothing over.
    """
    lanes = [itertools.count(lane, LANES) for lane in range(LANES)]
    places = [next(lanes[seed % LANES]) for seed in seeds]
    return places, BLOCK * (max(places) // BLOCK + 1)
