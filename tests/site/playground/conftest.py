"""The playground as a reader meets it, opened from disk; and its numerics, without the page."""

import json
import re
from contextlib import contextmanager

import drawing
import pytest
from playwright.sync_api import expect

from booksite.playground import FOLDER, PAGE, SETTINGS
from ietools import mechanisms

# The playground listened first, and so has answered by the time that this hears.
LISTEN = """() => {
    window.followed = false;
    addEventListener("hashchange", () => { window.followed = true }, { once: true });
}"""


class Reader:
    """A Playwright page, with shorthands for the playground on it."""

    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def reach(self, state):
        """Wait for a state, and return the description of the probe words' picture."""
        expect(self.locator(".ie-playground")).to_have_attribute("data-state", state)
        return self.locator(".ie-probes svg").get_attribute("aria-label")

    def button(self, name):
        return self.locator(".ie-playground").get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.locator(".ie-playground").locator(
            f"//label[text()='{name}']//*[self::input or self::select]"
        )

    def enter(self, field, text):
        """Type over a field's text, and press Enter."""
        field.click()
        self.keyboard.press("ControlOrMeta+a")
        self.keyboard.type(text)
        self.keyboard.press("Enter")

    def go(self, settings):
        """Type another hash into the address bar."""
        with self.following():
            self.page.goto(self.page.url.partition("#")[0] + settings)

    def go_back(self):
        with self.following():
            self.page.go_back()

    def go_forward(self):
        with self.following():
            self.page.go_forward()

    @contextmanager
    def following(self):
        """Change the hash within this, and wait until the playground has answered."""
        self.evaluate(LISTEN)
        yield
        self.wait_for_function("followed")

    def reach_address(self, pattern):
        """Wait until the browser reports an address with this pattern in it."""
        expect(self.page).to_have_url(re.compile(pattern))

    def cell(self, letter, row):
        """Where a cell of a 26 × 26 matrix is in the window."""
        box = self.locator(".ie-code canvas").bounding_box()
        side = box["width"] / 26
        return box["x"] + (letter + 0.5) * side, box["y"] + (row + 0.5) * side


@pytest.fixture
def playground(visit, site):
    """A function that opens the playground at a hash. No test may leave a fault behind."""
    all_faults = []

    def open_at(settings="", url=None, **options):
        url = url or (site / f"{PAGE}.html").as_uri()
        page, faults = visit(url + settings, **options)
        all_faults.append(faults)
        drawing.wait(page)
        return Reader(page)

    yield open_at
    assert not any(all_faults)


@pytest.fixture(scope="module")
def js(browser):
    """A function that evaluates JavaScript, in which `given` holds its keyword arguments."""
    page = browser.new_page()
    page.add_script_tag(content=mechanisms.read(*mechanisms.COMMON))
    for name in SETTINGS:
        page.add_script_tag(path=FOLDER / f"{name}.js")

    def evaluate(body, **given):
        script = f"""(text) => {{
            const given = JSON.parse(text), settings = {{ ...Link.DEFAULTS, ...given.settings }};
            return JSON.stringify((() => {{ {body} }})());
        }}"""
        return json.loads(page.evaluate(script, json.dumps(given)))

    yield evaluate
    page.close()


@pytest.fixture(scope="module")
def train(js):
    """A function that trains some settings to the end, and returns the worker's report."""
    body = """const ensemble = new Ensemble(settings);
    while (ensemble.epoch < settings.epochs) ensemble.advance(settings.epochs);
    return ensemble.report(settings.show);"""
    return lambda settings: js(body, settings=settings)
