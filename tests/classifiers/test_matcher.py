import pickle

import cvxpy as cp
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from problems import blobs, random_tree, seeds, typos, words
from scipy import sparse
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV
from sklearn.utils import estimator_checks

from goodsim import GESL, ITML, LMNN, SLLC, Cosine, Levenshtein, Matcher, NGrams, StochasticEdit, load_model, save_model
from goodsim.solvers.ranking import solve_ranking
from goodsim.support.errors import InputError

PAIRS = typos(0, 150)


def noisy_twins(seed, n=120):
    """Only the first two columns tell which rows belong together."""
    rng = np.random.default_rng(seed)
    return np.concatenate([rng.normal(size=(n, 1, 2)) + rng.normal(0, 0.02, (n, 2, 2)), rng.normal(size=(n, 2, 3))], 2)


def found_first(model, pairs):
    queries, items = zip(*pairs, strict=True)
    return np.mean(model.search(queries, items)[1][:, 0] == np.arange(len(pairs)))


@settings(max_examples=3)
@given(seed=seeds)
def test_the_pairs_that_labels_give_lead_each_solver_to_the_same_objective(seed):
    def assert_same(from_labels, fresh, rows, y=None, tolerance=1e-3):
        objective = Matcher(fresh).fit(rows, y).similarity_.convergence_.objective
        assert objective == pytest.approx(from_labels.convergence_.objective, rel=tolerance)

    X, y = blobs(seed, n=30)
    itml = ITML(n_pairs=60).fit(X, y)
    assert_same(itml, ITML(bounds=itml.bounds_), X[itml.pairs_], np.equal(*y[itml.pairs_].T), 1e-5)
    lmnn = LMNN().fit(X, y)
    pulled = np.array([(row, near) for row, targets in enumerate(lmnn.targets_) for near in targets])
    pairs = np.vstack([pulled, np.argwhere(y[:, None] != y)])
    assert_same(lmnn, LMNN(), X[pairs], np.where(np.equal(*y[pairs].T), 1, -1))
    assert_same(lmnn, LMNN(), X[[(row, near, far) for row, near in pulled for far in np.flatnonzero(y != y[row])]])
    items, y = map(np.array, words(seed))
    gesl, stochastic = GESL(n_partners=6).fit(items, y), StochasticEdit().fit(items, y)
    assert_same(gesl, GESL(), items[gesl.pairs_], np.equal(*y[gesl.pairs_].T))
    assert_same(stochastic, StochasticEdit(), items[stochastic.pairs_])


@settings(max_examples=6)
@given(seed=seeds)
def test_the_ranking_solver_reaches_the_optimum_of_cvxpy(seed):
    rng = np.random.default_rng(seed)
    counts, prior, starts = rng.poisson(0.7, (20, 6)).astype(float), rng.random(6) / 3, np.array([0, 4, 6, 13, 20, 25])
    rows, costs = rng.integers(20, size=25), cp.Variable(6, nonneg=True)
    contests = [counts[some] @ costs for some in np.split(rows, starts[1:-1])]
    loss = sum(prices[0] + cp.log_sum_exp(-prices) for prices in contests) / 5 + 0.01 * cp.sum_squares(costs - prior)
    best = cp.Problem(cp.Minimize(loss)).solve()
    costs.value, report = solve_ranking(sparse.csr_array(counts), rows, starts, prior, 0.01, 1e-7, 1000)
    assert report.converged and report.objective == pytest.approx(loss.value) == pytest.approx(best, rel=1e-5)
    early = solve_ranking(sparse.csr_array(counts), rows, starts, prior, 0.01, 1e-7, 1)[1]
    assert not early.converged and early.objective * (1 - early.gap) <= best + 1e-7


def test_lmnn_keeps_to_the_triplets_that_it_is_given():
    rng = np.random.default_rng(0)
    X, triplets = rng.normal(size=(8, 3)), np.array([rng.choice(8, 3, replace=False) for _ in range(25)])
    M = cp.Variable((3, 3), PSD=True)

    def squares(pairs):
        return cp.hstack([cp.quad_form(X[one] - X[other], M) for one, other in pairs])

    pushed = cp.sum(cp.pos(1 + squares(triplets[:, :2]) - squares(triplets[:, ::2])))
    best = cp.Problem(cp.Minimize(0.1 * cp.sum(squares(np.unique(triplets[:, :2], axis=0))) + 0.9 * pushed)).solve()
    assert Matcher(LMNN(push=0.9)).fit(X[triplets]).convergence_.objective == pytest.approx(best, rel=1e-3)


