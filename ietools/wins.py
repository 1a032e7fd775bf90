"""The share of (good, bad) pairs that ratings put in the right order, beyond mere rounding."""

import numpy as np

from ietools._checks import Array

SINGLE, DOUBLE = 1e-6, 1e-12  # how far rounding may move a score, as a share of a run's largest


def share_won(ratings: Array, good: Array, bad: Array) -> float:
    """The wins of one run, with a half for each tie. `good` and `bad` are places in `ratings`."""
    scores, slack = _scores(ratings)
    others, own = np.sort(scores[bad]), scores[good]
    beaten = others.searchsorted(own - slack[good])
    reached = others.searchsorted(own + slack[good], "right")
    return float((beaten + reached).mean() / (2 * len(bad)))


def _scores(ratings: Array) -> tuple[Array, Array]:
    """The numbers that the learner rounded, and how far that may have moved each.

    Their digits show whether it worked in single precision.
    """
    from scipy.special import expit, logit

    single = np.array_equal(ratings, _in_single(ratings))
    if not ((ratings >= 0) & (ratings <= 1)).all():
        return ratings, np.full(len(ratings), (SINGLE if single else DOUBLE) * abs(ratings).max())
    # A probability comes from a logit, so two tiny ones may still differ for a reason.
    inside = ratings.clip(np.finfo(float).tiny, np.nextafter(1, 0))
    logits, last_digit = logit(inside), np.finfo("float32" if single else float).eps
    single = single or np.allclose(expit(_in_single(logits)), inside, 1e-14, 1e-300)
    largest = abs(logits[inside == ratings]).max(initial=0)
    slack = max(SINGLE * largest * single, DOUBLE * max(largest, 1))
    # Close to 1, the rating's own last digit is a long step in its logit.
    return logits, slack + np.log1p(2 * last_digit / (1 - inside))


def _in_single(values: Array) -> Array:
    with np.errstate(over="ignore"):
        return values.astype("float32").astype(float)
