"""The calculus of Kronecker deltas behind `ietools.entries`, on plain sympy expressions.

Two steps do all the work. A sum over k of δ(k, a) f(k) is f(a), which multiplies matrices. A delta
is either 1 or 0, and trying both cases shows that an entry is zero.
"""

import sympy as sp

n = sp.Symbol("n")
i, j = sp.symbols("i j", integer=True)  # so that no declared scalar is one of them
_k = sp.Dummy("k")  # the index that a product sums over
_ROOTS = [_k, i, j, n - 1, n]


class pi(sp.Function):  # type: ignore[misc]
    """Any permutation of 1, ..., n. All that we know of it is that `pi_inv` undoes it."""

    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        return x.args[0] if x.func is pi_inv else None


class pi_inv(sp.Function):  # type: ignore[misc]
    """The inverse of `pi`."""

    @classmethod
    def eval(cls, x: sp.Expr) -> sp.Expr | None:
        return x.args[0] if x.func is pi else None


class t(sp.Function):  # type: ignore[misc]
    """The map that exchanges n - 1 and n, and fixes every other index."""

    nargs = 1


class delta(sp.Function):  # type: ignore[misc]
    """Kronecker's delta: 1 if two indices are equal, and otherwise 0."""

    @classmethod
    def eval(cls, a: sp.Expr, b: sp.Expr) -> sp.Expr | None:
        first, second = _root(a), _root(b)
        for moved in sp.ordered(a.atoms(t) | b.atoms(t)):  # write out the three cases of t(x)
            (x,) = moved.args
            cases = [(cls(x, n - 1), n), (cls(x, n), n - 1), (1 - cls(x, n - 1) - cls(x, n), x)]
            return sum(c * cls(a.xreplace({moved: y}), b.xreplace({moved: y})) for c, y in cases)
        if a == b or {a, b} == {n - 1, n}:
            return sp.S.One if a == b else sp.S.Zero
        if first > second:
            return cls(b, a)
        if a not in _ROOTS:  # π(x) = b says the same as x = π⁻¹(b)
            return cls(a.args[0], pi_inv(b) if a.func is pi else pi(b))
        return cls(b, a) if first == second and b.func is pi_inv else None


def times(left: sp.Expr, right: sp.Expr) -> sp.Expr:
    """Multiply two matrices: sum left(i, k) right(k, j) over k = 1, ..., n."""
    summand = sp.expand(left.xreplace({j: _k}) * right.xreplace({i: _k}))
    return sp.expand(sp.Add(*map(_sum_over_k, sp.Add.make_args(summand))))


def _sum_over_k(term: sp.Expr) -> sp.Expr:
    """Sum one product of deltas."""
    if not term.has(_k):
        return n * term
    for a, b in (d.args for d in sp.ordered(term.atoms(delta))):
        if a == _k and not b.has(_k):
            return term.xreplace({_k: b})  # every other k gives 0
    raise ValueError(f"cannot sum {term}: that would count the indices that π leaves in place")


def vanishes(entry: sp.Expr, zeros: tuple[sp.Expr, ...] = ()) -> bool:
    """Say whether an entry is 0 in every case in which the deltas in `zeros` are 0."""
    if 1 in zeros:  # this case cannot happen
        return True
    entry = sp.expand(entry.xreplace(dict.fromkeys(zeros, sp.S.Zero)))
    if not entry.has(delta):
        return bool(sp.cancel(entry) == 0)
    deltas = list(sp.ordered(entry.atoms(delta)))
    solved = [d for d in deltas if d.args[0] in (i, j) and not d.args[1].has(d.args[0])]
    d = (solved or deltas)[0]
    equal = {d.args[0]: d.args[1]} if solved else {d: sp.S.One}  # δ(i, b) = 1 puts b in place of i
    if_equal = vanishes(entry.xreplace(equal), tuple(zero.xreplace(equal) for zero in zeros))
    return if_equal and vanishes(entry, (*zeros, d))


def _root(index: sp.Expr) -> int:
    """Find which of `_ROOTS` an index is built on."""
    return _root(index.args[0]) if index.func in (pi, pi_inv, t) else _ROOTS.index(index)
