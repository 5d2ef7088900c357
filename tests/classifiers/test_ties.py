"""A score that is 0 but for rounding goes by the rule for ties."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import seeds

from goodsim import AveragingClassifier, SparseLinearClassifier


@given(seed=seeds, n_classes=st.integers(2, 3), kind=st.sampled_from([SparseLinearClassifier, AveragingClassifier]))
def test_the_last_digits_of_the_similarities_change_no_prediction(seed, n_classes, kind):
    rng = np.random.default_rng(seed)
    K = rng.choice([-1.0, 1.0], (330, 30))
    model = kind("precomputed").fit(K[:30], np.arange(30) % n_classes)
    nudged = K[30:] * (1 + 2e-16 * rng.integers(-2, 3, K[30:].shape))
    assert (model.predict(nudged) == model.predict(K[30:])).all()


@pytest.mark.parametrize("size", [1e-100, 1, 1e100])
def test_only_rounding_is_taken_for_a_tie(size):
    model = SparseLinearClassifier("precomputed", lam=0.1).fit([[1, 0], [1, 0], [0, 1]], ["a", "a", "b"])
    rows = size * np.array([[0.3, 0.1 + 0.2], [0.3, 0.3 + 1e-10]])
    assert model.decision_function(rows)[0] == 0
    assert model.predict(rows).tolist() == ["a", "b"]
