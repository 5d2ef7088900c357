"""Each format's legal files are read, by the rules of its own specification or reader."""

import csv
import io
import signal

import arff
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file

from goodsim.data.formats.readers import read_table
from goodsim.support.errors import InputError
from tests.tables import CASES, memory_below, read, said

HEADER = "@relation r\n@attribute n numeric\n@attribute c {x,y}\n@data\n"
NUMBERS = st.lists(st.floats(-1e9, 1e9), min_size=4, max_size=8)


def cells(path, text):
    path.write_bytes(text.encode())
    return {column.name: column.texts() for column in read_table(path).columns}


@pytest.mark.parametrize(
    ("name", "shape", "first", "classes"),
    [
        ("tabs.arff", (12, 2), [0, 0.25], {"x", "y"}),
        ("trailing-comma.arff", (40, 2), [6.29, 22.9], {"poor", "good"}),
        ("attribute-comment.arff", (12, 1), [5.5], {"poor", "good"}),
        ("padded-value.svm", (12, 2), [0.4, 0.4], {"-1", "+1"}),
    ],
)
def test_legal_files_are_read(name, shape, first, classes):
    data = read(CASES / name)
    assert (data.X.shape, data.X[0].tolist(), set(data.y)) == (shape, first, classes)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "1.5 x\n0   y\n?\ty\n",
        HEADER + ",1.5,,x,\n0 , y % it's a note, {2}\n?,y% glued\n,,\n",
        HEADER + "'1.5',\"x\"\n0,'y'\n,y\n",
        HEADER + "{0 1.5}\n{1 y,}\n{ 0\t? 1 'y' } % note\n",
        "% a\n@RELATION 'a b'%\n@Attribute\tn\tINTEGER [0,9]% c\n@attribute c{x y,}% {z}\n@DATA % c\n1.5,x\n0,y\n?,y",
    ],
)
def test_arff_follows_wekas_rules(tmp_path, text):
    assert cells(tmp_path / "t.arff", text) == {"n": ["1.5", "0", ""], "c": ["x", "y", "y"]}


def test_arff_text_keeps_its_marks(tmp_path):
    header = "@relation r\n@attribute 's t' string\n@attribute d date 'yyyy HH'\n@attribute c {5%,'?','{'}\n@data\n"
    found = cells(tmp_path / "t.arff", header + "'it\\'s 5\\%, \\u00e9\\t{1}','2001 12',5%\n\"%\",?,'?'\n{2 '{'}\n")
    assert found == {"s t": ["it's 5%, é\t{1}", "%", ""], "d": ["2001 12", "", ""], "c": ["5%", "?", "{"]}


def test_arff_weights_are_read_and_a_row_of_none_is_left_out(tmp_path):
    data = read(tmp_path / "t.arff", HEADER + "1,x,{1}\n2,y, {5}\n9,y,{0}\n{0 3}, {0.5}\n{} {2}\n")
    assert (data.X.ravel().tolist(), data.y.tolist()) == ([1, 2, 3, 0], ["x", "y", "x", "x"])
    assert data.weights.tolist() == [1, 5, 0.5, 2]
    assert "left out 1 row(s) of weight 0, the first at line 7" in said(data)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,x,3\n", "line 5.*3 value.* for 2 attribute"),
        (HEADER + "1\n", "line 5.*1 value"),
        (HEADER + "1,'x\n", "quote is left open"),
        (HEADER + "a,x\n", '"a" in "n" is not a number'),
        (HEADER + "1,z\n", '"z" is not a value of "c"'),
        (HEADER + "{0 1, 0 2}\n", "each index once"),
        (HEADER + "{2 1}\n", "from 0 to 1"),
        (HEADER + "{0 1\n", "brace is out of place"),
        (HEADER.replace("numeric", "relational"), "relational attribute of line 2 is no series"),
        (HEADER.replace("y}", "y"), "line 3.*left open"),
    ],
)
def test_faulty_arff_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / "t.arff", text)


@given(
    numbers=NUMBERS,
    words=st.lists(st.text("ab ,%'\"\\{}?\t\né", max_size=5).map("< {}>".format), min_size=8, max_size=8),
    between=st.sampled_from([",", "\t", " ", " , "]),
    end=st.sampled_from(["", ",", " % it's", ", {2}"]),
    sparse=st.booleans(),
)
def test_random_arff_is_read_back(tmp_path, numbers, words, between, end, sparse):
    words = words[: len(numbers)]
    attributes = [("n", "REAL"), ("s", "STRING"), ("c", sorted(set(words)))]
    rows = list(zip(numbers, words, words, strict=True))
    by_library = arff.dumps({"relation": "r", "attributes": attributes, "data": rows})
    by_hand = by_library[: by_library.index("@DATA")] + "@data\n"
    for number, word, _ in rows:
        values = [repr(number), *[arff.encode_string(word)] * 2]
        pairs = [f"{index} {value}" for index, value in enumerate(values) if value != "0.0"]
        by_hand += ("{" + between.join(pairs) + "}" if sparse else between.join(values)) + end + "\n"
    for text in (by_library, by_hand):
        found = cells(tmp_path / "t.arff", text)
        assert (list(map(float, found["n"])), found["s"], found["c"]) == (numbers, words, words)


