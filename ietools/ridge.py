"""The gap of kernel ridge regression, in closed form, and its bounds.

The learner is trained on every pair of seen letters, with the labels 1 and 0 and no intercept. Its
kernel is exp(−gamma × the squared distance), and its ratings may lie outside 0 to 1.
"""

import math

import numpy as np

from ietools._checks import real, whole
from ietools.encodings import Encoding, check_encoding, check_paired
from ietools.symmetry import orbit_distance


def exact_gap(code: Encoding, gamma: float = 0.5, ridge: float = 0.1) -> float:
    """Return the gap of kernel ridge regression, without training it.

    Args:
        code: the encoding, whose last two letters are unseen.
        gamma: how fast the kernel falls with the squared distance.
        ridge: the penalty λ, which scikit-learn's ``KernelRidge`` calls ``alpha``.
    """
    check_encoding(code)
    check_paired("exact_gap", code.letters)
    gamma, ridge = _positive(gamma, ridge)
    codes = code.matrix.T
    kernel = np.exp(-gamma * np.sum((codes[:, None] - codes[:-2]) ** 2, axis=2))
    values, vectors = np.linalg.eigh(kernel[:-2])
    hints = kernel[-2] - kernel[-1]
    return float(np.sum((hints @ vectors) ** 2 / (values**2 + ridge)) / 2)


def ceiling(code: Encoding, gamma: float = 0.5, ridge: float = 0.1) -> float:
    """An upper bound on the gap, from the orbit distance alone."""
    gamma, ridge = _positive(gamma, ridge)
    return gamma * orbit_distance(code) ** 2 / (2 * math.sqrt(ridge))


def rise(letters: int = 26, gamma: float = 0.5, ridge: float = 0.1) -> float:
    """The limit of the mean gap over σ², as the noise σ of a noisy one-hot encoding vanishes."""
    m, (gamma, ridge) = whole("letters", letters, 3), _positive(gamma, ridge)
    r = math.exp(-2 * gamma)
    across, along = (1 - r) ** 2 + ridge, (1 + (m - 3) * r) ** 2 + ridge
    return 4 * (gamma * r) ** 2 * (2 * (m - 3) / across + m / along)


def fall(sigma: float, letters: int = 26, gamma: float = 0.5, ridge: float = 0.1) -> float:
    """An upper bound on the mean gap of a noisy one-hot encoding, which vanishes as σ grows."""
    m, (gamma, ridge) = whole("letters", letters, 3), _positive(gamma, ridge)
    return (m - 2) / ridge * math.pow(1 + 8 * gamma * real("sigma", sigma) ** 2, -m / 2)


def _positive(gamma: float, ridge: float) -> tuple[float, float]:
    return real("gamma", gamma, positive=True), real("ridge", ridge, positive=True)
