"""The swap of the two unseen letters: whether it is a symmetry, and how far it is from one.

In the book's notation, U is the span of the seen codes, d = v_Y − v_Z and W = span(U, v_Y + v_Z).
A linear swap must fix W and negate d. So it exists exactly when d has a part outside W.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ietools._checks import Array
from ietools.encodings import Encoding, check_encoding, check_paired

TOLERANCE = 1e-10  # a length below this share of the whole counts as zero
ROUNDING = 1e-14  # the relative error allowed for in one step of arithmetic
EXACT = 1e-12  # a symmetry that fails by less than this share fails only by rounding
NEARLY = 1e-3  # one that fails by less than this may have been lost with a table's later digits

KINDS = ("orthogonal", "signed_where_used", "signed")  # of swap, as in `Symmetry`

Answer = Literal["yes", "nearly", "no"]


@dataclass(frozen=True, eq=False)
class Swap:
    """The linear map S that fixes the seen codes and exchanges the unseen two, if there is one.

    Attributes:
        exists: whether any linear map does this.
        matrix: S, with shape (dim, dim), or None. Where many maps do, the nearest to orthogonal.
        distance: the Frobenius norm of TᵀT − I, where T = I ⊕ S acts on words, or None.
    """

    exists: bool
    matrix: Array | None = field(repr=False)
    distance: float | None


def swap(code: Encoding) -> Swap:
    """Find the linear swap of an encoding's last two letters, or say that there is none."""
    d, outside = _difference(_unit_matrix(code))
    distance = float(_distance(np.linalg.norm(d - outside), np.linalg.norm(outside)))
    if np.isnan(distance):
        return Swap(exists=False, matrix=None, distance=None)
    matrix = np.eye(code.dim) - 2 * np.outer(d, outside) / (outside @ outside)
    return Swap(exists=True, matrix=matrix, distance=distance)


@dataclass(frozen=True)
class Symmetry:
    """Which kinds of swap an encoding has. Each answer is ``"yes"``, ``"nearly"`` or ``"no"``.

    Attributes:
        orthogonal: an orthogonal swap, which forces a tie under SGD and L-BFGS.
        signed_where_used: an orthogonal swap that is a signed permutation on the coordinates
            that seen codes use, which forces a tie under Adam too.
        signed: a swap that is a signed permutation of all the coordinates.
    """

    orthogonal: Answer
    signed_where_used: Answer
    signed: Answer


def symmetry(code: Encoding) -> Symmetry:
    """Test for each kind of swap: "yes" allows errors of 10⁻¹², and "nearly" allows 10⁻³.

    An error counts as a share of the numbers compared, or of d's size if they are smaller.
    """
    check_encoding(code)

    def answer(kind: str) -> Answer:
        if has_swap(code.matrix, kind, EXACT):
            return "yes"
        return "nearly" if has_swap(code.matrix, kind, NEARLY) else "no"

    return Symmetry(*map(answer, KINDS))


def has_swap(matrix: Array, kind: str, tolerance: float) -> bool:
    """Do the last two columns of a bare matrix have a swap of one of the `KINDS`?"""
    rows = _moved_rows(matrix)
    sums, sizes = _overlaps(rows)
    if (sums > tolerance * sizes).any():
        return False
    if kind == "signed_where_used":
        rows = rows[np.abs(rows[:, :-2]).max(axis=1) > tolerance]
    return kind == "orthogonal" or _rows_pair_up(rows, tolerance)


def telling_letters(code: Encoding) -> list[int]:
    """The seen letters whose overlaps with Y and Z differ beyond rounding, by most first."""
    check_encoding(code)
    sums, sizes = _overlaps(_moved_rows(code.matrix))
    return [j for j in np.argsort(-sums[:-1], stable=True).tolist() if sums[j] > EXACT * sizes[j]]


def _moved_rows(matrix: Array) -> Array:
    """The coordinates in which Y and Z differ, scaled so that d's largest entry is ±1."""
    rows = matrix[matrix[:, -2] != matrix[:, -1]]
    _, exponent = np.frexp(np.abs(rows[:, -2:]).max())
    with np.errstate(over="ignore"):  # a seen code may be longer than Y by any factor
        rows = np.ldexp(rows, -exponent).clip(-1e200, 1e200)  # exact, and d cannot overflow
    return np.asarray(rows / np.abs(rows[:, -2] - rows[:, -1]).max())


def _overlaps(rows: Array) -> tuple[Array, Array]:
    """|v · d| for each seen code v and for v_Y + v_Z, and the size by which to judge each.

    An orthogonal swap needs all of them to be 0.
    """
    y, z = rows[:, -2], rows[:, -1]
    d, fixed = y - z, np.column_stack([rows[:, :-2], y + z])
    return np.abs(d @ fixed), np.abs(d) @ np.abs(fixed) + d @ d


def _rows_pair_up(rows: Array, tolerance: float) -> bool:
    """Is a signed permutation a swap? Exchanging Y and Z must keep the rows, up to sign."""
    from scipy.spatial import KDTree

    rows = np.arcsinh(rows)  # so that differences are absolute near 0, and relative far from it
    rows = rows[np.abs(rows[:, -2] - rows[:, -1]) > tolerance]  # the others can stay in place
    rows = np.vstack([rows, -rows])
    exchanged = np.column_stack([rows[:, :-2], rows[:, -1], rows[:, -2]])
    before, after = KDTree(rows), KDTree(exchanged)

    def copies(row: Array, among: KDTree) -> int:
        return len(among.query_ball_point(row, tolerance, p=np.inf))

    return all(copies(row, before) == copies(row, after) for row in rows)


