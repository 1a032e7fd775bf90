"""The language of the two proof checkers: declared matrices and scalars, and blocks of them.

sympy simplifies as you type, by the laws of numbers. It cancels ``K * K**-1``, lets plain symbols
commute, and transposes a matrix without transposing its blocks. No checker can see what was lost.
So an expression is not a sympy object, and never takes one in. It is made only of declared
symbols, whole numbers and fractions, by the operations below.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from operator import add, mul, sub
from typing import Any, Literal, NoReturn

import sympy as sp

Kind = Literal["scalar", "matrix", "entry"]  # an entry is a number that depends on row and column


class Sealed:
    """A thing that sympy and NumPy may not compute with, and that Python may not branch on."""

    def _sympy_(self) -> NoReturn:
        raise ValueError(
            f"sympy would treat {self} as a number: use scalars, diag, blocks and "
            "Checker.transpose from ietools.proofs, and write a fraction as J / 2"
        )

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise ValueError(f"NumPy would treat {self} as a number: use ietools.proofs.blocks")

    def __bool__(self) -> NoReturn:
        raise ValueError(f"Python cannot branch on {self}, which has no one value: use delta")

    @property
    def T(self) -> NoReturn:
        raise ValueError(f"the transpose of {self} rests on assumptions: use Checker.transpose")


@dataclass(frozen=True, eq=False, repr=False)
class Expression(Sealed):
    """A sum of products. `divisors` holds all that it was divided by, even what has cancelled."""

    formula: sp.Expr
    kind: Kind
    divisors: frozenset[sp.Expr] = frozenset()

    def _combine(self, operation: Callable[[Any, Any], Any], value: Any) -> Any:
        if isinstance(value, Blocks):
            return NotImplemented
        other = checked(value, "scalar", "matrix", "entry")
        if {self.kind, other.kind} == {"matrix", "entry"}:
            raise ValueError(f"of {self} and {other}, one is a matrix and one only an entry")
        kind = other.kind if self.kind == "scalar" else self.kind
        formula = operation(self.formula, other.formula)
        return Expression(formula, kind, self.divisors | other.divisors)

    def __add__(self, other: Any) -> Any:
        return self._combine(add, other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return self._combine(sub, other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        return self._combine(mul, other)

    def __rmul__(self, other: Any) -> Any:
        return self._combine(lambda x, y: y * x, other)

    def __neg__(self) -> Any:
        return -1 * self

    def __truediv__(self, other: Any) -> Any:
        return self * checked(other, "scalar", "matrix", "entry") ** -1

    def __rtruediv__(self, other: Any) -> Any:
        return other * self**-1

    def __pow__(self, exponent: Any) -> "Expression":
        if type(exponent) is not int:
            raise ValueError(f"a power of {self} must be a whole number, not {exponent}")
        if exponent >= 0:
            return replace(self, formula=self.formula**exponent)
        if self.kind != "scalar":
            raise ValueError(
                f"{self} may have no inverse, so nothing can be divided by it; "
                "write an inverse out, and prove that it is one"
            )
        if sp.cancel(self.formula) == 0:
            raise ValueError(f"the denominator {self} is 0")
        return Expression(self.formula**exponent, "scalar", self.divisors | {self.formula})

    def __eq__(self, value: object) -> bool:
        """Say whether two are written alike. ``n == 2`` has no one answer, and is refused."""
        other = checked(value, "scalar", "matrix", "entry")
        if self.formula == other.formula:
            return True
        unknowns = self.formula.free_symbols | other.formula.free_symbols
        if unknowns and "matrix" not in (self.kind, other.kind):
            raise ValueError(f"Python cannot tell if {self} equals {other}: use delta, or a proof")
        return False

    def __hash__(self) -> int:
        return hash(self.formula)

    def __repr__(self) -> str:
        return str(self.formula)

    def _repr_latex_(self) -> str:
        return f"${sp.latex(self.formula)}$"


def checked(value: Any, *kinds: Kind) -> Expression:
    """Return a value as an expression of one of these kinds. This is the only way in."""
    if type(value) in (int, Fraction):
        value = Expression(sp.Rational(value.numerator, value.denominator), "scalar")
    if isinstance(value, sp.Basic | sp.MatrixBase):
        raise ValueError(
            f"{value} comes from sympy, which simplifies before a checker can look: use matrices, "
            "scalars, diag and blocks from ietools.proofs, and write a fraction as J / 2"
        )
    if not isinstance(value, Expression):
        raise ValueError(
            f"{value!r} ({type(value).__name__}) is not a declared matrix or scalar, "
            "a whole number or a Fraction"
        )
    if value.kind not in kinds:
        raise ValueError(f"{value} is of the kind {value.kind}, where {' or '.join(kinds)} is due")
    return value


def as_matrix(value: Any) -> Expression:
    """Read a value as a matrix. A scalar stands for that multiple of the identity."""
    return replace(checked(value, "matrix", "scalar"), kind="matrix")


def matrices(names: str) -> tuple[Expression, ...]:
    """Declare a square matrix for each name in ``"J P Q"``. They may have no inverses."""
    return tuple(Expression(x, "matrix") for x in sp.symbols(names, commutative=False, seq=True))


def scalars(names: str) -> tuple[Expression, ...]:
    """Declare a number for each name in ``"a b"``. They commute, and may stand below the line."""
    return tuple(Expression(x, "scalar") for x in sp.symbols(names, seq=True))


@dataclass(frozen=True, repr=False)
class Blocks(Sealed):
    """A matrix whose entries are square matrices of one size."""

    rows: tuple[tuple[Expression, ...], ...]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def columns(self) -> list[tuple[Expression, ...]]:
        return list(zip(*self.rows, strict=True))

    def map(self, function: Callable[[Expression], Any]) -> "Blocks":
        return blocks([[function(x) for x in row] for row in self.rows])

    def __add__(self, other: Any) -> "Blocks":
        if not isinstance(other, Blocks) or other.shape != self.shape:
            raise ValueError(f"{self} and {other} must be blocks of one shape, as in diag(1, 1)")
        pairs = zip(self.rows, other.rows, strict=True)
        return blocks([list(map(add, mine, theirs)) for mine, theirs in pairs])

    __radd__ = __add__

    def __sub__(self, other: "Blocks") -> "Blocks":
        return self + -other

    def __rsub__(self, other: "Blocks") -> "Blocks":
        return -self + other

    def __mul__(self, other: Any) -> "Blocks":
        if not isinstance(other, Blocks):
            return self.map(checked(other, "scalar").__mul__)
        if self.shape[1] != other.shape[0]:
            raise ValueError(f"blocks of the shapes {self.shape} and {other.shape} have no product")
        return blocks([[sum(map(mul, x, y)) for y in other.columns] for x in self.rows])

    __rmul__ = __mul__  # only a scalar comes this way

    def __neg__(self) -> "Blocks":
        return -1 * self

    def __truediv__(self, other: Any) -> "Blocks":
        return self * checked(other, "scalar") ** -1

    def __pow__(self, exponent: Any) -> "Blocks":
        if type(exponent) is not int or exponent < 1:
            raise ValueError(f"a power of blocks must be 1, 2, 3, ... and not {exponent}")
        return reduce(mul, [self] * exponent)

    def __repr__(self) -> str:
        return f"blocks({[list(row) for row in self.rows]})"


def blocks(rows: Iterable[Sequence[Any]]) -> Blocks:
    """Join matrices into a larger one, as in ``blocks([[Q, 0], [J, 1]])``."""
    table = tuple(tuple(map(as_matrix, row)) for row in rows)
    if len(set(map(len, table))) != 1 or not table[0]:
        raise ValueError("blocks needs rows of one length, and at least one block")
    return Blocks(table)


def diag(*parts: Any) -> Blocks:
    """Put matrices on a diagonal, with zeros elsewhere: ``diag(1, P)`` is I ⊕ P."""
    return blocks([[x if r == c else 0 for c in range(len(parts))] for r, x in enumerate(parts)])
