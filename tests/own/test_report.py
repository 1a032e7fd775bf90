import numpy as np

import ietools as ie
from ietools.own import report


def test_a_bar_has_a_line_for_each_symbol():
    result = ie.run(ie.OneHot(), lambda *_: lambda words: np.zeros(len(words)), runs=2)
    words = dict.fromkeys(result.good, "government university") | {"YZ": "<s> internationalisation"}
    page = report.page({"Title": []}, {"SGD": result}, words, "No.")
    page = page.replace(r"\u003c", "<").replace(r"\u003e", ">").replace(r"\u2026", "…")
    assert '"government<br>university"' in page
    assert '"&lt;s&gt;<br>international…"' in page
