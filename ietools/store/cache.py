"""A folder of files, each named after its settings, so that work is never done twice."""

import functools
import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ietools.store import files
from ietools.store.settings import check_recorded, identity, parts
from ietools.store.writing import PathLike

OURS = re.compile(r".+-[0-9a-f]{12,16}(-\d+)?")  # the names that a cache gives


def name(settings: dict[str, Any]) -> str:
    """The name of a file with these settings: a few words for people, and then the identity."""
    kinds = [part.get("function") or part.get("type") for part in parts(settings)]
    words = re.findall("[a-z0-9]+", " ".join(k for k in kinds if isinstance(k, str)).lower())
    return f"{'-'.join(words[:3])[:48]}-{identity(settings)}.npz"


def locate(folder: PathLike, settings: dict[str, Any], *, mend: bool = False) -> Path:
    """Return the file whose header shows these settings, or else a free name for one.

    The header decides, so a file of another release is found too. A file that a user has named is
    never taken. A damaged file under the usual name is an error, unless the caller will `mend` it.
    """
    check_recorded(settings)
    usual, wanted = Path(folder, name(settings)).expanduser(), identity(settings)
    try:
        if _identity_of(usual) == wanted:
            return usual
    except FileNotFoundError:
        pass
    except ValueError:
        if mend:
            return usual
        raise
    for path in sorted(p for p in usual.parent.glob("*.npz") if OURS.fullmatch(p.stem)):
        with suppress(OSError, ValueError):  # nothing shows that a damaged file is ours
            if _identity_of(path) == wanted:
                return path
    spares = (usual.with_stem(f"{usual.stem}-{n}") for n in itertools.count(2))
    return next(path for path in itertools.chain([usual], spares) if not path.exists())


def _identity_of(path: Path) -> str:
    status = path.stat()
    return _read_identity(path, status.st_ino, status.st_size, status.st_ctime_ns)


@functools.cache  # each miss looks at every file, so each version of a file is read only once
def _read_identity(path: Path, *version: int) -> str:
    return identity(files.read(path)[0]["settings"])


@contextmanager
def locked(folder: PathLike) -> Iterator[None]:
    """Keep other processes from writing to a cache. A lock ends with its process."""
    from filelock import FileLock

    lock = Path(folder, ".lock").expanduser()
    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        try:
            yield
        finally:
            with suppress(OSError):  # filelock sees that it has gone, and makes another
                lock.unlink()
