"""Which two symbols of a table come nearest to a symmetry, if training leaves out just those?"""

import numpy as np
import pandas as pd

from ietools._checks import Array
from ietools.encodings import Encoding, check_encoding, check_paired

RECHECKED = 20_000  # the most pairs that are worked out again, term by term


def rank_pairs(code: Encoding) -> pd.DataFrame:
    """List all pairs of symbols, the most nearly symmetric first.

    The columns are ``first``, ``second`` and ``gram_defect``: that of the code with this pair
    unseen and every other symbol seen. For the verdict on a pair, use `diagnose`.
    """
    first, second, defects = pair_defects(code)
    order, names = np.argsort(defects, stable=True), np.array(code.names, dtype=object)
    return pd.DataFrame(
        {
            "first": names[first[order]],
            "second": names[second[order]],
            "gram_defect": defects[order],
        }
    )


def pair_defects(code: Encoding) -> tuple[Array, Array, Array]:
    """Return the letter numbers of each pair, and its Gram defect. The last pair is Y and Z."""
    check_encoding(code)
    check_paired("rank_pairs", code.letters)
    matrix = np.ldexp(code.matrix, -np.frexp(np.abs(code.matrix).max())[1])  # an exact rescaling
    overlaps = matrix.T @ matrix
    lengths = overlaps.diagonal().copy()
    np.fill_diagonal(overlaps, 0)
    i, j = np.triu_indices(code.letters, 1)
    # The sum of (G_ik − G_jk)² over the other letters k, for all pairs from one matrix product.
    products = overlaps @ overlaps.T
    sizes = products[i, i] + products[j, j]
    angles = np.maximum(sizes - 2 * products[i, j] - 2 * overlaps[i, j] ** 2, 0)
    # That subtraction loses the digits of a small sum, and the small sums matter most.
    small = np.flatnonzero((angles < 1e-6 * sizes) & (sizes > 0))
    small = small[np.argsort(angles[small], stable=True)[:RECHECKED]]
    for pair in small.tolist():
        differences = overlaps[i[pair]] - overlaps[j[pair]]
        differences[[i[pair], j[pair]]] = 0
        angles[pair] = differences @ differences
    return i, j, np.sqrt(4 * angles + 2 * (lengths[i] - lengths[j]) ** 2) / lengths.mean()
