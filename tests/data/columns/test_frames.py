"""A frame of any library is read as the file of it is."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.base import BaseEstimator

from goodsim.data.columns.frames import as_table, columns_for
from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset
from goodsim.support.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore:X. left out")
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "weight": np.where(np.arange(30) == 3, np.nan, RNG.normal(size=30).round(3)),
        "visits": pd.array([None, *RNG.integers(9, size=29)], dtype="Int64"),
        "region": RNG.choice(["north", "south", None], 30),
        "plan": pd.Categorical(RNG.choice(["a", "b"], 30)),
        "member": RNG.random(30) < 0.5,
        "name": [f"customer {number}" for number in range(30)],
    }
)
FORMS = {
    "pandas": lambda frame: frame,
    "objects": lambda frame: frame.astype(object),
    "arrow": pa.Table.from_pandas,
    "pandas on arrow": lambda frame: pa.Table.from_pandas(frame).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": lambda frame: pytest.importorskip("polars").from_pandas(frame),
}


def fitted(X):
    table = as_table(owner := BaseEstimator(), X, reset=True)
    columns = columns_for(table, np.ones(len(table), bool))
    return columns, lambda rows: columns.encode(as_table(owner, rows, reset=False))


@pytest.mark.parametrize("form", FORMS)
def test_a_frame_gives_the_matrix_of_its_file(form, tmp_path):
    FRAME.assign(y=["p", "q"] * 15).to_csv(path := tmp_path / "rows.csv", index=False)
    columns, encode = fitted(X := FORMS[form](FRAME))
    np.testing.assert_array_equal(encode(X), read_labelled(Dataset(file=str(path)), {"file": path}).X)
    assert columns.names == list(FRAME)
    assert columns.categories == [None, None, ["north", "south"], ["a", "b"], ["False", "True"], []]


def test_an_array_of_numbers_is_not_copied_and_its_columns_are_numbered():
    columns, encode = fitted(X := RNG.normal(size=(5, 3)))
    assert encode(X) is X and columns.names == [0, 1, 2]


def test_a_list_of_mixed_rows_keeps_its_numbers():
    columns, encode = fitted([[number, Decimal("0.5") * number, "ab"[number % 2]] for number in range(20)])
    assert columns.names == [0, 1, 2] and encode([[2.5, 1, "b"]]).tolist() == [[2.5, 1, 0, 1]]


def test_an_encoder_that_is_given_takes_its_own_matrix():
    columns, encode = fitted(FRAME)
    given = columns_for(X := encode(FRAME), np.ones(30, bool), columns)
    assert given.encode(X) is X and given.names == list(FRAME)


def test_rows_that_lack_a_category_narrow_the_matrix():
    columns, encode = fitted(FRAME)
    narrow = columns.learnt_from((X := encode(FRAME))[FRAME.region != "north"])
    np.testing.assert_array_equal(narrow.recode(X, columns), np.delete(X, 2, axis=1))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weight": np.inf}, 'row 0, column "weight": inf'),
        ({"weight": "heavy"}, 'row 0, column "weight": "heavy" is not a number'),
        ({"weight": 1j}, '"weight": it holds complex'),
        ({"region": "west"}, '"region", which in all 30 rows holds none'),
    ],
)
def test_bad_cells_are_named(change, message):
    with pytest.raises(InputError, match=message):
        fitted(FRAME)[1](FRAME.assign(**change))
