"""The chapters as notebooks: how the build runs them, and how a reader gets to."""

import html
import json
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from myst_nb.core.execute.inline import ModifiedNotebookClient
from myst_nb.ext.eval import EvalRoleAny
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from booksite import repository
from plainbook import PageError, pages, running, values


class _Quoted(EvalRoleAny):  # type: ignore[misc]
    """The role {eval}, which also notes each number, so that the notebooks quote the same."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        shown, messages = super().run()
        if not messages:
            text = "".join(node.astext() for node in shown)
            self.document.settings.env.temp_data.setdefault("quoted", []).append((self.text, text))
        return shown, messages


def run_hidden_cells(app: Sphinx, name: str, source: list[str]) -> None:
    """Run a `remove-cell` in its turn: myst-nb runs it only once a later cell is shown."""
    tag = r"(?m)^(:?tags: *\[.*?)[\"']?remove-cell[\"']?"
    source[0] = re.sub(tag, r"\1remove-input, remove-output", source[0])


def configure(app: Sphinx, config: Config) -> None:
    """Tell the kernels that they are building the book, and settle the repository's address."""
    os.environ["IETOOLS_MODE"] = "html"
    ModifiedNotebookClient.kernel_manager_class = running.EncryptedKernels
    setting = config.html_theme_options.pop("repository_url", "")  # the theme knows three hosts
    config.html_context["repository"] = repository.address(setting, Path(app.srcdir))
    app.add_role("eval", _Quoted(), override=True)
    app.connect("doctree-read", keep_numbers)


@cache
def _book(app: Sphinx) -> pages.Book:
    return pages.Book(
        root=Path(app.srcdir),
        toc=Path(app.srcdir, app.config.external_toc_path),
        cache=Path(app.outdir).parent / "values",
        repository=app.config.html_context["repository"],
        branch=app.config.html_theme_options["repository_branch"],
        website=app.config.html_baseurl,
        alone=True,
    )


def keep_numbers(app: Sphinx, doctree: nodes.document) -> None:
    """Cache a page's numbers, so that neither its download nor `make lab` runs it again."""
    if quoted := app.env.temp_data.get("quoted"):
        book, name = _book(app), app.env.docname
        with suppress(PageError):  # `write_downloads` reports it
            cells = book.cells(name)
            if [q for cell in cells for q in cell.quotes] == [q for q, _ in quoted]:
                values.keep(book.source(name), cells, book.cache, [text for _, text in quoted])


def outdated(app: Sphinx, env: BuildEnvironment, *_: Any) -> list[str]:
    """Run every chapter, as Sphinx cannot see what they read, unless `make update` knows better."""
    return [] if os.environ.get("IETOOLS_ONLY_EDITED") else chapters(env)


def chapters(env: BuildEnvironment) -> list[str]:
    """The pages with code."""
    return [name for name in env.found_docs if "kernelspec" in env.metadata.get(name, {})]


def report_tracebacks(app: Sphinx, doctree: nodes.document) -> None:
    """Warn of an error raised while a result was displayed, which does not fail its cell."""
    for cell in doctree.findall(nodes.container):
        if "cell" in cell["classes"] and "tag_raises-exception" not in cell["classes"]:
            for block in cell.findall(nodes.literal_block):
                if "traceback" in block["classes"]:
                    logging.getLogger(__name__).warning(block.astext(), location=cell)


def invite(app: Sphinx, name: str, template: str, page: dict[str, Any], _: Any) -> None:
    """Under a chapter's title, say how to run it: on Binder if the repository is known."""
    if name not in chapters(app.env):
        return
    file, address = f"notebooks/{pages.path(name)}", page["repository"]
    download = html.escape(page["pathto"](f"_sources/{name}.ipynb", 1))
    page["ipynb_source"] = f"{name}.ipynb"  # the theme's download button
    binder, clone, where = "", "", "In your copy of the book's repository"
    if address:
        branch = app.config.html_theme_options["repository_branch"]
        link = repository.binder_link(address, branch, file)
        rocket = {"icon": "fas fa-rocket", "tooltip": "Launch on Binder", "label": "binder-button"}
        page["header_buttons"].insert(0, {"type": "link", "url": link, **rocket})
        binder = f'<a class="ie-binder" href="{html.escape(link)}">Run this page on Binder</a>'
        clone = html.escape(f"git clone {address}\ncd {address.rpartition('/')[2]}\n")
        where = "With git, make and Python 3.11 to 3.14"
    note = (
        f'<div class="ie-run">{binder}<details><summary>Run it on your computer</summary>'
        f"<p>{where}:</p><pre>{clone}make lab</pre><p>Open <code>{html.escape(file)}</code> and "
        "choose <em>Run › Run All Cells</em>. You can then change any setting and train afresh."
        f'</p><p>Or <a href="{download}" download>download this notebook</a> alone. It says what '
        "to install.</p></details></div>"
    )
    page["body"] = page["body"].replace("</h1>", f"</h1>{note}", 1)


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    """Offer each chapter as a notebook without outputs: the site's plots draw only in the site."""
    if error is None and app.builder.format == "html":
        for name in chapters(app.env):
            try:
                notebook = _book(app).notebook(name)
            except PageError as fault:
                logging.getLogger(__name__).warning(str(fault), location=name)
                continue
            file = Path(app.outdir, "_sources", f"{name}.ipynb")
            file.write_text(json.dumps(notebook, indent=1), "utf-8")