def test_libsvm_is_read_as_its_own_reader_takes_it(tmp_path):
    data = read(tmp_path / "t.svm", "+1\t1:\t.5   +3: 1E1 \n  -1\n1.0 02:0x1.8p1 3:-2.\n")
    assert (data.X.tolist(), data.y.tolist()) == ([[0.5, 0, 10], [0, 0, 0], [0, 3, -2]], ["+1", "-1", "+1"])
    for line in ("1 2:1 1:1", "1 1: 2:3", "1 1:"):
        with pytest.raises(InputError, match="line 2"):
            read(tmp_path / "t.svm", f"0 1:1\n{line}\n")


@given(numbers=NUMBERS, zero_based=st.booleans(), colon=st.sampled_from([":", ": ", ":\t"]), gap=st.sampled_from(" \t"))
def test_random_libsvm_is_read_back(tmp_path, numbers, zero_based, colon, gap):
    X = np.column_stack([np.ones(len(numbers)), numbers, np.ones(len(numbers))])
    dump_svmlight_file(X, np.arange(len(X)) % 2, buffer := io.BytesIO(), zero_based=zero_based)
    text = buffer.getvalue().decode().replace(" ", gap).replace(":", colon)
    np.testing.assert_allclose(read(tmp_path / "t.svm", text).X, X, rtol=1e-14)


@pytest.mark.parametrize("name", ["tsv-quote-merges-rows.tsv", "tsv-quoted-word.tsv"])
def test_quotes_in_tsv_stay_text(name):
    data = read(CASES / name, target="language")
    assert data.X.tolist() == [line.split("\t")[1] for line in (CASES / name).read_text("utf-8").splitlines()[1:]]
    assert len(data.X) == 40
    assert "quotation marks were read as text" in said(data)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('w\tc\n"a\tx\nb"\ty\nc\tx\nd\ty\n', ['"a', 'b"', "c", "d"]),
        ('w\tc\n"a\tx\nb\ty\n', ['"a', "b"]),
        ('w\tc\td\n"a\tx"\t1\nb\ty\t2\n', ['"a', "b"]),
        ('w\n"a\nb"\nc\n', ['"a', 'b"', "c"]),
        ('w\n"a" b\nc\n', ['"a" b', "c"]),
        ('w\tc\n"a\tb"\tx\n"c\nd"\ty\n"""e"""\tx\n', ["a\tb", "c\nd", '"e"']),
        ('"w"\t"c"\n"say \\"a\\""\t"x"\n"b"\t"y"\n', ['say "a"', "b"]),
    ],
)
def test_tsv_may_quote_its_cells_or_not(tmp_path, text, words):
    assert cells(tmp_path / "t.tsv", text)["w"] == words


@given(words=st.lists(st.text('ab" ,', max_size=4).map(lambda word: word.strip() + "z"), min_size=3, max_size=9))
def test_random_tsv_is_read_back_quoted_or_plain(tmp_path, words):
    rows = [("w", "c"), *zip(words, "xy" * 5, strict=False)]
    texts = ["".join(f"{word}\t{label}\n" for word, label in rows)]
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
        csv.writer(buffer := io.StringIO(), delimiter="\t", quoting=quoting).writerows(rows)
        texts.append(buffer.getvalue())
    for text in texts:
        assert read(tmp_path / "t.tsv", text, "strings", target="c").X.tolist() == words


@given(first=st.integers(0, 7), length=st.integers(1, 4), column=st.integers(0, 1), separator=st.sampled_from(",;\t"))
def test_stray_quotes_never_merge_rows(tmp_path, first, length, column, separator):
    rows = [["xy"[row % 2]] for row in range(14)]
    for number, row in enumerate(rows):
        row.insert(column, '"' * (number == first) + f"word{number}" + '"' * (number == first + length))
    text = "\n".join(map(separator.join, [["w", "c"] if column == 0 else ["c", "w"], *rows]))
    if separator == "\t":
        assert read(tmp_path / "t.txt", text, target="c").X.tolist() == [row[column] for row in rows]
    else:
        with pytest.raises(InputError, match=f"lines {first + 2} to {first + length + 2}: each looks like a row"):
            read(tmp_path / "t.txt", text, target="c")


