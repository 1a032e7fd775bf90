"""The rules that turn a published finding and our intervals into a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf

from ietools._checks import real
from ietools.results import Interval

HELD, UNDECIDED, NOT_HELD = "held", "undecided", "not held"
DEPENDS, NOT_COMPARABLE = "depends on an unstated setting", "not comparable"
VERDICTS = (HELD, DEPENDS, UNDECIDED, NOT_COMPARABLE, NOT_HELD)


@dataclass(frozen=True)
class Finding:
    """A source's claim that a quantity lies in a range.

    Attributes:
        words: the claim.
        quantity: what we measure to test it.
        claim: the name of the range, one of the keys of `ranges`.
        guesses: for each guess at what the source leaves unstated, the interval of every
            experiment that the claim covers. The book's usual guess comes first.
        undefined: the largest share of codes, in any one experiment, that lack the quantity.
    """

    words: str
    quantity: str
    claim: str
    guesses: Mapping[str, Sequence[Interval]]
    undefined: float = 0.0


def ranges(margin: float) -> dict[str, tuple[float, float]]:
    """The ends of each range. `margin` is the largest rating or loss that counts as nothing."""
    margin = real("margin", margin, positive=True)
    return {
        "none": (-margin, margin),
        "some": (margin, inf),
        "positive": (0, inf),
        "above half": (0.5, inf),
        "below half": (-inf, 0.5),
        "about 0.3": (0.3 - margin, 0.3 + margin),
        "about 0.5": (0.5 - margin, 0.5 + margin),
        "about 0.3 to 0.5": (0.3 - margin, 0.5 + margin),
        "same size": (0.5, 2),
        "larger": (2, inf),
        "not smaller": (0.5, inf),
    }


def verdict(interval: Interval, least: float, most: float) -> str:
    if least < interval.low and interval.high < most:
        return "held"
    if interval.high < least or most < interval.low:
        return "not held"
    return "undecided"


def worst(intervals: Sequence[Interval], least: float, most: float) -> Interval:
    """The least favourable interval: by its verdict, and then by how far out it reaches."""

    def badness(interval: Interval) -> tuple[int, float]:
        rank = VERDICTS.index(verdict(interval, least, most))
        return rank, max(least - interval.low, interval.high - most)

    return max(intervals, key=badness)


def overall(verdicts: Sequence[str], undefined: float = 0.0) -> str:
    """Join the verdicts under each guess, of which the book's usual guess comes first."""
    if undefined > 0.5:
        return NOT_COMPARABLE
    if NOT_HELD not in verdicts:
        return verdicts[0]  # a lucky guess cannot promote a finding
    if HELD in verdicts:
        return DEPENDS
    return UNDECIDED if UNDECIDED in verdicts else NOT_HELD
