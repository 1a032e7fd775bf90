"""A digest of a user's own class or function, since its name says little about what it does."""

import inspect
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ietools.learners.contract import is_module
from ietools.learners.torch_module.learner import Torch
from ietools.store.builders import LIBRARIES, Source


def fingerprint(code: Any) -> str | None:
    """Digest the code, with the values it closes over and the global constants and helpers it uses.

    A library's code has no fingerprint: its name is enough.

    Raises:
        TypeError: if the code holds a value that cannot be digested.
    """
    if _in_library(code):
        return None
    from joblib import hash as digest

    try:
        return str(digest(repr(_parts(code, []))))[:16]
    except Exception as error:  # pickling may raise anything
        raise TypeError(
            f"{code.__qualname__} cannot be cached, since it holds something that cannot be "
            "recorded; make its settings plain fields, or leave out cache"
        ) from error


def _in_library(code: Any) -> bool:
    return str(getattr(code, "__module__", "")).partition(".")[0] in LIBRARIES


def _parts(value: Any, seen: list[int]) -> Any:
    """Describe a value by lists of plain things, whose repr is the same in every process."""
    if value is None or isinstance(value, str | bytes | int | float):
        return value
    if isinstance(value, list | tuple):
        return [_parts(item, seen) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(repr(_parts(item, seen)) for item in value)
    if isinstance(value, dict):
        return _parts(list(value.items()), seen)
    if isinstance(value, CodeType):
        return _parts([value.co_code, value.co_names, value.co_consts], seen)
    if isinstance(value, staticmethod | classmethod):
        return _parts(value.__func__, seen)
    if isinstance(value, Torch) or (is_module(value) and not _in_library(value)):
        return Source(value).digest()
    if isinstance(value, ModuleType):
        return value.__name__
    if inspect.isdatadescriptor(value) or isinstance(value, cached_property):
        return _parts(getattr(value, "fget", getattr(value, "func", None)), seen)  # a property
    if not isinstance(value, type | FunctionType):
        from joblib import hash as digest

        own = not _in_library(type(value)) and hasattr(value, "__dict__")
        return _parts([type(value), vars(value)], seen) if own else digest(value)
    name = f"{value.__module__}.{value.__qualname__}"
    if _in_library(value) or id(value) in seen:
        return name
    seen.append(id(value))
    return [name, _parts(_members(value) if isinstance(value, type) else _uses(value), seen)]


def _members(kind: type) -> list[Any]:
    """A class's bases, methods and attributes, without those that Python and dataclasses add."""
    return [kind.__bases__] + [
        (name, member)
        for name, member in sorted(vars(kind).items())
        if name in ("__call__", "__post_init__") or not name.startswith(("__", "_abc_"))
    ]


def _uses(function: FunctionType) -> list[Any]:
    names: list[str] = []
    blocks = [function.__code__]
    for block in blocks:  # the list grows, by the functions inside this one
        names += block.co_names
        blocks += [inner for inner in block.co_consts if isinstance(inner, CodeType)]
    constants = [
        found
        for found in map(function.__globals__.get, names)
        if isinstance(found, str | int | float | tuple | type | FunctionType | Torch)
        or hasattr(found, "__array__")
    ]
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    return [function.__code__, function.__defaults__, function.__kwdefaults__, cells, constants]
