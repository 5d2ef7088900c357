"""DTW against its recurrence, cell by cell, and against published accuracies."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goodsim import DTW, NeighborsClassifier, SparseLinearClassifier
from goodsim.support.errors import InputError


def by_the_book(one, other, window):
    n, m = len(one), len(other)
    radius, table = int(window * max(n, m)), np.full((n + 1, m + 1), np.inf)
    table[0, 0], prices = 0, ((one[:, None] - other) ** 2).sum(axis=2)
    for i, j in np.ndindex(n, m):
        if min(0, m - n) - radius <= j - i <= max(0, m - n) + radius:
            table[i + 1, j + 1] = prices[i, j] + min(table[i, j], table[i, j + 1], table[i + 1, j])
    return table[n, m] ** 0.5


@given(
    window=st.sampled_from([0, 0.125, 0.25, 1]),
    channels=st.integers(1, 3),
    sizes=st.tuples(*[st.sampled_from([1, 3, 18])] * 2),
    seed=st.integers(0, 99),
)
def test_distances_follow_the_recurrence(window, channels, sizes, seed):
    rng = np.random.default_rng(seed)
    X, landmarks = ([rng.normal(size=(length, channels)) for length in rng.integers(1, 12, size)] for size in sizes)
    for columns in (landmarks, X):
        expected = [[by_the_book(one, other, window) for other in columns] for one in X]
        assert np.allclose(DTW(window, scale_channels=False).fit(X).distances(X, columns), expected, rtol=1e-12, atol=0)


@pytest.mark.parametrize(
    ("name", "accuracy"), [("ArrowHead", 0.702857), ("GunPoint", 0.906667), ("ItalyPowerDemand", 0.950437)]
)
def test_one_neighbour_has_the_published_accuracy(mirror, name, accuracy):
    def read(part):
        lines = (mirror / "aeon" / f"{name}_{part}.ts").read_text().splitlines()
        table = np.loadtxt([line.replace(":", ",") for line in lines], delimiter=",", comments=["#", "@"])
        return table[:, :-1], table[:, -1]

    model = NeighborsClassifier(DTW(), n_neighbors=1).fit(*read("TRAIN"))
    assert model.score(*read("TEST")) == pytest.approx(accuracy, abs=1e-6)


@pytest.mark.parametrize("classifier", [NeighborsClassifier, SparseLinearClassifier])
def test_classifiers_take_unequal_lengths_and_several_channels(classifier):
    y = np.arange(20) % 2
    X = [np.linspace([0, 1], [1 - 2 * side, 0], 5 + row) for row, side in enumerate(y)]
    assert classifier(DTW(0.2)).fit(X[:12], y[:12]).score(X[12:], y[12:]) == 1


@given(st.integers(0, 99), st.floats(1e-4, 1e4))
def test_the_unit_of_a_channel_does_not_matter(seed, unit):
    X = np.random.default_rng(seed).normal(size=(4, 6, 3)) * [1, 1, 0]
    other = X * [1, unit, 1]
    assert np.allclose(DTW().fit(X).pairwise(X, X), DTW().fit(other).pairwise(other, other))


def test_mistakes_are_named():
    with pytest.raises(InputError, match="share of the length"):
        DTW(window=5).fit([[1, 2]])
    with pytest.raises(InputError, match="have 2 channels, and the training series had 1"):
        DTW().fit([[1, 2]]).pairwise([np.ones((3, 2))], [[1, 2]])
