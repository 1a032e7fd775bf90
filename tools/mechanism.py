"""Photograph a figure of the mechanism, without building the book: python tools/mechanism.py wires

It is shown wide and light, and as on a phone in the dark.
"""

import argparse

import built
from chromium import launch
from playwright.sync_api import sync_playwright

from ietools.mechanisms import NAMES, Mechanism

VIEWS = {"wide": (752, "light", "#fff"), "phone": (375, "dark", "#14181e")}


def main() -> None:
    """Read the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=NAMES)
    parser.add_argument("scripts", nargs="*", help="JavaScript that changes the figure, `m`")
    arguments = parser.parse_args()
    out = built.ROOT / "_build" / "mechanisms"
    with sync_playwright() as playwright:
        browser = launch(playwright)
        for view, (width, theme, paper) in VIEWS.items():
            page = browser.new_page(viewport={"width": width, "height": 1400})
            page.on("pageerror", lambda error: print("script error:", error))
            page.set_content(Mechanism(arguments.name).page())
            page.evaluate(f"document.documentElement.dataset.theme = '{theme}'")
            page.add_style_tag(content=f"body {{ background: {paper} }}")
            figure = page.locator("figure")
            for number, script in enumerate(["", *arguments.scripts]):
                figure.evaluate(f"({{ mechanism: m }}) => {{ {script}; m.paint() }}")
                figure.screenshot(path=(file := out / f"{arguments.name}-{view}-{number}.png"))
                print(file)


if __name__ == "__main__":
    main()
