"""The picture of a learned space."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from problems import blobs
from scipy.spatial.distance import pdist
from sklearn.preprocessing import FunctionTransformer

from goodsim import LMNN, Levenshtein
from goodsim.plots import learned_space
from goodsim.support.errors import InputError


def drawn(similarity, X, y):
    return learned_space(similarity, X, y, Figure().subplots())


def test_two_learned_dimensions_are_drawn_as_they_are():
    X, y = blobs(0, n=40)
    similarity = LMNN().fit(X := X[:, :2], y)
    for line, label in zip(drawn(similarity, X, y).lines, np.unique(y), strict=True):
        assert line.get_xydata() == pytest.approx(similarity.transform(X)[y == label])


def test_points_on_a_plane_in_more_dimensions_keep_their_distances():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 2)) @ rng.normal(size=(2, 5))
    ax = drawn(FunctionTransformer(), X, np.arange(30) // 15)
    assert pdist(np.vstack([line.get_xydata() for line in ax.lines])) == pytest.approx(pdist(X))


def test_strings_are_placed_by_their_similarities():
    X, y = ["aaaa", "aaab", "abaa", "xyzz", "xzzz", "zzzz"], ["$a"] * 3 + ["z"] * 3
    ax = drawn(Levenshtein().fit(X, y), X, y)
    first, second = (np.sign(line.get_xdata()) for line in ax.lines)
    assert set(first) == set(-second) in ({1}, {-1})
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [r"class \$a", "class z"]


@pytest.mark.parametrize(
    ("similarity", "n_labels", "message"),
    [(FunctionTransformer(), 3, "4 rows"), (object(), 4, "no transform"), (FunctionTransformer(), 4, "one point")],
)
def test_what_cannot_be_drawn_is_explained(similarity, n_labels, message):
    with pytest.raises(InputError, match=message):
        drawn(similarity, np.ones((4, 3)), range(n_labels))
