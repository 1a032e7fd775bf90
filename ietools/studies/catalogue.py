"""Find the book's studies by name, read their stored results, and remake them."""

import csv
import hashlib
import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ietools import studies
from ietools.results import join, load
from ietools.runs.experiments import Experiment
from ietools.runs.progress import progress_bar
from ietools.runs.sweeps import sweep
from ietools.runs.workers import in_order
from ietools.store import files
from ietools.store.cache import finished, locked, place
from ietools.store.files import PathLike
from ietools.store.restating import renamed, restated
from ietools.store.settings import agrees, call, resolved
from ietools.store.tables import Table, load_table

Plan = Mapping[Any, Experiment | Table]
Study = Callable[[], Plan]

RESULTS = Path("ietools/data/results")  # in a copy of the book
BUNDLED = Path(__file__).parents[1] / "data" / "results"
MANIFEST = BUNDLED.with_name("manifest.csv")

_STUDIES: dict[str, Study] = {}


def study(function: Study) -> Study:
    """List a function that returns labelled work. Its name and docstring describe the study."""
    _STUDIES[function.__name__.replace("_", "-")] = function
    return function


def catalogue() -> dict[str, Study]:
    """Return every study by name."""
    for module in pkgutil.iter_modules(studies.__path__):
        importlib.import_module(f"{studies.__name__}.{module.name}")
    return dict(sorted(_STUDIES.items()))


class Entry(NamedTuple):
    """A line of the manifest. `call` is the `call_digest` of the work, as its study gives it."""

    study: str
    label: str
    file: str
    runs: str
    call: str
    pages: str


@cache
def entries(manifest: Path) -> dict[tuple[str, str], Entry]:
    """Read a manifest, by study and label."""
    with manifest.open(encoding="utf-8", newline="") as lines:
        return {(row["study"], row["label"]): Entry(**row) for row in csv.DictReader(lines)}


def spelled(label: Any) -> str:
    """A label as text."""
    return ", ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def call_digest(work: Experiment | Table) -> str:
    """A digest of what a study says about its work, without what it leaves to defaults."""
    said = work.name() if isinstance(work, Table) else call(work)
    return hashlib.sha256(said.encode()).hexdigest()[:12]


def plan(name: str) -> Plan:
    """Return a study's experiments and tables, by label.

    What a stored study leaves to a default keeps the value that it was stored with.
    """
    known = catalogue()
    if name not in known:
        raise ValueError(f"there is no study named {name!r}; choose from {', '.join(known)}")
    return {label: _stated(name, label, work) for label, work in known[name]().items()}


def _stated(name: str, label: Any, work: Experiment | Table) -> Experiment | Table:
    entry = entries(MANIFEST).get((name, spelled(label)))
    if entry and entry.call == call_digest(work):
        with suppress(OSError, ValueError):  # a lost or damaged file is reported when it is read
            header, _ = files.read(BUNDLED / entry.file, work.kind)
            runs = {"runs": int(entry.runs)} if entry.runs else {}
            work = restated(work, resolved(header["settings"]) | runs)
    return work


def book_root() -> Path | None:
    """The copy of the book that holds the current folder, if any."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "_toc.yml").is_file() and (folder / RESULTS).is_dir():
            return folder
    return None


def default_folder() -> Path:
    """Where results are made: among the book's own in a copy of the book, or ./ietools-results."""
    return root / RESULTS if (root := book_root()) else Path("ietools-results")


def locate(
    name: str, label: Any, work: Experiment | Table, folder: PathLike, *, mend: bool = False
) -> Path:
    """The file of a study's work: the manifest's if its header fits, or else as in any cache."""
    entry = entries(MANIFEST).get((name, spelled(label)))
    if entry and (path := Path(folder, entry.file)).exists():
        try:
            header, _ = files.read(path, work.kind)
        except ValueError:
            if not mend:
                raise
            return path
        wanted = work.settings()
        had = resolved(renamed(header["settings"], wanted))
        # Both ways, since the file's name does not vouch for a setting that its header lacks.
        if agrees(had, wanted, loosely=True) and agrees(wanted, had, loosely=True):
            return path
    return place(folder, work, mend=mend)


