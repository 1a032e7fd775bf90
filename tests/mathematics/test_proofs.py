import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from ietools.proofs import Checker, blocks, diag, evaluate, matrices, scalars

(n,) = scalars("n")
J, P, Q, Qt, K = matrices("J P Q Qt K")
RULES = {J * J: n * J, P * P: 1, Q * Qt: 1, Qt * Q: 1}
RULES |= {product: J for x in (P, Q, Qt) for product in (x * J, J * x)}
CHECKER = Checker(RULES, {J: J, P: P, Q: Qt, Qt: Q})

A = J - 1
E, E_INV = Q * A, (J / (n - 1) - 1) * Qt
S = E * P * E_INV
T = diag(E, E) * diag(1, P) * diag(E_INV, E_INV)


def explicit(order):
    size = len(order)
    identity = sp.eye(size)
    shuffle = identity[:, list(order)]
    swap = identity[:, [*range(size - 2), size - 1, size - 2]]
    free = sp.Matrix(size, size, lambda i, j: (3 * i + j * j + i * j) % 5 - 2)
    return {n: size, J: sp.ones(size), P: swap, Q: shuffle, Qt: shuffle.T, K: free}


def random_expression(rng, symbols, depth=3):
    if depth == 0:
        return rng.choice(symbols) * rng.choice([1, 1, -2, n, 1 / (n - 1)]) + rng.choice([0, 0, 1])
    left, right = (random_expression(rng, symbols, depth - 1) for _ in range(2))
    return rng.choice([left + right, left * right, left * right, right**2 - left])


