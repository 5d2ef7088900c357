import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import seeds
from scipy import stats

from goodsim.report import statistics


@given(seed=seeds, n=st.integers(2, 100), ratio=st.sampled_from([0, 3 / 7]))
def test_the_corrected_test_is_the_t_test_with_an_inflated_variance(seed, n, ratio):
    differences = np.random.default_rng(seed).normal(0.01, 0.02, n)
    inflated = differences.mean() + (differences - differences.mean()) * np.sqrt(1 + n * ratio)
    assert statistics.corrected_p_value(differences, ratio) == pytest.approx(stats.ttest_1samp(inflated, 0).pvalue)
    interval = np.clip(stats.ttest_1samp(inflated + 0.5, 0).confidence_interval(), 0, 1)
    assert statistics.corrected_interval(differences + 0.5, ratio) == pytest.approx(interval)


@given(right=st.integers(0, 50), wrong=st.integers(1, 50))
def test_single_split_statistics_agree_with_scipy(right, wrong):
    test = stats.binomtest(right, right + wrong)
    assert statistics.wilson_interval(right / (right + wrong), right + wrong) == pytest.approx(
        tuple(test.proportion_ci(method="wilson"))
    )
    first, second = np.repeat([[True, False, True, False], [False, True, True, False]], [right, wrong, 5, 9], axis=1)
    assert statistics.mcnemar_p_value(first, second) == pytest.approx(test.pvalue)


def test_holm_steps_down():
    assert statistics.holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