@pytest.mark.parametrize("similarity", [ITML(), LMNN()], ids=repr)
def test_matches_alone_teach_a_metric_which_columns_count(similarity):
    model, new = Matcher(similarity).fit(noisy_twins(0)), noisy_twins(1)
    assert found_first(model, new) > 0.6 > 0.3 > found_first(Matcher(Cosine()).fit(noisy_twins(0)), new)
    assert model.transform(new[:, 0]).shape == (120, 5)
    triplets = np.concatenate([new, np.roll(new, 1, axis=0)[:, :1]], axis=1)
    assert (model.predict(triplets) == 1).mean() > 0.95


@pytest.mark.parametrize("similarity", [GESL(), StochasticEdit()], ids=repr)
def test_matches_alone_teach_costs_that_beat_levenshtein_on_new_words(similarity):
    new = typos(1, 400)
    assert found_first(Matcher(similarity).fit(PAIRS), new) > found_first(Matcher(Levenshtein()).fit(PAIRS), new) + 0.05


def test_a_transducer_that_is_given_the_second_item_is_that_of_the_reversed_pairs():
    turned = [pair[::-1] for pair in PAIRS]
    ours, theirs = Matcher(StochasticEdit(given="second")).fit(PAIRS), Matcher(StochasticEdit()).fit(turned)
    assert ours.decision_function(PAIRS) + ours.threshold_ == pytest.approx(
        theirs.decision_function(turned) + theirs.threshold_
    )


def test_labels_in_any_coding_and_pairs_in_any_container_give_one_model():
    pairs = [*PAIRS[:30], *((wrong, word) for (wrong, _), (_, word) in zip(PAIRS[:30], PAIRS[30:], strict=False))]
    same = np.arange(60) < 30
    model = Matcher(GESL()).fit(pairs, same.astype(int))
    assert model.score(pairs, same) > 0.9 and (model.predict(pairs) == (model.decision_function(pairs) > 0)).all()
    for X in (np.array(pairs), pd.DataFrame(pairs), pl.DataFrame(pairs, orient="row"), iter(pairs)):
        other = Matcher(GESL()).fit(X, pd.Series(np.where(same, 1, -1)))
        np.testing.assert_array_equal(other.predict(pairs), 2 * model.predict(pairs) - 1)
    assert (
        GridSearchCV(model, {"similarity__beta": [1, 1e-3]}, cv=2, scoring="roc_auc").fit(pairs, same).best_score_ > 0.8
    )


def test_the_threshold_parts_most_pairs_rightly_and_can_be_set_anew():
    pairs = [("aaaa", "aaaa"[:n] + "bbbb"[n:]) for n in (4, 3, 2, 1, 0)]
    model = Matcher(Levenshtein()).fit(pairs, [1, 1, 0, 0, 0])
    assert (model.threshold_, model.calibrate_threshold(pairs, [1, 1, 1, 1, 0]).threshold_) == (-1.5, -3.5)
    assert Matcher(Levenshtein()).fit([("cat", "cut"), ("horse", "house")]).predict(
        [("ab", "ac"), ("ab", "wxyzw")]
    ).tolist() == [1, -1]


def test_the_list_to_be_searched_gives_the_rivals():
    among = [word for _, word in typos(2, 300)]
    assert len(Matcher(GESL(n_partners=600)).fit(PAIRS[:5], among=among).similarity_.pairs_) > 1000


def test_a_prepared_list_serves_its_own_model_only_and_search_reports_progress():
    model, told = Matcher(GESL()).fit(PAIRS), []
    queries, items = zip(*PAIRS[:9], strict=True)
    prepared = model.prepare(pd.Series(items, index=range(9, 0, -1)))
    np.testing.assert_array_equal(model.search(queries, prepared, 99, told.append), model.search(queries, items, 9))
    assert told == list(range(1, 10))
    with pytest.raises(InputError, match="Prepare it again"):
        model.fit(PAIRS[:50]).search(queries, prepared)


