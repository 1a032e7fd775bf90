"""Build a few pages of the book, and photograph them: python tools/preview.py book/index.md

Links to pages that are left out cannot be checked here; `make html` checks them.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import drawing
from chromium import launch
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
VIEWS = {"wide": (1280, "light"), "phone": (375, "dark")}
SLICE = 1800  # pixels of page in one picture
EXPECTED = ("myst.xref_missing", "is the number of no statement")


def build(pages: list[Path], out: Path) -> None:
    """Build only these pages, and print the warnings that do not come from leaving others out."""
    first, *others = (page.with_suffix("").as_posix() for page in pages)
    chapters = "chapters:\n" + "".join(f"  - file: {page}\n" for page in others) if others else ""
    (out / "_toc.yml").write_text(f"format: jb-book\nroot: {first}\n{chapters}")
    command = [str(Path(sys.executable).with_name("jupyter-book")), "build", str(ROOT), "-q", "-n"]
    command += ["--toc", str(out / "_toc.yml"), "--path-output", str(out)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    lines = [line for line in done.stderr.splitlines() if not any(map(line.count, EXPECTED))]
    print("\n".join(lines[-80:]))
    if done.returncode:
        sys.exit("The build failed.")


def photograph(page_file: Path, out: Path, views: list[str]) -> None:
    """Save the page in slices, with its solutions open."""
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for view in views:
            width, theme = VIEWS[view]
            page = browser.new_page(viewport={"width": width, "height": SLICE})
            page.set_default_timeout(120_000)
            page.emulate_media(color_scheme="dark" if theme == "dark" else "light")
            page.on("pageerror", lambda error: print("script error:", error))
            page.goto((out / "_build" / "html" / page_file.with_suffix(".html")).as_uri())
            page.evaluate("document.querySelectorAll('.toggle-button').forEach(b => b.click())")
            drawing.wait(page)
            page.wait_for_function("!document.querySelector('[data-state=training]')")
            for i, top in enumerate(range(0, page.evaluate("document.body.scrollHeight"), SLICE)):
                page.evaluate(f"scrollTo({{top: {top}, behavior: 'instant'}})")
                picture = out / f"{page_file.stem}-{view}-{i}.png"
                page.screenshot(path=picture, animations="disabled")
                print(picture)


def main() -> None:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=Path)
    parser.add_argument("--views", nargs="*", choices=VIEWS, default=list(VIEWS))
    arguments = parser.parse_args()
    pages = [page.resolve().relative_to(ROOT) for page in arguments.pages]
    out = ROOT / "_build" / "preview" / "-".join(pages[0].with_suffix("").parts[1:])
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    build(pages, out)
    for page in pages if arguments.views else []:
        photograph(page, out, arguments.views)


if __name__ == "__main__":
    main()
