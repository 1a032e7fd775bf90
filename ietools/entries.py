"""Prove identities between n × n matrices from their entries, for every n ≥ 2 at once.

A matrix is given by its entry in row `i` and column `j`, written with Kronecker deltas. An index
must lie in 1, ..., n. So the only indices are i, j, n - 1 and n, and their images under `pi`,
`pi_inv` and `t`. Only `delta` can compare them: Python's ``i != j`` would have to give one answer
for all rows and columns, and is refused.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NoReturn

import sympy as sp

from ietools import deltas
from ietools.deltas import times, vanishes
from ietools.expressions import Expression, Kind, Sealed, as_matrix, checked
from ietools.proofs import Checker, factors, symbol

__all__ = ["Entries", "delta", "i", "j", "n", "pi", "pi_inv", "t"]


@dataclass(frozen=True, eq=False, repr=False)
class Index(Sealed):
    """The number of a row or a column."""

    formula: sp.Expr

    def _refuse(self, other: object) -> NoReturn:
        raise ValueError(
            f"the index {self} has no one value, so Python cannot compare or combine it with "
            f"{other}: use delta, as in 1 - delta(i, j) for i != j"
        )

    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __add__ = __sub__ = __mul__ = __mod__ = _refuse

    def __repr__(self) -> str:
        return str(self.formula)


i, j, n = Index(deltas.i), Index(deltas.j), Expression(deltas.n, "scalar")


def pi(x: Any) -> Index:
    """Any permutation of 1, ..., n. All that we know of it is that `pi_inv` undoes it."""
    return Index(deltas.pi(_index(x)))


def pi_inv(x: Any) -> Index:
    """The inverse of `pi`."""
    return Index(deltas.pi_inv(_index(x)))


def t(x: Any) -> Index:
    """The map that exchanges n - 1 and n, and fixes every other index."""
    return Index(deltas.t(_index(x)))


def delta(a: Any, b: Any) -> Expression:
    """Kronecker's delta: 1 if two indices are equal, and otherwise 0."""
    return Expression(deltas.delta(_index(a), _index(b)), "entry")


class Entries:
    """Matrices given by their entries, and the identities that hold for every n ≥ 2 and every π.

    Args:
        entries: the entry (i, j) of each matrix, such as ``{J: 1, Q: delta(i, pi(j))}``. It is a
            polynomial in deltas, whose coefficients are fractions that may depend on n. A
            denominator that is 0 at some n ≥ 2 is refused.
    """

    def __init__(self, entries: Mapping[Any, Any]):
        self._entries = {symbol(x): _formula(entry, "entry") for x, entry in entries.items()}

    def entry(self, expression: Any) -> Expression:
        """Work out the entry (i, j) of a sum of products. The number 1 stands for the identity."""
        return replace(as_matrix(expression), formula=self._entry(expression), kind="entry")

    def _entry(self, expression: Any) -> sp.Expr:
        def entry(part: sp.Expr) -> sp.Expr:
            if part.is_commutative:
                return part * deltas.delta(deltas.i, deltas.j)
            if part in self._entries:
                return self._entries[part]
            if part.is_Symbol:
                raise ValueError(f"{part} is not among the matrices {list(self._entries)}")
            if part.is_Add:
                return sp.Add(*map(entry, part.args))
            return reduce(times, map(entry, factors(part)))

        return entry(_formula(expression, "matrix"))

    def proves(self, left: Any, right: Any) -> bool:
        """Say whether the two sides have the same entries. False is not a disproof."""
        return vanishes(self._entry(left) - self._entry(right))

    def proves_permutation(self, expression: Any) -> bool:
        """Say whether each entry is 0 or 1, and each row and each column adds up to 1."""
        x, ones = self._entry(expression), sp.S.One
        return all(map(vanishes, [x * (x - 1), times(x, ones) - 1, times(ones, x) - 1]))

    def checker(
        self, rules: Mapping[Any, Any], transposes: Mapping[Any, Any] | None = None
    ) -> Checker:
        """Prove each rule and each transpose from the entries, and make a `Checker` of them."""
        unproved = [f"{x} = {y}" for x, y in rules.items() if not self.proves(x, y)]
        exchange = {deltas.i: deltas.j, deltas.j: deltas.i}
        for x, y in (transposes or {}).items():
            if not vanishes(self._entry(x).xreplace(exchange) - self._entry(y)):
                unproved.append(f"{x}.T = {y}")
        if unproved:
            raise ValueError(f"not proved from the entries for every n ≥ 2: {', '.join(unproved)}")
        return _CheckerForEverySize(rules, transposes)


class _CheckerForEverySize(Checker):
    """A Checker that refuses a denominator such as n - 2, which would leave out one size."""

    def steps(self, expression: Any) -> Iterator[Expression]:
        _refuse_poles(as_matrix(expression))
        return super().steps(expression)


def _index(x: Any) -> sp.Expr:
    """Refuse an index that might fall outside 1, ..., n."""
    if isinstance(x, Index):
        return x.formula
    if isinstance(x, Expression) and x.kind == "scalar" and x.formula in (deltas.n - 1, deltas.n):
        _refuse_poles(x)
        return x.formula
    raise ValueError(f"{x} is not an index: use i, j, n - 1, n, pi, pi_inv and t")


def _formula(value: Any, kind: Kind) -> sp.Expr:
    """Open a scalar or an expression of this kind, if it has a value at every n ≥ 2."""
    expression = checked(value, kind, "scalar")
    symbols = sp.Tuple(expression.formula, *expression.divisors).free_symbols
    if others := {str(x) for x in symbols - {deltas.i, deltas.j, deltas.n} if x.is_commutative}:
        raise ValueError(f"Entries knows no scalar but n, and {value} uses {sorted(others)}")
    _refuse_poles(expression)
    return expression.formula


def _refuse_poles(expression: Expression) -> None:
    """Refuse a denominator that is 0 at some n ≥ 2, whatever its other symbols stand for."""
    for divisor in sp.ordered(expression.divisors):
        _, parts = sp.factor_list(sp.numer(sp.cancel(divisor)))
        alone = [sp.Poly(part, deltas.n) for part, _ in parts if part.free_symbols == {deltas.n}]
        roots = [root for part in alone for root in part.ground_roots()]
        if sizes := [root for root in roots if root.is_Integer and root >= 2]:
            raise ValueError(f"the denominator {divisor} is 0 at n = {min(sizes)}")