def gram_defect(code: Encoding) -> float:
    """Return ‖PGP − G‖_F over the mean of G's diagonal, where P exchanges the last two letters.

    It is zero exactly when an orthogonal swap exists, and is defined for every encoding.
    """
    return float(gram_defects(_unit_matrix(code)))


def gram_defects(matrices: Array) -> Array:
    """`gram_defect` for bare matrices, with shape (..., dim, letters)."""
    y, z = matrices[..., -2], matrices[..., -1]
    angles = np.einsum("...dl,...d->...l", matrices[..., :-2], y - z)
    lengths = np.vecdot(y + z, y - z)
    change = np.sqrt(4 * np.vecdot(angles, angles) + 2 * lengths**2)
    return np.asarray(change / (matrices**2).sum(axis=-2).mean(axis=-1))


def orbit_distance(code: Encoding) -> float:
    """Return δ, the least ‖Qv_Y − v_Z‖ over the orthogonal maps Q that fix every seen code."""
    matrix = _unit_matrix(code)
    unseen = matrix[:, -2:]
    outside = _outside(_unit_columns(matrix[:, :-2]), unseen)
    along = np.linalg.norm((unseen - outside) @ [1, -1])
    across = np.linalg.norm(outside, axis=0) @ [1, -1]
    return float(np.hypot(along, across) * np.abs(code.matrix).max())


def swap_distances(matrices: ArrayLike) -> Array:
    """Return ``swap(code).distance`` for many small codes at once, with NaN where it is None.

    Args:
        matrices: shape (codes, dim, letters).
    """
    codes = np.asarray(matrices, dtype=float)
    if codes.ndim != 3 or codes.shape[1] < 1 or codes.shape[2] < 3 or not np.isfinite(codes).all():
        raise ValueError(
            "matrices must be finite, with shape (codes, dim, letters) and letters ≥ 3"
        )
    if (same := (codes[:, :, -2] == codes[:, :, -1]).all(axis=1)).any():
        raise ValueError(f"matrices[{same.argmax()}] gives Y and Z the same code")
    check_paired("swap_distances", codes.shape[2])
    distances = np.empty(len(codes))
    for start in range(0, len(codes), 128):  # 128 codes fit in a processor's cache
        distances[start : start + 128] = _gram_schmidt_distances(codes[start : start + 128])
    return distances


@np.errstate(over="ignore", invalid="ignore")  # such codes are doubtful, and are done again
def _gram_schmidt_distances(codes: Array) -> Array:
    """Remove from d, one spanning vector at a time, its part in W. All codes move in step."""
    vectors = codes.transpose(2, 1, 0).copy()  # (letters, dim, codes)
    y, z = vectors[-2].copy(), vectors[-1].copy()
    sizes = np.einsum("ldc,ldc->lc", vectors, vectors)
    sizes[-2] += sizes[-1]
    vectors[-2], vectors[-1] = y + z, y - z
    doubtful = (sizes[-2] < 1e-100) | (sizes.max(axis=0) > 1e100)
    for i in range(len(vectors) - 1):
        parts = np.einsum("ldc,dc->lc", vectors[i:], vectors[i])
        new = parts[0] > 1e-10 * sizes[i]  # squared lengths: is this vector a new direction?
        doubtful |= ~new & (parts[0] > 1e-25 * sizes[i])
        shares = parts[1:] * (new / np.where(new, parts[0], 1))
        vectors[i + 1 :] -= shares[:, None] * vectors[i]
    inside, outside = np.linalg.norm([y - z - vectors[-1], vectors[-1]], axis=1)
    doubtful |= (outside > 1e-12 * inside) & (outside < 1e-5 * inside)
    for i in np.flatnonzero(doubtful).tolist():  # too close to call without singular values
        d, beyond = _difference(codes[i] / np.abs(codes[i]).max())
        inside[i], outside[i] = np.linalg.norm(d - beyond), np.linalg.norm(beyond)
    return _distance(inside, outside)


def _distance(inside: ArrayLike, outside: ArrayLike) -> Array:
    """The closed form, from the lengths of d's two parts. NaN where no swap exists."""
    exists = np.asarray(outside) > TOLERANCE * np.asarray(inside)
    t = np.asarray(inside) / np.where(exists, outside, np.nan)
    return np.asarray(np.sqrt(8 * t**2 * (1 + 2 * t**2)))


def _difference(matrix: Array) -> tuple[Array, Array]:
    """Return d, and its part outside W."""
    y, z = matrix[:, -2], matrix[:, -1]
    both = (y + z) / np.linalg.norm(matrix[:, -2:])
    return y - z, _outside(np.column_stack([_unit_columns(matrix[:, :-2]), both]), y - z)


def _outside(spanning: Array, vectors: Array) -> Array:
    """Project `vectors` onto the orthogonal complement of the columns of `spanning`."""
    directions, strengths, _ = np.linalg.svd(spanning, full_matrices=False)
    basis, strengths = directions[:, strengths > TOLERANCE], strengths[strengths > TOLERANCE]
    parts = basis.T @ vectors
    rest = vectors - basis @ parts
    # Nearly dependent columns magnify rounding, which must not pass for a part outside their span.
    error = ROUNDING * np.linalg.norm(parts.T / strengths, axis=-1)
    return np.asarray(rest * (np.linalg.norm(rest, axis=0) > error))


def _unit_columns(matrix: Array) -> Array:
    lengths = np.linalg.norm(matrix, axis=0)
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1))


def _unit_matrix(code: Encoding) -> Array:
    """The code's matrix, scaled so that no square overflows."""
    check_encoding(code)
    return np.asarray(code.matrix / np.abs(code.matrix).max())
