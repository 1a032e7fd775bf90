"""Read a user's `forward`, without running it, to learn whether it is plain arithmetic.

Code can act only through what it names. So a function is plain if it sets nothing but its local
variables, has no branch, and names only layers, tensors, constants, the operations below and other
plain functions. Bytecode is read, since a class from a notebook has no source in a worker.
"""

import builtins
import dis
import functools
import inspect
import math
import re
from numbers import Real
from types import CodeType, FunctionType, ModuleType
from typing import Any

import torch
from torch import nn

# Each is safe as a function of torch or torch.nn.functional, and as an attribute of a tensor.
OPERATIONS = {
    *("shape", "size", "dim", "ndim", "dtype", "device", "to", "float", "double", "long"),
    *("view", "reshape", "flatten", "unflatten", "squeeze", "unsqueeze", "contiguous", "clone"),
    *("T", "mT", "t", "transpose", "permute", "flip", "roll", "expand", "expand_as", "repeat"),
    *("cat", "concat", "stack", "chunk", "split", "unbind", "pad", "tril", "triu", "detach"),
    *("add", "sub", "mul", "div", "neg", "abs", "pow", "square", "sqrt", "exp", "log", "sin"),
    *("cos", "clamp", "where", "masked_fill", "maximum", "minimum", "cumsum", "values"),
    *("sum", "prod", "mean", "var", "std", "norm", "max", "min", "amax", "amin", "logsumexp"),
    *("matmul", "mm", "bmm", "einsum", "linear", "normalize", "cosine_similarity", "layer_norm"),
    *("relu", "leaky_relu", "elu", "gelu", "silu", "softplus", "tanh", "sigmoid", "softmax"),
    *("log_softmax", "scaled_dot_product_attention", "arange", "eye", "zeros", "ones"),
    *("zeros_like", "ones_like", "append"),  # the last is for a local list
}
FUNCTIONS = [
    *(len, range, zip, enumerate, reversed, sum, abs, float, math.sqrt, math.log),
    *(vars(home)[name] for home in (torch, nn.functional) for name in OPERATIONS & {*vars(home)}),
]
# Instructions that write outside the function, import, branch, or enter `try`, `with` or `class`.
NOT_PLAIN = re.compile(r"(STORE|DELETE)_(?!FAST|DEREF)|IMPORT|.*_IF_|PUSH_EXC|LOAD_BUILD_CLASS")
DEEPEST = 10  # helpers that call helpers


class Unknown(Exception):
    """Something is not known to be safe."""


def constant(value: Any) -> Any:
    """Return a value that cannot change or change anything, in a form that can be compared."""
    if type(value) in (tuple, torch.Size):
        return tuple(map(constant, value))
    if value is None or isinstance(value, Real | str | torch.dtype | torch.device):
        return repr(value)  # 1, 1.0 and True are equal, but need not act alike
    if any(value is function for function in FUNCTIONS):
        return value
    raise Unknown


def inputs_of(function: Any, layer: nn.Module | None = None, depth: int = 0) -> list[Any]:
    """The code and the constants that a plain function, or a plain method of `layer`, reads."""
    if not isinstance(function, FunctionType) or function.__closure__ or depth > DEEPEST:
        raise Unknown
    code = function.__code__
    defaults = (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    found = [code, constant(defaults)]
    known = vars(builtins) | function.__globals__
    for is_global, name, attributes in _paths(code):
        if is_global:
            found.append(_follow(known.get(name, Unknown), attributes, depth))
        elif layer is not None and (name,) == code.co_varnames[:1]:
            found.append(_follow_self(layer, attributes, depth))
        else:
            _check_operations(attributes)
    return found


def _follow(value: Any, attributes: list[str], depth: int) -> Any:
    """What a global name leads to, as in `torch.nn.functional.relu`."""
    if isinstance(value, ModuleType) and attributes:
        return _follow(vars(value).get(attributes[0], Unknown), attributes[1:], depth)
    if attributes:
        raise Unknown
    if isinstance(value, FunctionType) and value not in FUNCTIONS:
        return inputs_of(value, depth=depth + 1)
    return constant(value)


def _follow_self(layer: nn.Module, attributes: list[str], depth: int) -> Any:
    """What `self` leads to, as in `self.first.weight.T`. Layers and tensors are checked apart."""
    if not attributes:
        return None
    name, *rest = attributes
    if (inner := layer._modules.get(name)) is not None:
        return _follow_self(inner, rest, depth)
    if name in layer._parameters or name in layer._buffers:
        _check_operations(rest)
        return None
    if rest:
        raise Unknown
    value = inspect.getattr_static(layer, name, Unknown)
    if isinstance(value, FunctionType) and name not in vars(layer):
        return inputs_of(value, layer, depth + 1)
    return constant(value)


def _check_operations(attributes: list[str]) -> None:
    if not OPERATIONS.issuperset(attributes):
        raise Unknown


@functools.lru_cache(256)
def _paths(code: CodeType) -> list[tuple[bool, Any, list[str]]]:
    """Each dotted path in the code: whether it starts at a global, its name, and its attributes.

    The name is None where the path starts at a computed value, as in `f(x).sum`.
    """
    paths: list[tuple[bool, Any, list[str]]] = []
    for step in dis.get_instructions(code):
        if NOT_PLAIN.match(step.opname):
            raise Unknown
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            paths[-1][2].append(step.argval)
        elif step.opname.startswith(("LOAD_GLOBAL", "LOAD_FAST", "LOAD_DEREF")):
            # From Python 3.13 one instruction may load two variables.
            name = step.argval[-1] if isinstance(step.argval, tuple) else step.argval
            paths.append((step.opname == "LOAD_GLOBAL", name, []))
        elif step.opname != "EXTENDED_ARG":
            paths.append((False, None, []))
    inner = [part for part in code.co_consts if isinstance(part, CodeType)]  # comprehensions
    return paths + [path for part in inner for path in _paths(part)]
