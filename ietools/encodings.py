"""Encodings give each letter a vector. A family is a recipe for drawing one at random."""

import hashlib
import math
import os
import string
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ietools._checks import Array, Seed, generator, real, settle, whole

MAX_LETTERS = 100_000
MAX_DIM = 4096
MAX_ENTRIES = 10_000_000  # of a matrix of codes
MAX_PAIRED = 4096  # letters, in work that visits every pair of them


def check_size(letters: int, dim: int) -> None:
    """Refuse a matrix of codes that is too large."""
    if letters * dim > MAX_ENTRIES:
        raise ValueError(
            f"letters={letters:,} in {dim:,} dimensions make {letters * dim:,} numbers, and the "
            f"limit is {MAX_ENTRIES:,}; use fewer letters, or codes with fewer dimensions"
        )


def check_paired(work: str, letters: int) -> None:
    """Refuse `work` that grows with the square of the `letters`, if they are too many."""
    if letters > MAX_PAIRED:
        raise ValueError(
            f"{work} compares every pair of letters, so it takes up to {MAX_PAIRED:,}, "
            f"not {letters:,}; use fewer letters"
        )


def as_array(matrix: Any) -> Array:
    """`numpy.asarray`, which here takes a tensor of any precision, with gradients or without."""
    if hasattr(matrix, "detach"):
        matrix = matrix.detach().cpu()
        matrix = matrix.double() if matrix.is_floating_point() else matrix
    return np.asarray(matrix)


