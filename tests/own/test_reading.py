import itertools

import numpy as np
import pandas as pd
import pytest

import ietools as ie
from ietools.own import choosing

NAMES = ("p", "NA", "tʃ", "1")
CODES = [[0.5, 1, 0], [-1.25, 0, 1], [3, 1, 1], [0.125, 0, 0]]
HEADER = "symbol,height,voice,round\n"
BODY = "p,0.5,1,0\nNA,-1.25,0,1\ntʃ,3,1,1\n1,0.125,0,0\n"
CLEAN = HEADER + BODY
FRAME = pd.DataFrame(CODES, NAMES)


@pytest.fixture
def read(tmp_path):
    def from_text(text, *unseen, **options):
        (path := tmp_path / "codes.csv").write_bytes(text.encode())
        return ie.read_encoding(path, *unseen, **options)

    return from_text


def table(code):
    return code.names, code.matrix.T.tolist()


SAME = {
    "clean": CLEAN,
    "no header": BODY,
    "byte-order mark": "\ufeff" + BODY,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": BODY.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": FRAME.to_csv(decimal=","),
    "pandas": FRAME.to_csv(),
    "quoted": FRAME.to_csv(quoting=1),
    "blank corner": ",a,b,c\n" + BODY,
    "foreign header": "Laut,Höhe,Stimme,NA\n" + BODY,
    "empty rows": "\n,,,\n" + CLEAN.replace("\n", "\n \n,,,\n"),
    "trailing columns": CLEAN.replace("\n", ",,\n"),
    "leading column": "".join("," + line for line in CLEAN.splitlines(True)),
    "title": "Codes\n" + CLEAN,
    "titles with commas": "Table 1, 2024\nsounds, in part,,\n\n" + CLEAN,
    "title over semicolons": "a, b, c, d, e\n" + CLEAN.replace(",", ";").replace(".", ","),
    "two headers": ",place,,manner\n" + CLEAN,
    "units": HEADER + ",cm,,\n" + BODY,
    "units that are dashes": HEADER + ",-,-,-\n" + BODY,
    "units with a dash": HEADER + "unit,cm,-,Hz\n" + BODY,
    "full-width digits": CLEAN.replace("-1.25", "－１．２５"),
    "named units": HEADER + "unit,cm,cm,cm\n" + BODY,
    "a remark": CLEAN + "\nSource: a grammar, in part\n",
    "sections": CLEAN.replace("NA,", "Second part,,,\n" + HEADER + "NA,"),
    "bars": CLEAN.replace(",", "|"),
    "notes": CLEAN.replace("round", "round,notes").replace("3,1,1", '3,1,1,"see p. 12,\nor not"'),
    "notes among the codes": FRAME.assign(notes=["a", "", "b c", ""])[[0, "notes", 1, 2]].to_csv(
        header=False
    ),
    "notes from R": FRAME.assign(notes=["checked", "NA", "NA", "checked"]).to_csv(header=False),
    "names last": FRAME.assign(name=NAMES).to_csv(index=False, header=False),
    "a marker before the names": "kind," + CLEAN.replace("\n", "\nrow,")[:-4],
    "a class before the names": FRAME.reset_index().set_axis(list("CCVV")).to_csv(header=False),
    "spaces": CLEAN.replace(",", " , ").replace("\n", "\xa0\n"),
    "minus sign": CLEAN.replace("-", "−"),
    "exponents": CLEAN.replace("0.125", "1.25E-01"),
    "booleans": CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",False\n"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", SAME)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, form):
    assert table(read(SAME[form])) == (NAMES, CODES)


@pytest.mark.parametrize("top", ["My sounds", "Sounds,,,", "a,b,c", "x,a,b,c", "Hz,Hz,Hz,Hz"])
def test_a_line_that_is_left_out_is_named(read, top):
    code = read(f"{top}\n{BODY}")
    assert table(code) == (NAMES, CODES) and f"line 1 ({top.split(',')[0]!r})" in str(code.reading)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("first", ["NA", "1", "<b>", ",", ";", "=1+1", '"', "#", "-", "word"])
def test_any_text_is_a_symbol_even_in_the_first_row(read, first, delimiter):
    frame = pd.DataFrame(CODES, [first, "nan", " ", "t͡s a"])
    text = frame.to_csv(sep=delimiter, header=False, quoting=2)
    assert table(read(text)) == (tuple(frame.index), CODES)


@pytest.mark.parametrize("name", ["Total", "Summe", "合計", "x"])
def test_a_total_is_known_by_its_values_and_not_by_its_name(read, name):
    assert read(f"{CLEAN}{name},1,2,2\n").names == (*NAMES, name)
    for word, cells in {"sum": "2.375,2,2", "mean": "0.59,0.5,0.5"}.items():
        row = f"{name},{cells}\n"
        for text in (CLEAN + row, HEADER + row + BODY):
            with pytest.raises(ValueError, match=rf"'{name}'. is the {word} .*symbols="):
                read(text)
            assert table(read(text, symbols=NAMES)) == (NAMES, CODES)
            assert read(text, ["p", name]).letters == 5


@pytest.mark.parametrize(
    "foot", ["x,2.375,2,2\ny,0.59,0.5,0.5", "x,0.59,0.5,0.5\ny,1.8,0.6,0.6", "x,0.6,0.5,0.5"]
)
def test_a_summary_is_noticed_above_another_or_when_rounded(read, foot):
    with pytest.raises(ValueError, match=r"line 6 .'x'. is the .*symbols="):
        read(CLEAN + foot)


def test_a_total_may_be_the_first_column(read):
    with pytest.raises(ValueError, match=r"column 2 is the sum .*columns="):
        read("a,3,1,0,2\nb,6,5,1,0\nc,4,0,0,4\nd,9,1,7,1\n")


@pytest.mark.parametrize(("header", "index"), list(itertools.product([True, False], repeat=2)))
def test_tables_of_features_need_no_option(read, header, index):
    rng = np.random.default_rng(0)
    cubes = [np.array(list(itertools.product((0, 1), repeat=n))) for n in (2, 3, 4)]
    drawn = [rng.permutation(cube)[:n] for cube in cubes[1:] for n in (4, 5, 6) * 3]
    squares = [m for n in (3, 4, 9) for m in (np.eye(n), 1 - np.eye(n), np.tri(n))]
    for bits in (*cubes, *drawn, *squares):
        for codes in (bits, 2 * bits - 1):
            frame = pd.DataFrame(codes, dtype=int).add_prefix("f").add_prefix("s", axis=0)
            assert table(read(frame.to_csv(header=header, index=index)))[1] == codes.tolist()


def test_a_first_row_may_be_the_most_extreme(read):
    text = "vowel,F1,F2,F3\ni,270,2290,3010\ne,390,1990,2550\na,530,1840,2480\n"
    assert read(text).names == ("i", "e", "a")


def test_a_rising_measure_is_a_coordinate_if_the_names_come_last(read):
    assert table(read("0.1,0,a\n0.4,1,b\n0.7,1,c\n"))[1] == [[0.1, 0], [0.4, 1], [0.7, 1]]


@pytest.mark.parametrize(("on", "off"), [("yes", "no"), ("ja", "nein"), ("T", "F"), ("x", "")])
def test_a_feature_in_words_is_never_dropped_unasked(read, on, off):
    frame = FRAME.add_prefix("f").assign(long=[on, off, off, on])
    for reader, given in ((read, frame.to_csv()), (ie.read_encoding, frame)):
        with pytest.raises(ValueError, match=r"column 5.*columns="):
            reader(given)
        assert table(reader(given, columns="2-4")) == (NAMES, CODES)


@pytest.mark.parametrize("heading", ["id", "row", "Total", "Nummer"])
@pytest.mark.parametrize("column", [[1, 2, 3, 4], [101, 102, 103, 104], [1.5, -0.25, 5, 0.125]])
def test_a_column_is_neither_kept_nor_dropped_for_its_heading(read, heading, column):
    frame = FRAME.set_axis(list("abc"), axis=1)
    assert read(frame.assign(**{heading: [7, 3, 9, 4]}).to_csv()).matrix[3].tolist() == [7, 3, 9, 4]
    text = frame.assign(**{heading: column}).to_csv()
    with pytest.raises(ValueError, match=r"column 5 .*columns='2-5'"):
        read(text)
    assert table(read(text, columns=range(2, 5))) == (NAMES, CODES)
    assert read(text, columns="2-4,5").matrix[3].tolist() == column


@pytest.mark.parametrize(("first", "rest"), ["\t,", " ,", ";,", ", ", ":;", "\t;"])
def test_another_separator_after_the_names_is_not_taken_into_them(read, first, rest):
    text = "".join(
        f"{n}{first}{rest.join(c)}\n" for n, c in {"ka": "100", "ki": "010", "ku": "001"}.items()
    )
    with pytest.raises(ValueError, match=r"ends in a number.*name_column=1"):
        read(text)
    assert read(text, name_column=1).names[0] == f"ka{first}1"
    assert read("tone 1,1,0\ntone 2,0,1\ntone 3,1,1\n").names[0] == "tone 1"


@pytest.mark.parametrize(
    ("typed", "written", "point"), [("g", "ɡ", "0261"), ("a:", "aː", "02D0"), ("a", "а", "0430")]
)
def test_a_missing_name_is_told_from_one_that_looks_like_it(read, typed, written, point):
    for symbols in (None, ["p"]):
        with pytest.raises(ValueError, match=rf"'{typed}'.*'{written}' .*U\+{point}"):
            read(CLEAN.replace("NA", written), [typed, "1"], symbols=symbols)


def test_rows_that_share_a_name_are_kept_apart_unless_that_name_is_needed(read):
    text = HEADER + "p,2,1,2\n" + BODY
    with pytest.warns(UserWarning, match=r"line 2 .* line 3 "):
        assert table(read(text)) == (("p (line 2)", "p (line 3)", *NAMES[1:]), [[2, 1, 2], *CODES])
    for options in ({"unseen": ["p", "1"]}, {"symbols": NAMES}):
        with pytest.raises(ValueError, match=r"several codes: line 2 .* line 3 "):
            read(text, **options)


def test_a_quotation_mark_that_opens_nothing_is_a_name(read):
    assert table(read('",1\nb,5\n"c,3\nd,4\n')) == (('"', "b", '"c', "d"), [[1], [5], [3], [4]])


def test_one_dimension_with_decimal_commas_is_not_cut_at_the_commas(read):
    assert table(read("a;0,5\nb;1,5\nc;2,25\n")) == (("a", "b", "c"), [[0.5], [1.5], [2.25]])


def test_a_first_code_that_happens_to_count_is_kept(read):
    assert read("a,0,1\nb,1,0\nc,1,1\n").names == ("a", "b", "c")


def test_signs_are_features_beside_columns_of_numbers(read):
    code = read("a,+,0,2\nb,−,+,3\nc,-,–,5\n")
    assert code.matrix.T.tolist() == [[1, 0, 2], [-1, 1, 3], [-1, -1, 5]]


@pytest.mark.parametrize("cell", ["1,250.5", "1.250,5", "1 250,5", "1'250.5"])
def test_grouped_digits(read, cell):
    assert read(f"a;{cell}\nb;2\nc;3\n").matrix[0, 0] == 1250.5


def test_unseen_symbols_move_to_the_end_in_the_order_given(read):
    code = read(CLEAN, [1, "p"])
    assert table(code) == (("NA", "tʃ", "1", "p"), [*CODES[1:], CODES[0]])
    assert read("a\u0303,1\nb,2\nc,3\n", ["b", "\xe3"]).names == ("c", "b", "a\u0303")


@pytest.mark.parametrize(
    "top", ["q,1,2,3", ",1,0,1", "q,1,x,0", "q", "q,,,", "symbol,10,20,30", "q,?,NA,?"]
)
def test_a_doubtful_first_line_is_never_dropped_unasked(read, top):
    text = f"{top}\na,1,0,0\nb,0,1,0\nc,0,0,1\n"
    with pytest.raises(ValueError, match=r"line 1 .*skip=1 .*skip=0"):
        read(text)
    assert read(text, skip=1).names == ("a", "b", "c")


@pytest.mark.parametrize(
    "top",
    [
        "0,1,2,3",
        "q,0,45,90",
        "q,1990,2020,2000",
        "q,0.1,0.2,0.3",
        ",x,x,y\nq,1,2,3",
        "angle,45,5,9",
        "year,2020,2020,2021",
        ",F1,F1,F2\nHz,250,750,250",
    ],
)
def test_a_header_of_numbers_is_never_taken_for_a_symbol(read, top):
    text, lines = f"{top}\na,10,50,20\nb,100,4,9\nc,7,90,1\n", top.count("\n") + 1
    with pytest.raises(ValueError, match=f"skip={lines} "):
        read(text)
    assert table(read(text, skip=lines)) == (
        ("a", "b", "c"),
        [[10, 50, 20], [100, 4, 9], [7, 90, 1]],
    )


def test_skip_0_keeps_the_first_line(read):
    assert read("q,1,2,3\na,1,0,0\nb,0,1,0\n", skip=0).names == ("q", "a", "b")


def test_a_mark_that_may_group_thousands_needs_the_option(read):
    text = "a\t1,250\nb\t2,500\nc\t3\n"
    with pytest.raises(ValueError, match=r"1,250.*decimal="):
        read(text)
    assert read(text, decimal=",").matrix.tolist() == [[1.25, 2.5, 3]]
    assert read(text, decimal=".").matrix.tolist() == [[1250, 2500, 3]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("3,1,1", "3,,1"), r"line 4 \('tʃ'\).* column 3"),
        (BODY.replace("0.5,1,0", "0.5,1"), r"line 1 \('p'\).* column 4"),
        (BODY.replace("0.5,1,0", "NA,NA,NA"), r"line 1 \('p'\)"),
        (CLEAN.replace("0.5,1,0", ",,"), r"line 2 \('p'\)"),
        (CLEAN.replace("3,1,1", "a,b,c"), r"line 4 \('tʃ'\).*'a'.*column 2"),
        (CLEAN + "elephant,NA,NA,NA\n", "line 6 .*missing"),
        ("0.5,1,0.5\nNA,0,1\n0.25,1,1\n?,1,2\n", "line 2 .*missing"),
        (CLEAN + "x,,,\n", "line 6 .*missing"),
        ("a,1,3 cm\nb,5,4 cm\nc,2,1 cm\n", "'3 cm' in column 3"),
        ("1,0,1,a\n,1,0,b\n,1,1,c\n,0,0,d\n", "line 1 .* column 1"),
        ("ka\t.5,0,0\nki\t1e-3,1,0\nku\t2,0,1\n", "ends in a number"),
        ("ka\t+,-,-\nki\t-,+,-\nku\t-,-,+\n", "ends in a number"),
        ("a,1,,\nb,,1,\nc,,,1\n", "never taken for 0"),
        ('a,1,"open\nb,5,\nc,2,\nd,7,\n', "line 1 .*quotation"),
        (CLEAN + "x,1,,1\n\ny,nan,1,1\n", r"(?s)line 6 \('x'\).*line 8 \('y'\)"),
        (CLEAN + "x,inf,1,1\n", "'inf'.*column 2"),
        (CLEAN + "x,1_0,1,1\n", "'1_0'.*column 2"),
        (CLEAN + "x,1,1,1,1\n", "line 6 .* column 5"),
        (CLEAN + ",1,1,1\n", "line 6 "),
        (CLEAN + "x,0.50,1,-0\n", r"line 2 \('p'\).*line 6 \('x'\)"),
        (CLEAN + "p,9,9,9\n", "line 2 .* line 6 "),
        (CLEAN + "x,1,-,1\n", "line 6 .*'-'.*column 3"),
        ("a,+\nb,-\nc,2\n", "line 1 .*'[+]'"),
        ("a;0,5\nb;1.5\nc;2\n", r"1\.5.* 0,5.*decimal="),
        ("a,1\nb,2\n", "2 symbols"),
        ("a/1/2\nb/2/3\nc/3/4\n", "no table"),
        ("", "no table"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_fault_is_named(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("unseen", "message"),
    [(["p", "q"], "'q'.*'p', 'NA'"), (["p", "p"], "unseen"), ("p1", "unseen")],
)
def test_bad_unseen_symbols(read, unseen, message):
    with pytest.raises((TypeError, ValueError), match=message):
        read(CLEAN, unseen)


@pytest.mark.parametrize("encoding", ["utf-16-le", "cp1252"])
def test_other_text_encodings_are_refused(tmp_path, encoding):
    (path := tmp_path / "codes.csv").write_text("é,1\nb,2\nc,3\n", encoding)
    with pytest.raises(ValueError, match="UTF-8"):
        ie.read_encoding(path)


def test_the_limits_are_exact(read, monkeypatch):
    rows = [f"s{i},{i % 7},{i}.5\n" for i in range(3757)]
    monkeypatch.setattr(choosing, "MAX_ENTRIES", 2 * 3756)
    assert read("".join(rows[:-1])).letters == 3756
    with pytest.raises(ValueError, match=r"3,756 symbols.*symbols="):
        read("".join(rows))
    monkeypatch.undo()
    wide = "".join(f"s{i}{f',{i}' * 4096}\n" for i in range(3))
    assert read(wide).dim == 4096
    with pytest.raises(ValueError, match="4,097 dimensions"):
        read(wide.replace("\n", ",1\n"))


def test_a_long_file_is_refused_before_its_end_is_read(tmp_path):
    (path := tmp_path / "codes.csv").write_bytes(b"a,1\n" * 200_000 + b"\0")
    with pytest.raises(ValueError, match="100,000"):
        ie.read_encoding(path)


def test_the_rows_of_an_array_are_named_from_0(tmp_path):
    np.save(path := tmp_path / "codes.npy", CODES)
    assert table(ie.read_encoding(path, [0, "3"])) == (
        ("1", "2", "0", "3"),
        [CODES[i] for i in (1, 2, 0, 3)],
    )


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros((100_001, 1)), "100,000 symbols"),
        (np.zeros((3, 4097)), "4,097 dimensions"),
        (np.zeros(5), r"shape \(5,\)"),
        (np.eye(3) * 1j, "complex"),
        (np.array([[{}]] * 3), "codes.npy"),
        ([[1], [np.nan], [2]], "row 1 "),
        ([[1], [2], [1]], "row 0 .*row 2 "),
    ],
)
def test_a_bad_array_is_refused(tmp_path, array, message):
    np.save(path := tmp_path / "codes.npy", array)
    with pytest.raises(ValueError, match=message):
        ie.read_encoding(path)


@pytest.mark.parametrize("kept", [0, 20, -8])
def test_a_truncated_array_is_refused(tmp_path, kept):
    np.save(path := tmp_path / "codes.npy", CODES)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(ValueError, match=path.name):
        ie.read_encoding(path)
