"""Wait until a page of the site, or a slide, has been drawn."""

from playwright.sync_api import Page

# A figure hears of a new size in one frame, and draws in the next.
FRAMES = "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }"
# The fonts of the mathematics are asked for only once it has been laid out.
TEXT = """async () => {
  await window.MathJax?.startup?.promise;
  await new Promise(requestAnimationFrame);
  document.body.getBoundingClientRect();
  await document.fonts.ready;
}"""
PLOTS = """() => [...document.querySelectorAll(".ie-plot")]
  .filter((plot) => plot.checkVisibility() && plot.clientWidth)
  .every((plot) => Math.abs(plot._fullLayout?.width - plot.clientWidth) < 1)"""


def wait(page: Page) -> None:
    """Return once the mathematics is typeset, and every plot on show has filled its place."""
    page.wait_for_load_state()
    page.evaluate(TEXT)
    page.wait_for_function(PLOTS)
    page.evaluate(FRAMES)
