import drawing
import pytest

from ietools.mechanisms import Mechanism


@pytest.fixture
def show(visit, tmp_path):
    """A function that opens a figure from disk, and returns its element. Script errors fail."""
    opened = []

    def open_figure(name, width=752, **options):
        (file := tmp_path / f"{name}.html").write_text(Mechanism(name).page(), "utf-8")
        page, faults = visit(file.as_uri(), width, 1400, **options)
        opened.append(faults)
        page.evaluate(drawing.FRAMES)
        return page.locator("figure")

    yield open_figure
    assert not any(opened), opened
