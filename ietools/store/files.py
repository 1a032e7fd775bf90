"""The file format: a NumPy .npz archive of plain arrays, with a JSON header. Nothing is pickled."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ietools._checks import Array
from ietools._version import __version__
from ietools.store.settings import parts
from ietools.store.writing import PathLike

FORMAT_VERSION = 1
FIRST_RATES = {"adam": 0.001, "sgd": 0.025, "lbfgs": 1.0}  # a fact about old files: never change it


def pack(kind: str, header: Mapping[str, Any], arrays: Mapping[str, Array]) -> bytes:
    """Return the content of a file that holds these arrays and their header."""
    stamp = {"format": f"ietools {kind}", "version": FORMAT_VERSION, "release": __version__}
    text, archive = json.dumps({**stamp, **header}), io.BytesIO()
    np.savez_compressed(archive, allow_pickle=False, header=np.array(text.encode()), **arrays)
    return archive.getvalue()


def read(path: PathLike, kind: str | None = None) -> tuple[dict[str, Any], dict[str, Array]]:
    """Return a file's header, in today's form, and its arrays. Checksums reveal any damage."""
    content = io.BytesIO(Path(path).expanduser().read_bytes())
    try:
        if zipfile.ZipFile(content).testzip() is not None:
            raise zipfile.BadZipFile
        content.seek(0)
        arrays = dict(np.load(content, allow_pickle=False))
        header: dict[str, Any] = json.loads(arrays.pop("header").item())
        found, newer = header["format"], header["version"] > FORMAT_VERSION
        if not newer:
            upgrade(header)
    except (
        zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, TypeError, ValueError
    ) as error:  # fmt: skip
        raise damaged(path, kind or "file") from error
    if kind and found != f"ietools {kind}":
        raise ValueError(f"{path} holds an {found}, not an ietools {kind}")
    if newer:
        raise ValueError(
            f"{path} has format version {header['version']}, and this ietools reads up to "
            f"{FORMAT_VERSION}; upgrade ietools"
        )
    return header, arrays


def upgrade(header: dict[str, Any]) -> None:
    """Make an earlier release's header say what today's would. No other code knows the old forms.

    A release that adds a setting fills it in here, with the value that earlier runs had.
    """
    header.setdefault("release", "0.1.0")
    for part in parts(header["settings"]):
        if {"optimizer", "eps", "init_scale"} <= set(part) and part.get("learning_rate", 1) is None:
            part["learning_rate"] = FIRST_RATES.get(part["optimizer"])
        if part.get("type") == "Words":
            part.pop("numbers", None)  # the encoding's names say the same
    if header["format"] == "ietools result" and "split" not in header:
        header["split"] = 2
        if (task := header["settings"]["task"]).get("unseen", 2) > 2:
            task["probed"] = 2  # only Y and Z, so these are the runs of no experiment of today


def damaged(path: PathLike, kind: str) -> ValueError:
    """The error for a file that cannot be read."""
    return ValueError(
        f"{path} is damaged, or is not an ietools {kind}; remove it and make it again"
    )
