"""Find the hidden Python that a page's other cells cannot run without.

The notebooks and the PDF both leave the rest out.
"""

import ast
import dis
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from types import CodeType

LOADS = ("LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME")
STORES = ("STORE_NAME", "STORE_GLOBAL")
AT_ONCE = ("<listcomp>", "<setcomp>", "<dictcomp>")  # Python 3.11 compiles these as functions


@dataclass(eq=False)
class Statement:
    """A statement at the top level of a cell, or several that share a line."""

    nodes: list[ast.stmt]
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)
    later: set[str] = field(default_factory=set)  # what its functions look up when they are called
    needs: set["Statement"] = field(default_factory=set)

    def read_names(self, code: CodeType, deferred: bool = False) -> None:
        """Take the names from bytecode, where Python has already settled their scopes."""
        for step in dis.get_instructions(code):
            if isinstance(inner := step.argval, CodeType):
                self.read_names(inner, deferred or inner.co_name not in AT_ONCE)
            elif step.opname in LOADS and deferred:
                self.later.add(step.argval)
            elif step.opname in LOADS and step.argval not in self.binds:
                self.reads.add(step.argval)
            elif step.opname in STORES and not deferred:
                self.binds.add(step.argval)


def parts(cells: Sequence[tuple[str, bool]]) -> list[str]:
    """What must stay of each cell, which is given as its source and whether it stays whole.

    Of any other, that is the statements that give a whole cell a name, and those that give them
    theirs.
    """
    parsed = [_statements(source) for source, _ in cells]
    current: dict[str, Statement] = {}  # the last statement to bind or alter each name
    wanted: set[Statement] = set()
    for statements, (_, whole) in zip(parsed, cells, strict=True):
        for each in statements:
            each.needs = _closure(each.reads | each.later, current)
            altered = {
                name
                for name in _altered(each.nodes) & current.keys()
                if not isinstance(current[name].nodes[0], ast.Import | ast.ImportFrom)
            }
            current |= dict.fromkeys(each.binds | altered, each)
            if whole:
                wanted |= each.needs
    return [
        source if whole else _excerpt(source, [each for each in statements if each in wanted])
        for statements, (source, whole) in zip(parsed, cells, strict=True)
    ]


def _statements(source: str) -> list[Statement]:
    found: list[Statement] = []
    for node in ast.parse(source).body:
        if not found or found[-1].nodes[-1].end_lineno != node.lineno:
            found.append(Statement([]))
        found[-1].nodes.append(node)
        found[-1].read_names(compile(ast.Module([node], []), "<cell>", "exec"))
        found[-1].reads |= _partly_bound(node)
    return found


def _walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all within them, except what is within a definition."""
    for node in nodes:
        yield node
        if not isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield from _walk(ast.iter_child_nodes(node))


def _partly_bound(statement: ast.stmt) -> set[str]:
    """The names whose old values may outlast a statement that binds them.

    A `for` is taken to run at least once. `import a.b` adds to an `a` that is already there.
    """
    names = set()
    for node in _walk([statement]):
        if isinstance(node, ast.If | ast.While | ast.Try | ast.Match):
            inside = (each for each in _walk([node]) if isinstance(each, ast.Name))
            names |= {each.id for each in inside if isinstance(each.ctx, ast.Store)}
        elif isinstance(node, ast.alias) and "." in node.name and not node.asname:
            names.add(node.name.partition(".")[0])
    return names


def _altered(nodes: Iterable[ast.stmt]) -> set[str]:
    """The names whose objects some statements change, as in `x[0] = 1` or `x.append(1)`."""
    names = set()
    for node in _walk(nodes):
        target: ast.AST | None = None
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            target = node
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            target = node.value.func if isinstance(node.value.func, ast.Attribute) else None
        while isinstance(target, ast.Subscript | ast.Attribute | ast.Call):
            target = target.func if isinstance(target, ast.Call) else target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names


def _closure(names: set[str], current: dict[str, Statement]) -> set[Statement]:
    """The statements that give these names their present values, and all that those need."""
    found, waiting = set(), [current[name] for name in names & current.keys()]
    while waiting:
        if (each := waiting.pop()) not in found:
            found.add(each)
            waiting += [*each.needs, *(current[name] for name in each.later & current.keys())]
    return found


def _excerpt(source: str, statements: Iterable[Statement]) -> str:
    """The lines of these statements, each with the comment or the blank line just above it."""
    lines, kept = source.split("\n"), set()
    for node in (node for each in statements for node in each.nodes):
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]) - 1
        while first and lines[first - 1].startswith("#"):
            first -= 1
        first -= bool(first) and not lines[first - 1].strip()
        kept |= set(range(first, node.end_lineno or node.lineno))
    return "\n".join(lines[number] for number in sorted(kept)).strip()
