"""How values are written beside sliders and on axes."""

import pytest

from ietools.display import label


@pytest.mark.parametrize(
    ("value", "written"),
    [(1e-6, "10⁻⁶"), (3e-12, "3·10⁻¹²"), (1e7, "10⁷"), (0.0001, "0.0001"), ("1e-06", "1e-06")],
)
def test_only_floats_with_an_exponent_become_powers_of_ten(value, written):
    assert label(value) == written
