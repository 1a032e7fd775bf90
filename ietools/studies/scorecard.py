"""Give every finding its verdict, and set the verdicts out as a table."""

import html
from collections import Counter
from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

import pandas as pd

from ietools.results import Interval
from ietools.store.writing import PathLike
from ietools.studies import findings
from ietools.studies.verdicts import VERDICTS, Finding, overall, ranges, verdict, worst
from ietools.style import BLUE, GREEN, GREY, ORANGE, VERMILLION, translucent

COLOURS = dict(zip(VERDICTS, (BLUE, GREEN, GREY, ORANGE, VERMILLION), strict=True))
MOST_LISTED = 2  # more guesses than this are counted, and not listed


def read(folder: PathLike | None = None) -> dict[str, list[Finding]]:
    """Measure each source's findings on the stored runs."""
    return {
        "2016": findings.of_2016(folder),
        "2022": findings.of_2022(folder),
        "2025": findings.of_training(folder) + findings.of_distance(folder),
    }


def score(sources: Mapping[str, Sequence[Finding]], margin: float = 0.1) -> pd.DataFrame:
    """A row for each finding, with its verdict and the least favourable interval of each guess."""
    rows = []
    for source, listed in sources.items():
        for finding in listed:
            least, most = ranges(margin)[finding.claim]
            guesses = {name: worst(found, least, most) for name, found in finding.guesses.items()}
            each = [verdict(interval, least, most) for interval in guesses.values()]
            rows.append(
                {
                    "source": source,
                    "finding": finding.words,
                    "quantity": finding.quantity,
                    "least": least,
                    "most": most,
                    "of": len(next(iter(finding.guesses.values()))),
                    "guesses": guesses,
                    "verdict": overall(each, finding.undefined),
                }
            )
    return pd.DataFrame(rows)


def as_html(card: pd.DataFrame) -> str:
    """Write rows of `score` as a table of two columns, which fits a phone."""
    lines = "".join(
        '<tr><td style="text-align: left; padding: 0.5em 0.3em">'
        f"<strong>{html.escape(row['finding'])}</strong><br>{html.escape(_evidence(row))}</td>"
        '<td style="text-align: center; width: 6.8em; padding: 0.3em; '
        f'background: {translucent(COLOURS[row["verdict"]], 0.25)}">{row["verdict"]}</td></tr>'
        for _, row in card.iterrows()
    )
    return (
        '<table class="dataframe" style="width: 100%; font-size: 0.9rem"><thead><tr>'
        '<th style="text-align: left">Finding</th><th style="text-align: center">Verdict</th>'
        f"</tr></thead><tbody>{lines}</tbody></table>"
    )


def _evidence(row: "pd.Series[Any]") -> str:
    least, most, guesses = row["least"], row["most"], row["guesses"]
    claim = f"{least:g} to {most:g}"
    if inf in (-least, most):
        claim = f"above {least:g}" if most == inf else f"below {most:g}"
    each = {name: verdict(interval, least, most) for name, interval in guesses.items()}
    if len(guesses) == 1:
        found = f"Measured: {_numbers(*guesses.values())}."
    elif len(guesses) <= MOST_LISTED:
        found = " ".join(
            f"{name.capitalize()}: {_numbers(guesses[name])}, {each[name]}." for name in guesses
        )
    else:
        counts = Counter(each.values())
        tally = ", ".join(f"{counts[name]} {name}" for name in VERDICTS if counts[name])
        usual = _numbers(next(iter(guesses.values())))
        found = f"Our usual guess: {usual}. Of {len(guesses)} guesses: {tally}."
    many = f" (worst of {row['of']})" if row["of"] > 1 else ""
    return f"{row['quantity']}{many}, read as {claim}. {found}".replace("-0", "−0")


def _numbers(interval: Interval) -> str:
    return "{:z.2f} ({:z.2f} to {:z.2f})".format(*interval).replace("-", "−")
