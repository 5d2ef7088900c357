"""Files as people save them give the clean file's rows, or a message that names the cause."""

import csv
import gzip
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodsim import parse_tree
from goodsim.data.examples import load
from goodsim.data.formats import content
from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset
from goodsim.protocol.preparation import prepare
from goodsim.protocol.splitting.splits import Split
from goodsim.support.errors import InputError, TooLargeError

TABLE = """id,age,weight,ward,outcome
11,34,70.5,nörd,sick
14,51,1234.25,süd,well
12,,-0.125,nörd,well
19,60,88,süd,sick
15,45,61.75,süd,well
"""
X = [[34, 70.5, 1, 0], [51, 1234.25, 0, 1], [np.nan, -0.125, 1, 0], [60, 88, 0, 1], [45, 61.75, 0, 1]]
Y = ["sick", "well", "well", "sick", "well"]
WORDS = "word,language\ncafé,fr\nNA,en\n007,en\nnull,en\nété,fr\nword,en\n"
SEMICOLONS = TABLE.replace(",", ";")


def read(folder, text, name="t.csv", kind=None, reading=None, **options):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    dataset = Dataset(file={"path": name, **(reading or {})}, **options)
    return read_labelled(dataset, {"file": folder / name}, kind)


def saved(text, method, **options):
    buffer = io.BytesIO()
    getattr(pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=[""]), method)(buffer, **options)
    return buffer.getvalue()


RESAVED = {
    "clean": lambda text: text,
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "padded": lambda text: text.replace(",", " , "),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "title": lambda text: "Export of March, second try\n\n" + text,
    "padded title": lambda text: "Export" + "," * text.split("\n")[0].count(",") + "\n" + text,
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "blank rows": lambda text: text.replace("\n", "\n\n  \n,,\n"),
    "trailing separators": lambda text: text.replace("\n", ",\n"),
    "header in capitals": lambda text: text.split("\n")[0].upper() + text[text.index("\n") :],
    "header repeated": lambda text: text + text.split("\n")[0],
    "label in capitals": lambda text: text.replace("well", "WELL", 1).replace(",en", ",EN", 1),
    "decomposed accents": lambda text: text.replace("ü", "u\u0308", 1).replace("é", "e\u0301", 1),
    "gzip": lambda text: gzip.compress(text.encode()),
    "xlsx": lambda text: saved(text, "to_excel", index=False, startrow=2, startcol=1),
    "Parquet": lambda text: saved(text, "to_parquet"),
    **{name: lambda text, name=name: text.encode(name) for name in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("form", RESAVED)
def test_resaved_tables_give_the_clean_rows(tmp_path, form, named):
    numbers = read(tmp_path, RESAVED[form](TABLE), target="Outcome" if named else None)
    np.testing.assert_array_equal(numbers.X, X)
    assert numbers.y.tolist() == Y
    words = read(tmp_path, RESAVED[form](WORDS), target="language" if named else None)
    assert words.X.tolist() == ["café", "NA", "007", "null", "été", "word"]
    assert words.y.tolist() == ["fr", "en", "en", "en", "fr", "en"]


@pytest.mark.parametrize(
    "text",
    [
        *(TABLE.replace(",,", f",{gap},") for gap in ("?", "NA", "nan")),
        TABLE.replace("1234.25", '"1,234.25"').replace("-0", "−0"),
        SEMICOLONS.replace(".", ",").replace("1234", "1.234"),
        TABLE.replace("outcome\n", "outcome\n,years,kg,,\n") + "Total,190,1454.375,,\n",
        TABLE.replace("\n11,", "\n11.0,"),
    ],
)
def test_other_ways_to_write_numbers_and_gaps_agree(tmp_path, text):
    np.testing.assert_array_equal(read(tmp_path, text, target="outcome").X, X)


def test_nothing_is_dropped_or_retyped_without_a_notice(tmp_path):
    text = "Title\n" + TABLE.replace("well", "Well", 1).replace("\n19", "\n\n19") + "20,1,2,süd,?\n"
    notices = "\n".join(read(tmp_path, text.encode("cp1252")).notices)
    parts = ["1252", "starts at line 2", "1 line(s) that are blank", 'last column, "outcome"', '"Well" as "well"']
    for part in [*parts, "no label", 'left out column "id"', '"ward" holds categories', '1 missing cell(s) in "age"']:
        assert part in notices
    clean = read(tmp_path, "a,b\n1.5,x\n2,y\n7,x\n3,y\n", target="b")
    assert list(clean.notices) == [f"{tmp_path / 't.csv'}: read as CSV, 4 rows of vectors in 2 classes."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE.replace("60", "6o"), 'line 5, column "age": "6o" is not a number'),
        (TABLE.replace("60", "6_0"), '"6_0" is not a number'),
        (TABLE.replace("60", "1e999"), "line 5.*too large"),
        (TABLE.replace("70.5", "70,5"), "line 2: it has 6 cell"),
        (TABLE[:-11], "line 6: it has 3 cell"),
        (TABLE.replace("süd", '"süd', 1), "line 3: a quote is left open"),
        (TABLE.replace("weight", "age"), '2 columns are named "age"'),
        (TABLE.replace("outcome", "outcom"), 'Did you mean "outcom"'),
        (TABLE.replace("sick", "well"), "one class only"),
        (TABLE + "1,190,1454.375,,Total\n", "row of totals"),
        ("a;outcome\n1.234;x\n5;y\n", "may be 1.234 or 1234"),
        ('a,outcome\n"1,234",x\n5,y\n', "may be 1.234 or 1234"),
        ("a,outcome\n5%,x\n7,y\n", '"5%" is not a number'),
        ("a,outcome\n" + "".join(f"{row % 3},{row / 7}\n" for row in range(30)), "too many for classes"),
        (TABLE.replace("süd", "южный").replace("ö", "o").encode("cp1251"), "line 3: this is not UTF-8"),
        (TABLE.encode() + "3,1,1,süd,well\n".encode("cp1252"), "line 7: this is not UTF-8"),
        (gzip.compress(TABLE.encode())[:-9], "cut short"),
        (saved(TABLE, "to_excel")[:-99], "cannot be read as an xlsx"),
        (saved(TABLE, "to_parquet")[:-99], "cannot be read as Parquet"),
        ("<!DOCTYPE html><html>Sign in</html>", "web page"),
        (TABLE.split("\n")[0], "no rows below the header"),
        ("", "empty"),
    ],
    ids=lambda value: repr(value)[-28:] if isinstance(value, str) else "bytes",
)
def test_a_faulty_or_ambiguous_file_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, target="outcome")


