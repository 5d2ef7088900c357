import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import seeds
from scipy import optimize, stats

from goodsim.report.statistics import intervals
from goodsim.report.statistics.scores import Difference


@given(seed=seeds, n=st.integers(2, 100), ratio=st.sampled_from([0, 3 / 7]))
def test_the_corrected_test_is_the_t_test_with_an_inflated_variance(seed, n, ratio):
    differences = np.random.default_rng(seed).normal(0.01, 0.02, n)
    inflated = differences.mean() + (differences - differences.mean()) * np.sqrt(1 + n * ratio)
    assert intervals.corrected_p_value(differences, ratio) == pytest.approx(stats.ttest_1samp(inflated, 0).pvalue)
    interval = np.clip(stats.ttest_1samp(inflated + 0.5, 0).confidence_interval(), 0, 1)
    assert intervals.corrected_interval(differences + 0.5, ratio) == pytest.approx(interval)


@given(n=st.integers(2, 100), lead=st.sampled_from([-0.1, 1 / 36]))
def test_a_lead_that_never_varies_gets_the_sign_test(n, lead):
    assert intervals.corrected_p_value(np.full(n, lead), 3 / 7) == pytest.approx(stats.binomtest(n, n).pvalue)
    assert intervals.corrected_p_value(np.zeros(n), 3 / 7) == 1


@pytest.mark.parametrize(("leads", "sign"), [([3] * 5, 0), ([3] * 6, 1), ([-3] * 6, -1), ([30, 31], 1), ([1, 31], 0)])
def test_a_lead_that_never_varies_is_clear_only_from_six_splits(leads, sign):
    leads = np.array(leads) / 360
    interval, p_value = intervals.corrected_interval(leads, 0.4, (-1, 1)), intervals.corrected_p_value(leads, 0.4)
    assert Difference(len(leads), leads.mean(), interval, p_value).clear_sign == sign


@given(right=st.integers(0, 50), wrong=st.integers(1, 50))
def test_single_split_statistics_agree_with_scipy(right, wrong):
    test = stats.binomtest(right, right + wrong)
    assert intervals.wilson_interval(right / (right + wrong), right + wrong) == pytest.approx(
        tuple(test.proportion_ci(method="wilson"))
    )
    first, second = np.repeat([[True, False, True, False], [False, True, True, False]], [right, wrong, 5, 9], axis=1)
    assert intervals.mcnemar_p_value(first, second) == pytest.approx(test.pvalue)


def test_holm_steps_down():
    assert intervals.holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def paired_errors(gains, losses, n):
    """The first model alone is right on `gains` rows, and the second alone on `losses`."""
    return np.repeat([[False, True, False], [True, False, False]], [gains, losses, n - gains - losses], axis=1)


@given(gains=st.integers(0, 30), losses=st.integers(0, 30), ties=st.integers(1, 300))
def test_tangos_ends_are_where_a_numerical_score_test_starts_to_reject(gains, losses, ties):
    n = gains + losses + ties
    for end, side in zip(intervals.tango_interval(*paired_errors(gains, losses, n)), (1, -1), strict=True):
        loss_rate = optimize.minimize_scalar(
            lambda q, end=end: -np.dot([gains, losses, ties], np.log([q + end, q, 1 - 2 * q - end])),
            bounds=(max(0, -end), (1 - end) / 2),
            options={"xatol": 1e-12},
        ).x
        z = (gains - losses - n * end) / np.sqrt(n * (2 * loss_rate + end - end**2))
        assert z == pytest.approx(side * stats.norm.ppf(0.975), abs=1e-4)


def test_tangos_interval_is_wilsons_when_the_models_never_agree():
    for gains in (0, 3, 10):
        wilson = np.array(stats.binomtest(gains, 10).proportion_ci(method="wilson"))
        assert intervals.tango_interval(*paired_errors(gains, 10 - gains, 10)) == pytest.approx(2 * wilson - 1)


@pytest.mark.parametrize(("n", "gain", "loss"), [(30, 0.2, 0.1), (200, 0.02, 0.005), (2000, 0.05, 0.05)])
def test_tangos_interval_covers_the_true_difference(n, gain, loss):
    draws = np.random.default_rng(0).multinomial(n, [gain, loss, 1 - gain - loss], 1000)
    ends = np.array([intervals.tango_interval(*paired_errors(gains, losses, n)) for gains, losses, _ in draws])
    assert 0.93 <= np.mean((ends[:, 0] <= gain - loss) & (gain - loss <= ends[:, 1])) <= 0.985


@pytest.mark.parametrize("folds", [None, 5])
def test_the_corrected_interval_covers_when_one_learner_has_fewer_labels(folds):
    """Nearest-mean classifiers, from all 120 training rows of 150 and from 30 of them. Each has a known accuracy."""
    rng, centre = np.random.default_rng(0), np.full(5, 0.35)
    data = rng.normal(centre, 1, (400, 150, 5))  # rows times their labels, in 400 data sets
    if folds:
        orders = [np.roll(order, 30 * k) for order in (rng.permutation(150) for _ in range(4)) for k in range(folds)]
    else:
        orders = [rng.permutation(150) for _ in range(20)]
    seen, true = np.zeros((2, 400, 20))
    for split, order in enumerate(orders):
        for sign, n_labels in ((1, 120), (-1, 30)):
            weights = data[:, order[30 : 30 + n_labels]].mean(axis=1)
            seen[:, split] += sign * (np.einsum("dnf,df->dn", data[:, order[:30]], weights) > 0).mean(axis=1)
            true[:, split] += sign * stats.norm.cdf(weights @ centre / np.linalg.norm(weights, axis=1))

    def coverage(ratio):
        ends = np.array([intervals.corrected_interval(values, ratio, (-1, 1)) for values in seen])
        return np.mean((ends[:, 0] <= true.mean()) & (true.mean() <= ends[:, 1]))

    assert coverage(30 / 120) >= 0.94 > coverage(0)
