"""Does a symmetry of the code tie a task's good probes to its bad ones?

Take two symbols that no training word has in some slot. If a swap of their codes fixes every symbol
that training does put there, then swapping them in that slot alone fixes the training words. By
the twin theorem, a probe and its image then have ratings with one distribution. Such swaps sort
the probes into families, and the expected gap is 0 if each family has as large a share of the good
probes as of the bad.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ietools._checks import Array
from ietools.encodings import MAX_PAIRED, Encoding, check_paired
from ietools.symmetry import EXACT, KINDS, NEARLY, Answer, Symmetry, has_swap
from ietools.tasks import Task
from ietools.words import Words

GLANCE = 16  # marks that are compared first, since a few tell most letters apart


@dataclass(frozen=True, eq=False)
class TaskSymmetry:
    """What swaps do to a task.

    Attributes:
        symmetry: for each kind of swap, whether swaps of that kind make the expected gap 0.
        groups: for each slot, the sets of the probes' letters that orthogonal swaps join.
        good, bad: the probes of the gap, as letter numbers.
        unseen: the probes' letters that no training word has.
    """

    symmetry: Symmetry
    groups: list[list[list[int]]]
    good: Array
    bad: Array
    unseen: list[int]


def task_symmetry(code: Encoding, task: Task | Words) -> TaskSymmetry:
    """Look for swaps that tie the good probes of a task to the bad."""
    trained, good, bad = _outline(code, task)
    probes = np.vstack([good, bad])
    slots = [
        (tuple(sorted(fixed)), tuple(sorted(set(asked) - fixed)))
        for fixed, asked in zip(trained, probes.T.tolist(), strict=True)
    ]

    searches = cache(partial(_search, code))

    def tied(kind: str, tolerance: float) -> bool:
        """Go through the probes' families, and stop at the first whose shares differ."""
        left = np.ones(len(probes), dtype=bool)
        while left.any():
            kin = left.copy()
            for slot, letter, column in zip(slots, probes[left.argmax()], probes.T, strict=True):
                heads = searches(*slot, kind, tolerance)([letter])
                kin &= heads[column] == heads[letter]
            if kin[: len(good)].sum() * len(bad) != kin[len(good) :].sum() * len(good):
                return False
            left &= ~kin
        return True

    def answer(kind: str) -> Answer:
        return "yes" if tied(kind, EXACT) else "nearly" if tied(kind, NEARLY) else "no"

    groups = [_groups(searches(fixed, free, "orthogonal", EXACT)(free)) for fixed, free in slots]
    unseen = sorted(set(probes.ravel().tolist()).difference(*trained))
    return TaskSymmetry(Symmetry(*map(answer, KINDS)), groups, good, bad, unseen)


def _outline(code: Encoding, task: Task | Words) -> tuple[list[set[int]], Array, Array]:
    """The letters that training puts in each slot, and the good and the bad probes."""
    if isinstance(task, Words):
        return [set(column) for column in task.data(code).words.T.tolist()], *task.sides(code)
    if task.letters not in (None, code.letters):
        task.counts(code.letters)  # refuses it
    task = replace(task.over(code), letters=None)
    check_paired("the diagnosis of unseen symbols", task.unseen)
    # The probes use only the first few seen letters, and all the words might be too many to draw.
    seen = max(code.letters - task.unseen, 0)
    few = np.r_[: min(seen, len(task.pattern)), seen : code.letters]
    good, bad = task.sides(Encoding(code.matrix[:, few]))
    return [set(range(seen))] * len(task.pattern), few[good], few[bad]


def _groups(family: Array) -> list[list[int]]:
    members = defaultdict(list)
    for letter, head in enumerate(family.tolist()):
        members[head].append(letter)
    return [group for group in members.values() if len(group) > 1]


def _search(
    code: Encoding, fixed: Sequence[int], free: Sequence[int], kind: str, tolerance: float
) -> Callable[[Iterable[int]], Array]:
    """Return a function that completes the families of some letters, and gives all heads so far.

    A family is those `free` letters that are joined by swaps of one kind that move none of the
    `fixed`. One is its head. The full test of a pair is slow, so it waits for equal marks.
    """
    check_paired("the diagnosis of unseen symbols", len(free))
    fixed, free = list(fixed), list(free)
    marks = _marks(code.matrix / np.abs(code.matrix).max(), fixed, free, kind, tolerance)
    glance = marks[:, :: marks.shape[1] // GLANCE + 1].copy()
    tried = code.matrix[:, [*fixed, 0, 0]]  # each pair takes the last two columns in turn
    places, heads = np.array(free, dtype=int), np.arange(code.letters)
    heads[places] = -1  # not yet found

    def complete(letters: Iterable[int]) -> Array:
        for head in (letter for letter in letters if heads[letter] < 0):
            heads[head], members = head, [free.index(head)]
            for y in members:  # the list grows
                alike = np.flatnonzero(heads[places] < 0)
                for some in (glance, marks):
                    alike = alike[(np.abs(some[alike] - some[y]) <= 1).all(axis=1)]
                for z in alike.tolist():
                    tried[:, -2:] = code.matrix[:, [free[y], free[z]]]
                    if has_swap(tried, kind, tolerance):
                        heads[free[z]] = head
                        members.append(z)
        return heads

    return complete


def _marks(unit: Array, fixed: list[int], free: list[int], kind: str, tolerance: float) -> Array:
    """For each free letter, a row of numbers that a swap changes by at most 1."""
    seen, codes = unit[:, fixed], unit[:, free]
    # An orthogonal map keeps overlaps and lengths. `has_swap` allows an overlap with v an error of
    # tolerance × (|d|·|v| + d·d), where d is the difference of two codes. Norms bound that.
    some, apart = seen[:, :: len(fixed) // MAX_PAIRED + 1], 2 * (codes - codes[:, :1])
    d1, d2 = (np.linalg.norm(apart, order, axis=0).max(initial=0) for order in (1, 2))
    lengths = np.linalg.norm(codes, axis=0)
    reach = np.r_[np.linalg.norm(some, axis=0), 2 * lengths.max(initial=0)]
    error = tolerance * (np.minimum(d2 * reach, 2 * d1) + d2**2) + 1e-9
    marks: Array = np.column_stack([codes.T @ some, lengths**2]) / error
    if kind == "orthogonal":
        return marks
    # A signed permutation only reorders the sizes of a code's entries, even after the addition of
    # a mixture of the codes that it fixes.
    moved = apart.any(axis=1)
    scale = np.abs(unit[moved]).max(initial=0)
    if kind == "signed_where_used":
        moved &= np.abs(seen).max(axis=1) > 2 * tolerance * scale
    weights = np.random.default_rng(0).standard_normal(len(fixed))
    mixed = codes[moved].T + seen[moved] @ weights / np.abs(weights).sum()
    return np.hstack([marks, np.sort(np.abs(mixed)) / (5 * tolerance * scale + 1e-9)])
