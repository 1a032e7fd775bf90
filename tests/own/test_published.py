"""Tables in the forms that publishers and other programs give them."""

import gzip
import tracemalloc
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest

import ietools as ie
from ietools.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NAMES = ("ka", "café", "ti", "su")
CODES = [[0.5, -0.25, 1], [-0.5, 0.75, 0], [0.125, 0.5, -1], [1, 0.25, 0.5]]
FRAME = pd.DataFrame(CODES, NAMES, ["f1", "f2", "f3"])
WORDS = FRAME.rename_axis("word").reset_index()
GLOVE = FRAME.to_csv(sep=" ", header=False)
BARE = FRAME.to_csv(sep="\t", header=False, index=False)
ONE_HOT = "a,1,0,0\nb,0,1,0\nc,0,0,1\n"
NUMBERED = ("0", "1", "2", "3")


@pytest.fixture
def read(tmp_path):
    def from_text(text, *unseen, file="codes.txt", **options):
        (path := tmp_path / file).write_bytes(text if isinstance(text, bytes) else text.encode())
        return ie.read_encoding(path, *unseen, **options)

    return from_text


def table(code):
    return code.names, code.matrix.T.tolist()


def r_table(frame, sep):
    """R's write.table quotes text, counts from 1, and puts nothing above the row names."""
    frame = frame.rename(lambda name: str(name + 1) if isinstance(name, int) else name)
    return frame.to_csv(sep=sep, quoting=2, index_label=False)


NAMED = {
    "GloVe": GLOVE,
    "word2vec": "4 3\n" + GLOVE.replace("\n", " \n"),
    "a tab and then spaces": GLOVE.replace("ka ", "ka\t").replace("ti ", "ti\t"),
    "printed": FRAME.to_string(),
    "write.table": r_table(FRAME, " "),
    "write.table with tabs": r_table(FRAME, "\t"),
    "write.table with row numbers": r_table(WORDS, " "),
    "write.csv": '"",' + r_table(WORDS, ","),
    "write.csv2": WORDS.set_axis([1, 2, 3, 4]).to_csv(sep=";", decimal=","),
    "row numbers and no header": WORDS.to_csv(header=False),
    "saved twice": WORDS.reset_index(names="Unnamed: 0").to_csv(),
    "a row given twice": GLOVE + GLOVE.splitlines()[0],
    **{name: GLOVE.encode(name) for name in ("utf-8-sig", "utf-16")},
    "big-endian": ("\ufeff" + GLOVE).encode("utf-16-be"),
}


@pytest.mark.parametrize("form", NAMED)
def test_each_form_gives_the_same_table_whole_or_in_part(read, form):
    assert table(read(NAMED[form])) == (NAMES, CODES)
    part = read(NAMED[form], ["ti", "ka"], symbols=["su", "ka"])
    assert table(part) == (("su", "ti", "ka"), [CODES[3], CODES[2], CODES[0]])


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        BARE.replace("\t", " "),
        FRAME.to_csv(index=False),
        FRAME.to_csv(index=False, sep=" ", quoting=2),
        FRAME.reset_index(drop=True).to_csv(),
        pd.DataFrame(CODES).to_csv(),
        "# x y z\n" + "".join(" ".join(f"{v:.18e}" for v in row) + "\n" for row in CODES),
    ],
)
def test_a_table_without_names_keeps_every_column(read, tmp_path, text):
    assert table(read(text)) == (NUMBERED, CODES)
    assert table(read(text, names=NAMES)) == (NAMES, CODES)
    (file := tmp_path / "names.tsv").write_text("\r\n".join(NAMES) + "\n\n", "utf-16")
    assert table(read(text, names=file, symbols=NAMES[1:])) == (NAMES[1:], CODES[1:])
    for names in (NAMES[:3], [*NAMES, "zo"]):
        with pytest.raises(ValueError, match=f"4 rows, but names has {len(names)}"):
            read(text, names=names, symbols=NAMES[:3])