def alphabet(letters: int) -> tuple[str, ...]:
    """Name `letters` letters A, B, …, so that the last two are always Y and Z."""
    seen = string.ascii_uppercase[:24]
    names = [seen[i % 24] + (str(i // 24 + 1) if i >= 24 else "") for i in range(letters - 2)]
    return (*names, "Y", "Z")


class Encoding:
    """One vector for each letter. The last letters, by default Y and Z, are unseen in training.

    Args:
        matrix: shape (dim, letters), with a column a letter. The columns must all differ.
            There may be 3 to 100,000 letters, up to 4,096 dimensions, and 10 million entries.
        names: a name for each letter. The default is A, B, …, Y, Z.
        unseen: how many letters, at the end, a `Task` holds out and probes. At least 2.
    """

    def __init__(
        self, matrix: ArrayLike, names: Sequence[str] | None = None, *, unseen: int = 2
    ) -> None:
        if isinstance(matrix, str | os.PathLike):
            raise TypeError(
                f"matrix must be an array, not {type(matrix).__name__}; read_encoding reads a file "
                "or a DataFrame with a row a symbol, and keeps its names"
            )
        if names is None and _labelled(matrix):
            raise ValueError(
                "the symbols of a labelled DataFrame could be its rows or its columns; for rows, "
                "use read_encoding(frame), and for columns, Encoding(frame, names=frame.columns)"
            )
        try:
            given = as_array(matrix)
        except ValueError as error:
            raise ValueError("matrix must have rows of one length") from error
        if given.dtype.kind not in "biuf":
            raise TypeError(f"matrix must hold real numbers, not values of type {given.dtype}")
        if given.ndim != 2:
            raise ValueError(f"matrix must have shape (dim, letters), not {given.shape}")
        self.dim = whole("dim (the rows of matrix)", given.shape[0], 1, MAX_DIM)
        self.letters = whole("letters (the columns of matrix)", given.shape[1], 3, MAX_LETTERS)
        check_size(self.letters, self.dim)
        self.unseen = whole("unseen", unseen, 2, self.letters - 1)
        self.names = alphabet(self.letters) if names is None else tuple(map(str, names))
        if not len(set(self.names)) == len(self.names) == self.letters:
            raise ValueError(f"names must be {self.letters} different names, one for each column")
        self.matrix: Array = given.astype(float) + 0.0  # a copy, with -0.0 turned into 0.0
        self.matrix.flags.writeable = False
        self._check_columns()

    def _check_columns(self) -> None:
        if not (finite := np.isfinite(self.matrix).all(axis=0)).all():
            name = self.names[finite.argmin()]
            raise ValueError(f"matrix must be finite, but the code of {name} has NaN or inf")
        owners: dict[bytes, str] = {}
        for name, column in zip(self.names, self.matrix.T, strict=True):
            if (owner := owners.setdefault(column.tobytes(), name)) != name:
                raise ValueError(
                    f"letters {owner} and {name} have the same code; each needs its own"
                )

    @property
    def gram(self) -> Array:
        """The inner products of the codes, G = EᵀE, with shape (letters, letters)."""
        check_paired("the Gram matrix", self.letters)
        gram: Array = self.matrix.T @ self.matrix
        return gram

    def encode(self, words: ArrayLike) -> Array:
        """Turn words into vectors, with shape (words, slots, dim).

        Args:
            words: strings such as ``["YY", "YZ"]``, or letter numbers with shape (words, slots).
        """
        spelled = np.asarray(words)
        if spelled.dtype.kind == "U" and spelled.ndim == 1:
            if unknown := set("".join(spelled)) - set(self.names):
                raise ValueError(f"words use letters that have no code: {sorted(unknown)}")
            if len(set(map(len, spelled))) > 1:
                raise ValueError("words must all have one length")
            spelled = np.array([[self.names.index(letter) for letter in word] for word in spelled])
        if spelled.dtype.kind not in "iu" or spelled.ndim != 2:
            raise ValueError("words must be a list of strings, or of lists of letter numbers")
        vectors: Array = self.matrix.T[spelled]
        return vectors

    def draw(self, seed: Seed = 0) -> "Encoding":
        """Return this encoding, which can thus stand wherever a family can."""
        return self

    def __repr__(self) -> str:
        # Single precision, so that the last bits of a machine's arithmetic do not rename a code.
        digest = hashlib.sha256(self.matrix.astype("<f4").tobytes()).hexdigest()[:12]
        unseen = f", unseen={self.unseen}" if self.unseen != 2 else ""
        return f"Encoding(<{self.dim} x {self.letters}, {digest}>{unseen})"


def check_encoding(code: object) -> None:
    """Refuse anything but one drawn encoding, such as the family that it should come from."""
    if isinstance(code, Encoding):
        return
    if isinstance(code, str | os.PathLike) or hasattr(code, "columns"):
        advice = "read_encoding makes one from a file or a DataFrame"
    elif isinstance(code, np.ndarray | list | tuple) or hasattr(code, "shape"):
        advice = "Encoding(matrix) makes one from an array with shape (dim, letters)"
    else:
        advice = "a family gives one by .draw(seed)"
    raise TypeError(f"code must be an Encoding, not {type(code).__name__}; {advice}")


def _labelled(matrix: object) -> bool:
    """Is this a DataFrame with names on its rows or columns, which an array would lose?"""
    return any(list(axis) != list(range(len(axis))) for axis in getattr(matrix, "axes", ()))


@dataclass(frozen=True)
class Family(ABC):
    """A recipe for encodings of an alphabet. Every family takes ``letters=``, 26 by default."""

    letters: int = field(default=26, kw_only=True)

    def __post_init__(self) -> None:
        settle(self, letters=whole("letters", self.letters, 3, MAX_LETTERS))

    @abstractmethod
    def sample(self, rng: np.random.Generator) -> Array:
        """Return a matrix with shape (dim, letters). A new family needs only this method."""

    def draw(self, seed: Seed = 0) -> Encoding:
        """Draw one encoding. The same seed gives the same encoding."""
        return Encoding(self.sample(generator(seed)))


@dataclass(frozen=True)
class _Square(Family):
    """A family with a dimension for each letter."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_size(self.letters, self.letters)


@dataclass(frozen=True)
class OneHot(_Square):
    """Each letter has a coordinate of its own, where it is 1. Elsewhere it is 0."""

    def sample(self, rng: np.random.Generator) -> Array:
        return np.eye(self.letters)


@dataclass(frozen=True)
class OneCold(_Square):
    """Each letter has a coordinate of its own, where it is 0. Elsewhere it is 1."""

    def sample(self, rng: np.random.Generator) -> Array:
        return 1 - np.eye(self.letters)


@dataclass(frozen=True)
class NoisyOneHot(_Square):
    """One-hot, plus Gaussian noise of standard deviation `sigma` in each entry.

    The noise is drawn once for the encoding, and stays fixed during training.
    """

    sigma: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, sigma=real("sigma (the noise)", self.sigma))

    def sample(self, rng: np.random.Generator) -> Array:
        return np.eye(self.letters) + self.sigma * rng.standard_normal((self.letters,) * 2)


@dataclass(frozen=True)
class Haar(_Square):
    """The columns of a uniformly random orthogonal matrix: one-hot, rotated or reflected."""

    def sample(self, rng: np.random.Generator) -> Array:
        q, r = np.linalg.qr(rng.standard_normal((self.letters,) * 2))
        matrix: Array = q * np.sign(np.diag(r))  # without the signs, Q is not uniform
        return matrix


@dataclass(frozen=True)
class Gaussian(Family):
    """Independent entries from N(0, 1/dim), so that a code's mean squared length is 1."""

    dim: int = 12

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, dim=whole("dim", self.dim, 1, MAX_DIM))
        check_size(self.letters, self.dim)

    def sample(self, rng: np.random.Generator) -> Array:
        return np.asarray(rng.standard_normal((self.dim, self.letters)) / np.sqrt(self.dim))


@dataclass(frozen=True)
class Distributed(Family):
    """Each letter is a different random choice of `active` ones among `dim` bits."""

    active: int = 3
    dim: int = 26

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, dim=whole("dim", self.dim, 1, MAX_DIM))
        check_size(self.letters, self.dim)
        settle(self, active=whole("active", self.active, 1, self.dim))
        if (codes := math.comb(self.dim, self.active)) < self.letters:
            raise ValueError(
                f"active={self.active} bits in dim={self.dim} make only {codes} different codes, "
                f"and {self.letters} letters need one each; raise dim or change active"
            )

    def sample(self, rng: np.random.Generator) -> Array:
        rows = np.tile(np.arange(self.dim) < self.active, (self.letters, 1))
        return _distinct(lambda: rng.permuted(rows, axis=1), self.letters)


@dataclass(frozen=True)
class DenseBinary(Family):
    """Each letter is a different string of `dim` fair coin flips."""

    dim: int = 26

    def __post_init__(self) -> None:
        super().__post_init__()
        settle(self, dim=whole("dim", self.dim, math.ceil(math.log2(self.letters)), MAX_DIM))
        check_size(self.letters, self.dim)

    def sample(self, rng: np.random.Generator) -> Array:
        return _distinct(lambda: rng.random((self.letters, self.dim)) < 0.5, self.letters)


def _distinct(draw_rows: Callable[[], Array], letters: int) -> Array:
    """Draw rows of bits until `letters` different ones have appeared. Return them as columns."""
    found: dict[bytes, Array] = {}
    while len(found) < letters:
        found |= {row.tobytes(): row for row in draw_rows()}
    return np.array(list(found.values())[:letters], dtype=float).T
