"""Set the checkers' verdicts on random claims against matrices that satisfy the hypotheses.

Each claim is a line of Python. It is run once on symbols and once on `Concrete` matrices, so the
concrete side shares no code with the checkers, and sees whatever is lost as a claim is typed.
"""

import functools
import itertools
import os
import random
from fractions import Fraction

import numpy as np
import pytest

from ietools.entries import Entries, delta, i, j, n, pi, pi_inv, t
from ietools.proofs import blocks, matrices, scalars

SEEDS = range(int(os.environ.get("IETOOLS_PROOF_SEEDS", 3)))  # raise it for a longer hunt
J, P, Q, Qt, K, X = matrices("J P Q Qt K X")
GIVEN = {J: 1, P: delta(i, t(j)), Q: delta(i, pi(j)), Qt: delta(j, pi(i))}
RULES = {J * J: n * J, P * P: 1, Q * Qt: 1, Qt * Q: 1}
RULES |= {product: J for x in (P, Q, Qt) for product in (x * J, J * x)}
CHECKER = Entries(GIVEN).checker(RULES, {J: J, P: P, Q: Qt, Qt: Q})
SYMBOLS = {"J": J, "P": P, "Q": Q, "Qt": Qt, "K": K, "X": X, "I": J**0, "n": n}
SYMBOLS |= {"a": scalars("a")[0], "blocks": blocks, "transpose": CHECKER.transpose}
INDICES = {"delta": delta, "pi": pi, "pi_inv": pi_inv, "t": t, "i": i, "j": j, "n": n}
ORDERS = [*itertools.permutations(range(2)), *itertools.permutations(range(3))]
ORDERS += [(1, 2, 3, 0), (3, 2, 1, 0), (0, 1, 3, 2), (4, 0, 3, 1, 2), (1, 0, 2, 4, 3)]

# Both sides of a law, whether true or false. The first list needs no transposes or blocks.
LAWS = [
    "{x} * ({y} + {z}), {x} * {y} + {x} * {z}",
    "({x} + {y}) ** 2, {x} ** 2 + 2 * {x} * {y} + {y} ** 2",
    "({x} * {y}) ** 2, {x} ** 2 * {y} ** 2",
    "{x} * {y} - {y} * {x}, 0 * I",
    "{x} * Q * Qt * {y} / (n - 1), {x} / (n - 1) * {y}",
    "J * {x} * J, {x} * J * J",
    "Q * {x} * Qt, {x}",
    "{x} * {y}, {z}",
]
MORE_LAWS = [
    "transpose({x} * {y}), transpose({y}) * transpose({x})",
    "transpose({x} * {y}), transpose({x}) * transpose({y})",
    "transpose(blocks([[{x}, {y}], [{y}, {z}]])), blocks([[{x}, {y}], [{y}, {z}]])",
    "transpose(blocks([[{x}, {y}]])), blocks([[transpose({x})], [transpose({y})]])",
    "blocks([[{x}, {y}]]) * blocks([[{z}], [K]]), blocks([[{x} * {z} + {y} * K]])",
    "blocks([[{x}, {y}]]) * blocks([[{z}], [K]]), blocks([[{z} * {x} + K * {y}]])",
    "(a * K + {x}) ** 2 * P, P * ({x} + K * a) ** 2",
]


class Concrete:
    """An exact matrix, on which ``*`` and ``**`` are those of matrices."""

    def __init__(self, rows):
        self.rows = np.array(rows, dtype=object)

    def __add__(self, other):
        return Concrete(self.rows + other.rows)

    def __sub__(self, other):
        return Concrete(self.rows - other.rows)

    def __mul__(self, other):
        return Concrete(self.rows @ other.rows if type(other) is Concrete else self.rows * other)

    __rmul__ = __mul__

    def __truediv__(self, number):
        return self * Fraction(1, number)

    def __pow__(self, power):
        return Concrete(functools.reduce(np.matmul, [self.rows] * power))

    def __eq__(self, other):
        return np.array_equal(self.rows, other.rows)


