"""A digest of all that a user's object can reach: its state, its code, and what that code names."""

import copyreg
import dis
import hashlib
import inspect
import json
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property, reduce
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

EDITION = 2  # raise it when a release runs users' code otherwise, so that old runs are not reused
LIBRARIES = {"ietools", "sklearn", "numpy", "scipy", "torch"}
STDLIB = Path(random.__file__).parent
HIDING = {"eval", "exec", "globals", "__import__", "import_module"}  # the values that code reads
HEAP_TYPE = 1 << 9  # the flag of a class that was made while Python ran
BOOKKEEPING = {  # what Python adds to a class or a module, with no bearing on what it does
    *("__dict__", "__weakref__", "__doc__", "__module__", "__annotations__", "__slotnames__"),
    *("__firstlineno__", "__static_attributes__", "__orig_bases__", "__parameters__", "_abc_impl"),
    *("__dataclass_fields__", "__dataclass_params__", "__annotate_func__", "__warningregistry__"),
    *("__builtins__", "__spec__", "__loader__", "__file__", "__cached__", "__path__"),
}

Seen = dict[int, tuple[int, Any]]


def fingerprint(value: Any) -> str:
    """Digest a value, or raise TypeError if it reaches something that cannot be digested."""
    try:
        return hashlib.sha256(repr((EDITION, _describe(value, {}))).encode()).hexdigest()[:16]
    except Exception as error:  # pickling may raise anything
        raise TypeError(str(error)) from error


def is_standard(code: Any) -> bool:
    """Say whether a class or function is of Python or of the libraries that ietools relies on."""
    return _is_published(code) and _is_relied_on(code.__module__)


def _is_relied_on(module: object) -> bool:
    name = str(module).partition(".")[0]
    if name not in sys.stdlib_module_names:
        return name in LIBRARIES
    file = _file(name)  # a user's own profile.py hides Python's
    return file.suffix != ".py" or file.is_relative_to(STDLIB)


def _file(module: str) -> Path:
    return Path(getattr(sys.modules.get(module), "__file__", None) or "")


def _library(module: object) -> str | None:
    """Name an installed package. Unless we rely on it, add its code and the module's constants."""
    name = str(module).partition(".")[0]
    if _is_relied_on(name):
        return name
    # A notebook's __main__ may be a launcher that lies among the packages.
    if name == "__main__" or not {"site-packages", "dist-packages"} & set(_file(name).parts):
        return None
    constants = []
    for key, item in sorted(getattr(sys.modules.get(str(module)), "__dict__", {}).items()):
        with suppress(TypeError, ValueError):  # it is no plain data
            if key == "__version__" or not key.startswith("_"):
                constants.append(json.dumps([key, item]))
    return f"{name} {_sources(_file(name))} {constants}"


@cache  # as Python caches the package itself
def _sources(file: Path) -> str:
    """A user's own package may be installed again with other code, under one version."""
    files = sorted(file.parent.rglob("*.py")) if file.name == "__init__.py" else [file]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def _is_published(code: Any) -> bool:
    """Say whether a library has this very class or function under its name."""
    if isinstance(code, type) and not code.__flags__ & HEAP_TYPE:
        return True
    with suppress(AttributeError, KeyError):
        found = reduce(getattr, code.__qualname__.split("."), sys.modules[code.__module__])
        return found is code and _library(code.__module__) is not None
    return False


def _describe(value: Any, seen: Seen) -> Any:
    """Describe a value by lists of plain things, whose repr is the same in every process."""
    kind = type(value)
    if value is None or value is ... or kind in (bool, int, float, complex, str, bytes):
        return value
    if kind is tuple:
        return tuple(_describe(item, seen) for item in value)
    if kind in (set, frozenset):
        return ["set", sorted(repr(_describe(item, dict(seen))) for item in value)]
    if isinstance(value, type | FunctionType) and _is_published(value):
        return [_library(value.__module__), value.__module__, value.__qualname__]
    if value is vars(random)["_inst"] or value is vars(np.random.mtrand)["_rand"]:
        return "a global generator, which each run seeds"
    if id(value) in seen:
        return ["again", seen[id(value)][0]]
    seen[id(value)] = len(seen), value  # kept alive, so that nothing else takes its id
    return [kind.__name__, _describe(tuple(_contents(value)), seen)]


def _contents(value: Any) -> Any:
    """The values that make up this one."""
    torch = sys.modules.get("torch")
    if type(value) is list:
        return value
    if type(value) in (dict, MappingProxyType):
        return value.items()
    if isinstance(value, ModuleType):
        return [value.__name__, _library(value.__name__) or _members(value)]
    if isinstance(value, type):
        return [value.__qualname__, value.__bases__, _members(value)]
    if isinstance(value, FunctionType):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        named = _library(value.__globals__.get("__name__")) or list(_named(value, value.__code__))
        return [value.__code__, value.__defaults__, value.__kwdefaults__, vars(value), cells, named]
    if isinstance(value, CodeType):
        parts = "code consts names varnames argcount kwonlyargcount exceptiontable"
        return [getattr(value, f"co_{part}") for part in parts.split()]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, cached_property):
        return [value.func]
    if inspect.ismemberdescriptor(value) or inspect.isgetsetdescriptor(value):
        return [value.__name__]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if torch and isinstance(value, torch.Tensor):  # its pickle holds an address
        entries = value.detach().cpu().to_dense().flatten().contiguous().view(torch.uint8)
        return [str(value.dtype), tuple(value.shape), value.requires_grad, entries.numpy()]
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if inspect.getattr_static(value, "__wrapped__", None):  # a static method or cached function
        return [value.__wrapped__, type(value), getattr(value, "__dict__", None)]
    special = copyreg.dispatch_table.get(type(value))
    reduced = special(value) if special else value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [getattr(value, "__module__", None), reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _members(owner: type | ModuleType) -> list[tuple[str, Any]]:
    return [(name, item) for name, item in sorted(vars(owner).items()) if name not in BOOKKEEPING]


def _named(function: FunctionType, code: CodeType) -> Iterator[tuple[str, Any]]:
    """The global values that some code reads, and the modules that it imports."""
    scope = function.__globals__
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for at, step in enumerate(steps):
        name = step.argval
        named = step.opname in ("LOAD_GLOBAL", "LOAD_NAME")
        if named and name in scope and name != "import_module":
            yield name, scope[name]
        elif (named and name in HIDING) or (step.opcode in dis.hasname and name == "import_module"):
            raise TypeError(f"{name}() hides which values it reads")
        elif step.opname == "IMPORT_NAME":
            level, wanted = steps[at - 2].argval, steps[at - 1].argval
            with suppress(ImportError):
                yield name, __import__(name, scope, None, wanted, level)
        elif isinstance(name, CodeType):
            yield from _named(function, name)