def test_a_cell_of_several_lines_is_read_with_a_notice(tmp_path):
    data = read(tmp_path / "t.csv", 'c,w\nx,"Dear Ann\nwell, yes"\ny,b\nx,c\n', target="c")
    assert data.X.tolist() == ["Dear Ann\nwell, yes", "b", "c"]
    assert "first at lines 2 to 3" in said(data)


def test_a_quoted_tsv_that_is_cut_short_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 3: a quote is left open"):
        read(tmp_path / "t.tsv", '"w"\t"c"\n"a"\t"x"\n"b"\t"y')


def test_hidden_sheets_are_not_offered(tmp_path):
    assert len(read(CASES / "hidden-sheet.xlsx").y) == 12
    book, path = openpyxl.Workbook(), tmp_path / "t.xlsx"
    book.active.title = "Old"
    for number, (title, state) in enumerate({"Old": "veryHidden", "Lists": "hidden", "New": "visible"}.items()):
        sheet = book.create_sheet(title) if number else book.active
        for row in (["a", "b"], [number, "x"], [5, "y"]):
            sheet.append(row)
        sheet.sheet_state = state
    book.active = 2
    book.save(path)
    assert read(path).X[0, 0] == read(path, target="b").X[0, 0] == 2
    assert read(path, reading={"sheet": "Lists"}).X[0, 0] == 1
    book.create_sheet("More").append(["c"])
    book.save(path)
    with pytest.raises(InputError, match='the sheets "New", "More" could'):
        read(path)


@pytest.mark.parametrize("header", ["Spam,n,spam", "spam,n,SPAM"])
def test_a_target_is_found_beside_a_name_that_differs_in_case(tmp_path, header):
    data = read(tmp_path / "t.csv", header + "\n1,2,0\n0,3,1\n1,5,0\n", target="spam")
    assert data.schema.names == [name for name in header.split(",") if name != "spam"]
    with pytest.raises(InputError, match=r'"sPam" could be any of "\w+", "\w+". Spell it'):
        read(tmp_path / "t.csv", target="sPam")


def test_one_column_never_stands_for_two_that_differ_in_case(tmp_path):
    schema = read(tmp_path / "t.csv", "n,N,y\n1.5,2,p\n0.5,3,q\n").schema
    with pytest.raises(InputError, match='no column "N"'):
        schema.encode(read(tmp_path / "new.csv", "n,y\n1.5,p\n0.5,q\n").tables[0])


def _saved(method):
    getattr(pd.read_csv(CASES / "plots.csv"), method)(buffer := io.BytesIO())
    return buffer.getvalue()


WHOLE = {
    "t.arff": (HEADER + "1,x % a\n{0 2,1 'y'},{2}\n3\ty\n").encode(),
    "t.svm": b"1 1: 2 3:4\n0 2:0x1p1\n" * 3,
    "t.tsv": b'"a"\t"b"\t"c"\n"1"\t1\t"u\nv"\t"x"\n"2"\t2\t"w"\t"y"\n"3"\t2\t"w"\t"y"\n',
    "t.tab": b'w\tc\n"a\tx\nb"\ty\nc\tx\n\nd\ty\n',
    "t.csv": b'Title\n,a,w,c\n0,1.5,"u,v",x\n,,,\n1,2,"u\nv",y\n2,3,w,x\n',
    "t.parquet": _saved("to_parquet"),
    "t.xlsx": _saved("to_excel"),
}
NOISE = st.sampled_from([*"\n\t ,;:\"'\\{}%@?#-.e", "", "9" * 12, "\0", "\xff", "{0 ", "' '"])


@pytest.fixture
def without_hanging():
    """A cap on processor time that is far above the need, so that a hang fails instead of stalling the run."""
    usual = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("the reader hangs"))
    signal.setitimer(signal.ITIMER_VIRTUAL, 60)
    yield
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    signal.signal(signal.SIGVTALRM, usual)


@pytest.mark.parametrize("name", WHOLE)
@given(
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 3), NOISE, st.sampled_from([1, 1, 1, 2, 3000])),
        min_size=1,
        max_size=3,
    )
)
def test_a_mutated_file_is_read_or_refused_within_caps(tmp_path, without_hanging, name, edits):
    content = WHOLE[name]
    for share, length, noise, times in edits:
        at = int(share * len(content))
        content = content[:at] + noise.encode("latin-1") * times + content[at + length :]
    with memory_below(50):
        try:
            data = read(tmp_path / name, content)
        except InputError as error:
            assert name in str(error)
        else:
            assert len(data.X) == len(data.y) >= 2
