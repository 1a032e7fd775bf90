"""Which modules are known to train in a stack as they do alone. All others train one by one."""

from typing import Any

import torch
from torch import Tensor, nn

from ietools.learners.torch_module.builder import memory, tensors
from ietools.learners.torch_module.safe_code import OPERATIONS, Unknown, constant, inputs_of

Form = list[Any]
"""All that a module's forward pass depends on, but for the values of its tensors."""

LAYERS = {
    *(nn.Sequential, nn.ModuleList, nn.ModuleDict, nn.ParameterList, nn.ParameterDict),
    *(nn.Identity, nn.Flatten, nn.Unflatten, nn.Dropout, nn.Embedding),
    *(nn.Linear, nn.Bilinear, nn.modules.linear.NonDynamicallyQuantizableLinear),
    *(nn.Conv1d, nn.Conv2d, nn.AvgPool1d, nn.MaxPool1d, nn.AdaptiveAvgPool1d, nn.AdaptiveMaxPool1d),
    *(nn.BatchNorm1d, nn.BatchNorm2d, nn.GroupNorm, nn.LayerNorm, nn.RMSNorm),
    *(nn.MultiheadAttention, nn.TransformerEncoderLayer, nn.TransformerEncoder),
    *(nn.ReLU, nn.LeakyReLU, nn.PReLU, nn.ELU, nn.SELU, nn.GELU, nn.SiLU, nn.Mish, nn.GLU),
    *(nn.Tanh, nn.Hardtanh, nn.Sigmoid, nn.Softplus, nn.Softsign, nn.Softmax, nn.LogSoftmax),
}
MUST_BE_OFF = {
    nn.Dropout: ("p",),
    nn.MultiheadAttention: ("dropout",),
    nn.Embedding: ("max_norm", "scale_grad_by_freq", "sparse"),
}
# Torch's lists of a layer's parts, which are read below, or follow from its settings.
BOOKKEEPING = {
    *("_parameters", "_buffers", "_modules", "_non_persistent_buffers_set", "_keys"),
    "_reversed_padding_repeated_twice",
}
# What a user's class may define of the things that Python or torch would call unseen.
HARMLESS = {
    *("__init__", "forward", "extra_repr", "__repr__", "__module__", "__doc__", "__annotations__"),
    *("__firstlineno__", "__static_attributes__", "__slotnames__"),
}


def safe_form(module: nn.Module) -> Form | None:
    """The module's form, or None if any of it is not known to be safe.

    Modules of equal form differ only in the values of their tensors.
    """
    shared = vars(nn.modules.module)
    if any(shared[name] for name in shared if name.startswith("_global_") and "_hooks" in name):
        return None  # a hook is registered for every module
    if len(memory(module)) < len(tensors(module)):
        return None  # two tensors share their memory
    parts = dict(module.named_modules(remove_duplicate=False))
    held: dict[str, Tensor] = dict(module.named_parameters(remove_duplicate=False))
    held |= module.named_buffers(remove_duplicate=False)
    first_name: dict[int, str] = {}
    ties = [(n, first_name.setdefault(id(thing), n)) for n, thing in (parts | held).items()]
    try:
        return [ties, *map(_layer_form, parts.values()), *map(_tensor_form, held.values())]
    except Unknown:
        return None


def _tensor_form(tensor: Tensor) -> Form:
    hooked = tensor._backward_hooks or tensor._post_accumulate_grad_hooks
    ordinary = type(tensor) in (Tensor, nn.Parameter) and tensor.layout == torch.strided
    if hooked or not ordinary or not tensor.is_leaf or tensor.is_complex():
        raise Unknown
    return [tensor.shape, tensor.dtype, tensor.requires_grad]


def _layer_form(layer: nn.Module) -> Form:
    """A layer's class and settings. A hook is no constant, so a layer that has one is unknown."""
    kind = type(layer)
    if any(getattr(layer, option) for option in MUST_BE_OFF.get(kind, ())):
        raise Unknown
    settings = {
        name: constant(value)
        for name, value in vars(layer).items()
        if name not in BOOKKEEPING and not ("_hooks" in name and not value)
    }
    return [kind, settings, None if kind in LAYERS else _own_code(layer)]


def _own_code(layer: nn.Module) -> Form:
    """What a user's subclass of `nn.Module` or `nn.Sequential` reads in its forward pass."""
    base = nn.Sequential if isinstance(layer, nn.Sequential) else nn.Module
    own = [kind for kind in type(layer).__mro__ if kind not in base.__mro__]
    for name in {name for kind in own for name in vars(kind)} - HARMLESS:
        if name.startswith("__") or hasattr(base, name) or name in OPERATIONS:
            raise Unknown
    forward = type(layer).forward
    return (
        [] if forward in (nn.Sequential.forward, nn.Module.forward) else inputs_of(forward, layer)
    )
