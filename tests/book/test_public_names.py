"""What a reader sees in a cell is on the page of public names, and so will keep working."""

import ast
import pkgutil
import posixpath
import types
from pathlib import Path

import jupytext
import pytest
from sphinx.util.inventory import InventoryFile

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("book/**/*.md"), *ROOT.glob("seminar/labs/*.md")]
NOTEBOOKS = sorted(page for page in PAGES if "{code-cell}" in page.read_text("utf-8"))


def first_non_module(path):
    """Cut ietools.MLP.hidden down to ietools.MLP. A path to a module gives None."""
    parts = path.split(".")
    for end in range(2, len(parts) + 1):
        if not isinstance(pkgutil.resolve_name(name := ".".join(parts[:end])), types.ModuleType):
            return name
    return None


def names_seen(notebook):
    """The package's names that visible cells use, whichever cell imported them."""
    imported, used = {}, set()
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        nodes = list(ast.walk(ast.parse(cell.source)))
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                imported |= {a.asname or a.name: prefix + a.name for a in node.names}
        if not any(tag.startswith(("hide", "remove")) for tag in cell.metadata.get("tags", [])):
            for node in (n for n in nodes if isinstance(n, ast.Name | ast.Attribute)):
                head, *rest = ast.unparse(node).split(".")
                if imported.get(head, "").startswith("ietools") and all(
                    map(str.isidentifier, rest)
                ):
                    used.add(first_non_module(".".join([imported[head], *rest])))
    return used - {None}


@pytest.fixture(scope="module")
def documented(site):
    with (site / "objects.inv").open("rb") as file:
        kinds = InventoryFile.load(file, "", posixpath.join)
    return {name for kind, names in kinds.items() if kind.startswith("py:") for name in names}


@pytest.mark.parametrize("page", NOTEBOOKS, ids=lambda page: page.stem)
def test_visible_cells_use_only_documented_names(page, documented):
    assert names_seen(jupytext.read(page)) - documented == set()


def test_every_documented_name_exists(documented):
    for name in documented:
        owner, _, last = name.rpartition(".")
        found = pkgutil.resolve_name(owner or last)
        assert not owner or hasattr(found, last) or pkgutil.resolve_name(name), name


def test_only_visible_uses_are_found():
    text = """```{code-cell}
:tags: [hide-input]
import ietools as ie
from ietools.runs import stacks
stacks.compute
```

```{code-cell}
stacks.Stack(ie.MLP().hidden)
```"""
    found = names_seen(jupytext.reads(text, "myst"))
    assert found == {"ietools.runs.stacks.Stack", "ietools.MLP"}