def world(order, rng, entries):
    """What every name means for one permutation. `entries` holds the text of further matrices."""
    size = len(order)
    rows, identity = range(1, size + 1), np.eye(size, dtype=int)
    indices = {
        "delta": lambda a, b: int(a == b),
        "pi": lambda x: order[x - 1] + 1,
        "pi_inv": lambda x: order.index(x - 1) + 1,
        "t": lambda x: {size: size - 1, size - 1: size}.get(x, x),
        "n": size,
    }
    tables = {
        "I": identity,
        "J": np.ones((size, size), dtype=int),
        "P": identity[:, [*range(size - 2), -1, -2]],
        "Q": identity[:, order],
        "Qt": identity[order, :],
        "K": [[rng.randint(-9, 9) for _ in rows] for _ in rows],
    }
    for name, text in entries.items():
        entry = eval(f"lambda i, j: {text}", indices)
        tables[name] = [[entry(row, column) for column in rows] for row in rows]
    return {name: Concrete(table) for name, table in tables.items()} | {
        "n": size,
        "a": rng.randint(2, 9),
        "transpose": lambda x: Concrete(x.rows.T),
        "blocks": lambda table: Concrete(np.block([[x.rows for x in row] for row in table])),
    }


def holds(claim, rng, entries=None):
    sides = (eval(claim, world(order, rng, entries or {})) for order in ORDERS)
    return all(left == right for left, right in sides)


def random_claim(rng, law, names):
    def part():
        x, y = rng.choices(names, k=2)
        return rng.choice([x, x, f"({x} * {y})", f"({x} - n * {y})", f"({x} / (n - 1) + I)"])

    return law.format(x=part(), y=part(), z=part())


def random_entry(rng):
    def index(root):
        for function in rng.choices(["pi", "pi_inv", "t"], [3, 3, 1], k=rng.choice([0, 0, 1, 2])):
            root = f"{function}({root})"
        return root

    def one():
        roots = rng.sample(["i", "j", rng.choice(["n", "n - 1"])], 2)
        return "delta({}, {})".format(*map(index, roots))

    text = rng.choice([one(), one(), f"1 - {one()}", f"{one()} * (n - {one()})"])
    return text if text.count("t(") < 2 else random_entry(rng)  # each t triples the cases


def declared(texts):
    return Entries(GIVEN | {SYMBOLS[name]: eval(text, INDICES) for name, text in texts.items()})


@pytest.mark.parametrize("seed", SEEDS)
def test_what_rewriting_proves_is_true(seed):
    rng, verdicts = random.Random(seed), set()
    for law in (LAWS + MORE_LAWS) * 2:
        claim = random_claim(rng, law, ["J", "P", "Q", "Qt"])
        proved, true = CHECKER.proves(*eval(claim, SYMBOLS)), holds(claim, rng)
        assert true or not proved, claim
        verdicts.add((proved, true))
    assert verdicts >= {(True, True), (False, False)}


@pytest.mark.parametrize("seed", SEEDS)
def test_what_is_proved_from_random_entries_is_true(seed):
    rng, verdicts = random.Random(seed), set()
    for law in LAWS:
        texts = {"X": random_entry(rng)}
        claim = random_claim(rng, law, ["J", "Q", "Qt", "Q", "Qt", "X"])
        try:
            proved = declared(texts).proves(*eval(claim, SYMBOLS))
        except ValueError as refusal:
            assert "cannot sum" in str(refusal)
            continue
        true = holds(claim, rng, texts)
        assert true or not proved, (texts, claim)
        verdicts.add((proved, true))
    assert verdicts >= {(True, True), (False, False)}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_transpose_or_a_permutation_is_proved_only_if_it_is_one(seed):
    rng = random.Random(seed)
    for text in ["delta(i, j)", "delta(i, pi(j))", *(random_entry(rng) for _ in range(8))]:
        entries, texts = declared({"X": text}), {"X": text}
        try:
            symmetric = entries.checker({}, {X: X}).transpose(X) == X
        except ValueError:
            symmetric = False
        assert holds("transpose(X), X", rng, texts) or not symmetric, text
        tables = (world(order, rng, texts)["X"].rows for order in ORDERS)
        shuffles = (sorted(x.tolist()) == np.eye(len(x))[::-1].tolist() for x in tables)
        assert all(shuffles) or not entries.proves_permutation(X), text
