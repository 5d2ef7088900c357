"""Series in .ts files and wide tables."""

import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodsim.data.examples import load
from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset, SplitPolicy
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.method import Method
from goodsim.protocol.preparation import prepare
from goodsim.protocol.splitting.splits import make_split
from goodsim.support.errors import InputError

TAGS = "# made up\n@problemName x\n@timeStamps false\n@classLabel true a b\n@data\n"


def read(folder, text, name="s.csv", **keys):
    (path := Path(folder) / name).write_text(text)
    return read_labelled(Dataset(file=name, **keys), {"file": path}, None if name.endswith(".ts") else "series")


def values(X):
    return [series.T.tolist() for series in X]


def last_apart(first, second):
    return abs(first[-1, 0] - second[-1, 0])


@given(st.lists(st.integers(1, 6), min_size=4, max_size=6), st.integers(1, 2), st.integers(0, 99))
def test_a_ts_file_and_a_padded_wide_table_give_the_series_that_were_written(lengths, n_channels, seed):
    generator = np.random.default_rng(seed)
    series = [generator.normal(size=(n_channels, length)).tolist() for length in lengths]
    ts = wide = ""
    for row, channels in enumerate(series):
        ts += ":".join(",".join(map(repr, one)) for one in channels) + f":{'ab'[row % 2]}\n"
        wide += (
            ",".join(",".join([*map(repr, one), *[""] * (6 - len(one))]) for one in channels) + f",{'ab'[row % 2]}\n"
        )
    header = "".join(f"{name}{time}," for name in "xy"[:n_channels] for time in range(6)) + "class\n"
    with tempfile.TemporaryDirectory() as folder:
        for found in (read(folder, TAGS + ts, "s.ts"), read(folder, header + wide)):
            assert (found.schema.kind, values(found.X), found.y[:2].tolist()) == ("series", series, ["a", "b"])


@pytest.mark.parametrize(
    "text",
    [
        "1\t0.5\t1.5\t2.5\n2\t3.5\t4.5\tNaN\n",  # as in the UCR archive
        "  1.0e+00  0.5  1.5  2.5\n  2.0e+00  3.5  4.5  NaN\n",
        "id,age,t1,t10,t2,class\nu,31,0.5,2.5,1.5,1\nv,47,3.5,,4.5,2\n",
        "t3,t2,t1,class\n2.5,1.5,0.5,1\n,4.5,3.5,2\n",
        "t-3,t-2,t-1,class\n0.5,1.5,2.5,1\n3.5,4.5,,2\n",
        "2024-12;2025-01;2025-02;class\n0,5;1,5;2,5;1\n3,5;4,5;;2\n",
        "Jan,Feb,Mar,class\n0.5,?,2.5,1\n3.5,4.5,,2\n",
        'name,trace,class\nu,"[0.5, 1.5, 2.5]",1\nv,3.5 4.5,2\n',
    ],
)
def test_tables_as_people_have_them(tmp_path, text):
    found = read(tmp_path, text)
    assert values(found.X) == [[[0.5, 1.5, 2.5]], [[3.5, 4.5]]]
    assert found.y.astype(float).tolist() == [1, 2]
    assert any("filled in" in notice for notice in found.notices) == ("?" in text)


NAMED, UNNAMED = "t1,t2,t3,class\n0.5,1.5,2.5,a\n3.5,4.5,5.5,b\n", "1,0.5,1.5,2.5\n2,3.5,4.5,5.5\n"


@pytest.mark.parametrize(
    ("training", "name", "text", "expected"),
    [
        (NAMED, "n.csv", "id,t2,t1,t3,t4\n7,2,1,3,4\n", [1, 2, 3, 4]),
        (NAMED, "n.csv", "t1,t2\n1,2\n", [1, 2]),
        (NAMED, "n.ts", "@classLabel false\n@data\n1,2\n", [1, 2]),
        (UNNAMED, "n.csv", "1,2,3\n", [1, 2, 3]),
        (UNNAMED, "n.txt", "2,1,2,3\n", [1, 2, 3]),
        (UNNAMED, "n.csv", "2,0.1,0.2,0.3,0.4\n", [0.1, 0.2, 0.3, 0.4]),
        (TAGS + "1,2:a\n3:b\n", "n.csv", "x1,x2,class\n1,2,1\n", [1, 2]),
    ],
)
def test_new_series_may_have_another_length_or_format(tmp_path, training, name, text, expected):
    schema = read(tmp_path, training, "s.ts" if "@" in training else "s.csv").schema
    (tmp_path / name).write_text(text)
    assert values(schema.encode(schema.read(tmp_path / name))) == [[expected]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TAGS + "1,2:a\n1,x:b\n", 'line 7, column "series": "x" is not a number'),
        (TAGS + "1,2:a\n1,2:3,4:b\n", "line 7: this series has 2 channel"),
        (TAGS + "1,2:3:a\n1:2:b\n", "channels differ in length"),
        (TAGS + "1,2:a\n?,?:b\n", "line 7: .* has no value"),
        (TAGS + "1,2:a\n1,inf:b\n", "line 7: a value is too large"),
        (TAGS + "1,2:a\n1,2\n", "line 7: the series has no class"),
        (TAGS + "1,2:a\n1,2:c\n", 'does not list "c"'),
        (TAGS.replace("false", "true") + "(0,1),(1,1),(2,1),(5,1):a\n", 'time stamps "2" and "5"'),
    ],
)
def test_a_faulty_ts_file_is_refused_with_its_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text, "s.ts")


def test_no_space_rescales_series(tmp_path):
    rows = "".join(f"{'9,' * (row % 3)}{100 * (row % 2) + row}:{'ab'[row % 2]}\n" for row in range(30))
    (path := tmp_path / "s.ts").write_text(TAGS + rows)
    examples = load(Dataset(file="s.ts", kind="series"), {"file": path})
    prepared = prepare(examples, split := make_split(examples, SplitPolicy(), 0), 0, ["standard"])
    method = Method(function=f"{__name__}:last_apart", returns="distance", kinds="series")
    for record in evaluate(method, prepared):
        assert (record["parameters"]["space"], record["accuracy"]) == ("raw", 1)
    assert values(prepared.test.X) == values(examples.X[split.test])
