"""Print the built site as one PDF, after tools/figures.py: python tools/pdf.py

The pages are joined into print.html beside the site, which Chromium prints.
"""

import base64
import io
import posixpath
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

import built
import figures
from bs4 import Tag
from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter
from pypdf.generic import Destination, Fit, IndirectObject, NameObject
from sphinx.highlighting import PygmentsBridge

from booksite import extras
from plainbook import needed

PHOTOGRAPH = (
    '<figure><img alt="The playground" src="data:image/png;base64,{}"><figcaption>The playground '
    "after training. In the web edition, the networks train as you watch.</figcaption></figure>"
)


@dataclass(frozen=True)
class Chapter:
    """A page of the site, made ready for paper."""

    number: int
    anchor: str
    title: str
    sections: dict[str, str]
    article: Tag


def anchor(page: str, fragment: str = "") -> str:
    """A place's name in the joined book, where the pages' own names could clash."""
    return f"{page}--{fragment}".removesuffix("--").replace("/", "-")


def point_inwards(articles: dict[str, Tag]) -> None:
    """Make links between pages into links within one document."""
    places = {anchor(name) for name in articles}
    for name, article in articles.items():
        for element in article.select("[id]"):
            element["id"] = place = anchor(name, str(element["id"]))
            places.add(place)
    for name, article in articles.items():
        for link in article.select("a[href]"):
            if (address := urlsplit(str(link["href"]))).scheme:
                continue
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), address.path))
            page = path.removesuffix(".html") if address.path else name
            place = anchor(page, unquote(address.fragment))
            if page in articles:  # a fragment may also be a preset of the playground
                link["href"] = f"#{place if place in places else anchor(page)}"
            else:  # a file to download
                del link["href"]


def photograph(page: Page, site: Path, name: str, article: Tag) -> None:
    """Let each playground of a page finish its training, and put a picture in its place."""
    for number, place in enumerate(article.select(".ie-playground")):
        page.goto((site / "book" / f"{name}.html").as_uri())
        page.add_style_tag(content=".bd-header-article, #pst-back-to-top { display: none }")
        playground = page.locator(".ie-playground").nth(number)
        playground.scroll_into_view_if_needed()
        playground.and_(page.locator("[data-state=finished]")).wait_for(timeout=300_000)
        picture = base64.b64encode(playground.screenshot()).decode()
        place.append(built.parse(PHOTOGRAPH.format(picture)))


def trim(article: Tag) -> None:
    """Cut a page's hidden cells down to what its other cells need."""
    inputs = article.select(".cell_input")
    folds = [each.find_parent("details", class_="above-input") for each in inputs]
    sources = [built.one(each, "pre").get_text() for each in inputs]
    kept = needed.parts([(text, not fold) for text, fold in zip(sources, folds, strict=True)])
    for fold, python in zip(folds, kept, strict=True):
        if fold and python:
            coloured = PygmentsBridge().highlight_block(python, "python")
            fold.replace_with(built.parse(f'<div class="cell_input needed">{coloured}</div>'))
        elif fold:
            fold.decompose()


def chapter(site: Path, number: int, name: str, article: Tag) -> Chapter:
    """Put stills in place of a page's figures, and list its sections."""
    template, folder = built.TEMPLATES.get_template("still.html"), figures.folder(site)
    pairs = zip(article.select(figures.FIGURES), figures.stills(name, article), strict=True)
    for count, (figure, still) in enumerate(pairs, 1):
        text = template.render(still=still, folder=folder.as_uri(), label=f"Figure {count}.")
        figure.replace_with(built.parse(text))
    trim(article)
    for script in article.select("script"):
        script.decompose()
    for details in article.select("details"):
        details["open"] = ""
    sections = {
        str(section["id"]): built.words(heading)
        for section in article.select(":scope > section > section[id]")
        if (heading := section.find("h2"))
    }
    return Chapter(number, anchor(name), built.words(built.one(article, "h1")), sections, article)


def compose(page: Page, site: Path) -> dict[str, list[Chapter]]:
    """The chapters of each part."""
    parts = built.parts(site)
    articles = {name: built.article(site, name) for names in parts.values() for name in names}
    point_inwards(articles)
    for name, article in articles.items():
        photograph(page, site, name, article)
    made = {name: chapter(site, i, name, body) for i, (name, body) in enumerate(articles.items())}
    return {part: [made[name] for name in names] for part, names in parts.items()}


def places(book: PdfReader) -> dict[str, tuple[int, Destination]]:
    """The page, counted from 0, and the position of everything that the book links to."""
    return {
        name.removeprefix("/"): (book.get_destination_page_number(place) or 0, place)
        for name, place in book.named_destinations.items()
    }


def bind(book: PdfReader, front: PdfReader, parts: dict[str, list[Chapter]]) -> PdfWriter:
    """Put the numbered contents in place of the blank ones, under their links. Add bookmarks."""
    writer, where = PdfWriter(book, incremental=True), places(book)
    for page, numbered in zip(writer.pages, front.pages, strict=False):
        for key in ("/Contents", "/Resources"):
            page[NameObject(key)] = numbered.raw_get(key).clone(writer)

    def mark(title: str, name: str, parent: IndirectObject | None = None) -> IndirectObject:
        number, place = where[name]
        return writer.add_outline_item(
            title=title,
            page_number=number,
            parent=parent,
            fit=Fit.xyz(top=place.top),
            is_open=False,
        )

    mark("Contents", "contents")
    for part, chapters in parts.items():
        outer = mark(part, chapters[0].anchor) if part else None
        for each in chapters:
            inner = mark(each.title, each.anchor, outer)
            for name, title in each.sections.items():
                mark(title, name, inner)
    writer.page_mode = "/UseOutlines"
    return writer


def write(site: Path) -> Path:
    """Print the book into the site, and link the site to it."""
    if not (figures.folder(site) / "index.html").exists():
        raise FileNotFoundError("The figures are not drawn: run `python tools/figures.py`.")
    template, source = built.TEMPLATES.get_template("print.html"), site.parent / "print.html"
    with built.browser_page() as page:
        parts, static = compose(page, site), (site / "_static").as_uri()
        text = template.render(parts=parts, static=static, assets=built.ASSETS.as_uri())
        source.write_text(text, "utf-8")
        page.emulate_media(media="print")
        page.goto(source.as_uri())
        if faults := page.evaluate("paper.prepare()"):
            raise ValueError("\n".join(["The book cannot be printed:", *faults]))
        book = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))
        # Page numbers are known only now. To print just the contents again takes a moment.
        numbers = {name: number + 1 for name, (number, _) in places(book).items()}
        page.evaluate("(numbers) => paper.keepContents(numbers)", numbers)
        front = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))
    bind(book, front, parts).write(site / extras.PDF)
    extras.offer(site)
    return site / extras.PDF


if __name__ == "__main__":
    built.command(write, __doc__)
