import itertools
import random
from fractions import Fraction

import pytest
import sympy as sp

from ietools.entries import Entries, delta, i, j, n, pi, pi_inv, t
from ietools.proofs import diag, evaluate, matrices, scalars

J, P, Q, Qt, S, R, X = matrices("J P Q Qt S R X")
GIVEN = {J: 1, P: delta(i, t(j)), Q: delta(i, pi(j)), Qt: delta(j, pi(i))}
ENTRIES = Entries(GIVEN | {S: delta(i, pi(t(pi_inv(j)))), R: 2 / n - delta(i, j)})
RULES = {J * J: n * J, P * P: 1, Q * Qt: 1, Qt * Q: 1}
RULES |= {product: J for x in (P, Q, Qt) for product in (x * J, J * x)}
TRANSPOSES = {J: J, P: P, Q: Qt, Qt: Q}
E, E_INV = Q * (J - 1), (J / (n - 1) - 1) * Qt
ORDERS = [order for size in (2, 3, 4) for order in itertools.permutations(range(size))]


def explicit(order):
    """The matrices, built without any delta."""
    size = len(order)
    identity = sp.eye(size)
    shuffle = identity[:, list(order)]
    swap = identity[:, [*range(size - 2), size - 1, size - 2]]
    return {n: size, J: sp.ones(size), P: swap, Q: shuffle, Qt: shuffle.T}


def meanings(order):
    """What each function means for one permutation, in plain Python."""
    size = len(order)
    return {
        "delta": lambda a, b: int(a == b),
        "pi": lambda x: order[x - 1] + 1,
        "pi_inv": lambda x: order.index(x - 1) + 1,
        "t": lambda x: {size: size - 1, size - 1: size}.get(x, x),
        "n": size,
    }


def table(formula, order):
    """Fill in a matrix from the text of an entry, so that sympy has no say in the deltas."""
    code, names, size = compile(str(formula), "entry", "eval"), meanings(order), len(order)
    rows = range(1, size + 1)
    return sp.Matrix([[eval(code, names | {"i": a, "j": b}) for b in rows] for a in rows])


def parse(text):
    names = {"delta": delta, "pi": pi, "pi_inv": pi_inv, "t": t, "i": i, "j": j, "n": n}
    return eval(text, names)


def random_index(rng, root):
    function = rng.choice([None, None, None, "pi", "pi_inv", "t"])
    return f"{function}({random_index(rng, root)})" if function else root


def random_delta(rng):
    roots = rng.sample(["i", "j", rng.choice(["n", "n - 1"])], 2)
    return "delta({}, {})".format(*(random_index(rng, root) for root in roots))


def random_expression(rng):
    def factor():
        return rng.choice([J, P, Q, Qt]) * rng.choice([1, -2, n]) + rng.choice([0, 0, 1])

    return factor() * factor() * factor() + factor()


def test_the_rules_and_the_theorem_are_proved():
    checker = ENTRIES.checker(RULES, TRANSPOSES)
    for prover in (ENTRIES, checker):
        assert prover.proves((J - 1) ** 2 * P, P * (J - 1) ** 2)
        assert prover.proves(E * E_INV, 1) and prover.proves(E_INV * E, 1)
        assert prover.proves(E * P * E_INV, Q * P * Qt)
    assert checker.proves(diag(E, E) * diag(E_INV, E_INV), diag(1, 1))


def test_the_swap_is_the_permutation_that_it_should_be():
    assert ENTRIES.proves(E * P * E_INV, S)
    assert ENTRIES.proves_permutation(E * P * E_INV)
    assert all(map(ENTRIES.proves_permutation, [1, P, Q, Qt, Q * Q * P]))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (J * J, 7 * J),
        (J * J, 26 * J),
        (J * J, 2 * J),
        (J * J, (n + (n - 2) * (n - 3) * (n - 4)) * J),  # true at n = 2, 3 and 4
        (P * J, 1 + P),  # true at n = 2
        (P * Q, Q),
        (Q * Q, 1),  # true at n = 2
        (Q * P * Qt, P),  # true at n = 2
        (P * P, P),
    ],
)
def test_a_false_rule_is_refused(left, right):
    assert not ENTRIES.proves(left, right)
    with pytest.raises(ValueError):
        ENTRIES.checker(RULES | {left: right}, TRANSPOSES)