def test_a_similarity_that_learns_from_classes_is_used_as_it_was_fitted():
    X, y = blobs(0)
    fitted, pairs = SLLC().fit(X, y), np.stack([X[:30], X[30:]], axis=1)
    for similarity in (fitted, FrozenEstimator(fitted)):
        model = Matcher(similarity).fit(pairs)
        assert model.decision_function(pairs) + model.threshold_ == pytest.approx(
            fitted.pairwise(X[:30], X[30:]).diagonal()
        )
    assert fitted.transform(X) @ fitted.right_ @ X.T == pytest.approx(fitted.pairwise(X, X))


def test_it_survives_pickling_and_a_model_file(tmp_path):
    model = Matcher(GESL()).fit(PAIRS)
    save_model(model, tmp_path / "m.model")
    for other in (pickle.loads(pickle.dumps(model)), load_model(tmp_path / "m.model").classifier):
        np.testing.assert_array_equal(other.decision_function(PAIRS), model.decision_function(PAIRS))
    for check in ("no_attributes_set_in_init", "get_params_invariance", "set_params", "estimator_cloneable"):
        getattr(estimator_checks, f"check_{check}")("Matcher", Matcher(GESL()))


TREES = [(random_tree(seed, 3), random_tree(seed + 9, 4)) for seed in range(4)]


@pytest.mark.parametrize(
    ("estimator", "X"),
    [
        *((one, form(noisy_twins(0, 4))) for one in (ITML(), LMNN(), SLLC()) for form in (np.array, np.ndarray.tolist)),
        *((one, PAIRS[:4]) for one in (GESL(), StochasticEdit(), Levenshtein(), NGrams())),
        *((GESL(), X) for X in (np.array(PAIRS[:4]), pd.DataFrame(PAIRS[:4]), TREES)),
        (GESL(), [(*pair, "other") for pair in PAIRS[:4]]),
    ],
)
def test_pairs_in_place_of_items_get_an_error_that_names_matcher(estimator, X):
    with pytest.raises(InputError, match="Matcher"):
        estimator.fit(X, [1, 1, -1, -1])


@pytest.mark.parametrize(
    ("similarity", "X", "y", "cause"),
    [
        (GESL(), ["ab", "cd"], None, "row 0 of X is 'ab'"),
        (GESL(), [("a", "b"), ("c", None)], None, "row 1 .* none missing"),
        (GESL(), [("a", "b"), ("c", "d", "e")], None, "row 1"),
        (ITML(), np.ones((4, 2)), None, r"shape \(n, 2, d\)"),
        (GESL(), [], None, "no pairs"),
        (GESL(), PAIRS[:2], ["yes", "no"], "Give 1 for a match"),
        (GESL(), PAIRS[:2], [1], "one label a pair"),
        (GESL(), PAIRS[:2], [0, 0], "no pair as a match"),
        (GESL(), [("a", "b"), ("c", "b")], None, "nothing is a non-match"),
        (GESL(), [("a", "b", "c")] * 2, [1, -1], "triplets take no y"),
        (SLLC(), noisy_twins(0), None, "learns from classes"),
        (GESL, PAIRS, None, "is no similarity"),
    ],
)
def test_bad_input_is_named(similarity, X, y, cause):
    with pytest.raises(InputError, match=cause):
        Matcher(similarity).fit(X, y)


@pytest.mark.parametrize("similarity", [GESL(), Levenshtein()], ids=repr)
def test_names_of_two_tokens_are_items(similarity):
    pairs = [(["ann", "lee"], ["anne", "lee"]), (["bob", "ray"], ["rob", "ray"]), (["cy", "fox"], ["cy", "foxx"])]
    model = Matcher(similarity).fit(pairs, among=iter([["di", "lee"]]))
    assert model.search([["al", "ray"]], [item for _, item in pairs])[1].tolist() == [[1]]


def test_triplets_are_scored_without_labels():
    model = Matcher(Levenshtein()).fit(triplets := [("teh", "the", "dog"), ("adn", "and", "house")])
    assert model.score([*triplets, ("cat", "dog", "cut")]) == pytest.approx(2 / 3)


def test_labels_tables_and_dicts_are_not_taken_for_items():
    with pytest.raises(InputError, match="as y"):
        Matcher(Levenshtein()).fit([("teh", "the", "1"), ("teh", "and", "0")])
    model = Matcher(Levenshtein()).fit(pairs := [("teh", "the"), ("adn", "and")])
    for items, cause in ((pd.DataFrame(pairs), "2 columns"), (dict(pairs), "its values")):
        with pytest.raises(InputError, match=cause):
            model.search(["a"], items)
