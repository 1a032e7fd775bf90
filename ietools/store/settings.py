"""Settings as plain data, to be stored with a result, and as a short call, to name it."""

import dataclasses
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from ietools.encodings import Encoding
from ietools.learners.contract import Classifier
from ietools.learners.torch_module.learner import Torch
from ietools.learners.trainable import LEARNING_RATES, Training
from ietools.store.builders import Source
from ietools.store.fingerprints import fingerprint

FINGERPRINT = "code fingerprint"  # with a space, so that it is no field's name
FIRST_RATES = {"adam": 0.001, "sgd": 0.025, "lbfgs": 1.0}  # a fact about old files: never change it


def record(value: Any) -> Any:
    """Write a setting out in full, in JSON's types, with the values that will really be used."""
    if isinstance(value, Encoding):
        return {"type": "Encoding", "names": list(value.names), "matrix": value.matrix.tolist()}
    if isinstance(value, Source):
        with suppress(TypeError):  # `call` refuses such a builder, so it reaches no cache
            return {"code": value.name, FINGERPRINT: value.digest()}
        return {"code": value.name}
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [record(item) for item in value]
    if isinstance(value, dict):
        return {str(key): record(item) for key, item in value.items()}
    if value is None or isinstance(value, str | int | float):
        return value
    if (fields := _fields(value)) is not None:
        if isinstance(value, Training):
            fields["learning_rate"] = value.learning_rate or LEARNING_RATES[value.optimizer]
        return {"type": type(value).__name__} | identity(type(value)) | record(fields)
    return {"code": getattr(value, "__qualname__", type(value).__qualname__)}


def call(value: Any) -> str:
    """Write a setting as the call that makes it, leaving out defaults: ``MLP(hidden=(32,))``.

    A setting that a later release adds, at its default, therefore renames nothing. Different
    settings may share a call, and only `record` tells them apart. What it cannot is refused here.
    """
    if isinstance(value, Source):
        value.digest()  # refuses a builder that has none to give
        return value.name
    if isinstance(value, np.generic | np.ndarray):
        return call(value.tolist())
    if isinstance(value, list | tuple | range):
        return f"({', '.join(map(call, value))}{',' if len(value) == 1 else ''})"
    if value is None or isinstance(value, str | int | float | Encoding):
        return repr(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{call(key)}: {call(item)}" for key, item in value.items()) + "}"
    if (fields := _fields(value)) is None:
        raise TypeError(
            f"{value!r} cannot be cached, since nothing shows when its code changes; "
            "make it a dataclass whose fields are its settings, or leave out cache"
        )
    if _is_fitted(value):
        raise TypeError(
            f"a fitted {type(value).__name__} cannot be cached, since its settings do not show "
            "what it has learned; leave out cache"
        )
    fingerprint(type(value))  # refuses a class that has none to give
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            if (
                type(field.default) is type(fields[field.name])
                and field.default == fields[field.name]
            ):
                del fields[field.name]
    arguments = ", ".join(f"{name}={call(item)}" for name, item in sorted(fields.items()))
    return f"{type(value).__name__}({arguments})"


def agrees(stored: Any, wanted: Any, *, loosely: bool = False) -> bool:
    """Say whether every setting in a stored record has the wanted value.

    With `loosely`, the record need have no fingerprints, as in release 0.1.0, and a code may differ
    in its last bits, as it does when another processor draws it.
    """
    same = partial(agrees, loosely=loosely)
    if isinstance(stored, dict) and isinstance(wanted, dict):
        if stored.get("type") == wanted.get("type") == "Encoding":
            old, new = np.array(stored["matrix"]), np.array(wanted["matrix"])
            rtol, atol = (1e-11, 1e-13) if loosely else (0, 0)
            return old.shape == new.shape and np.allclose(old, new, rtol, atol)
        if not loosely and stored.get(FINGERPRINT) != wanted.get(FINGERPRINT):
            return False
        return all(key in wanted and same(item, wanted[key]) for key, item in stored.items())
    if isinstance(stored, list) and isinstance(wanted, list):
        return len(stored) == len(wanted) and all(map(same, stored, wanted))
    return bool(stored == wanted or repr(stored) == repr(wanted))  # the second test is for NaN


def resolved(stored: Any) -> Any:
    """Fill in the learning rates that release 0.1.0 used where its records say None."""
    if isinstance(stored, list):
        return [resolved(item) for item in stored]
    if not isinstance(stored, dict) or stored.get("type") == "Encoding":
        return stored
    if {"optimizer", "eps", "init_scale"} <= set(stored) and stored.get("learning_rate", 1) is None:
        stored = stored | {"learning_rate": FIRST_RATES.get(stored["optimizer"])}
    return {key: resolved(item) for key, item in stored.items()}


def identity(code: Any) -> dict[str, str]:
    """The entry of a record that tells a user's class or function from others of its name."""
    with suppress(TypeError):  # `call` refuses such code, so it reaches no cache
        if digest := fingerprint(code):
            return {FINGERPRINT: digest}
    return {}


def _fields(value: Any) -> dict[str, Any] | None:
    """The settings of a dataclass or of a scikit-learn estimator."""
    if isinstance(value, type):
        return None
    if type(value) is Classifier:
        from sklearn.base import clone

        return {"estimator": clone(value.estimator)}  # as it is trained: without any earlier fit
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        fields |= getattr(value, "__dict__", {})  # a plain subclass may add attributes
        return fields | {"build": Source(value.build)} if isinstance(value, Torch) else fields
    return dict(value.get_params(deep=False)) if hasattr(value, "get_params") else None


def _is_fitted(value: Any) -> bool:
    """scikit-learn keeps what it learns in attributes whose names end in an underscore."""
    if dataclasses.is_dataclass(value):  # all its attributes are recorded
        return False
    others = set(getattr(value, "__dict__", {})) - set(value.get_params(deep=False))
    return any(name.endswith("_") for name in others)
