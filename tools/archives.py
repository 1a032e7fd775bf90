"""Pack the seminar, after the slides and the PDF are made: python tools/archives.py

The students' archive goes into the built site. The labs' solutions go beside it, unpublished.
"""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import built
import figures
import labs

from booksite import extras
from ietools.store.writing import write_atomically

SOLUTIONS = "identity-effects-solutions.zip"
LICENCES = {name: built.ROOT / name for name in ("LICENSE", "LICENSE-TEXT")}
PIN = re.compile(r"^([\w.-]+)(?:\[.*\])?==(\S+)", re.M)  # pip refuses a constraint with extras
HOW = re.compile(r'(?<=<span class="ie-how">).*?(?=</span>)')  # its command makes the solutions too


def files(folder: Path, prefix: str) -> dict[str, Path]:
    """The files under a folder, by the names that they get in an archive."""
    found = (file for file in folder.rglob("*") if file.is_file() and file.name[0] != ".")
    return {f"{prefix}/{file.relative_to(folder).as_posix()}": file for file in found}


def wheel(folder: Path) -> Path:
    """Build the package in a new folder, without the README, which is about the repository."""
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(built.ROOT / "ietools", folder / "ietools", ignore=caches)
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(built.ROOT / name, folder)
    (folder / "README.md").write_text("The package of the book *Identity Effects*.\n")
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ValueError(f"The package cannot be built:\n{done.stdout[-2000:]}{done.stderr}")
    return next(folder.glob("dist/*.whl"))


def kit(folder: Path) -> dict[str, Path]:
    """The labs without their answers, and all that opens them. `folder` is where labs.py wrote."""
    package = wheel(folder / "package")
    weeks = sorted(lab.stem.removeprefix("week-") for lab in folder.glob("student/*.ipynb"))
    start = built.TEMPLATES.get_template("start.html").render(weeks=weeks, wheel=package.name)
    (folder / "index.html").write_text(start, "utf-8")
    pins = PIN.findall((built.ROOT / "requirements.txt").read_text("utf-8"))
    (folder / "versions.txt").write_text("".join(f"{name}=={pin}\n" for name, pin in pins))
    return files(folder / "student", "labs") | {
        "index.html": folder / "index.html",
        "start.py": built.ASSETS / "start.py",
        f"package/{package.name}": package,
        "package/versions.txt": folder / "versions.txt",
    }


def pack(archive: Path, contents: Mapping[str, Path]) -> None:
    """Write an archive that unpacks into one folder, and whose pages link only to what it holds."""
    with ZipFile(whole := io.BytesIO(), "w", ZIP_DEFLATED) as packed:
        for name, file in sorted(contents.items()):
            if name.startswith("site/book/") and name.endswith(".html"):
                page, text = name.removeprefix("site/"), file.read_text("utf-8")
                text = extras.linked(text, page, lambda extra: f"site/{extra}" in contents)
                packed.writestr(f"{archive.stem}/{name}", HOW.sub(" (this is it)", text))
            else:
                packed.write(file, f"{archive.stem}/{name}")
    write_atomically(archive, whole.getvalue())


def write(site: Path) -> str:
    """Write both archives, and link the site to the students'."""
    for file, target in extras.TARGETS.items():
        if file != extras.ARCHIVE and not (site / file).exists():
            raise FileNotFoundError(f"{site / file} is missing: run `make {target}`.")
    student, solutions = site / extras.ARCHIVE, site.parent / SOLUTIONS
    student.unlink(missing_ok=True)  # or it would hold its own last version
    with tempfile.TemporaryDirectory() as folder:
        labs.write(made := Path(folder))
        contents = files(site, "site") | files(figures.folder(site), "figures")
        pack(student, contents | kit(made) | LICENCES)
        pack(solutions, files(made / "solutions", "labs") | LICENCES)
    extras.offer(site)
    return f"{student}\n{solutions}"


if __name__ == "__main__":
    built.command(write, __doc__)