def test_options_settle_what_the_file_cannot(tmp_path):
    for mark, value in ((".", 1.234), (",", 1234)):
        assert read(tmp_path, "a;b\n1.234;x\n5;y\n", reading={"decimal": mark}).X[0, 0] == value
    text = "id,grade,size,region\n1,1,-999,NA\n2,3+,4,EU\n3,1,5,eu\n"
    found = read(tmp_path, text, numeric="id", categorical="grade", missing=-999, match_case=True)
    np.testing.assert_array_equal(found.X, [[1, 1, 0, np.nan], [2, 0, 1, 4], [3, 1, 0, 5]])
    assert found.y.tolist() == ["NA", "EU", "eu"]
    assert read(tmp_path, "word,b\n1e3,x\n12,y\n", kind="strings").X.tolist() == ["1e3", "12"]


@pytest.mark.parametrize("separator", [",", " "])
def test_a_file_without_a_header_loses_no_row(tmp_path, separator):
    found = read(tmp_path, "g,?,2.5\nb,2,4\ng,7,1\n".replace(",", separator), "t.data", target=1)
    np.testing.assert_array_equal(found.X, [[np.nan, 2.5], [2, 4], [7, 1]])
    assert found.y.tolist() == ["g", "b", "g"]
    assert read(tmp_path, "en,the\nfr,le\nen,of\nen,to\n", target=1).X.tolist() == ["the", "le", "of", "to"]


def test_the_index_that_pandas_stores_in_parquet_is_not_the_class(tmp_path):
    pd.read_csv(io.StringIO(TABLE)).set_axis([9, 2, 5, 1, 7]).to_parquet(buffer := io.BytesIO())
    found = read(tmp_path, buffer.getvalue())
    np.testing.assert_array_equal(found.X, X)
    assert found.y.tolist() == Y


