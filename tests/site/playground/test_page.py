"""The playground as a reader meets it: in the built book, opened from disk."""

import re

import numpy as np
from playwright.sync_api import expect

import ietools as ie
from booksite.playground import PAGE, PRESETS

QUICK = "#v=1&runs=2&epochs=20"


def test_it_trains_in_a_worker_and_replays_and_reseeds(playground):
    page = playground("#preset=noise&runs=3&epochs=50")
    first = page.reach("finished")
    assert len(page.workers) == 1
    page.button("Replay").click()
    assert page.reach("finished") == first
    page.button("New seed").click()
    assert page.reach("finished") != first
    page.reach_address("&seed=1&")


def test_pause_and_step(playground):
    page = playground("#v=1&epochs=5000")
    page.button("Pause").click()
    page.reach("paused")
    epoch = int(page.locator(".ie-epoch").inner_text().split()[1])
    page.button("Step").click()
    expect(page.locator(".ie-epoch")).to_have_text(f"Epoch {epoch + 1} of 5000")
    page.reach("paused")
    page.button("Play").click()
    expect(page.locator(".ie-epoch")).not_to_have_text(f"Epoch {epoch + 1} of 5000")


def test_the_map_paints_the_ratings(playground):
    page = playground("#preset=crowded&runs=2")
    page.reach("finished")
    pixels = page.locator(".ie-map canvas").evaluate(
        "canvas => [...canvas.getContext('2d').getImageData(0, 0, 26, 26).data]"
    )
    red, _, blue, _ = np.reshape(pixels, (26, 26, 4)).transpose(2, 0, 1)
    assert (blue > red).diagonal()[:24].all() and (blue > red).mean() < 0.3
    page.locator(".ie-map svg").press("ArrowRight")
    expect(page.locator(".ie-map .ie-reading")).to_contain_text("YZ (bad, unseen) is rated")
    page.field("Show").select_option("the mean of all")
    expect(page.locator(".ie-map figcaption")).to_contain_text("averaged")
    page.reach_address("&show=0")


def test_by_keyboard_an_edit_reaches_the_diagnosis_the_link_and_python(playground):
    page = playground(QUICK, permissions=["clipboard-read", "clipboard-write"])
    expect(page.locator(".ie-verdict")).to_contain_text("must tie on average, under SGD and under")
    page.get_by_label("Width").press("ArrowLeft")
    page.button("Copy as Python").focus()
    for key in ("Tab", "ArrowUp", "Space", "ArrowRight", "Enter", "-", "2", ".", "5", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".ie-code svg")).to_be_focused()
    ratings = page.reach("finished")
    matrix = np.eye(26)
    matrix[23, 24:] = 1, -2.5
    code = ie.Encoding(matrix)
    facts = ["exists", f"{ie.swap(code).distance:.3g}", f"{ie.gram_defect(code):.3g}"]
    expect(page.locator(".ie-diagnosis dd")).to_have_text(facts)

    page.button("Copy as Python").press("Enter")
    expect(page.locator(".ie-copied")).to_contain_text("Copied")
    exec(page.evaluate("navigator.clipboard.readText()"), names := {})
    assert (names["code"].matrix == matrix).all() and names["network"].hidden == (16, 16)
    assert names["result"].runs == 2

    page.button("Copy link").press("Enter")
    expect(page.locator(".ie-copied textarea")).to_have_value(re.compile("^file:"))
    expect(page.locator(".ie-copied")).to_contain_text("Copied")
    expect(page.page).to_have_url(link := page.evaluate("navigator.clipboard.readText()"))
    assert playground(url=link).reach("finished") == ratings

    page.field("Encoding").select_option("haar")  # this drops the edits; Back restores them
    expect(page.locator(".ie-verdict")).to_contain_text("Adam is not bound")
    page.go_back()
    expect(page.locator(".ie-diagnosis dd")).to_have_text(facts)


def test_on_a_phone_a_tap_chooses_a_cell(playground):
    page = playground(QUICK, width=375, height=700, has_touch=True, is_mobile=True)
    page.get_by_text("Settings", exact=True).tap()
    page.get_by_label("Noise σ").fill("10")
    page.reach_address(r"code=noisy&noise=0\.1&")
    matrix = page.locator(".ie-code svg")
    scale = matrix.bounding_box()["width"] / 279
    matrix.tap(position={"x": (16 + 25) * scale, "y": (13 + 55) * scale})
    page.button("Flip").tap()
    page.reach_address("&pin=0,0&edits=2,5,1$")
    page.button("Undo all").tap()
    expect(page.page).not_to_have_url(re.compile("edits"))


