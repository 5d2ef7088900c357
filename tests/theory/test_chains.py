"""The chains, the bound for pairs and triplets, and the margin of several similarities."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import words

from goodsim import GESL, LMNN, SLLC, SparseLinearClassifier, theory
from goodsim.papers.bounds.study import SllcSetting
from goodsim.papers.certificates.study import chain
from goodsim.papers.goodness.study import planted
from goodsim.support.errors import InputError


def on_the_sphere(seed, n, dimension=2):
    rng, y = np.random.default_rng(seed), np.resize([1, -1], n)
    X = rng.normal(size=(n, dimension)) + 2 * y[:, None]
    return X / np.linalg.norm(X, axis=1, keepdims=True), y


def test_sllcs_terms_add_up_to_the_bound_whose_coverage_is_measured():
    X, y = on_the_sphere(0, 400)
    fitted = SLLC(0.6, 0.8).fit(X[:200], y[:200])
    found = theory.sllc_chain(fitted, X[:200], y[:200], 200)
    assert found.bound == pytest.approx(chain(X, y, SllcSetting(beta=0.6, gamma=0.8), 0.05)[1])
    margins = theory.margins(fitted.pairwise(X[:200], X[:200]), y[:200], y[:200])
    assert found.terms["goodness on the sample"] == pytest.approx(theory.hinge_goodness(margins, found.gamma))
    assert min(found.terms.values()) > 0 and len(str(found).splitlines()) == 5
    for cause, arguments in {
        "does not cover": (SLLC().fit(X, y), X, y),
        "not the rows": (fitted, X[200:], y[200:]),
        "‖x‖ ≤ 1": (fitted, 2 * X[:200], y[:200]),
        "two classes": (fitted, X[:200], y[:200] + 1),
    }.items():
        with pytest.raises(InputError, match=cause):
            theory.sllc_chain(*arguments, 200)


def test_gesls_goodness_bounds_the_loss_of_the_program():
    (reasonable, theirs), (X, y) = words(0, 60), words(1, 80)
    fitted = GESL(eta=0.7, n_partners=10).fit(reasonable, theirs)
    found, K = theory.gesl_chain(fitted, reasonable, theirs, X, y), fitted.pairwise(X, reasonable)
    assert np.log((1 + found.gamma) / (1 - found.gamma)) == pytest.approx(0.7)
    signs, votes = (np.where(np.asarray(labels) == fitted.classes_[1], 1, -1) for labels in (y, theirs))
    scores = SparseLinearClassifier("precomputed", gamma=found.gamma).fit(K, y).decision_function(K)
    averaged = np.maximum(0, 1 - signs * (K @ votes) / (60 * found.gamma)).mean()
    assert np.maximum(0, 1 - signs * scores).mean() <= averaged < 1
    assert found.bound == pytest.approx(theory.l1_margin_bound(averaged, 1 / found.gamma, 80, 60))


def test_arguments_that_would_give_a_false_promise_are_refused():
    (X, y), (items, labels) = on_the_sphere(0, 20), words(0, 20)
    sllc, gesl = SLLC(0.6).fit(X, y), GESL(n_partners=4).fit(items, labels)
    for cause, call in {
        "delta=1.5 is not": lambda: theory.sllc_chain(sllc, X, y, 20, delta=1.5),
        "number of fresh rows": lambda: theory.sllc_chain(sllc, X, y, X),
        "Give fresh rows": lambda: theory.gesl_chain(gesl, items, labels, list(items), labels),
        "Give its components_": lambda: theory.metric_robustness_bound(LMNN(), X, y),
        "at most 1": lambda: theory.combination_sizes(5, 0.5, 2, 0.1),
    }.items():
        with pytest.raises(InputError, match=cause):
            call()


def losses(L, X, y, loss):
    """Of each pair or triplet, by definition."""
    d2, same = (((X[:, None] - X) @ L.T) ** 2).sum(axis=2), y[:, None] == y
    if loss == "pairs":
        return np.maximum(0, 1 - np.where(same, 1, -1) * (1 - d2))
    return np.maximum(0, 1 + d2[:, :, None] - d2[:, None]) * (same[:, :, None] & ~same[:, None])


@given(st.integers(0, 999), st.sampled_from(["pairs", "triplets"]))
def test_the_samples_loss_is_the_mean_over_all_pairs_or_triplets(seed, loss):
    X, y, L = on_the_sphere(seed, 9)[0], np.arange(9) % 3, np.random.default_rng(seed).normal(size=(3, 2))
    found = theory.metric_robustness_bound(L, X, y, loss)
    assert found.terms[f"loss on the sample's {loss}"] == pytest.approx(losses(L, X, y, loss).mean())


@pytest.mark.parametrize(("loss", "order", "largest"), [("pairs", 2, 2), ("triplets", 3, 2)])
def test_the_robustness_bound_is_the_theorems_and_covers_the_true_loss(loss, order, largest):
    L, X, y = np.array([[0.5]]), np.linspace(-1, 1, 40)[:, None], np.arange(40) >= 20
    rows = np.random.default_rng(0).integers(40, size=1000)
    found = theory.metric_robustness_bound(L, X[rows], y[rows], loss)
    _, variation, frequencies = found.terms.values()
    diameter = variation / (8 * (order - 1) * 0.25)
    n_cells = 2 * (1 + 4 / diameter) if diameter < 2 else 2
    assert frequencies == pytest.approx(order * largest * np.sqrt((2 * n_cells * np.log(2) + 2 * np.log(2000)) / 1000))
    assert losses(L, X, y, loss).max() <= largest and losses(L, X, y, loss).mean() < found.bound


def test_a_good_mixture_gives_the_concatenated_map_a_quarter_of_its_margin():
    """Each of the two parts sees the class in half of the points, and the mixture has the margin 0.4 in all."""
    sizes, y, halves = (
        theory.combination_sizes(0.4, 0.5, 3, 0.1, 0.1),
        np.resize([1.0, -1.0], 400),
        np.arange(400) < 200,
    )
    missed = {}
    for seed, n_landmarks in product(range(10), (sizes.landmarks, 8)):
        rng = np.random.default_rng(seed)
        votes = rng.choice([-1, 1, 0, 0], n_landmarks)
        parts = [planted(y * seen, 0.8 * votes, rng) for seen in (halves, ~halves, 0)]
        alpha = theory.combination_separator([1, 1, 0], votes)
        assert np.abs(alpha).sum() == pytest.approx(1)
        missed.setdefault(n_landmarks, []).append(np.mean(y * (np.hstack(parts) @ alpha) < sizes.margin))
    assert max(missed[sizes.landmarks]) <= 0.1 < np.mean(missed[8])
    many = theory.combination_sizes(0.4, 0.5, 3000, 0.1, 0.1)
    assert (sizes.margin, sizes.landmarks, many.landmarks) == (0.1, 210, 210)
    assert sizes.labels < many.labels < 2.2 * sizes.labels
