"""The limits are on the size of the work, so that many letters in few dimensions are allowed."""

import numpy as np
import pytest

import ietools as ie
from ietools import ridge

MANY = ie.Gaussian(dim=2, letters=20_000).draw()


def test_a_network_trains_on_thousands_of_letters():
    result = ie.run(ie.Gaussian(dim=10, letters=3756), ie.MLP((4,), epochs=2), runs=2, jobs=1)
    assert result.runs == 2 and result.ratings.notna().all(axis=None)


def test_work_that_is_linear_in_the_letters_is_done():
    assert not ie.swap(MANY).exists and ie.gram_defect(MANY) > 0
    assert ie.orbit_distance(MANY) == pytest.approx(np.linalg.norm(MANY.matrix[:, -2:] @ [1, -1]))
    assert "20,000 symbols" in str(ie.diagnose(MANY, train=False))
    assert ie.plots.code(MANY).data[0].z.shape == (2, 20_000)
    assert ie.Task(letters=20_000).counts() == (19_998, 39_996)
    assert ie.DenseBinary(dim=12, letters=4096).draw().matrix.sum() == 12 * 2048


@pytest.mark.parametrize(
    "work",
    [
        lambda code: code.gram,
        ie.plots.gram,
        ie.rank_pairs,
        ridge.exact_gap,
        lambda code: ie.swap_distances([code.matrix]),
        lambda code: ie.diagnose(code, ie.Task(unseen=5000), train=False),
    ],
)
def test_work_on_every_pair_of_many_letters_is_refused(work):
    with pytest.raises(ValueError, match=r"every pair.*4,096"):
        work(MANY)


@pytest.mark.parametrize("family", [ie.OneHot, ie.OneCold, ie.NoisyOneHot, ie.Haar])
def test_a_family_with_a_dimension_a_letter_is_refused_before_it_is_drawn(family):
    assert family(letters=3162).letters == 3162
    with pytest.raises(ValueError, match=r"letters=3,163.*10,000,000"):
        family(letters=3163)


@pytest.mark.parametrize("family", [ie.Gaussian, ie.Distributed, ie.DenseBinary])
def test_a_family_is_limited_by_the_entries_of_its_matrix(family):
    assert family(dim=4096, letters=2000).dim == 4096
    with pytest.raises(ValueError, match="10,000,000"):
        family(dim=4096, letters=3756)


def test_a_matrix_is_limited_by_its_entries():
    with pytest.raises(ValueError, match="10,000,000"):
        ie.Encoding(np.broadcast_to(0.0, (101, 100_000)))
