"""The computed numbers that a page's prose quotes. They come from running it, and are cached."""

import ast
import hashlib
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import ietools
from ietools.store.writing import write_atomically
from plainbook import PageError, running
from plainbook.checks import EXPECT, without_checks
from plainbook.markup import Cell

QUOTE = "quote"  # the tag of a cell that asks for a number


def data_files(page: Path, cells: list[Cell]) -> list[Path]:
    """The files beside a page that its Python names."""
    python = "\n".join(cell.text for cell in cells if cell.tags is not None)
    beside = sorted(file for file in page.parent.iterdir() if file.is_file())
    return [file for file in beside if f'"{file.name}"' in python or f"'{file.name}'" in python]


@cache
def _package() -> bytes:
    """A digest of ietools, with its stored results."""
    digest = hashlib.sha256()
    for file in sorted(Path(ietools.__file__).parent.rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.name.encode() + file.read_bytes())
    return digest.digest()


def _file(page: Path, cells: list[Cell], folder: Path) -> Path:
    """Where the values are kept. The name changes with anything that they could depend on."""
    steps = [cell.quotes if cell.tags is None else cell.text for cell in cells]
    digest = hashlib.sha256(_package() + json.dumps([*filter(None, steps)]).encode())
    for file in data_files(page, cells):
        digest.update(file.read_bytes())
    return folder / f"{page.stem}-{digest.hexdigest()[:16]}.json"


def keep(page: Path, cells: list[Cell], folder: Path, values: list[str]) -> None:
    """Cache a page's values."""
    write_atomically(_file(page, cells, folder), json.dumps(values).encode())


def known(page: Path, cells: list[Cell], folder: Path) -> bool:
    """Say whether `quoted` can answer without running the page."""
    return not any(cell.quotes for cell in cells) or _file(page, cells, folder).exists()


def quoted(page: Path, cells: list[Cell], folder: Path) -> list[str]:
    """The text of each number, from the cache in `folder` if nothing has changed."""
    if not any(cell.quotes for cell in cells):
        return []
    if not known(page, cells, folder):
        keep(page, cells, folder, run(page, cells))
    return list(json.loads(_file(page, cells, folder).read_bytes()))


def run(page: Path, cells: list[Cell]) -> list[str]:
    """Run a page as far as its last number, without its checks and without drawing its figures."""
    steps = [Cell(EXPECT, [])]
    for cell in cells[: 1 + max(i for i, cell in enumerate(cells) if cell.quotes)]:
        steps += [Cell(expression, [QUOTE]) for expression in cell.quotes]
        if cell.tags is not None:  # a kernel shows a cell's value only if that comes last
            steps.append(replace(cell, text=f"{cell.text}\npass"))
    steps, values = without_checks(steps), []
    for step, shown in zip(steps, running.outputs(page, steps, page.parent), strict=True):
        if step.tags == [QUOTE]:
            if not shown or shown[-1].output_type != "execute_result":
                raise PageError(f"{page}: {{eval}}`{step.text}` has no value")
            text = shown[-1].data["text/plain"]
            values.append(ast.literal_eval(text) if text[0] in "'\"" else text)
    return values
