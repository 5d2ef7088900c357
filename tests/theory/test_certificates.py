import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, seeds
from scipy import optimize, special, stats
from shipped import ROOT

from goodsim import SLLC, Gaussian, SparseLinearClassifier, theory
from goodsim.papers.certificates.checks import CONTROL, Coverage
from goodsim.support.errors import InputError


@given(n=st.integers(1, 2000), share=st.floats(0, 0.99), delta=st.sampled_from([0.001, 0.05, 0.4]))
def test_at_the_binomial_bound_so_few_errors_have_probability_delta(n, share, delta):
    errors = int(share * n)
    assert stats.binom.cdf(errors, n, theory.binomial_bound(errors, n, delta)) == pytest.approx(delta, rel=1e-6)


def test_no_bound_fails_too_often_and_a_misused_one_does():
    scenarios = {
        "overfitted": {"n": 40, "dimension": 20, "separation": 1, "beta": 0.01, "gamma": 0.1},
        "line": {"n": 3000, "dimension": 1, "separation": 2, "beta": 0.6, "gamma": 1},
    }
    found = {(row["setting"], row["method"]): row for row in Coverage(scenarios=scenarios, trials=100).run(None, 0)}
    allowed = stats.binom.isf(0.01, 100, 0.05)
    assert found.pop(("overfitted", CONTROL))["failures"] > 5 * allowed
    assert max(row["failures"] for row in found.values()) <= allowed
    assert max(found["line", kind]["bound"] for kind in ("held-out", "pac-bayes")) < 0.2
    assert max(found["line", kind]["bound"] for kind in ("stability", "robustness")) < 1


@given(seed=seeds, n_choices=st.sampled_from([1, 50]))
def test_the_pac_bayes_bound_is_the_least_over_posteriors(seed, n_choices):
    cosines = np.clip(np.random.default_rng(seed).normal(0.5, 0.25, 300), -1, 1)

    def bound_at(norm):
        q, budget = stats.norm.sf(norm * cosines).mean(), (norm**2 / 2 + np.log(2 * 300**0.5 * n_choices / 0.05)) / 300
        return 2 * optimize.brentq(lambda p: special.kl_div([q, 1 - q], [p, 1 - p]).sum() - budget, q, 1 - 1e-12)

    least = optimize.minimize_scalar(bound_at, bounds=(0.5, 20)).fun
    assert least - 1e-6 <= theory.pac_bayes_bound(cosines, n_choices=n_choices) <= 1.01 * least


def test_the_pac_bayes_certificate_takes_linear_rules_only():
    X, y = blobs(0, n=400, gap=3)
    model = SparseLinearClassifier(SLLC()).fit(X, y)
    w = model.similarity_.directions_[0]
    cosines = y * (X @ w) / np.linalg.norm(X, axis=1) / np.linalg.norm(w)
    assert theory.pac_bayes_certificate(model, X, y) == pytest.approx(theory.pac_bayes_bound(cosines))
    with pytest.raises(InputError, match="error_certificate"):
        theory.pac_bayes_certificate(SparseLinearClassifier(Gaussian()).fit(X, y), X, y)


def test_the_risk_bounds_match_values_worked_by_hand():
    delta, columns = np.exp(-2), np.exp(2) / 2  # make √(ln(1/δ)/2n) = 0.1 and √(2·ln(2d)/n) = 0.2 at n = 100
    assert theory.l1_margin_bound(0.1, 3, 100, columns, delta) == pytest.approx(0.1 + 1.2 + 0.1)
    assert theory.classifier_risk_bound(0.1, 0.5, 100, columns, delta=2 * delta) == pytest.approx(0.1 + 0.3 + 0.8 + 0.1)
    # Of 16 random landmarks with τ = 1, Chernoff's bound counts on 16 − √(2·16·2) = 8.
    drawn = theory.classifier_risk_bound(0.1, 0.5, 100, 16, tau=1, delta=4 * delta)
    assert drawn - theory.classifier_risk_bound(0.1, 0.5, 100, 16, delta=2 * delta) == pytest.approx(6 / 8**0.5)


@pytest.mark.parametrize(("regularizer", "lipschitz"), [("frobenius", 2), ("l21", 4), ("l1", 4)])
def test_the_robustness_bound_takes_the_best_cover(regularizer, lipschitz):
    def at(diameter):
        cells = 2 * (1 + 4 / diameter) ** 2
        return lipschitz * diameter + (1 + lipschitz) * np.sqrt((2 * cells * np.log(2) + 2 * np.log(20)) / 1e8)

    least = optimize.minimize_scalar(at, bounds=(1e-4, 2)).fun
    assert theory.sllc_robustness_bound(0.1, 10**8, 2, 0.25, 1, regularizer) == pytest.approx(0.1 + least, rel=1e-3)


@given(loss=st.floats(0, 0.9), beta=st.sampled_from([0.01, 1]), gamma=st.sampled_from([0.1, 1]))
def test_the_published_size_is_where_the_published_bound_crosses_one(loss, beta, gamma):
    n = int(theory.sllc_published_size(loss, beta, gamma))
    assert (
        theory.sllc_published_bound(loss, n, beta, gamma) < 1 <= theory.sllc_published_bound(loss, n - 1, beta, gamma)
    )


@given(gamma=st.floats(0.2, 0.9), tau=st.floats(0.05, 1))
def test_the_sample_sizes_suffice_for_random_signs_by_the_exact_binomial_tail(gamma, tau):
    m = theory.averaging_points_needed(2 * gamma, 0.1)
    assert stats.binom.cdf(m, 2 * m, (1 + gamma) / 2) <= 0.1 * 0.05
    d = theory.landmarks_needed(gamma, tau, 0.1)
    k = np.arange(d + 1)
    assert stats.binom.pmf(k, d, tau) @ stats.binom.cdf(k * (1 + gamma / 2) / 2, k, (1 + gamma) / 2) <= 0.1 * 0.05


def test_the_labels_asked_for_grow_like_the_logarithm_of_the_columns():
    first, second, third = (theory.labels_needed(0.2, 100 * r, 0.1) for r in (1, 100, 10000))
    assert third - second == pytest.approx(second - first, rel=0.1)
    assert first < second < 2.1 * first


@pytest.mark.parametrize(
    "call",
    [
        lambda: theory.binomial_bound(5, 4),
        lambda: theory.binomial_bound(1, 4, delta=1),
        lambda: theory.pac_bayes_bound([2.0] * 10),
        lambda: theory.sllc_kappa(0, 1),
        lambda: theory.landmarks_needed(0.1, 2, 0.1),
        lambda: theory.sllc_robustness_bound(0, 10, 2, 1, 1, "trace"),
        lambda: theory.class_gaps(np.ones((2, 1)), [0, 1], [0]),
        lambda: theory.reasonable_set(SparseLinearClassifier(lam=1e9).fit(*blobs(0))),
    ],
)
def test_a_bound_outside_its_assumptions_is_refused(call):
    with pytest.raises(InputError):
        call()


def test_the_manuals_example_prints_a_useful_certificate(capsys):
    page = (ROOT / "docs" / "theory.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert 0 < float(capsys.readouterr().out) < 0.15
