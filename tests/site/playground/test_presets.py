"""Each preset shows what its caption says, and not by the luck of one seed."""

import numpy as np
import pytest

from booksite.playground import PRESETS

# The range of the mean gap in which each caption holds.
TIES = ("one-hot", "one-cold", "rotated", "faint-sgd", "one-hot-100", "aab")
GAPS = dict.fromkeys(TIES, (-0.1, 0.1))
GAPS |= dict.fromkeys(("one-cell", "noise", "faint-adam", "distributed"), (0.3, 0.7))
GAPS |= {"crowded": (0.7, 1), "enough-letters": (0.85, 1)}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_shows_what_it_says(train, name, seed):
    report = train(PRESETS[name]["settings"] | {"seed": seed})
    probes = np.array(report["probes"])
    gaps = probes[:, 2:] @ [0.5, 0.5, -0.5, -0.5]
    low, high = GAPS[name]
    assert low < gaps.mean() < high
    fitted = report["fitted"] / len(gaps)
    assert 0 < fitted <= 0.5 if name == "one-cold" else fitted >= 0.75
    with_the_rule = ((probes[:, 2:] > 0.5) == [1, 1, 0, 0]).all(axis=1).mean()
    if name == "one-hot":  # the opening page says that the tie is at a high level
        assert probes[:, 2:].mean() > 0.8
    if name == "noise":
        assert np.ptp(gaps) > 0.5
    if name == "crowded":
        assert with_the_rule > 0.5
    if name == "enough-letters":
        assert with_the_rule >= 7 / 8
