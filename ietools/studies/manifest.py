"""Write the manifest, which ties each stored file to its study, its label and the book's pages."""

import csv
import io
import re
from pathlib import Path

from ietools.runs.experiments import Experiment
from ietools.store.cache import locate
from ietools.studies import catalogue

STUDIES = Path(__file__).parent
MANIFEST = catalogue.BUNDLED.with_name("manifest.csv")


def rows() -> list[dict[str, str]]:
    """The lines of the package's manifest."""
    with MANIFEST.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def generate(root: Path) -> str:
    """Return the manifest of the copy of the book at `root`, as CSV. Every study must be stored."""
    text, readers = io.StringIO(), pages(root / "book")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["study", "label", "file", "runs", "pages"])
    for name in catalogue.catalogue():
        for label, work in catalogue.plan(name).items():
            path = locate(root / catalogue.RESULTS, work.settings())
            if not path.exists():
                raise FileNotFoundError(f"{name} is not stored; run: ietools reproduce {name}")
            runs = work.runs if isinstance(work, Experiment) else ""
            where = " ".join(readers[name])
            writer.writerow([name, catalogue.spelled(label), path.name, runs, where])
    return text.getvalue()


def pages(book: Path) -> dict[str, list[str]]:
    """For each study, the pages whose cells read it, themselves or through a module of studies."""
    readers: dict[str, list[str]] = {name: [] for name in catalogue.catalogue()}
    for page in sorted(book.rglob("*.md"), key=Path.as_posix):
        cells = re.findall(r"```\{code-cell\}(.*?)```", page.read_text("utf-8"), re.DOTALL)
        for name in set().union(*(_read_by(cell, set()) for cell in cells)) & set(readers):
            readers[name].append(page.relative_to(book).with_suffix("").as_posix())
    return readers


def orphans(folder: Path) -> list[Path]:
    """The files in a folder of results that no study reads."""
    used = {
        locate(folder, work.settings(), mend=True)
        for name in catalogue.catalogue()
        for work in catalogue.plan(name).values()
    }
    return sorted(set(folder.glob("*.npz")) - used)


def _read_by(code: str, visited: set[str]) -> set[str]:
    """The strings that code gives to `stored`. Where it gives a variable, any string may be one."""
    before = "" if re.search(r"\bstored\(\s*\w", code) else r"\bstored\(\s*"
    names = set(re.findall(before + r"""["']([\w-]+)["']""", code))
    for line in re.findall(r"ietools\.studies(?:\.\w+| import (?:\([^)]*|.*))", code):
        for module in set(re.findall(r"\w+", line)) - visited - {"catalogue", "manifest"}:
            if (source := STUDIES / f"{module}.py").is_file():
                visited.add(module)
                names |= _read_by(source.read_text("utf-8"), visited)
    return names