def test_the_first_column_can_decide_the_verdict(read):
    text = "0.5\t1\t1\n-0.75\t2\t2\n0.25\t1\t0\n3.5\t0\t1\n"
    assert ie.diagnose(read(text), train=False).forbidden == ()
    assert len(ie.diagnose(read(text, name_column=1, skip=0), train=False).forbidden) == 3


@pytest.mark.parametrize(
    ("text", "option", "readings"),
    [
        ("2,1,1\n0,1,0\n1,0,2\n", "name_column", {0: [2, 1, 1], 1: [1, 1]}),
        ("101,1,1\n205,0,1\n317,1,0\n", "name_column", {0: [101, 1, 1], 1: [1, 1]}),
        ("1,1,1\n2,0,1\nx,1,0\n", "name_column", {1: [1, 1]}),
        ("D:,7,1,1\nD:,8,0,1\nD:,9,1,0\n", "name_column", {0: [7, 1, 1], 2: [1, 1]}),
        ("7,1,1,a\n8,0,1,b\n9,1,0,c\n", "name_column", {1: [1, 1], 4: [7, 1, 1]}),
        (WORDS.set_axis([3, 5, 8, 9]).to_csv(), "name_column", {2: CODES[0]}),
        ("0.5,1,1\n1.5,0,1\n2.5,1,0\n", "name_column", {0: [0.5, 1, 1], 1: [1, 1]}),
        ("a,1,1,2\nb,0,2,2\nc,1,3,4\nd,5,1,6\n", "columns", {"2-3": [1, 1], "2-4": [1, 1, 2]}),
        ("x,y\n0.5,1\n1.5,2\n2.5,0\n", "name_column", {0: [0.5, 1], 1: [1]}),
        ("0.5,a,1\n1.5,b,2\n2.5,c,0\n", "name_column", {2: [1]}),
        ("tone,250,500,1000\n" + ONE_HOT, "skip", {1: [1, 0, 0], 0: [250, 500, 1000]}),
        ("tone,500,250,1000\n" + ONE_HOT, "skip", {1: [1, 0, 0]}),
        ("stimulus,0.25,0.5,1\n" + ONE_HOT, "skip", {1: [1, 0, 0]}),
        ("a,100\nb,010\nc,001\n", "bits", {True: [1, 0, 0], False: [100]}),
        ("a,7,110\nb,5,101\nc,2,111\n", "bits", {True: [7, 1, 1, 0], False: [7, 110]}),
        ("a,100\nb,10\nc,1\n", "bits", {False: [100]}),
        (GLOVE.encode("cp1252"), "encoding", {"cp1252": CODES[0], "latin-1": CODES[0]}),
    ],
)
def test_a_doubt_is_refused_and_names_the_option_that_settles_it(read, text, option, readings):
    with pytest.raises(ValueError, match=f"{option}="):
        read(text)
    for value, first in readings.items():
        assert read(text, **{option: value}).matrix[:, 0].tolist() == first


def test_a_first_column_that_counts_may_be_a_feature(read):
    text = "0,1,0,0,0\n1,0,1,0,0\n2,0,0,1,0\n3,0,0,0,1\n"
    with pytest.raises(ValueError, match=r"name_column=1 .*name_column=0 "):
        read(text)
    assert len(ie.diagnose(read(text, name_column=1), train=False).forbidden) == 3
    assert ie.diagnose(read(text, name_column=0), train=False).forbidden == ()


def test_numbers_that_are_plainly_values_need_no_option(read):
    assert table(read("1,0,0\n0,1,0\n0,0,1\n")) == (NUMBERED[:3], np.eye(3).tolist())
    assert read(ONE_HOT.replace("1", "100")).matrix.tolist() == (100 * np.eye(3)).tolist()
    assert read("had,660,1720,2410\nheed,270,2290,3010\nhood,440,1020,2240\n").letters == 3


