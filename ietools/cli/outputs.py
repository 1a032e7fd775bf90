"""A command may replace its own earlier output, as it left it, and nothing else."""

import hashlib
import stat
from collections.abc import Iterable, Mapping
from itertools import starmap
from pathlib import Path

from ietools.store.writing import write_together

RECEIPT = ".ietools-written"  # beside the output: a line for each file, as sha256sum would write


def user_path(text: str) -> Path:
    """A path from a flag. No shell expands the tilde in ``--out=~/runs``."""
    return Path(text).expanduser()


def check_replaceable(paths: Iterable[Path], flag: str) -> None:
    """Refuse each path unless it is free, an empty file, or a file as a command wrote it."""
    for path in paths:
        if fault := _fault(path):
            raise FileExistsError(f"{path} {fault}; move it, or choose another {flag}")


def write_output(contents: Mapping[Path, bytes], flag: str) -> None:
    """Write files into one folder, all or none, and note what they hold."""
    same = [path for path, new in contents.items() if path.is_file() and path.read_bytes() == new]
    check_replaceable([path for path in contents if path not in same or path.is_symlink()], flag)
    # The receipt goes first and keeps its old lines, so no kill leaves a file without its line.
    write_together({**receipt(contents), **contents})


def receipt(contents: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """The folder's receipt, with a line added for each of these files."""
    path = next(iter(contents)).with_name(RECEIPT)
    return {path: b"".join(sorted(_lines(path) | set(starmap(_line, contents.items()))))}


def _fault(path: Path) -> str | None:
    if path.is_symlink():
        return "is a link"
    if not path.exists():
        nearest = next(folder for folder in path.absolute().parents if folder.exists())
        return None if nearest.is_dir() else f"would lie in {nearest}, which is not a folder"
    if not path.is_file():
        return "is a folder or a device"
    if not path.stat().st_mode & stat.S_IWUSR:
        return "is read-only"
    content = path.read_bytes()
    if content and _line(path, content) not in _lines(path.with_name(RECEIPT)):
        return "is not known to be this command's own output, unchanged"
    return None


def _line(path: Path, content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}  {path.name}\n".encode(errors="replace")


def _lines(path: Path) -> set[bytes]:
    return set(path.read_bytes().splitlines(keepends=True)) if path.exists() else set()
