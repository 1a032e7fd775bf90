"""Take the build's checks out of a page's Python, so that a changed setting stops nothing."""

import ast
from dataclasses import replace

from plainbook import needed
from plainbook.markup import Cell

EXPECT = '''\
import warnings


def expect(claim):
    """Warn, but go on, if a claim of the book fails once you have changed a setting."""
    if not claim:
        warnings.warn("this holds at the book's settings, but not at yours", stacklevel=2)'''
REMOVED = "remove-cell"
HIDDEN = {"hide-input", "remove-input", REMOVED}


def without_checks(cells: list[Cell]) -> list[Cell]:
    """The cells that a reader gets.

    An assertion that the site shows becomes a call of `expect`, and a hidden one goes. Of a
    `remove-cell`, only what later cells need is kept.
    """
    python = [(cell.text, set(cell.tags)) for cell in cells if cell.tags is not None]
    rewritten = [(_rewrite(text, not tags & HIDDEN), REMOVED not in tags) for text, tags in python]
    parts, kept = iter(needed.parts(rewritten)), []
    for cell in cells:
        if cell.tags is None:
            kept.append(cell)
        elif text := next(parts):
            kept.append(replace(cell, text=text))
    return kept


def _rewrite(text: str, shown: bool) -> str:
    """Replace the assertions in some Python, and keep its layout and comments."""
    lines = text.encode().splitlines(keepends=True)  # the parser counts bytes

    def span(node: ast.stmt | ast.expr) -> tuple[int, int]:
        start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
        end = sum(map(len, lines[: (node.end_lineno or 1) - 1])) + (node.end_col_offset or 0)
        return start, end

    tree, source, edits = ast.parse(text), text.encode(), []
    blocks = (getattr(node, part, None) for node in ast.walk(tree) for part in ("body", "orelse"))
    for block in (block for block in blocks if isinstance(block, list)):
        found = [statement for statement in block if isinstance(statement, ast.Assert)]
        for statement in found:
            start, end = span(statement)
            if shown:
                edits.append((start, end, b"expect(%s)" % source[slice(*span(statement.test))]))
            elif len(found) == len(block) and block is not tree.body and statement is found[0]:
                edits.append((start, end, b"pass"))
            else:
                edits.append((len(source[:start].rstrip()), end, b""))
    for start, end, new in sorted(edits, reverse=True):
        source = source[:start] + new + source[end:]
    return source.decode().strip()