def test_a_file_of_names_on_one_line_is_told_the_rule(read, tmp_path):
    (file := tmp_path / "names.txt").write_text(" ".join(NAMES), "utf-8")
    for text, option in {BARE: "names", GLOVE: "symbols"}.items():
        with pytest.raises(ValueError, match="one name a line"):
            read(text, **{option: file})


def test_any_token_names_a_word_vector(read):
    names = ('"', ",", ". . .", "#", "1990", "a\xa0b", "\xa0", '"a', ";", "nan")
    text = "".join(f"{name} {i}.5 -1e-05\n" for i, name in enumerate(names))
    assert table(read(text)) == (names, [[i + 0.5, -1e-5] for i in range(len(names))])


def test_a_compressed_file_is_read_and_a_short_one_is_noticed(read):
    packed = gzip.compress(f"9 3\n{GLOVE}".encode())
    with pytest.raises(ValueError, match=r"9 rows.* 4\..*skip=1"):
        read(packed, file="words.vec.gz")
    assert table(read(packed, file="words.vec.gz", skip=1)) == (NAMES, CODES)
    with pytest.raises(ValueError, match="damaged"):
        read(packed[:-9], file="words.vec.gz")


@pytest.mark.parametrize("sep", ", \t")
@pytest.mark.parametrize(
    "fault", [b"x,1,?,1", b"x,1", b"x,1,1,1,1", b'"x,1,1,1', b"\xff,1,1,1", b"x,a,1,1\nx,2,2,2"]
)
def test_a_fault_in_a_row_that_is_not_chosen_does_not_matter(read, fault, sep):
    lines = FRAME.to_csv(header=False).encode().splitlines()
    for place in (0, 2, 4):
        text = b"\n".join([*lines[:place], fault, *lines[place:]]).replace(b",", sep.encode())
        assert table(read(text, symbols=NAMES)) == (NAMES, CODES)


