"""Ratings measured by others, to compare with ours. Nothing here was computed by this package.

Brugiapaglia, Liu and Tupper (2022) published their runs in the GitHub repository
mattjliu/Identity-Effects-Experiments. These are the mean and standard deviation of those with two
hidden layers of 256 units, trained by Adam for 500 epochs.
"""

import pandas as pd

from ietools.results import Result

RUNS = 40
QUANTITIES = ("YY", "ZZ", "YZ", "ZY", "gap")
MEANS = pd.DataFrame(
    {
        "one-hot": (0.349, 0.312, 0.334, 0.324, 0.002),
        "Haar": (0.408, 0.399, 0.400, 0.405, 0.002),
        "3 of 26": (0.838, 0.818, 0.292, 0.298, 0.533),
    },
    QUANTITIES,
)
DEVIATIONS = pd.DataFrame(
    {
        "one-hot": (0.220, 0.262, 0.252, 0.274, 0.082),
        "Haar": (0.213, 0.231, 0.245, 0.263, 0.083),
        "3 of 26": (0.263, 0.285, 0.373, 0.391, 0.223),
    },
    QUANTITIES,
)


def p_values(result: Result, code: str) -> "pd.Series[float]":
    """For each quantity, Welch's test that a result has the mean published for `code`."""
    from scipy.stats import ttest_ind_from_stats

    ours = result.ratings.assign(gap=result.gaps)[list(QUANTITIES)]
    test = ttest_ind_from_stats(
        mean1=ours.mean().to_numpy(),
        std1=ours.std().to_numpy(),
        nobs1=ours.count().to_numpy(),
        mean2=MEANS[code].to_numpy(),
        std2=DEVIATIONS[code].to_numpy(),
        nobs2=RUNS,
        equal_var=False,
    )
    return pd.Series(test.pvalue, QUANTITIES, dtype=float)
