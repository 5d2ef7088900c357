import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import seeds, words

from goodsim import SLLC, theory
from goodsim.edit.corpus import Corpus, all_pairs
from goodsim.solvers.edit_costs import solve_edit_costs


def test_the_slides_goodness_table():
    # Bellet's thesis defence (2012): similarities of the points A to H with the reasonable points A, B and E.
    K = [
        [1, 0.40, 0.50, 0.22, 0.42, 0.46, 0.39, 0.28],
        [0.40, 1, 0.22, 0.50, 0.42, 0.46, 0.22, 0.37],
        [0.42, 0.42, 0.70, 0.70, 1, 0.95, 0.78, 0.86],
    ]
    margins = theory.margins(np.transpose(K), list("++++----"), list("++-"))
    assert margins == pytest.approx([0.3277, 0.3277, 0.0063, 0.0063, 0.0554, 0.0106, 0.0552, 0.0707], abs=0.003)
    assert theory.goodness(margins, 0.006) == 0
    assert theory.goodness(margins, 0.0099) == 2 / 8  # the rounded table puts F at 0.01 itself


def largest_move(X, y, X_other, y_other, **parameters):
    """The most that a loss in the unit ball can differ between two fits: the distance between their Aμ/γ."""

    def direction(X, y):
        fitted = SLLC(tol=1e-12, **parameters).fit(X, y)
        return fitted.matrix_ @ (y[:, None] * X)[fitted.reasonable_indices_].mean(axis=0) / fitted.gamma

    return np.linalg.norm(direction(X, y) - direction(X_other, y_other))


def test_the_published_kappa_is_too_small_and_ours_is_tight():
    y = np.tile([1, -1], 100)
    X, flipped = y[:, None] * np.array([[1.0, 0]]), np.append(-1, y[1:])
    move = 200 * largest_move(X, y, X, flipped, beta=0.6, gamma=1)
    assert move == pytest.approx(4.95, abs=0.005)
    assert theory.sllc_published_kappa(0.6, 1) < move <= theory.sllc_kappa(0.6, 1) < 1.02 * move


@given(seed=seeds, beta=st.sampled_from([0.01, 0.6, 5]), gamma=st.sampled_from([0.1, 1]), tau=st.sampled_from([0.1, 1]))
def test_replacing_a_point_moves_no_sllc_loss_by_more_than_kappa_over_n(seed, beta, gamma, tau):
    rng = np.random.default_rng(seed)
    y = np.tile([1, -1], 25)
    X = y[:, None] * (np.array([1, 0, 0]) + rng.choice([0.05, 1]) * rng.normal(size=(50, 3)))
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    parameters = {"beta": beta, "gamma": gamma, "reasonable": np.arange(int(50 * tau))}
    assert largest_move(X, y, X, np.append(-1, y[1:]), **parameters) <= theory.sllc_kappa(beta, gamma, tau) / 50


@given(seed=seeds, beta=st.sampled_from([1, 30]))
def test_replacing_a_string_moves_no_gesl_loss_by_more_than_kappa_over_n(seed, beta):
    X, y = words(seed, 200, longest=2)
    first, shifts = all_pairs(np.arange(200), np.arange(1, 101))
    second = (first + shifts) % 200
    losses = []
    for strings in (X, ["dd", *X[1:]]):
        corpus = Corpus(strings, known="abcdé字")
        scripts = corpus.scripts(first, second)
        # With η = 0 the constraints fix both thresholds at ln 2, as the theorem assumes.
        fit = solve_edit_costs(scripts.starts, scripts.operations, y[first] == y[second], 49, beta, 0, tol=1e-9)
        losses.append(Corpus(X, known="abcdé字").scripts(first, second).prices(fit.costs))
    assert np.abs(losses[0] - losses[1]).max() <= theory.gesl_kappa(beta, 0.5, 2) / 200


def test_the_bounds_match_values_worked_by_hand():
    delta = np.exp(-2)  # makes √(ln(1/δ)/2n) = 0.1 at n = 100
    assert theory.sllc_bound(0.2, 100, 1, 1, delta=delta) == pytest.approx(0.2 + 0.03 + 7.5 * 0.1)
    assert theory.sllc_published_bound(0.2, 100, 0.5, 1, delta=delta) == pytest.approx(0.2 + 0.04 + 9 * 0.1)
    assert theory.gesl_bound(0.2, 100, 4, 1, 1, 2, delta=2 * delta) == pytest.approx(0.2 + 0.12 + (12 + 5) * 0.1)
