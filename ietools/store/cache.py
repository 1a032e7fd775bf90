"""A folder of results, each named after its settings, so that work is never done twice."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Protocol

from ietools.results import Result, load
from ietools.runs.experiments import Experiment
from ietools.store import files
from ietools.store.files import PathLike
from ietools.store.settings import agrees, resolved


class Work(Protocol):
    """What a cache needs of an `Experiment` or a `Table`."""

    kind: ClassVar[str]

    def name(self) -> str: ...

    def settings(self) -> dict[str, Any]: ...


def location(folder: PathLike, name: str) -> Path:
    """The file for a line of settings: its first few words, and a digest of all of it."""
    words = "-".join(re.findall(r"[a-z0-9]+(?:\.[0-9]+)?", name.lower())[:4])[:48]
    return Path(folder, f"{words}-{hashlib.sha256(name.encode()).hexdigest()[:12]}.npz")


def check(path: Path, stored: object, wanted: object) -> None:
    """Refuse a file that bears the right name but was made with other settings."""
    if not agrees(resolved(stored), wanted, loosely=True):
        raise ValueError(f"{path} was made with other settings; move or remove it, and run again")


def made_with(header: dict[str, Any], settings: dict[str, Any]) -> bool:
    """Say whether a file's header shows these settings."""
    first = header["release"] == files.FIRST_RELEASE
    return agrees(resolved(header.get("settings")), settings, loosely=first)


def place(folder: PathLike, work: Work, settings: Any = None, *, mend: bool = False) -> Path:
    """Return the file whose header shows the work's `settings`, or else a free name for one.

    A name leaves out defaults and code, so different work may share it. The later files then end
    in -2, -3 and so on. A damaged file is an error, unless the caller means to `mend` it.
    """
    first, settings, spoiled = location(folder, work.name()), settings or work.settings(), []
    taken = sorted(first.parent.glob(f"{first.stem}*.npz"))
    for path in taken:
        try:
            if made_with(files.read(path, work.kind)[0], settings):
                return path
        except ValueError:
            if not mend:
                raise
            spoiled.append(path)
    names = [
        *spoiled,
        first,
        *(first.with_stem(f"{first.stem}-{n + 2}") for n in range(len(taken))),
    ]
    return next(path for path in names if path in spoiled or path not in taken)


@contextmanager
def locked(folder: PathLike) -> Iterator[None]:
    """Keep other processes from writing to a cache. A lock ends with its process."""
    from filelock import FileLock

    Path(folder).mkdir(parents=True, exist_ok=True)
    lock = Path(folder, ".lock")
    with FileLock(lock):
        try:
            yield
        finally:
            with suppress(OSError):  # filelock sees that it has gone, and makes another
                lock.unlink()


def finished(folder: PathLike, experiment: Experiment) -> Result | None:
    """Return the runs of an experiment that the folder holds, however few or many."""
    settings = experiment.settings()
    path = place(folder, experiment, settings)
    # Other work may have taken a free name in the meantime.
    if path.exists() and made_with(files.read(path, "result")[0], settings):
        return replace(load(path), settings=settings)
    return None


def keep(folder: PathLike, experiment: Experiment, result: Result) -> None:
    """Store an experiment's runs, unless another process has stored as many."""
    with locked(folder):
        path = place(folder, experiment, result.settings)
        if not path.exists() or load(path).runs < result.runs:
            result.save(path)
