"""The averaging classifier's margin and sample size, beyond two classes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from goodsim import AveragingClassifier, theory
from goodsim.support.errors import InputError


def test_a_lead_over_the_other_classes_together_is_no_lead_over_each():
    K, y, theirs = [[0.5, 0.9, -0.9]], ["a"], ["a", "b", "c"]
    assert theory.class_gaps(K, y, theirs) == pytest.approx([0.5])
    assert theory.class_gaps(K, y, theirs, nearest=True) == pytest.approx([-0.4])
    assert theory.class_gaps(K, y, theirs, [1, 0, 1], nearest=True) == pytest.approx([1.4])


@given(st.integers(0, 999), st.integers(2, 5))
def test_the_gap_to_the_nearest_class_is_positive_where_averaging_is_right(seed, n_classes):
    K, y = np.random.default_rng(seed).uniform(-1, 1, (17, 17)), np.arange(17) % n_classes
    gaps = theory.class_gaps(K, y, y, nearest=True)
    assert ((gaps > 0) == (AveragingClassifier("precomputed").fit(K, y).predict(K) == y)).all()
    assert np.allclose(gaps, theory.class_gaps(K, y, y)) == (n_classes == 2)


def test_the_count_for_many_classes_is_enough_where_that_for_two_is_not():
    def error(m, n_classes, gap=0.2):
        """Exactly, when K is a random sign with the mean ±gap/2, and a tie is an error."""
        ones = np.arange(m + 1)
        own, other = stats.binom(m, 0.5 + gap / 4), stats.binom(m, 0.5 - gap / 4)
        return 1 - own.pmf(ones) @ other.cdf(ones - 1) ** (n_classes - 1)

    assert theory.averaging_points_needed(0.2, 0.1, 0.1) == 461
    assert theory.averaging_points_needed(0.2, 0.1, 0.1, n_classes=3) == 530
    assert error(461, 100) > 0.01 >= error(theory.averaging_points_needed(0.2, 0.1, 0.1, n_classes=100), 100)
    with pytest.raises(InputError, match="n_classes=1"):
        theory.averaging_points_needed(0.2, 0.1, n_classes=1)
