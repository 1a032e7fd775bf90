"""Draw every figure of the built site, in figures/ beside it: python tools/figures.py

An explorer becomes an SVG, where its sliders open. A mechanism is photographed as it opens.
figures/index.html gives the captions.
"""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import built
from bs4 import Tag
from playwright.sync_api import Page

from ietools.mechanisms import Mechanism

FIGURES = "figure.ie-explorer, figure.ie-mechanism"
WIDTH = 720  # pixels, as on the site, where at most two panels share a row
DRAW = """({ data, layout, template, width }) => Plotly.toImage({ data, layout: {
  ...layout, template, margin: { t: 10, ...layout.margin }, font: { ...layout.font, color: "#222" },
  paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)",
} }, { format: "svg", width, height: layout.height })"""


@dataclass(frozen=True)
class Panel:
    """One plot: plotly's parts and a width, or the name of a mechanism and a width."""

    file: str
    title: str
    plot: dict[str, Any]


@dataclass(frozen=True)
class Still:
    """An explorer at one position of its sliders."""

    name: str
    caption: str
    settings: dict[str, str]
    panels: list[Panel]


def stills(page: str, article: Tag) -> list[Still]:
    """The stills of a page's figures, in order."""
    return [
        still(figure, f"{page.replace('/', '-')}-{number}")
        for number, figure in enumerate(article.select(FIGURES), 1)
    ]


def still(figure: Tag, name: str) -> Still:
    """Pick from an explorer the frame at which it opens."""
    caption = built.words(built.one(figure, "figcaption"))
    if mechanism := figure.get("data-name"):
        panel = Panel(f"{name}.png", "", {"mechanism": mechanism, "width": WIDTH})
        return Still(name, caption, {}, [panel])
    stored = json.loads(built.one(figure, "script").string or "")
    position, settings = 0, {}
    for control, values in zip(figure.select(".ie-sliders > *"), stored["sliders"], strict=True):
        index = int(str(built.one(control, "[type=range], [checked]")["value"]))
        position = position * len(values) + index
        settings[built.words(built.one(control, "span"))] = values[index]
    frame, panels = stored["frames"][position], []
    for i, panel in enumerate(frame):
        alone = i == len(frame) - 1 and i % 2 == 0
        plot = {
            "data": [stored["parts"][number] for number in panel["data"]],
            "layout": stored["parts"][panel["layout"]],
            "template": {"layout": stored["parts"][panel["template"]].get("layout", {})},
            "width": WIDTH if alone else WIDTH // 2,
        }
        letter = chr(ord("a") + i) if len(frame) > 1 else ""
        panels.append(Panel(f"{name}{letter}.svg", panel["title"], plot))
    return Still(name, caption, settings, panels)


def folder(site: Path) -> Path:
    """Where the figures of a site go."""
    return site.parent / "figures"


def draw(page: Page, panel: Panel, out: Path) -> None:
    """Write a panel's file, with the help of a page that has plotly."""
    if "mechanism" in panel.plot:
        own = page.context.new_page()
        own.set_content(Mechanism(panel.plot["mechanism"]).page())
        own.add_style_tag(content=f"body {{ width: {WIDTH}px }} .ie-controls {{ display: none }}")
        own.locator(".ie-stage").screenshot(path=out / panel.file)
        own.close()
    else:
        plot = json.dumps(panel.plot)  # far quicker to hand over than nested lists
        address = page.evaluate(f"(text) => ({DRAW})(JSON.parse(text))", plot)
        (out / panel.file).write_text(unquote(address.partition(",")[2]), "utf-8")


def write(site: Path) -> Path:
    """Draw the figures, and return their folder."""
    shutil.rmtree(out := folder(site), ignore_errors=True)
    out.mkdir()
    chapters = {}
    with built.browser_page() as page:
        page.add_script_tag(path=site / "_static" / "plotly.min.js")
        for name in (name for names in built.parts(site).values() for name in names):
            article = built.article(site, name)
            chapters[built.words(built.one(article, "h1"))] = found = stills(name, article)
            for panel in (panel for each in found for panel in each.panels):
                draw(page, panel, out)
    index = built.TEMPLATES.get_template("figures.html").render(chapters=chapters)
    (out / "index.html").write_text(index, "utf-8")
    return out


if __name__ == "__main__":
    built.command(write, __doc__)
