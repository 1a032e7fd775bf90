"""A diagnosis as one HTML file. It fetches nothing, and a user's symbols stay text."""

from collections.abc import Mapping, Sequence
from html import escape

from ietools import plots, style
from ietools.results import Result

LONGEST_LINE = 14  # characters under a bar; the text above the figures has the whole word
ROOMY = 8  # bars that leave room for a short word on one line
PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
body {{ font: 1rem/1.55 system-ui, sans-serif; color: #222832; background: white; }}
main {{ max-width: 44rem; margin: 2rem auto; padding: 0 0.5rem; overflow-wrap: anywhere; }}
h1 {{ font-size: 1.7rem; line-height: 1.25; }}
h2 {{ font-size: 1.2rem; margin-top: 2rem; color: {colour}; }}
#answer {{ font-size: 1.2rem; font-weight: 600; padding: 0 1rem; border-left: solid {colour}; }}
figure {{ margin: 2rem 0; }}
figcaption, footer {{ font-size: 0.9rem; color: #565e69; }}
footer {{ margin-top: 2rem; }}
</style>
</head>
<body><main>
{body}
<footer>Made by ietools. Theorems are numbered as in the book <i>Identity Effects</i>. Those with a
letter are the book's own, and are not peer reviewed.</footer>
</main></body>
</html>
"""


def page(
    sections: Mapping[str, Sequence[str]],
    results: Mapping[str, Result],
    words: Mapping[str, str],
    answer: str,
) -> str:
    """Return the page.

    Args:
        sections: paragraphs of plain text under their headings. The first heading is the title.
        results: the runs of each optimiser.
        words: each probe word in the user's symbols.
        answer: the verdict in one line, which goes under the title.
    """
    parts = []
    for i, (heading, paragraphs) in enumerate(sections.items()):
        tag = "h2" if i else "h1"
        parts.append(f"<{tag}>{escape(heading)}</{tag}>")
        if not i:
            parts.append(f'<p id="answer">{escape(answer)}</p>')
        parts += [f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs]
    for i, (name, result) in enumerate(results.items()):
        figure = plots.ratings(result, title=f"{name}: gap {result.gap:.3f}", margin_t=70)
        crowded = len(result.good) > ROOMY
        figure.update_xaxes(ticktext=[_label(words[probe], crowded) for probe in result.good])
        plot = figure.to_html(
            {"displayModeBar": False}, include_plotlyjs=i == 0, full_html=False, div_id=name
        )
        parts.append(
            f"<figure>{plot}<figcaption>{escape(figure.layout.meta)}</figcaption></figure>"
        )
    title = escape(next(iter(sections)))
    return PAGE.format(title=title, colour=style.BLUE, body="\n".join(parts))


def _label(word: str, crowded: bool) -> str:
    """A long word gets a line for each symbol, and a long symbol is cut at its end."""
    if len(word) <= LONGEST_LINE and not crowded:
        return style.text(word)
    lines = (s if len(s) <= LONGEST_LINE else f"{s[: LONGEST_LINE - 1]}…" for s in word.split(" "))
    return "<br>".join(map(style.text, lines))
