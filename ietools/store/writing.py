"""Write files whole or not at all, and tables that a spreadsheet shows as they were meant."""

import errno
import os
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

PathLike = str | os.PathLike[str]

FORMULA = ("=", "+", "-", "@", "\t", "\r")  # a spreadsheet computes text that starts so


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Replace files only once all the new ones are whole, so a full disk leaves all the old.

    As with `open`, a link is followed, and a file keeps its permissions.
    """
    partials: dict[Path, Path] = {}
    try:
        for given, content in contents.items():
            if (target := given.expanduser()).exists() and not target.is_file():
                target.write_bytes(content)  # a pipe or a device has nothing to lose
            else:
                target = target.resolve()
                partials[target] = target.with_name(f".{uuid.uuid4().hex}.partial")
                _prepare(partials[target], target, content)
        for target, partial in partials.items():
            partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from error
    finally:
        for partial in partials.values():
            if partial.exists():
                partial.unlink()


def _prepare(partial: Path, target: Path, content: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    target.parent.mkdir(parents=True, exist_ok=True)
    with partial.open("xb") as file:
        if target.exists():
            shutil.copymode(target, partial)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def write_atomically(path: PathLike, content: bytes) -> None:
    """Write a whole file or nothing: an interruption or a full disk leaves the old one intact."""
    write_together({Path(path): content})


def as_csv(table: pd.DataFrame) -> bytes:
    """A table with its index, as CSV in which text stays text.

    Text that would be a formula gets an apostrophe before it. A file with more than ASCII gets a
    byte-order mark, without which Excel would not take it for UTF-8.
    """
    flat = table.reset_index().rename(columns=_inert)
    for column in flat.select_dtypes(exclude=["number", "bool"]):
        flat[column] = flat[column].map(_inert)
    text = flat.to_csv(index=False)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _inert(cell: object) -> object:
    if not (isinstance(cell, str) and cell.startswith(FORMULA)):
        return cell
    return cell if pd.notna(pd.to_numeric(cell, errors="coerce")) else f"'{cell}"
