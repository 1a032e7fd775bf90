"""Which hidden statements the notebooks and the PDF keep."""

import pytest

from plainbook import needed


@pytest.mark.parametrize(
    ("hidden", "shown", "kept"),
    [
        ("import a\nimport b\nb.draw()", "a.f()", "import a"),
        ("import a\na.draw()\nx = 1", "a.f(x)", "import a\nx = 1"),
        (
            "k = 2\nj = 3\n# Why.\n@id\ndef f(j): return k * j",
            "f(1)",
            "k = 2\n# Why.\n@id\ndef f(j): return k * j",
        ),
        ("def f(): return g()\nx = 0\ndef g(): pass", "f()", "def f(): return g()\ndef g(): pass"),
        ("x = {}\nfor i in 'ab': x[i] = 1\ny = x", "x", "x = {}\nfor i in 'ab': x[i] = 1"),
        ("x = []\nx.append(1)\nprint(x)", "x", "x = []\nx.append(1)"),
        ("x = 1\nx = 2\nx += 1", "x", "x = 2\nx += 1"),
        ("x = 1\ni = 2\nf = 3", "x = 0\n[i for i in range(x)]\nlambda f: f", ""),
        ("n = 1\nm = 2", "class A:\n    def f(self): return [n for _ in 'ab']", "n = 1"),
        ("x = 1\nif c: x = 2", "x", "x = 1\nif c: x = 2"),
        ("x = 1\nfor x in 'ab': pass", "x", "for x in 'ab': pass"),
        ("import a.b\nimport a.c", "a.b", "import a.b\nimport a.c"),
        ("k = 1\nx = [k for _ in 'ab']\nk = 2", "x", "k = 1\nx = [k for _ in 'ab']"),
        ("x = 1\n[y := i for i in 'ab']", "y", "[y := i for i in 'ab']"),
        ("k = 1\nx = 2; y = k\nz = 3", "x", "k = 1\nx = 2; y = k"),
        ("x = 1", "del x", "x = 1"),
    ],
)
def test_a_hidden_cell_keeps_only_what_a_whole_one_needs(hidden, shown, kept):
    assert needed.parts([(hidden, False), (shown, True), (hidden, False)]) == [kept, shown, ""]


def test_a_function_needs_what_its_names_mean_when_it_is_called():
    cells = [("def f(): return k", True), ("k = 1\nj = 2", False), ("f()", True)]
    assert needed.parts(cells)[1] == "k = 1"
