"""The page with other numbers of letters than 26."""

import numpy as np
import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("width", [375, 1280])
def test_with_100_letters_any_cell_can_be_read_and_edited(playground, width):
    page = playground("#preset=enough-letters&runs=1", width=width)
    page.reach("finished")
    canvas = page.locator(".ie-map canvas")
    pixels = canvas.evaluate("c => [...c.getContext('2d').getImageData(0, 0, 108, 108).data]")
    red, _, blue, _ = np.reshape(pixels, (108, 108, 4)).transpose(2, 0, 1)  # Y and Z take 5 each
    assert (blue > red).diagonal()[:98].all() and (blue > red).mean() < 0.2

    reading, side = page.locator(".ie-map .ie-reading"), canvas.bounding_box()["width"]
    canvas.click(position={"x": side - 6, "y": side - 20}, force=True)
    expect(reading).to_contain_text("YZ (bad, unseen)")
    page.field("Down").select_option("B5")
    page.field("Across").select_option("B5")
    expect(reading).to_contain_text("B5B5 (good, in training)")

    page.field("Letter").select_option("C4")
    page.enter(page.field("Row"), "16")
    page.enter(page.field("Value"), "2")
    page.reach_address("&letters=100&.*&edits=74,15,2$")
    expect(page.locator(".ie-verdict")).to_contain_text("No linear map swaps Y and Z")


def test_the_sliders_reach_both_ends_of_the_alphabet(playground):
    page = playground("#v=1&runs=1&epochs=1&width=4")
    for key, letters in (("End", 200), ("Home", 4)):
        page.field("Letters").press(key)
        page.reach_address(f"&letters={letters}&")
        page.reach("finished")
        expect(page.locator(".ie-code option")).to_have_count(letters)
        expect(page.locator(".ie-map .ie-reading")).to_contain_text("YY (good, unseen)")
        expect(page.locator(".ie-verdict")).to_contain_text("YY and YZ must tie")
    page.field("Dimension").press("Home")
    page.reach_address("code=gaussian.*&dim=2&")