def test_a_few_rows_of_a_long_file_take_little_memory(tmp_path):
    (path := tmp_path / "long.txt").write_text(
        "".join(f"w{i} {i}.5 0.{'1' * 400}\n" for i in range(10_000))
    )
    tracemalloc.start()
    code = ie.read_encoding(path, ["w5", "w9999", "w0"], symbols=["w7000"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert code.matrix[0].tolist() == [7000.5, 5.5, 9999.5, 0.5] and code.unseen == 3
    assert peak < path.stat().st_size / 4


def test_a_contour_matters_only_if_it_is_chosen(read):
    text = "segment\tson\tnas\np\t-\t-\nmp\t+,-\t+,-\nm\t+\t+\nl\t+\t-\n"
    with pytest.raises(ValueError, match=r"line 3 .*contour.*symbols="):
        read(text)
    assert read(text, symbols=["p", "m", "l"]).matrix.tolist() == [[-1, 1, 1], [-1, 1, -1]]


def test_phoibles_inventories_repeat_a_sound_for_each_language(read):
    text = (
        "InventoryID,LanguageName,GlyphID,Phoneme,Allophones,Source,tone,nasal,labial\n"
        '1,"One, North",0070,p,p b,x,0,-,+\n1,"One, North",006D,m,m,x,0,+,+\n'
        '2,Two,0070,p,NA,x,0,-,+\n2,Two,0074,t,NA,x,0,-,-\n2,Two,006E,nt,NA,x,0,"+,-",-\n'
    )
    with pytest.raises(ValueError, match=r"name_column=4.*columns="):
        read(text)
    for skip in (None, 1):
        code = read(text, symbols=["t", "p", "m"], name_column=4, columns="7-9", skip=skip)
        assert table(code) == (("t", "p", "m"), [[0, -1, -1], [0, -1, 1], [0, 1, 1]])
        assert code.reading.warnings == []


def test_one_of_two_seen_twins_is_kept_and_an_unseen_twin_is_refused(read):
    text = "ipa,a,b,c\np,+,0,0\nr,-,0,0\nrr,-,0,0\ny,-,+,-\nz,-,-,+\n"
    with pytest.warns(UserWarning, match="'rr'"):
        code = read(text)
    assert code.names == ("p", "r", "y", "z")
    assert len(ie.diagnose(code, train=False).forbidden) == 3
    for unseen in (["r", "z"], ["rr", "y", "z"], ["r", "rr"]):
        with pytest.raises(ValueError, match="same code"):
            read(text, unseen)


def test_a_dataframe_keeps_its_names_and_every_digit():
    for frame in (FRAME, WORDS, FRAME.set_axis([250, 500, 1000], axis=1)):
        assert table(ie.read_encoding(frame)) == (NAMES, CODES)
    matrix = np.random.default_rng(0).normal(size=(4, 3)).astype(np.float32)
    assert table(ie.read_encoding(pd.DataFrame(matrix), names=NAMES)) == (NAMES, matrix.tolist())
    with pytest.raises(ValueError, match=r"'ka'.*missing"):
        ie.read_encoding(FRAME.astype("Float64").mask(FRAME == 0.5))


def test_a_dataframe_is_taken_as_it_is():
    columns = {"row": [0, 1, 2, 3], "rank": [100, 101, 110, 111], "Total": [100, 102, 112, 114]}
    frame = pd.DataFrame(columns, ["a", "b", "c", "Mean"])
    expected = (tuple(frame.index), frame.to_numpy().tolist())
    noted = frame.assign(notes=["seen", None, "", "seen"])
    for form in (frame, noted, noted.assign(name=frame.index).reset_index(drop=True)):
        assert table(ie.read_encoding(form)) == expected
    for form in (frame.astype(object), frame.map(Decimal)):
        assert table(ie.read_encoding(form)) == expected
    assert list(frame.columns) == list(columns)
    assert ie.read_encoding(frame, columns=[3]).matrix.tolist() == [columns["rank"]]
    assert ie.read_encoding(frame.reset_index(drop=True), name_column=3).names[0] == "100"


def test_numbers_that_a_dataframe_holds_as_text_may_be_its_names():
    frame = pd.DataFrame({"digit": ["7", "8", "9"], "loops": [0, 2, 1]})
    with pytest.raises(ValueError, match=r"name_column=2.*name_column=1"):
        ie.read_encoding(frame)
    assert table(ie.read_encoding(frame, name_column=2)) == (("7", "8", "9"), [[0], [2], [1]])
    assert ie.read_encoding(frame, name_column=1).matrix.tolist() == [[7, 8, 9], [0, 2, 1]]


def test_a_dataframe_may_hold_signs_and_truth_values():
    frame = pd.DataFrame({"voice": ["+", "−", 0], "nasal": [True, False, True]}, list("abc"))
    assert table(ie.read_encoding(frame))[1] == [[1, 1], [-1, 0], [0, 1]]
    with pytest.raises(ValueError, match="column 2"):
        ie.read_encoding(frame.assign(voice=[1j, 2, 3]))


def test_an_array_or_a_tensor_is_taken_as_it_is():
    import torch

    codes = [[0, 1, 1], [1, 0, 1], [2, 100, 102], [3, 101, 104]]  # with a count, and with totals
    weights = torch.tensor(codes, dtype=torch.bfloat16, requires_grad=True)
    for given in (codes, np.array(codes), weights):
        assert table(ie.read_encoding(given, names=NAMES)) == (NAMES, codes)
    assert ie.Encoding(weights.T).matrix.T.tolist() == codes


def test_an_array_takes_names_and_a_choice_of_rows(tmp_path):
    np.save(path := tmp_path / "codes.npy", [*CODES, *[[np.nan] * 3] * 3000])
    code = ie.read_encoding(path, names=[*NAMES, *range(3000)], symbols=NAMES)
    assert table(code) == (NAMES, CODES)


def test_a_workbook_needs_a_choice_only_between_two_tables(tmp_path, read):
    WORDS.to_excel(path := tmp_path / "codes.xlsx", sheet_name="codes", startrow=2, startcol=1)
    assert table(ie.read_encoding(path)) == (NAMES, CODES)
    book = openpyxl.load_workbook(path)
    book.create_sheet("notes", 0).append(["see the other sheet"])
    book.save(path)
    assert table(ie.read_encoding(path)) == (NAMES, CODES)
    with pytest.raises(ValueError, match="sheet="):
        ie.read_encoding(path, sheet=0)
    book.copy_worksheet(book["codes"])
    book.save(path)
    with pytest.raises(ValueError, match="sheet="):
        ie.read_encoding(path)
    assert table(ie.read_encoding(path, sheet="codes", skip=3)) == (NAMES, CODES)
    with pytest.raises(ValueError, match="workbook"):
        read(GLOVE, file="text.xlsx")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"symbols": "kts"}, "symbols"),
        ({"symbols": ["ka", "ka", "ti"]}, "symbols"),
        ({"symbols": ["ka", "zo", "ti"]}, "'zo'"),
        ({"names": NAMES}, "name_column="),
        ({"encoding": "klingon"}, "encoding"),
        ({"sheet": "one"}, "sheet"),
        ({"bits": "yes"}, "bits"),
        ({"name_column": -1}, "name_column"),
        ({"name_column": 9}, "name_column is 9"),
        ({"columns": "4-2"}, "columns"),
        ({"columns": [2, 9]}, "columns has 9"),
        ({"skip": 9}, "no table"),
        ({"unseen": NAMES}, "unseen"),
    ],
)
def test_a_wrong_option_is_named(read, options, named):
    with pytest.raises((TypeError, ValueError), match=named):
        read(GLOVE, **options)


