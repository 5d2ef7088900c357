"""Rows and columns stay in their places, every row is accounted for, and memory does not grow with the longest cell."""

import csv
import io

import numpy as np
import pandas as pd
import pyarrow as arrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from goodsim import load_model
from goodsim.data.columns.features import Feature
from goodsim.data.formats import content
from goodsim.data.formats.readers import read_table
from goodsim.data.labelled import read_labelled
from goodsim.data.schema import Schema
from goodsim.data.spec import Dataset
from goodsim.support.errors import InputError, TooLargeError
from tests.commands import call
from tests.tables import CASES, memory_below, read, said


def fitted(folder, file, *flags):
    return folder / "m.model", call("fit", file, "--out", folder / "m.model", *flags).out


def printed(*arguments):
    done = call("predict", *arguments)
    return list(csv.reader(io.StringIO(done.out)))[1:], done.err


@pytest.fixture(scope="module")
def plots(tmp_path_factory):
    return fitted(tmp_path_factory.mktemp("plots"), CASES / "plots.csv", "--method", "ki")[0]


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    (folder / "t.csv").write_text("word,c\n" + "".join(f"{c * n},{c}\n" for c in "ab" for n in range(2, 12)))
    return fitted(folder, folder / "t.csv", "--method", "levenshtein")[0]


def test_rs_row_names_do_not_leak_the_class():
    data = read(CASES / "r-row-names.csv")
    np.testing.assert_array_equal(data.X, pd.read_csv(CASES / "r-row-names.csv")[["a", "b"]])
    assert 'left out column "1", which holds the row names' in said(data)
    assert read(CASES / "r-row-names.csv", numeric="1").schema.names == ["1", "a", "b"]


@pytest.mark.parametrize("target", [None, "outcome"])
def test_rs_short_header_names_the_columns(target):
    data = read(CASES / "r-write-table.tsv", target=target)
    assert (len(data.y), data.schema.names, set(data.y)) == (40, ["ph", "moisture", "soil"], {"poor", "good"})
    assert data.X[0].tolist() == [6.29, 22.9, 1, 0, 0]
    assert "the header is one cell short" in said(data)


def test_a_model_that_knows_rs_files_by_position_still_reads_them(tmp_path):
    (tmp_path / "levels.csv").write_text(",,a,b,y\nu,1,2.5,4,p\nu,2,3.5,5,q\n")
    for path, columns, first in (
        (CASES / "r-write-table.tsv", "23", [6.29, 22.9]),
        (CASES / "r-row-names.csv", "1a", [7, 0]),
        (tmp_path / "levels.csv", "34", [2.5, 4]),
    ):
        schema = Schema(kind="vectors", features=[Feature(name=column) for column in columns])
        assert schema.encode(read_table(path, None, schema.names))[0].tolist() == first


WRITERS = {
    "to_csv": lambda frame, file: frame.to_csv(file),
    "write.csv2": lambda frame, file: frame.to_csv(file, sep=";", decimal=","),
    "write.table": lambda frame, file: frame.rename(index=str).to_csv(
        file, sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC
    ),
    "write.table, commas": lambda frame, file: frame.rename(index=str).to_csv(
        file, index_label=False, quoting=csv.QUOTE_NONNUMERIC
    ),
    "write.table, tabs and no quotes": lambda frame, file: frame.to_csv(file, sep="\t", index_label=False),
    "two levels": lambda frame, file: frame.set_axis([frame.index, frame.index]).to_csv(file),
    "to_excel": lambda frame, file: frame.to_excel(file, startcol=1),
    "to_parquet": lambda frame, file: frame.to_parquet(file),
    "a named index": lambda frame, file: frame.rename_axis("plot").to_parquet(file),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_row_names_of_any_writer_are_left_out(tmp_path, writer):
    for seed in range(8):
        random = np.random.default_rng(seed)
        X, index = random.normal(size=(9, 1 + seed % 3)).round(2), np.sort(random.permutation(500)[:9])
        frame = pd.DataFrame(X, [f"r {name}" for name in index] if seed > 3 else index, list("abc")[: X.shape[1]])
        WRITERS[writer](frame.assign(y=list("ppppqqqqq")), buffer := io.BytesIO())
        data = read(tmp_path / "t", buffer.getvalue(), target="y" if seed % 2 else None)
        assert (data.X.tolist(), data.schema.names, "".join(data.y)) == (X.tolist(), list(frame), "ppppqqqqq")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",0,1,2\n7,1.5,2,0\n9,2.5,3,1\n", ["0", "1"]),
        ("rownames,a,y\n7,1.5,p\n90,2.5,q\n", ["a"]),
        (",y\nthe,en\nle,fr\nof,en\n", ["1"]),
        ("a,b,y\n1,2.5,p,\n2,3.5,q,\n", ["a", "b"]),
        ("My words\nthe\ten\nle\tfr\nof\ten\n", ["1"]),
        ("Export, March\nn,a,y\n7,1.5,p\n90,2.5,q\n", ["n", "a"]),
    ],
)
def test_only_row_names_are_taken_for_them(tmp_path, text, names):
    assert read(tmp_path / "t.csv", text).schema.names == names


@pytest.mark.parametrize(
    "rows", ["1,5,2,p\n2,5,3,q\n", "1.5,2,3,p\n2.5,3,4,q\n", "u,2,3.5,p\nu,3,4.5,q\n", "Li, Ann,1.5,p\nNg, Bo,2.5,q\n"]
)
def test_a_short_header_above_anything_else_is_named(tmp_path, rows):
    assert "line 1 has 3 cells, and the rows below have 4" in said(read(tmp_path / "t.csv", "a,b,y\n" + rows))
    with pytest.raises(InputError, match="line 2: it has 4 cell"):
        read(tmp_path / "t.csv", target="y")