def test_a_false_transpose_is_refused():
    with pytest.raises(ValueError, match=r"Q\.T = Q$"):
        ENTRIES.checker(RULES, TRANSPOSES | {Q: Q})


def test_obeying_the_rules_does_not_make_a_permutation():
    assert ENTRIES.checker({R * R: 1, R * J: J, J * R: J}, {R: R}).proves(R**3, R)
    assert not ENTRIES.proves_permutation(R)


@pytest.mark.parametrize("entry", [delta(i, n), delta(j, n), 1 / n, 1, 0])
def test_a_permutation_needs_its_entries_its_rows_and_its_columns(entry):
    assert not Entries({X: entry}).proves_permutation(X)


@pytest.mark.parametrize(
    ("entry", "zero"),
    [
        (delta(i, n) * delta(j, n - 1), False),  # one corner
        (delta(i, n) * delta(i, n - 1), True),
        (delta(i, pi(n)) * delta(i, pi(n - 1)), True),
        (delta(i, pi(n)) * delta(i, n - 1), False),
        (delta(i, j) * (delta(i, n) - delta(j, n)), True),
        (1 - delta(i, n) - delta(i, n - 1), False),  # zero only at n = 2
        (delta(i, pi(i)), False),
        (1 - delta(n, pi(pi(n))), False),
        (delta(i, t(t(j))) - delta(i, j), True),
    ],
)
def test_coincidences_between_indices(entry, zero):
    assert Entries({X: entry}).proves(X, 0) == zero
    assert all(table(entry, order).is_zero_matrix for order in ORDERS) == zero


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_entries_of_random_products_match_explicit_matrices(seed):
    rng = random.Random(seed)
    texts = [f"{random_delta(rng)} * (n - {random_delta(rng)})", f"2 - {random_delta(rng)}"]
    given = Entries({X: parse(texts[0]), R: parse(texts[1])})
    entry = given.entry(X * R - n)
    for order in ORDERS[:8] + rng.sample(ORDERS[8:], 3):
        expected = table(texts[0], order) * table(texts[1], order) - len(order) * sp.eye(len(order))
        assert table(entry, order) == expected


@pytest.mark.slow
def test_a_random_entry_is_proved_zero_only_if_it_is():
    rng, verdicts = random.Random(0), []
    while len(verdicts) < 150:
        a, b, c = (random_delta(rng) for _ in range(3))
        if (a + b + c).count("t(") > 1:  # each t triples the number of cases
            continue
        text = rng.choice([f"{a} * {b} * {c}", f"{a} * {b} * (1 - {c})", f"{a} * ({b} - {c})"])
        verdicts.append(Entries({X: parse(text)}).proves(X, 0))
        if verdicts[-1]:
            assert all(table(text, order).is_zero_matrix for order in ORDERS), text
    assert 0 < sum(verdicts) < len(verdicts)


@pytest.mark.parametrize("seed", range(8))
def test_random_identities_are_proved_and_their_near_misses_are_not(seed):
    rng = random.Random(seed)
    left = random_expression(rng)
    right = ENTRIES.checker(RULES).reduce(left)
    wrong = right + rng.choice([Q - Qt, P * Q - Q * P, (n - 2) * (n - 3) * J, J - P - 1])
    values = explicit((1, 2, 3, 0))
    assert ENTRIES.proves(left, right) and evaluate(left - right, values).is_zero_matrix
    assert not ENTRIES.proves(left, wrong) and not evaluate(left - wrong, values).is_zero_matrix


@pytest.mark.parametrize("below", [n - 2, n**2 - 26 * n, 1 + 1 / (n - 4), (n - 7) * (n**5 - n - 1)])
def test_a_denominator_may_not_vanish_at_any_size(below):
    for prover in (ENTRIES, ENTRIES.checker(RULES)):
        with pytest.raises(ValueError, match=r"n = \d"):
            prover.proves(P * J / below, J / below)
    with pytest.raises(ValueError, match=r"n = \d"):
        Entries({X: 1 / below})