def find(name: str, label: Any, work: Experiment | Table, folder: PathLike | None) -> Any:
    """Return a study's stored result or table, or None unless all of it is there.

    With no folder, try the default one and then the package's own results.
    """
    for where in (default_folder(), BUNDLED) if folder is None else (folder,):
        if (path := locate(name, label, work, where)).exists():
            if isinstance(work, Table):
                return load_table(path)
            if (result := load(path)).runs >= work.runs:
                return replace(result.head(work.runs), settings=work.settings())
    return None


def lookup(work: Experiment | Table, folder: PathLike) -> Any:
    """The same for any work in any cache."""
    if isinstance(work, Table):
        return work.finished(folder)
    result = finished(folder, work)
    return result.head(work.runs) if result and result.runs >= work.runs else None


def stored(name: str, folder: PathLike | None = None) -> dict[Any, Any]:
    """Read a study's stored results. This never trains.

    Args:
        name: one of those that ``ietools list`` prints.
        folder: by default the results that come with the package, or any that
            ``ietools reproduce`` has since made in ``ietools-results``.

    Returns:
        A `Result` for each label, or a DataFrame where the work is not a set of training runs.
    """
    found = {label: find(name, label, work, folder) for label, work in plan(name).items()}
    if any(item is None for item in found.values()):
        where = default_folder() if folder is None else folder
        raise FileNotFoundError(f"{where} lacks results of {name}; run: ietools reproduce {name}")
    return found


def reproduce(
    names: Sequence[str], folder: PathLike, *, force: bool = False, jobs: int | None = None
) -> int:
    """Make whatever the folder lacks of these studies, or with `force`, make all of it again.

    Returns:
        The number of results made.
    """
    work = {(name, label): item for name in names for label, item in plan(name).items()}
    if not force:
        work = {key: item for key, item in work.items() if find(*key, item, folder) is None}
        return _make(work, folder, jobs)

    # A remake gathers apart, so that the old results stay until the new ones are whole.
    apart = Path(folder, ".remake")
    work = {
        key: _with_all_runs(item, locate(*key, item, folder, mend=True))
        for key, item in work.items()
    }
    made = _make(work, apart, jobs)
    with locked(folder):
        for key, item in work.items():
            if (new := place(apart, item)).exists():  # labels may share a file
                _supersede(locate(*key, item, folder, mend=True), new)
    with suppress(OSError):  # the unfinished remake of another study stays
        apart.rmdir()
    return made


def _make(work: Plan, folder: PathLike, jobs: int | None) -> int:
    """Fill a cache with this work, and count its files."""
    runs = {f"{n} {label}": w for (n, label), w in work.items() if isinstance(w, Experiment)}
    sweep(runs, cache=folder, jobs=jobs)
    distinct = {(item.name(), repr(item.settings())): item for item in work.values()}.values()
    tables = [t for t in distinct if isinstance(t, Table) and t.finished(folder) is None]
    with (
        progress_bar(len(tables), "table", None) as bar,
        closing(in_order([table.compute for table in tables], jobs)) as outcomes,
    ):
        for table, outcome in zip(tables, outcomes, strict=True):
            table.save(folder, outcome)
            bar.update()
    return len(distinct)


def _with_all_runs(work: Experiment | Table, path: Path) -> Experiment | Table:
    """Studies share files, so a remake must give back as many runs as the file held."""
    with suppress(FileNotFoundError, ValueError):  # a damaged file is simply replaced
        if isinstance(work, Experiment):
            return replace(work, runs=max(work.runs, load(path).runs))
    return work


def _supersede(old: Path, new: Path) -> None:
    """Put a remade file in place, keeping any runs that another process added meanwhile."""
    with suppress(FileNotFoundError, ValueError):  # no file, a damaged one, or a table
        had, made = load(old), load(new)
        if had.runs > made.runs:
            rest = replace(had, ratings=had.ratings[made.runs :], curves=had.curves[made.runs :])
            join(made, rest).save(new)
    new.replace(old)