@pytest.mark.parametrize(
    "rows", ["1.5,b,x\n0,a,y\n?,b,y\n", "{0 1.5, 1 b}\n% a comment\n{2 y}\n{0 ?, 1 b, 2 y}\n"], ids=["dense", "sparse"]
)
def test_arff_is_read_dense_or_sparse(tmp_path, rows):
    header = "@RELATION t\n@attribute\tn\tINTEGER\n@attribute 'c d' {a,b}\n@attribute class {x,y}\n@data\n"
    found = read(tmp_path, header + rows, "t.arff")
    np.testing.assert_array_equal(found.X, [[1.5, 0, 1], [0, 1, 0], [np.nan, 0, 1]])
    assert found.y.tolist() == ["x", "y", "y"]
    with pytest.raises(InputError, match=r"t\.arff, line 6"):
        read(tmp_path, header + "1,c%d,x\n", "t.arff")


def test_a_libsvm_test_file_lines_up_with_its_training_file_by_index(tmp_path):
    (tmp_path / "a").write_text("+1 0:1 2:3\n-1 1:2 # note\n")
    (tmp_path / "b.gz").write_bytes(gzip.compress(b"1 1:5\n"))
    examples = load(Dataset(file="a", test_file="b.gz"), {"file": tmp_path / "a", "test_file": tmp_path / "b.gz"})
    assert examples.X.tolist() == [[1, 0, 3], [0, 2, 0], [0, 5, 0]]
    assert (examples.y[0] == examples.y[2] != examples.y[1], examples.n_given_test) == (True, 1)
    with pytest.raises(InputError, match='line 3: "1 2:x"'):
        read(tmp_path, "1 1:1\n\n1 2:x\n0 1:2\n", "t.libsvm")


def test_fasta_takes_its_class_from_the_headers(tmp_path):
    text = ">s1 family=a length=6\nACG\ntta\n\n>s2 family=b\nGG\n"
    found = read(tmp_path, text, "t.fa", target="family")
    assert (found.X.tolist(), found.y.tolist()) == (["ACGTTA", "GG"], ["a", "b"])
    assert read(tmp_path, ">s1|a\nAC\n>s2 b\nGG\n", "t.txt").y.tolist() == ["a", "b"]


def test_one_list_for_each_class_may_hold_strings_or_trees(tmp_path):
    paths = {"x": tmp_path / "x.txt", "y": tmp_path / "y.txt"}
    paths["x"].write_text("(a,b)c;\n\n(a,a)c;\n")
    paths["y"].write_text("{NA{007}}\n")
    dataset = Dataset(files={"x": "x.txt", "y": "y.txt"})
    assert read_labelled(dataset, paths, "strings").X.tolist() == ["(a,b)c;", "(a,a)c;", "{NA{007}}"]
    trees = read_labelled(dataset, paths)
    assert (trees.X[0], trees.y.tolist()) == (parse_tree("{c{a}{b}}"), ["x", "x", "y"])
    paths["y"].write_text("{a}\n{a{b}\n")
    with pytest.raises(InputError, match=r"y\.txt, line 2.*never closed"):
        read_labelled(dataset, paths)


def test_a_workbook_is_not_guessed_at(tmp_path):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for sheet, value in ((book.active, 1), (book.create_sheet("Later"), "=1+1")):
        for row in (["a", "b"], [value, "x"], [5, "y"]):
            sheet.append(row)
    book.save(buffer)
    assert read(tmp_path, buffer.getvalue(), reading={"sheet": "sheet"}).X.tolist() == [[1], [5]]
    for sheet, message in ((None, "could each be the table"), ("Later", "A2: its formula has no stored value")):
        with pytest.raises(InputError, match=message):
            read(tmp_path, buffer.getvalue(), reading={"sheet": sheet})


def test_files_past_the_limits_are_refused(tmp_path, monkeypatch):
    with pytest.raises(TooLargeError, match="100000 columns"):
        read(tmp_path, "1 2000000000:1\n0 1:1\n", "t.libsvm")
    with pytest.raises(TooLargeError, match=r"line 2.*10000"):
        read(tmp_path, f"w,c\n{'a' * 10_001},x\nb,y\n")
    monkeypatch.setattr(content, "MAX_BYTES", 10_000)
    for packed in (gzip.compress(b"1," * 10_000), saved(TABLE, "to_excel")):
        assert len(packed) < 10_000
        with pytest.raises(TooLargeError, match="unpacked"):
            read(tmp_path, packed)


