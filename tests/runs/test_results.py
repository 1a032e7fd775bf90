import codecs
import json
import operator
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ietools as ie

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def result():
    code = ie.Encoding(ie.Haar(letters=6).draw().matrix, names=["ʃ", "NA", "<b>", "=1", "y", "z"])
    return ie.run(code, ie.MLP((8,), epochs=40, learning_rate=0.05), runs=5, seed=2)


def test_the_gap_and_losses_follow_their_definitions(result):
    r = result.ratings
    np.testing.assert_allclose(result.gaps, (r.YY + r.ZZ - r.YZ - r.ZY) / 2)
    loss = -np.log(pd.DataFrame({w: r[w] if w in ("AA", "YY", "ZZ") else 1 - r[w] for w in r}))
    np.testing.assert_allclose(result.losses("validation")[40], loss.mean(axis=1), rtol=1e-5)
    unseen = loss.drop(columns=["AA", "xy"]).mean(axis=1)
    np.testing.assert_allclose(result.losses("unseen")[40], unseen, rtol=1e-5)
    np.testing.assert_allclose(result.losses("training")[0], np.log(2), atol=0.05)


def test_an_interval_is_student_s():
    sample = [0.1, 0.5, 0.2, 0.9]
    assert ie.interval(sample)[1:] == pytest.approx(
        tuple(stats.ttest_1samp(sample, 0).confidence_interval())
    )
    assert f"{ie.interval([-1, -3]):.1f}" == "−2.0 ± 12.7"
    assert str(ie.interval([0.5])) == "0.50"


def test_an_interval_holds_what_lies_between_its_ends():
    mean, low, high = gap = ie.interval([-0.02, 0, -0.01])
    assert 0 in gap and low in gap and high + 1e-9 not in gap and mean == gap[0] == -0.01
    with pytest.raises(ValueError, match="two runs"):
        assert 0.5 in ie.interval([0.5])


@pytest.mark.parametrize("name", ["add", "sub", "mul", "lt", "le", "gt", "ge"])
def test_an_interval_is_not_taken_for_a_tuple_of_three(name):
    gap, operation = ie.interval([1, 2]), getattr(operator, name)
    for pair in ((gap, gap), (gap, 2), (2, gap), (np.float64(2), gap), ((1, 2, 3), gap)):
        with pytest.raises(TypeError):
            operation(*pair)


@pytest.mark.parametrize("name", ["to_csv", "save"])
@pytest.mark.skipif(os.name != "posix", reason="needs modes and links")
def test_a_file_is_written_where_and_as_open_would_write_it(name, result, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    write, private, link = getattr(result, name), tmp_path / "private", tmp_path / "link"
    write("~/runs")
    private.touch(0o600)
    link.symlink_to(private)
    write(link)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "private", "runs"]
    assert link.is_symlink() and private.stat().st_mode & 0o777 == 0o600
    assert private.stat().st_size == (tmp_path / "runs").stat().st_size > 0


def test_a_cache_and_a_file_may_lie_under_the_tilde(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    ie.run(ie.OneHot(), ie.MLP((), epochs=1), runs=2, cache="~/cache")
    (path,) = tmp_path.glob("*/*")
    assert ie.load(f"~/cache/{path.name}").runs == 2


def test_a_spreadsheet_shows_a_users_symbols_as_text(tmp_path):
    names = ["=1+1", "-ed", "@x", "+a", "ʃ"]
    probes = [(name, "ʃ") for name in names]
    task = ie.Words(probes[:2], [1, 0], good=probes[:2], bad=probes[2:])
    result = ie.run(ie.Encoding(np.eye(5), names), ie.MLP((), epochs=1), task=task, runs=2)
    result.to_csv(path := tmp_path / "runs.csv")
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    table = pd.read_csv(path, index_col="run")
    assert list(table)[:5] == ["'=1+1 ʃ", "'-ed ʃ", "'@x ʃ", "'+a ʃ", "ʃ ʃ"]
    np.testing.assert_allclose(table["gap"], result.gaps)


def test_a_saved_result_opens_whole(result, tmp_path):
    result.save(tmp_path / "any name")
    assert [path.name for path in tmp_path.iterdir()] == ["any name"]
    again = ie.load(tmp_path / "any name")
    pd.testing.assert_frame_equal(again.table(), result.table())
    pd.testing.assert_frame_equal(again.losses(), result.losses())
    assert again.settings == result.settings
    assert again.settings["code"]["names"][:2] == ["ʃ", "NA"]
    assert (again.settings["seed"], again.settings["learner"]["eps"]) == (2, 1e-7)


def test_format_version_1_still_opens():
    """Both files were written by release 0.1.0. Never remake them."""
    old = ie.load(DATA / "result-v1.npz")
    expected = pd.read_csv(DATA / "result-v1.csv", index_col="run")
    pd.testing.assert_frame_equal(old.table()[list(expected)], expected, check_dtype=False)
    assert old.settings["code"] == {"type": "Distributed", "letters": 26, "active": 3, "dim": 26}


def test_csv_has_a_row_a_run(result, tmp_path):
    result.to_csv(tmp_path / "r.csv")
    table = pd.read_csv(tmp_path / "r.csv", index_col="run")
    np.testing.assert_allclose(table["gap"], result.gaps)


def test_any_damage_is_named_or_harmless(result, tmp_path):
    path = tmp_path / "hurt.npz"
    result.save(path)
    whole, refused = path.read_bytes(), 0
    flipped = [whole[:i] + bytes([whole[i] ^ 0x55]) + whole[i + 1 :] for i in range(len(whole))]
    cases = [b"", b"text", whole[:100], whole[:-1], *flipped[:-260:37], *flipped[-260:]]
    for content in cases:
        path.write_bytes(content)
        try:
            found = ie.load(path)
        except ValueError as error:
            assert "hurt.npz is damaged" in str(error)
            refused += 1
        else:
            assert found.table().equals(result.table())
    assert refused > len(cases) / 2


def test_pickles_and_later_formats_are_refused(tmp_path):
    np.savez(tmp_path / "pickle.npz", header=np.array({}, dtype=object))
    with pytest.raises(ValueError, match="not an ietools result"):
        ie.load(tmp_path / "pickle.npz")
    np.savez(tmp_path / "new.npz", header=json.dumps({"format": "ietools result", "version": 99}))
    with pytest.raises(ValueError, match="upgrade ietools"):
        ie.load(tmp_path / "new.npz")