def test_predict_names_blank_rows_and_can_keep_their_places(plots):
    rows, notices = printed(plots, CASES / "blank-rows.csv", "--keep", "ph")
    assert [row[0] for row in rows] == ["6.1", "7.0"]
    assert "blank-rows.csv: read as CSV, 2 rows of vectors." in notices
    assert "2 line(s) that are blank or repeat the header: 3, 5. With --aligned" in notices
    assert printed(plots, CASES / "blank-rows.csv", "--keep", "ph", "--aligned")[0] == [
        *(rows[0], ["", ""]),
        *(rows[1], ["", ""]),
    ]


def test_aligned_rows_follow_a_sheet_or_joined_files(plots, tmp_path):
    pd.read_csv(CASES / "blank-rows.csv")[:3].to_excel(tmp_path / "t.xlsx", index=False)
    (tmp_path / "t.csv").write_text("Title\n\n" + "ph,moisture,soil\n6.1,20,clay\n" * 2 + "\n")
    for name in ("t.xlsx", "t.csv"):
        assert [row != [""] for row in printed(plots, tmp_path / name, "--aligned")[0]] == [True, False, True]


@given(
    items=st.lists(st.sampled_from(["aaaa", "bbbb", "", " "]), max_size=8).filter(lambda items: "aaaa" in items),
    form=st.sampled_from([("t.txt", "", ""), ("t.csv", "word\n", ""), ("t.csv", "word,note\n", ",")]),
)
def test_aligned_gives_a_row_for_each_row(words, tmp_path, items, form):
    name, header, end = form
    (tmp_path / name).write_text(header + "".join(f"{item}{end}\n" for item in items))
    assert printed(words, tmp_path / name, "--aligned")[0] == [[item.strip()[:1]] for item in items]


def test_every_read_says_what_it_took_the_files_for(tmp_path):
    assert read(CASES / "tabs.arff").notices[0].endswith("tabs.arff: read as ARFF, 12 rows of vectors in 2 classes.")
    paths = {"file": tmp_path / "a", "test_file": tmp_path / "b"}
    paths["file"].write_text("n;c\n1;x\n2;y\n4;z\n")
    paths["test_file"].write_text("n\tc\n1\tx\n")
    assert list(read_labelled(Dataset(file="a", test_file="b"), paths).notices[:2]) == [
        f'{paths["file"]}: read as CSV with ";" between cells, 3 rows of vectors in 3 classes.',
        f"{paths['test_file']}: read as TSV, 1 row of vectors in 1 class.",
    ]
    paths["test_file"].write_text("one\ntwo\n")  # lines with tabs are no bare items
    found = read_labelled(Dataset(files={role: role for role in paths}), paths)
    assert found.notices[0].endswith("b: read as one item a line, 6 rows of strings in 2 classes.")


def test_a_long_category_costs_no_memory():
    with memory_below(100):
        data = read(CASES / "long-cell.csv.gz")
    assert data.X.shape == (50_000, 5)
    assert max(map(len, data.notices)) < 500


@pytest.mark.parametrize("column", range(3))
def test_a_long_number_category_or_label_costs_no_memory(tmp_path, column):
    rows = [[f"{row % 9}.5", "uv"[row % 2], "xy"[row % 3 % 2]] for row in range(2000)]
    rows[5][column] = "0." + "1" * 50_000
    text = "n,w,c\n" + "\n".join(map(",".join, rows))
    with memory_below(20):
        assert len(read(tmp_path / "t.csv", text).y) == 2000


def test_a_long_label_goes_through_fit_and_predict(tmp_path):
    label = "=" + "z" * 50_000
    (tmp_path / "t.csv").write_text("n,c\n" + "".join(f"-{n}.5,{label}\n{n}.5,b\n" for n in range(1, 11)))
    (tmp_path / "new.csv").write_text("n\n-5.5\n" + "5.5\n" * 3000)
    path, _ = fitted(tmp_path, tmp_path / "t.csv", "--method", "ki")
    with memory_below(20):
        assert printed(path, tmp_path / "new.csv")[0] == [["'" + label], *[["b"]] * 3000]
    assert load_model(path).predict_file(tmp_path / "new.csv")[0] == label


def test_parquet_is_measured_before_it_is_unpacked():
    with memory_below(20), pytest.raises(TooLargeError, match="unpacked, it is past the limit of 500 MB"):
        read(CASES / "repeated-text.parquet")


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (arrow.string(), {}),
        (arrow.large_binary(), {"row_group_size": 300}),
        (arrow.dictionary(arrow.int8(), arrow.string()), {}),
        (arrow.binary(1000), {}),
        (arrow.string(), {"use_dictionary": False, "column_encoding": {"w": "DELTA_BYTE_ARRAY"}}),
    ],
)
def test_the_limit_counts_parquet_text_in_any_encoding(tmp_path, monkeypatch, kind, options):
    texts = arrow.array(["u" * 1000] * 999 + [None] + ["v" * 1000] * 1000, kind)
    parquet.write_table(arrow.table({"w": texts, "c": [0, 1] * 1000}), path := tmp_path / "t.parquet", **options)
    assert read(path).X.tolist() == [[1, 0]] * 999 + [[0, 0]] + [[0, 1]] * 1000
    monkeypatch.setattr(content, "MAX_BYTES", 1_500_000)
    with pytest.raises(TooLargeError, match="unpacked"):
        read(path)
