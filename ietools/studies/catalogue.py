"""Find the book's studies by name, read their stored results, and remake them."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ietools import studies
from ietools.results import join, load
from ietools.runs.experiments import Experiment
from ietools.runs.progress import progress_bar
from ietools.runs.sweeps import sweep
from ietools.runs.workers import in_processes
from ietools.store.cache import locate, locked
from ietools.store.settings import identity
from ietools.store.tables import Table, load_table
from ietools.store.writing import PathLike

Plan = Mapping[Any, Experiment | Table]
Study = Callable[[], Plan]

RESULTS = Path("ietools/data/results")  # in a copy of the book
BUNDLED = Path(__file__).parents[1] / "data" / "results"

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


def spelled(label: Any) -> str:
    """A label as text."""
    return ", ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def plan(name: str) -> Plan:
    """Return a study's experiments and tables, by label."""
    known = catalogue()
    if name not in known:
        raise ValueError(f"there is no study named {name!r}; choose from {', '.join(known)}")
    return known[name]()


def book_root() -> Path | None:
    """The copy of the book that holds the current folder, if any."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "_toc.yml").is_file() and (folder / RESULTS).is_dir():
            return folder
    return None


def default_folder() -> Path:
    """Where results are made: among the book's own in a copy of the book, or ./ietools-results."""
    return root / RESULTS if (root := book_root()) else Path("ietools-results")


def find(work: Experiment | Table, folder: PathLike | None) -> Any:
    """Return a stored result or table, or None unless all of it is there.

    With no folder, try the default one and then the package's own results.
    """
    for where in (default_folder(), BUNDLED) if folder is None else (folder,):
        if (path := locate(where, work.settings())).exists():
            if isinstance(work, Table):
                return load_table(path)
            if (result := load(path)).runs >= work.runs:
                return result.head(work.runs)
    return None


def stored(name: str, folder: PathLike | None = None) -> dict[Any, Any]:
    """Read a study's stored results. This never trains.

    Args:
        name: one of those that ``ietools list`` prints.
        folder: by default the results that come with the package, or any that
            ``ietools reproduce`` has since made in ``ietools-results``.

    Returns:
        A `Result` for each label, or a DataFrame where the work is not a set of training runs.
    """
    found = {label: find(work, folder) for label, work in plan(name).items()}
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
    work = {f"{name} {label}": item for name in names for label, item in plan(name).items()}
    if not force:
        return _make(
            {k: item for k, item in work.items() if find(item, folder) is None}, folder, jobs
        )

    # A remake gathers apart, so that the old results stay until the new ones are whole.
    apart = Path(folder, ".remake")
    work = {
        key: _with_all_runs(item, locate(folder, item.settings(), mend=True))
        for key, item in work.items()
    }
    made = _make(work, apart, jobs)
    with locked(folder):
        for item in work.values():
            if (new := locate(apart, item.settings())).exists():  # labels may share a file
                _supersede(locate(folder, item.settings(), mend=True), new)
    with suppress(OSError):  # the unfinished remake of another study stays
        apart.rmdir()
    return made


def _make(work: Plan, folder: PathLike, jobs: int | None) -> int:
    """Fill a cache with this work, and count its files."""
    sweep(
        {k: item for k, item in work.items() if isinstance(item, Experiment)},
        cache=folder,
        jobs=jobs,
    )
    distinct = {identity(item.settings()): item for item in work.values()}.values()
    tables = [t for t in distinct if isinstance(t, Table) and find(t, folder) is None]
    with (
        progress_bar(len(tables), "table", None) as bar,
        closing(in_processes([table.compute for table in tables], jobs)) as outcomes,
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