def test_a_category_that_only_test_rows_have_does_not_change_the_training_features(tmp_path):
    def training_rows(last_ward):
        (tmp_path / "t.csv").write_text(TABLE + f"20,30,50,süd,sick\n21,30,50,{last_ward},sick\n", encoding="utf-8")
        examples = load(Dataset(file="t.csv"), {"file": tmp_path / "t.csv"})
        split = Split(np.arange(4), np.array([4, 5]), np.array([6]))
        return prepare(examples, split, 0).training.final.classifier.spaces["original"]

    np.testing.assert_array_equal(training_rows("süd"), training_rows("ost"))


@given(
    values=st.lists(st.floats(-1e12, 1e12), min_size=2, max_size=8),
    words=st.lists(st.text("ab;,\t\"'|é0 \n", min_size=1).map(lambda word: f"<{word}>"), min_size=2, max_size=8),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_a_csv_writer_wrote_is_read_back(tmp_path, values, words, separator, encoding):
    for cells, kind in (([*values, 0.5], "vectors"), (words, "strings")):
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=separator).writerows([("v", "c"), *zip(cells, "xy" * 9, strict=False)])
        assert read(tmp_path, buffer.getvalue().encode(encoding), kind=kind, target="c").X.ravel().tolist() == cells


@given(
    name=st.sampled_from(["t.csv", "t.arff", "t.libsvm", "t.fa", "t"]),
    start=st.integers(0, 70),
    length=st.integers(0, 30),
    noise=st.text("\n,;\"'{}%@:>#?-.1e a", max_size=4),
)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path, name, start, length, noise):
    whole = {
        "t.arff": "@relation t\n@attribute a real\n@attribute c {x,y}\n@data\n1,x\n{0 2,1 y}\n",
        "t.libsvm": "1 1:2 3:4\n0 2:1\n" * 5,
        "t.fa": ">a x\nAC\n>b y\nGT\n" * 5,
    }.get(name, TABLE)
    try:
        found = read(tmp_path, whole[:start] + noise + whole[start + length :], name)
    except InputError as error:
        assert name in str(error)
    else:
        assert len(found.X) == len(found.y) >= 2


@pytest.mark.parametrize(
    ("plain", "arff", "ignore"),
    [
        ("breast-cancer-wisconsin", "breast-w", [1]),
        ("ionosphere", "ionosphere", []),
        ("pima-indians-diabetes", "diabetes", []),
    ],
)
def test_the_uci_files_give_the_rows_of_their_openml_copies(mirror, plain, arff, ignore):
    first = load(Dataset(file="-", ignore=ignore), {"file": mirror / "uci" / f"{plain}.data"})
    second = load(Dataset(file="-"), {"file": mirror / "openml" / f"{arff}.arff"})
    np.testing.assert_array_equal(first.X, second.X)
    assert len(set(zip(first.y, second.y, strict=True))) == 2


def test_a_workbooks_stored_numbers_are_never_read_as_thousands(tmp_path):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in (["stored", "typed", "y"], [6.472, "0,13", "a"], [1.125, "2,5", "b"]):
        book.active.append(row)
    book.save(buffer)
    assert read(tmp_path, buffer.getvalue(), "t.xlsx").X.tolist() == [[6.472, 0.13], [1.125, 2.5]]


def test_a_mark_that_another_column_settles_gets_a_notice(tmp_path):
    found = read(tmp_path, "a;b;y\n6.472;0,13;p\n1.125;2,5;q\n")
    assert found.X[0, 0] == 6472
    assert 'read "6.472" as thousands' in " ".join(found.notices)


def test_a_missing_code_is_matched_by_value(tmp_path):
    assert np.isnan(read(tmp_path, "a,y\n-999.0,p\n1.5,q\n", missing=["-999"]).X[0, 0])


@given(first=st.integers(0, 10**6), seed=st.integers(0, 100))
def test_row_numbers_are_left_out_in_any_order_and_under_any_name(tmp_path, first, seed):
    numbers = first + np.random.default_rng(seed).permutation(40)[:35]
    found = read(tmp_path, "patient,a,y\n" + "".join(f"{n},{n % 7}.5,{n % 2}\n" for n in numbers))
    assert found.X.shape == (35, 1)


def test_labels_with_decimal_commas_and_gaps_among_categories(tmp_path):
    found = read(tmp_path, "ward;a;y\nx;1,5;1,0\nx;2;1\n;3;0,0\nz;3;0\nz;3;0\nx;3;1\n")
    assert len(set(found.y)) == 2
    assert '1 missing cell(s) in "ward"' in " ".join(found.notices)
