"""The address always holds the experiment, whichever links the reader follows."""

import re

import pytest
from playwright.sync_api import expect

MINE = "#v=1&code=noisy&noise=0.25&runs=2&epochs=10&pin=0,0&edits=1,2,3"


def skip(page):
    page.keyboard.press("Tab")
    expect(page.get_by_text("Skip to main content")).to_be_focused()
    page.keyboard.press("Enter")


def heading(page):
    page.locator("#things-to-try > h2").hover()
    page.locator("#things-to-try > h2 a").click()


def contents(page):
    page.locator(".bd-sidenav a[href='#']").click()


@pytest.mark.parametrize(
    ("follow", "ending"),
    [
        (skip, "&at=main-content"),
        (heading, "&at=things-to-try"),
        (contents, ""),
        (lambda page: page.go("#take-it-with-you"), "&at=take-it-with-you"),
    ],
)
def test_a_link_within_the_page_keeps_the_settings(playground, follow, ending):
    page = playground(MINE)
    ratings = page.reach("finished")
    workers = []
    page.on("worker", lambda worker: workers.append(worker))
    with page.following():
        follow(page)
    kept = f"noise=0.25&.*&edits=1,2,3{ending}$"
    page.reach_address(kept)
    page.go_back()
    page.reach_address(f"{re.escape(MINE)}$")
    page.go_forward()
    page.reach_address(kept)
    assert page.reach("finished") == ratings and not workers
    page.reload()
    assert page.reach("finished") == ratings


def test_a_headings_address_opens_at_the_heading(playground):
    page = playground("#things-to-try", reduced_motion="reduce")
    title = page.locator("#things-to-try > h2")
    expect(title).to_be_in_viewport()
    page.button("3 of 7").click()
    heading(page)
    page.reach_address("dim=7&.*at=things-to-try$")
    other = playground(url=page.evaluate("location.href"), reduced_motion="reduce")
    expect(other.locator("#things-to-try > h2")).to_be_in_viewport()
    expect(other.button("3 of 7")).to_have_attribute("aria-pressed", "true")
    page.go_back()
    page.go_back()
    expect(page.button("One-hot")).to_have_attribute("aria-pressed", "true")


def test_back_and_forward_restore_each_experiment(playground):
    page = playground(reduced_motion="reduce")
    page.button("Noise").click()
    page.button("Noise").click()
    page.locator("table a[href='#preset=rotated']").click()
    expect(page.button("Rotated")).to_have_attribute("aria-pressed", "true")
    for move, name in (("back", "Noise"), ("back", "One-hot"), ("forward", "Noise")):
        getattr(page, f"go_{move}")()
        expect(page.button(name)).to_have_attribute("aria-pressed", "true")


def test_the_tables_link_to_the_present_preset_goes_back_to_its_start(playground):
    page = playground("#preset=noise", reduced_motion="reduce")
    page.button("Step").click()
    expect(page.locator(".ie-epoch")).to_have_text("Epoch 1 of 100")
    page.locator("table a[href='#preset=noise']").click()
    expect(page.button("Noise")).to_be_in_viewport()
    expect(page.locator(".ie-epoch")).to_have_text("Epoch 0 of 100")
    page.keyboard.press("Tab")
    expect(page.button("One-hot")).to_be_focused()