TRUE = {
    "square": (A**2, (n - 2) * J + 1),
    "lemma 2.11": (A**2 * P, P * A**2),
    "right inverse": (E * E_INV, 1),
    "left inverse": (E_INV * E, 1),
    "swap": (S * E, E * P),
    "permutation": (S, Q * P * Qt),
    "theorem 2.12": (CHECKER.transpose(T) * T, diag(1, 1)),
}
FALSE = {
    "forgets Q": (S, P),
    "wrong inverse": (A * (J / n - 1), 1),
    "only at n = 26": (A**2, 24 * J + 1),
    "permutations commute": (P * Q, Q * P),
    "Q is symmetric": (CHECKER.transpose(Q), Q),
    "perturbed code": ((A + K) ** 2 * P, P * (A + K) ** 2),
    "one block is wrong": (T, diag(1, 1)),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_identities_are_proved_and_hold_for_explicit_matrices(name):
    left, right = TRUE[name]
    assert CHECKER.proves(left, right)
    for order in [(1, 0), (1, 2, 0), (4, 0, 3, 1, 2)]:
        assert evaluate(left, explicit(order)) == evaluate(right, explicit(order))


@pytest.mark.parametrize("name", FALSE)
def test_false_identities_are_not_proved_and_have_a_counterexample(name):
    left, right = FALSE[name]
    values = explicit((1, 2, 3, 0))
    assert not CHECKER.proves(left, right)
    assert evaluate(left, values) != evaluate(right, values)


def test_a_remainder_is_not_a_disproof():
    claim = (P * Q * P * Qt) ** 6  # two transpositions make a permutation of order 1, 2 or 3
    assert not CHECKER.proves(claim, 1)
    for order in itertools.permutations(range(4)):
        assert evaluate(claim, explicit(order)) == sp.eye(4)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_every_step_keeps_the_value_on_explicit_matrices(seed):
    rng = random.Random(seed)
    expression = random_expression(rng, [J, P, Q, Qt, K], depth=2 + (seed % 5 == 0))
    size = rng.randint(2, 5)
    values = explicit(rng.sample(range(size), size))
    expected = evaluate(expression, values)
    steps = list(CHECKER.steps(expression))
    assert all(evaluate(step, values) == expected for step in steps)
    assert list(CHECKER.steps(steps[-1])) == steps[-1:]


def test_products_of_block_matrices_keep_their_order():
    x, y = blocks([[Q, K], [P, J]]), blocks([[K, P], [Qt, Q + 1]])
    values = explicit((1, 2, 3, 0))
    assert evaluate(CHECKER.reduce(x * y), values) == evaluate(x, values) * evaluate(y, values)


def test_evaluate_agrees_with_direct_arithmetic():
    v = explicit((2, 0, 1))
    expected = (v[K] * v[Q] - sp.eye(3)) ** 2 / 2 + 4 * v[P] * v[K] + 9 * sp.eye(3)
    assert evaluate((K * Q - 1) ** 2 / (n - 1) + (n + 1) * P * K + n**2, v) == expected


def test_rewriting_goes_on_to_the_end():
    assert CHECKER.reduce(J**5) == n**4 * J
    assert CHECKER.reduce(Q * P * Q * Qt * P * Qt) == 1
    assert CHECKER.reduce(P * J**2 - n * J) == 0


def test_a_rule_may_give_a_sum_or_zero():
    assert Checker({K * K: K + 1}).reduce(K**10) == 55 * K + 34
    assert Checker({K * K: 0}).proves((1 + K) * (1 - K), 1)


@pytest.mark.parametrize("rule", [J * J, P * P, Q * Qt, P * J, J * P])
def test_the_proofs_need_their_rules(rule):
    weaker = Checker({left: right for left, right in RULES.items() if left != rule})
    assert not all(weaker.proves(*claim) for claim in TRUE.values())


def test_the_rules_hold_for_every_small_permutation():
    for size in (2, 3, 4):
        for order in itertools.permutations(range(size)):
            assert CHECKER.broken_rules(explicit(order)) == []


def test_broken_rules_are_named():
    values = explicit((1, 2, 0))
    assert CHECKER.broken_rules(values | {n: 4}) == ["J**2 = n*J"]
    assert CHECKER.broken_rules(values | {P: values[Q]}) == ["P**2 = 1", "P.T = P"]


@pytest.mark.parametrize(
    "rules", [{P * Q: Q * P}, {P * P: P**3 + 1}, {P + Q: 1}, {2 * P * P: 1}, {n * n: 1}, {0: 1}]
)
def test_a_rule_must_shorten_one_product(rules):
    with pytest.raises(ValueError, match="rule"):
        Checker(rules)


def test_an_unknown_transpose_is_refused():
    with pytest.raises(ValueError, match=r"transposes.*'K'"):
        CHECKER.transpose(J * K)


@pytest.mark.parametrize(
    "values",
    [
        {J: sp.ones(1), n: 1},
        {J: sp.ones(2)},
        {P: sp.eye(2), n: 2},
        {J: sp.ones(2), P: sp.eye(3), n: 2},
        {n: 2},
        {J: sp.ones(2) * 0.1, n: 2},
        {J: sp.ones(2), n: 2.5},
    ],
)
def test_evaluate_refuses_values_that_are_missing_or_do_not_fit(values):
    with pytest.raises(ValueError, match="values"):
        evaluate(J / (n - 1), values)


@pytest.mark.parametrize("values", [{J: sp.ones(2), n: sp.eye(2)}, {J: 1, P: sp.eye(2), n: 2}])
def test_evaluate_refuses_a_value_of_the_other_kind(values):
    with pytest.raises(ValueError, match="kind"):
        evaluate(n * J, values)


def test_a_denominator_is_remembered_after_it_has_cancelled():
    remainder = CHECKER.reduce((n - 1) * J / (n - 1))
    assert evaluate(remainder, {J: sp.ones(2), n: 2}) == sp.ones(2)
    with pytest.raises(ValueError, match="denominator n - 1"):
        evaluate(remainder, {J: sp.ones(1), n: 1})


INVERSES = [
    lambda x, y: x * x**-1,
    lambda x, y: x**-1 * x,
    lambda x, y: x / x,
    lambda x, y: 1 / x * x,
    lambda x, y: n / x * x / n,
    lambda x, y: x**3 * x**-2,
    lambda x, y: (x - 1) ** -1 * (x - 1),
    lambda x, y: (n - x) / (n - x),
    lambda x, y: (-x) ** -1 * x,
    lambda x, y: (n * x * y) ** -1 * (n * x * y),
    lambda x, y: (x**2) ** -1 * x**2,
    lambda x, y: (K + x) ** -1 * (K + x),
    lambda x, y: 1 / (x - x + 1),
    lambda x, y: CHECKER.reduce(x - 1) ** -1 * CHECKER.reduce(x - 1),
    lambda x, y: CHECKER.transpose(x + y) ** -1,
]


@pytest.mark.parametrize("build", INVERSES)
def test_matrix_symbols_refuse_every_spelling_of_an_inverse(build):
    with pytest.raises(ValueError, match="may have no inverse"):
        build(*matrices("J P"))


def test_the_power_zero_is_the_identity():
    (x,) = matrices("J")
    assert Checker({x * x: n * x}).proves(x**0, 1)
    assert (x - 1) ** 0 * x == x


NUMBER, OTHER = sp.symbols("K L")
PLAIN = sp.Symbol("K", commutative=False)
REFUSED = {
    "sympy's transpose of blocks": (lambda: (sp.diag(Q, Q).T, sp.diag(Q, Q)), "use scalars, diag"),
    "sympy's blocks": (lambda: (sp.Matrix([[Q, 0], [0, Q]]).T, diag(Q, Q)), "sympy would"),
    "sympy's transpose": (lambda: (sp.transpose(Q), Q), "sympy would"),
    "sympy's exponential": (lambda: (sp.exp(P) * sp.exp(Q), sp.exp(P + Q)), "sympy would"),
    "NumPy's transpose": (lambda: (np.transpose(Q) * Q, Q * Q), "NumPy would"),
    "NumPy's blocks": (lambda: (blocks(np.array([[Q]]).T), diag(Q)), "NumPy would"),
    "a transpose with no checker": (lambda: (diag(Q, Q).T, diag(Q, Q)), "Checker.transpose"),
    "an undeclared scalar": (lambda: ((A + NUMBER) ** 2 * P, P * (A + NUMBER) ** 2), "scalars"),
    "an undeclared scalar first": (lambda: (NUMBER * P, P * NUMBER), "scalars"),
    "a cancelled inverse": (lambda: (PLAIN * PLAIN**-1, 1), "comes from sympy"),
    "a cancelled inverse as a factor": (lambda: (J * (PLAIN * PLAIN**-1), J), "comes from sympy"),
    "a cancelled inverse first": (lambda: (PLAIN * PLAIN**-1 * J, J), "sympy would"),
    "a cancelled commutator": (lambda: (NUMBER * OTHER - OTHER * NUMBER, 0), "comes from sympy"),
    "a sympy matrix": (lambda: (diag(1, 1), sp.eye(2)), "comes from sympy"),
    "a decimal": (lambda: (0.1 * J, J / 10), "float"),
    "a comparison": (lambda: (P * Q == Q * P, 0), "bool"),
    "text": (lambda: ("P*Q", "Q*P"), "str"),
    "a root": (lambda: ((P * P) ** Fraction(1, 2), P), "whole number"),
    "an unknown power": (lambda: (J**n, J), "whole number"),
    "a hidden zero": (lambda: (0 * J / ((n + 1) ** 2 - n**2 - 2 * n - 1), 0), "is 0"),
    "an inverse of blocks": (lambda: (diag(J, J) ** -1, diag(J, J)), "power of blocks"),
    "blocks over a matrix": (lambda: (diag(J, J) / J, diag(1, 1)), "scalar is due"),
    "blocks times a matrix": (lambda: (P * diag(Q, Q), diag(Q, Q) * P), "scalar is due"),
    "blocks and a number": (lambda: (diag(1, 1), 1), "one shape"),
    "blocks of two shapes": (lambda: (diag(1), diag(1, 0)), "one shape"),
    "blocks with no product": (lambda: (diag(1) * diag(1, 1), diag(1)), "no product"),
    "ragged blocks": (lambda: (blocks([[1, 0], [0]]), diag(1, 0)), "one length"),
    "no blocks": (lambda: (diag(), diag()), "at least one"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_outside_the_language_is_refused_with_its_cause(name):
    sides, cause = REFUSED[name]
    with pytest.raises(ValueError, match=cause):
        CHECKER.proves(*sides())


def test_the_transpose_of_blocks_transposes_each_block():
    assert not CHECKER.proves(CHECKER.transpose(diag(Q, Q)), diag(Q, Q))
    assert CHECKER.proves(CHECKER.transpose(blocks([[Q, P * Q]])), blocks([[Qt], [Qt * P]]))


def test_blocks_take_scalars_and_powers():
    x = blocks([[0, Q], [Qt, 0]])
    assert CHECKER.proves((n * x / 2) ** 2, diag(1, 1) * n**2 * Fraction(1, 4))


def test_only_a_declared_scalar_commutes():
    (k,) = scalars("K")
    assert CHECKER.proves(k * P, P * k) and not CHECKER.proves(K * P, P * K)
    assert not CHECKER.proves(k, K)


@pytest.mark.parametrize("key", [P * Q, 2 * P, n, P**0])
def test_a_transpose_is_given_for_one_matrix(key):
    with pytest.raises(ValueError, match="single matrix"):
        Checker({}, {key: P})
