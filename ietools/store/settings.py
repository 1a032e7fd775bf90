"""Settings as plain data, and the identity by which two pieces of work are known to be the same."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from ietools.encodings import Encoding
from ietools.learners.functions import Classifier
from ietools.learners.training import Training
from ietools.store.fingerprints import fingerprint, is_standard
from ietools.tasks import Task

# Each has a space, so that it is no field's name.
FINGERPRINT, UNRECORDED = "code fingerprint", "not recorded"


def record(value: Any) -> Any:
    """Write a setting out in full, in JSON's types, with the values that will really be used."""
    if isinstance(value, Encoding):
        return {"type": "Encoding", "names": list(value.names), "matrix": value.matrix.tolist()}
    if isinstance(value, np.generic | np.ndarray) and value.dtype.char not in "gG":  # long doubles
        return record(value.tolist())
    if value is None or type(value) in (str, int, float, bool):
        return value
    if is_standard(type(value)):  # a user's own kind of tuple, say, has code that counts
        if isinstance(value, list | tuple | range):
            return [record(item) for item in value]
        if isinstance(value, dict):
            return {str(key): record(item) for key, item in value.items()}
    if (fields := _fields(value)) is None:  # a function, say, or a splitter of scikit-learn
        return {"code": _name(value)} | signed(value)
    found: dict[str, Any] = {"type": type(value).__name__} | record(fields)
    if _is_fitted(value):
        return found | {UNRECORDED: "its settings do not show what it was fitted to; fit it afresh"}
    if is_standard(type(value)):
        return found
    for part in parts(found):  # the fingerprint covers them all
        part.pop(UNRECORDED, None)
    return found | signed(value)


def record_learner(learner: Any) -> Any:
    """The same for a learner, which must have settings if its runs are to be stored."""
    if _fields(learner) is not None:
        return record(learner)
    return {"code": _name(learner), UNRECORDED: "it has no settings to store; make it a dataclass"}


def signed(value: Any) -> dict[str, str]:
    """The entry of a record that tells this value from others of its name, or says why none can."""
    try:
        return {FINGERPRINT: fingerprint(value)}
    except TypeError as error:
        return {
            UNRECORDED: f"it uses something that cannot be recorded ({error}); give it plain values"
        }


def identity(settings: Any) -> str:
    """A digest of a record. Two pieces of work are the same exactly when their identities are."""
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:16]


def check_recorded(settings: dict[str, Any]) -> None:
    """Refuse settings that leave something out, since different work could share their identity."""
    for part in parts(settings):
        if UNRECORDED in part:
            raise TypeError(
                f"{part.get('type') or part.get('code') or part['function']} cannot be cached, "
                f"since {part[UNRECORDED]}, or leave out cache"
            )


def parts(entry: Any) -> Iterator[dict[str, Any]]:
    """Each dict within a record, and the record itself."""
    if isinstance(entry, dict):
        yield entry
        entry = [] if entry.get("type") == "Encoding" else list(entry.values())
    for item in entry if isinstance(entry, list) else ():
        yield from parts(item)


def _name(value: Any) -> str:
    return str(getattr(value, "__qualname__", type(value).__qualname__))


def _fields(value: Any) -> dict[str, Any] | None:
    """The settings of a dataclass, a named tuple or a scikit-learn estimator."""
    if isinstance(value, type):
        return None
    if type(value) is Classifier:
        from sklearn.base import clone

        return {"estimator": clone(value.estimator)}  # as it is trained: without any earlier fit
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return dict(value._asdict())
    if not dataclasses.is_dataclass(value):
        return dict(value.get_params(deep=False)) if hasattr(value, "get_params") else None
    fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Training):
        fields["learning_rate"] = value.step_size
    if isinstance(value, Task) and value.bad is None:
        del fields["bad"]
    return fields


def _is_fitted(value: Any) -> bool:
    """scikit-learn keeps what it learns in attributes whose names end in an underscore."""
    if not hasattr(value, "get_params"):
        return False
    others = set(getattr(value, "__dict__", {})) - set(value.get_params(deep=False))
    return any(name.endswith("_") for name in others)
