import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from goodsim.data.kinds.series import as_series
from goodsim.support.errors import InputError

TABLE = np.arange(6).reshape(2, 3)


@pytest.mark.parametrize(
    "given",
    [
        TABLE,
        TABLE.tolist(),
        TABLE[:, :, None],
        np.asfortranarray(TABLE, dtype=np.float32),
        pd.DataFrame(TABLE),
        pd.Series(list(TABLE), index=[7, 3]),
        pd.DataFrame({"whole": list(TABLE)}),
        as_series(TABLE),
    ],
)
def test_every_form_gives_the_same_series(given):
    series = as_series(given)
    assert series.shape == (2,)
    assert all(one.dtype == np.float64 and one.flags.c_contiguous for one in series)
    assert np.array_equal(np.stack(series), TABLE[:, :, None])


def test_lengths_may_differ():
    assert [one.shape for one in as_series([np.ones((4, 2)), np.ones((1, 2))])] == [(4, 2), (1, 2)]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([], "no series"),
        ([[1.0], []], "Series 1 is empty"),
        ([[1.0], [np.nan, None]], "Series 1, or one of its channels, has no value"),
        ([[1, -np.inf]], "-inf at time point 1"),
        ([np.ones((3, 2)), np.ones((2, 3))], "Series 1 has 3 channels, and series 0 has 2"),
        ([1.0, 2.0], "put it in a list"),
        (["12", "abc"], "Series 0: '12' is not an array"),
        ([[1j]], "real numbers"),
        ([[[1, 2], [3]]], "real numbers"),
        (np.ones((2, 2, 2, 2)), "has shape"),
        ("abc", "single str"),
        (sparse.csr_array(TABLE), "toarray"),
    ],
)
def test_bad_series_are_named(given, message):
    with pytest.raises(InputError, match=message):
        as_series(given)
