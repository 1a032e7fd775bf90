"""Prove identities between matrices of any size, by rewriting products.

Declare each symbol with `matrices` or `scalars`. Combine them with whole numbers and fractions by
``+ - * / **``, `diag` and `blocks`. The number 1 stands for the identity. Anything else is refused,
and so is every sympy object, since sympy simplifies by laws that matrices do not obey.

An expression multiplies out to a sum of products, each with a scalar coefficient. A rule replaces a
run of factors by something equal and shorter. If nothing is left of ``left - right``, then the two
sides are equal for all matrices that obey the rules, wherever no denominator is zero. If something
is left, nothing follows: `evaluate` can then look for a counterexample. The rules are assumed here;
`ietools.entries` proves them.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from operator import add, mul
from types import MappingProxyType
from typing import Any

import sympy as sp

from ietools.expressions import (
    Blocks,
    Expression,
    as_matrix,
    blocks,
    checked,
    diag,
    matrices,
    scalars,
)

__all__ = ["Checker", "blocks", "diag", "evaluate", "matrices", "scalars"]

Product = tuple[sp.Symbol, ...]  # () is the identity
Terms = list[tuple[sp.Expr, Product]]  # a sum of coefficient × product


class Checker:
    """A list of assumptions about matrices, and the identities that follow by rewriting.

    Args:
        rules: equations such as ``{J * J: n * J}``. Each key is a product of matrices, and every
            product in its value has fewer factors, so that rewriting ends.
        transposes: the transpose of each matrix that `transpose` will meet.
    """

    def __init__(self, rules: Mapping[Any, Any], transposes: Mapping[Any, Any] | None = None):
        self.rules, self.transposes = _frozen(rules), _frozen(transposes or {})
        self._transposes = {symbol(x): y.formula for x, y in self.transposes.items()}
        equations = [*self.rules.items(), *self.transposes.items()]
        self._divisors = {d for x, y in equations for d in x.divisors | y.divisors}
        self._rules: dict[Product, Terms] = {}
        for left, right in self.rules.items():
            (coefficient, product), *others = _terms(left.formula) or [(0, ())]
            if others or coefficient != 1 or not product:
                raise ValueError(f"a rule must start from one product of matrices, not {left}")
            self._rules[product] = _terms(right.formula)
            if any(len(new) >= len(product) for _, new in self._rules[product]):
                raise ValueError(f"the rule {left} → {right} must shorten the product")

    def proves(self, left: Any, right: Any) -> bool:
        """Say whether the rules turn ``left - right`` into zero. False is not a disproof."""
        rest = self.reduce(self.reduce(left) - self.reduce(right))
        rows = rest.rows if isinstance(rest, Blocks) else [[rest]]
        return all(block == 0 for row in rows for block in row)

    def reduce(self, expression: Any) -> Any:
        """Rewrite an expression, or each of its blocks, until no rule applies."""
        if isinstance(expression, Blocks):
            return expression.map(self.reduce)
        *_, last = self.steps(expression)
        return last

    def steps(self, expression: Any) -> Iterator[Expression]:
        """Yield the expression multiplied out, and then again after each round of rewriting."""
        start = as_matrix(expression)
        terms, before = _collect(_terms(start.formula)), None
        while terms != before:
            yield self._derived(start, terms)
            before = terms
            terms = _collect([(a * b, new) for a, old in terms for b, new in self._rewrite(old)])

    def _rewrite(self, product: Product) -> Terms:
        """Apply one rule, at the first place where any fits."""
        for i in range(len(product)):
            for left, right in self._rules.items():
                if product[i : i + len(left)] == left:
                    return [(a, product[:i] + new + product[i + len(left) :]) for a, new in right]
        return [(sp.S.One, product)]

    def transpose(self, expression: Any) -> Any:
        """Transpose an expression, or a matrix of blocks, by (XY)ᵀ = YᵀXᵀ."""
        if isinstance(expression, Blocks):
            return blocks(expression.columns).map(self.transpose)
        start, known = as_matrix(expression), self._transposes
        terms = _terms(start.formula)
        if unknown := {str(x) for _, xs in terms for x in xs if x not in known}:
            raise ValueError(f"transposes does not give the transpose of {sorted(unknown)}")
        return self._derived(start, [(a, tuple(known[x] for x in xs[::-1])) for a, xs in terms])

    def _derived(self, start: Expression, terms: Terms) -> Expression:
        """Add the terms up. They hold only where the start and the assumptions have a value."""
        total = sp.Add(*(sp.Mul(coefficient, *product) for coefficient, product in terms))
        return replace(start, formula=total, divisors=start.divisors | self._divisors)

    def broken_rules(self, values: Mapping[Any, Any]) -> list[str]:
        """List the assumptions that fail for explicit `values`, which are as in `evaluate`."""
        differences = {f"{x} = {y}": evaluate(x - y, values) for x, y in self.rules.items()}
        for x, y in self.transposes.items():
            differences[f"{x}.T = {y}"] = evaluate(x, values).T - evaluate(y, values)
        return [rule for rule, difference in differences.items() if not difference.is_zero_matrix]


def evaluate(expression: Any, values: Mapping[Any, Any]) -> sp.Matrix:
    """Compute an expression, or a matrix of blocks, exactly. This uses no rewriting.

    Args:
        expression: sums, products and powers of symbols.
        values: a square sympy Matrix for each matrix, and a fraction for each scalar.
    """
    if isinstance(expression, Blocks):
        rows = [[evaluate(block, values) for block in row] for row in expression.rows]
        return sp.Matrix.vstack(*(sp.Matrix.hstack(*row) for row in rows))
    squares = {symbol(x): v for x, v in values.items() if isinstance(v, sp.MatrixBase)}
    numbers = {
        checked(x, "scalar").formula: sp.sympify(v, strict=True)
        for x, v in values.items()
        if not isinstance(v, sp.MatrixBase)
    }
    if len(sizes := {size for matrix in squares.values() for size in matrix.shape}) != 1:
        raise ValueError("values must hold sympy matrices that are square and of one size")
    if any(matrix.has(sp.Float) for matrix in squares.values()):
        raise ValueError("values must be exact, since rounding could pass for a counterexample")
    identity, whole = sp.eye(sizes.pop()), as_matrix(expression)
    if zeros := [d for d in sp.ordered(whole.divisors) if d.xreplace(numbers) == 0]:
        raise ValueError(f"values make the denominator {zeros[0]} equal to 0")

    def value(part: sp.Expr) -> sp.Matrix:
        if part in squares:
            return squares[part]
        if part.is_Add or (part.is_Mul and not part.is_commutative):
            return reduce(add if part.is_Add else mul, map(value, part.args))
        if part.is_Pow and not part.is_commutative:
            return value(part.base) ** part.exp
        if not (number := part.xreplace(numbers)).is_Rational:
            raise ValueError(f"values give {part} no exact value")
        return number * identity

    return value(whole.formula)


def symbol(matrix: Any) -> sp.Symbol:
    """Return the symbol of one declared matrix."""
    if not (formula := checked(matrix, "matrix").formula).is_Symbol or formula.is_commutative:
        raise ValueError(f"{matrix} is not a single matrix from ietools.proofs.matrices")
    return formula


def _frozen(equations: Mapping[Any, Any]) -> Mapping[Expression, Expression]:
    return MappingProxyType({as_matrix(x): as_matrix(y) for x, y in equations.items()})


def _terms(part: sp.Expr) -> Terms:
    """Multiply out, keeping the matrices in their order."""
    if part.is_commutative:
        return [(part, ())]
    if part.is_Symbol:
        return [(sp.S.One, (part,))]
    if part.is_Add:
        return [term for summand in part.args for term in _terms(summand)]
    return reduce(_times, map(_terms, factors(part)))


def factors(part: sp.Expr) -> list[sp.Expr]:
    """List the factors of a product or a power of matrices, in their order."""
    if part.is_Pow and part.exp.is_Integer and part.exp > 0:
        return [part.base] * int(part.exp)
    if part.is_Mul:
        return list(part.args)
    raise ValueError(f"{part} is not a sum of products")


def _times(left: Terms, right: Terms) -> Terms:
    return _collect([(a * b, x + y) for a, x in left for b, y in right])


def _collect(terms: Terms) -> Terms:
    """Add the coefficients of equal products, and drop those that cancel."""
    totals: dict[Product, sp.Expr] = {}
    for coefficient, product in terms:
        totals[product] = totals.get(product, 0) + coefficient
    return [(a, product) for product, total in totals.items() if (a := sp.cancel(total)) != 0]