def test_other_denominators_are_allowed():
    a, b = scalars("a b")
    assert ENTRIES.proves(P * J / (2 * n - 5), J / (2 * n - 5))
    assert ENTRIES.checker(RULES).proves(P * J / (a + n * b) / a, J / (a + n * b) / a)


@pytest.mark.parametrize("index", [0, 1, 3, n + 1, n - 2, sp.Symbol("i"), *scalars("i"), J])
def test_an_index_that_may_be_out_of_range_is_refused(index):
    for build in (lambda x: delta(i, x), pi, pi_inv, t):
        with pytest.raises(ValueError):
            build(index)


@pytest.mark.parametrize("entry", [i, pi(j), 0.5, i is j, sp.Symbol("n"), *scalars("a i"), J, J**0])
def test_an_entry_outside_the_language_is_refused(entry):
    with pytest.raises(ValueError):
        Entries({X: entry})


def test_what_cannot_be_worked_out_is_refused():
    with pytest.raises(ValueError):
        Entries({sp.Symbol("J"): 1})
    for expression in (J * X, delta(i, j), delta(i, i), scalars("a")[0] * J, diag(J, J)):
        with pytest.raises(ValueError):
            ENTRIES.entry(expression)
    with pytest.raises(ValueError):
        Entries({J: 1, X: delta(i, pi(i))}).entry(J * X)


@pytest.mark.parametrize("method", ["steps", "reduce"])
def test_rewriting_refuses_an_inverse_that_fails_at_one_size(method):
    rewrite = getattr(ENTRIES.checker(RULES), method)
    with pytest.raises(ValueError, match="n"):
        rewrite((J - 2) * (J / (2 * (n - 2)) - Fraction(1, 2)) - 1)


@pytest.mark.parametrize(
    "entry",
    [
        lambda: 1 if i != j else 0,
        lambda: int(i == j),
        lambda: int(pi(i) == j),
        lambda: int(i < j),
        lambda: int(i == n),
        lambda: int(n == i),
        lambda: int(i in (n - 1, n)),
        lambda: 0 if n == 2 else 1,
        lambda: 1 if n - 2 else 0,
        lambda: 0 if delta(i, j) else 1,
        lambda: 0 if delta(i, j) == 1 else 1,
        lambda: delta(i, j) or 1,
        lambda: delta(i + 1, j),
    ],
)
def test_python_may_not_decide_an_entry(entry):
    with pytest.raises(ValueError, match=r"Python cannot|not a declared"):
        Entries({X: entry(), J: 1}).proves(X, J)


def test_the_entry_for_unequal_indices_is_written_with_delta():
    entries = Entries({X: 1 - delta(i, j), J: 1})
    assert entries.proves(X, J - 1) and not entries.proves(X, J)


def test_an_entry_does_not_pass_for_a_matrix_or_a_scalar():
    shuffle = delta(i, pi(j))
    with pytest.raises(ValueError, match="only an entry"):
        ENTRIES.proves(shuffle * P - P * shuffle, 0)
    with pytest.raises(ValueError, match="no inverse"):
        Entries({X: shuffle / shuffle})
    for prover in (ENTRIES, ENTRIES.checker(RULES)):
        with pytest.raises(ValueError, match="kind entry"):
            prover.proves(shuffle * GIVEN[P] - GIVEN[P] * shuffle, 0)


def test_a_denominator_that_has_cancelled_is_still_refused():
    one = (n - 2) / (n - 2)
    for prover in (ENTRIES, ENTRIES.checker(RULES)):
        with pytest.raises(ValueError, match="n = 2"):
            prover.proves(one * J, J)
    with pytest.raises(ValueError, match="n = 2"):
        Entries({X: one})


def test_a_denominator_may_not_vanish_whatever_its_scalars_are():
    (a,) = scalars("a")
    with pytest.raises(ValueError, match="n = 3"):
        ENTRIES.checker(RULES).reduce(J / (a * n - 3 * a))


def test_a_proved_checker_takes_no_further_assumption():
    transposes = dict(TRANSPOSES)
    checker = ENTRIES.checker(RULES, transposes)
    transposes[Q] = Q
    with pytest.raises(TypeError):
        checker.transposes[Q] = Q
    assert checker.transpose(Q) == Qt