def test_a_wrong_type_names_the_function_that_takes_it():
    for function, value in (
        (ie.Encoding, "a.csv"),
        (ie.diagnose, "a.csv"),
        (ie.swap, FRAME),
        (ie.run, FRAME),
    ):
        with pytest.raises(TypeError, match="read_encoding"):
            function(value)
    for function in (ie.swap, ie.rank_pairs):
        with pytest.raises(TypeError, match=r"Encoding\(matrix\)"):
            function(np.eye(3))
    assert table(ie.Encoding(FRAME.T, NAMES)) == (NAMES, CODES)


def test_encoding_does_not_guess_which_way_a_labelled_frame_lies():
    for frame in (FRAME, FRAME.T):
        with pytest.raises(ValueError, match=r"read_encoding.*names="):
            ie.Encoding(frame)


def test_the_command_passes_on_its_flags_and_says_what_it_read(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bits.csv").write_text("x,y\n1000,0\n0100,0\n0010,0\n0001,0\n1100,0\n1111,?\n")
    (tmp_path / "names").write_text("a\né\nc\nd\ne\nf\n", "cp1252")
    (tmp_path / "chosen").write_text("a\né\ne\n", "cp1252")
    command = "diagnose bits.csv --names names --name-column 0 --columns 1-2 --skip 1 --bits"
    command += " --encoding cp1252"
    command += " --symbols-file chosen --unseen c d --no-train"
    assert main([*command.split(), "--pattern", "ABB", "--bad", "AAB"]) == 0
    options = {"names": "names", "skip": 1, "bits": True, "encoding": "cp1252"}
    code = ie.read_encoding("bits.csv", ["c", "d"], symbols="chosen", **options)
    found = ie.diagnose(code, ie.Task("ABB", bad="AAB"), train=False)
    assert code.dim == 5 and len(found.forbidden) == 3
    assert capsys.readouterr().out == f"{found}\n"
    assert main([*command.split(), "--pairs", "2"]) == 0
    listed = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["0", "a", "é"] in listed and ["0", "c", "d"] in listed