BAD_LINKS = {
    "#v=2&code=haar": "v=1",
    "#code=haar": "v=1",
    "#%E0%A4%A": "v=1",
    "#preset=constructor": "no preset “constructor”",
    "#v=1&__proto__=1": "no setting “__proto__”",
    "#v=1&code=<img src=x onerror=alert(1)>": "“<img src=x onerror=alert(1)>”",
    "#v=1&width=1e9": "width must be a whole number from 1 to 256",
    "#v=1&letters=201": "letters must be a whole number from 4 to 200",
    "#v=1&letters=6&code=gaussian&pin=0,0&edits=6,0,1": "outside the code matrix",
    "#v=1&noise=": "noise must be a number",
    "#v=1&runs=2&show=3": "show must not",
    "#v=1&edits=0,0,1": "needs pin",
    "#v=1&pin=0,0&edits=0,26,1": "outside the code matrix",
    "#v=1&pin=0,0&edits=0,0,NaN": "Number 3 of edits",
    "#v=1&pin=0,0&edits=" + "0,0,1;" * 20_000: "longer than",
}


def test_a_bad_link_gets_a_message_and_the_defaults(playground):
    page = playground("#v=1&pattern=<b>", reduced_motion="reduce")
    message = page.locator(".ie-message")
    expect(message).to_contain_text("“<b>”")
    for link, cause in BAD_LINKS.items():
        page.button("Rotated").click()
        with page.following():
            page.evaluate("link => { location.hash = link }", link)
        expect(message).to_contain_text(cause)
        expect(message).to_contain_text("default settings")
        expect(page.button("One-hot")).to_have_attribute("aria-pressed", "true")
        expect(message.locator("*")).to_have_count(0)


def test_impossible_settings_and_divergence_are_reported(playground):
    page = playground(QUICK)
    impossible = {
        "code=distributed&active=2&dim=7": "2 active bits in 7 dimensions give 21",
        "code=distributed&active=9&dim=7": "give 0",
        "code=dense&dim=4": "4 bits give 16",
        "code=dense&dim=6&letters=100": "100 different codes, and 6 bits give 64",
        "pattern=ABBA&letters=200": "too much for a browser",
        "letters=30&pin=0,0&edits=24,24,0;24,0,1": "A and A2 have the same code",
        "pin=0,0&edits=24,24,0;24,25,1": "Y and Z have the same code",
        "pattern=AAB&width=256&runs=40": "too much for a browser",
    }
    for settings, cause in impossible.items():
        page.go(f"#v=1&{settings}")
        expect(page.locator(".ie-status")).to_contain_text(cause)
        page.reach("stopped")
        expect(page.locator(".ie-gap")).to_be_hidden()
    page.go("#v=1&code=noisy&noise=1000&rate=100&epochs=1")
    expect(page.locator(".ie-status")).to_contain_text("16 diverged")
    expect(page.locator(".ie-gap")).to_have_text("Gap none")
    expect(page.locator(".ie-message")).to_be_empty()


def test_with_reduced_motion_it_waits_and_then_shows_only_the_end(playground):
    page = playground("#preset=noise&runs=2", reduced_motion="reduce")
    start = page.reach("paused")
    page.locator(".ie-probes svg").evaluate("""svg => {
        window.pictures = new Set();
        new MutationObserver(() => pictures.add(svg.ariaLabel)).observe(svg, { attributes: true });
    }""")
    page.button("Play").click()
    end = page.reach("finished")
    assert set(page.evaluate("[...pictures]")) - {start} == {end}


def test_the_page_links_to_every_preset_and_its_headings_leave_it_alone(playground):
    page = playground("#things-to-try", reduced_motion="reduce")
    expect(page.locator(".ie-message")).to_be_empty()
    for name, preset in PRESETS.items():
        page.locator(f".bd-article table a[href='#preset={name}']").click()
        expect(page.locator(".ie-notice")).to_contain_text(preset["notice"])
        expect(page.locator(".ie-notice")).to_be_in_viewport()
    with page.following():
        page.locator("#things-to-try > h2 a").dispatch_event("click")
    expect(page.locator(".ie-notice")).to_contain_text(preset["notice"])
    expect(page.locator(".ie-message")).to_be_empty()


def test_the_opening_page_has_a_small_one_and_a_link_to_a_preset(playground, site_url):
    page = playground(url=f"{site_url}/book/index.html")
    page.reach("paused")
    page.locator(".ie-map").scroll_into_view_if_needed()
    one_hot = page.reach("finished")
    page.button("3 of 7").click()
    assert page.reach("finished") != one_hot
    assert "#" not in page.evaluate("location.href")
    page.locator(".bd-article a[href$='#preset=noise']").first.click()
    page.reach_address(f"{PAGE}.html#preset=noise$")
    expect(page.button("Noise")).to_have_attribute("aria-pressed", "true")


def test_a_link_to_an_unknown_preset_fails_the_build(build, tmp_path):
    (tmp_path / PAGE).parent.mkdir(parents=True)
    (tmp_path / f"{PAGE}.md").write_text("# Playground\n")
    (tmp_path / "book/index.md").write_text("# Page\n\n[Try](playground/index.md#preset=nosie)\n")
    done = build(tmp_path)
    assert done.returncode
    assert "the playground has no preset 'nosie'" in done.stdout
