from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import blobs, seeds, words
from scipy import ndimage
from sklearn.feature_extraction.text import TfidfVectorizer

from goodsim import Cosine, Gaussian, Levenshtein, SparseLinearClassifier
from goodsim.edit.corpus import Corpus, all_pairs
from goodsim.edit.transducer import expected_counts
from goodsim.papers.loaders.structured import chain_code
from goodsim.similarities.ngrams import NGrams
from goodsim.similarities.stochastic_edit import StochasticEdit
from goodsim.similarities.weighted_edit import WeightedEdit
from goodsim.solvers import reference
from goodsim.support.errors import InputError

TINY = ["", "a", "b", "ab", "ba", "abb", "aaa"]


def every_script(source, target):
    """Each as a list of (row, column) in a matrix over the empty symbol, a and b."""
    if not source and not target:
        yield []
    for up, back in ((1, 1), (1, 0), (0, 1)):
        if len(source) >= up and len(target) >= back:
            step = ["", "a", "b"].index(source[:up]), ["", "a", "b"].index(target[:back])
            yield from ([step, *rest] for rest in every_script(source[up:], target[back:]))


def fitted_transducer(seed, **parameters):
    return StochasticEdit(**parameters).fit(*words(seed, 20, 4, ("aab", "abb")))


@given(seed=seeds, smoothing=st.sampled_from([0, 0.1, 3]), pairing=st.sampled_from(["random", "levenshtein"]))
def test_the_likelihood_never_falls_and_the_transducer_is_normalised(seed, smoothing, pairing):
    fitted = StochasticEdit(2, pairing, smoothing=smoothing, tol=1e-6, max_iter=5000).fit(*words(seed))
    assert np.diff(fitted.log_likelihoods_).min() >= -1e-9
    assert fitted.log_likelihoods_[-1] > fitted.log_likelihoods_[0]
    chances = fitted.probabilities_
    assert chances[0].sum() == pytest.approx(1)
    assert chances[1:].sum(axis=1) + chances[0, 1:].sum() == pytest.approx(1)


@given(seed=seeds)
def test_probabilities_and_expected_counts_match_the_enumeration_of_all_scripts(seed):
    fitted = fitted_transducer(seed)
    chances, totals, counts = fitted.probabilities_, [], np.zeros((3, 3))
    for source, target in product(TINY, TINY):
        scripts = [[*steps, (0, 0)] for steps in every_script(source, target)]
        weights = [np.prod([chances[step] for step in steps]) for steps in scripts]
        totals.append(sum(weights))
        for steps, weight in zip(scripts, weights, strict=True):
            np.add.at(counts, tuple(np.transpose(steps)), weight / totals[-1])
    assert np.exp(-fitted.distances(TINY, TINY)).ravel() == pytest.approx(totals, rel=1e-9)
    corpus, everything = Corpus(TINY), np.arange(len(TINY))
    ours, likelihood = expected_counts(
        corpus.symbols, corpus.starts, *all_pairs(everything, everything), np.log(chances)
    )
    assert ours == pytest.approx(counts)
    assert likelihood == pytest.approx(np.log(totals).sum())


def test_long_strings_do_not_underflow():
    fitted = fitted_transducer(0)
    logs = np.log(fitted.probabilities_)
    assert fitted.distances(["a" * 2000], [""])[0, 0] == pytest.approx(-2000 * logs[1, 0] - logs[0, 0])


def test_the_weighted_distance_on_the_slides_example():
    assert WeightedEdit([[0, 2, 10], [2, 0, 4], [10, 4, 0]], "ab").fit(TINY).distances(["abb"], ["aa"]) == 10
    with pytest.raises(InputError, match="shape"):
        WeightedEdit(np.ones((2, 2)), "ab").fit(TINY)


@given(seed=seeds)
def test_the_weighted_distance_is_the_cheapest_of_all_scripts(seed):
    costs = np.random.default_rng(seed).random((3, 3))
    cheapest = [
        min(sum(costs[step] for step in steps) for steps in every_script(*pair)) for pair in product(TINY, TINY)
    ]
    assert WeightedEdit(costs, "ab").fit(TINY).distances(TINY, TINY).ravel() == pytest.approx(cheapest)


@given(seed=seeds, idf=st.booleans())
def test_ngram_similarity_is_the_cosine_of_scikit_learns_vectors(seed, idf):
    X, _ = words(seed)
    vectors = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), use_idf=idf).fit([f"^{word}$" for word in X[:30]])
    rows = vectors.transform([f"^{word}$" for word in X]).toarray()
    assert NGrams(idf=idf).fit(X[:30]).pairwise(X, X[:30]) == pytest.approx(rows @ rows[:30].T)


@pytest.mark.parametrize(
    ("parts", "problem"),
    [([Levenshtein(), NGrams()], words(0)), ([Cosine(), Gaussian()], blobs(0)), ([Cosine(), Cosine()], blobs(1))],
)
def test_several_similarities_reach_the_optimum_on_their_concatenated_map(parts, problem):
    X, y = problem[0], np.where(problem[1] > 0, 1, -1)
    model = SparseLinearClassifier(parts, lam=0.5).fit(X, y)
    K = np.hstack([part.fit(X, y).pairwise(X, X) for part in parts])
    reached = np.maximum(0, 1 - y * model.decision_function(X)).sum() + 0.5 * np.abs(model.coef_).sum()
    assert reached == pytest.approx(reference.l1_hinge(y[:, None] * K, 0.5).objective, rel=1e-6)


@pytest.mark.parametrize(
    ("picture", "code"),
    [(["##", "##"], "0642"), (["###"], "0044"), ([".#.", "#.#"], "7351"), (["#..##"], "04"), (["#"], ""), (["."], "")],
)
def test_chain_codes_of_small_shapes(picture, code):
    assert chain_code(np.array([[pixel == "#" for pixel in row] for row in picture])) == code


@given(seed=seeds)
def test_a_chain_code_closes_and_visits_exactly_the_outer_border(seed):
    strokes, _ = ndimage.label(np.random.default_rng(seed).random((9, 9)) < 0.5, np.ones((3, 3)))
    shape = strokes == 1 + np.bincount(strokes.ravel())[1:].argmax()
    angles = np.array(list(chain_code(shape)), dtype=int) * np.pi / 4
    path = np.argwhere(shape)[0] + np.cumsum(np.round([-np.sin(angles), np.cos(angles)]).astype(int).T, axis=0)
    solid = ndimage.binary_fill_holes(shape)
    assert (path[-1] == np.argwhere(shape)[0]).all()
    assert set(map(tuple, path)) == set(map(tuple, np.argwhere(solid & ~ndimage.binary_erosion(solid))))
