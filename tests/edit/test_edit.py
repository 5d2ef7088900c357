import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from problems import seeds, words
from rapidfuzz.distance import Levenshtein as peer

from goodsim import GESL, Levenshtein
from goodsim.edit.corpus import MAX_LENGTH, Corpus, all_pairs
from goodsim.solvers import reference
from goodsim.support.errors import InputError
from goodsim.support.reuse import shared_work

SLIDE_COSTS = np.array([[0, 2, 10], [2, 0, 4], [10, 4, 0]])


def table(source, target, cost):
    D = np.zeros((len(source) + 1, len(target) + 1))
    for i, j in np.ndindex(D.shape):
        moves = [D[i - 1, j] + cost(source[i - 1], "")] if i else []
        moves += [D[i, j - 1] + cost("", target[j - 1])] if j else []
        moves += [D[i - 1, j - 1] + cost(source[i - 1], target[j - 1])] if i and j else []
        D[i, j] = min(moves, default=0)
    return D


def plain_script(source, target):
    """The documented tie rule, on the whole table."""
    D, i, j, steps = table(source, target, lambda a, b: a != b), len(source), len(target), []
    while i or j:
        if i and j and D[i, j] == D[i - 1, j - 1] + (source[i - 1] != target[j - 1]):
            step = source[i - 1], target[j - 1]
        else:
            step = (source[i - 1], "") if i and D[i, j] == D[i - 1, j] + 1 else ("", target[j - 1])
        steps.insert(0, step)
        i, j = i - len(step[0]), j - len(step[1])
    return steps


def our_scripts(strings):
    corpus = Corpus(strings)
    first, second = all_pairs(np.arange(len(strings)), np.arange(len(strings)))
    scripts, symbols = corpus.scripts(first, second), ["", *corpus.alphabet]
    for pair, distance in enumerate(corpus.distances(first, second)):
        backwards = scripts.operations[scripts.starts[pair] : scripts.starts[pair + 1]]
        steps = [(symbols[i], symbols[j]) for i, j in (divmod(int(code), scripts.width) for code in backwards[::-1])]
        yield strings[first[pair]], strings[second[pair]], steps, distance


@given(seed=seeds, lengths=st.lists(st.sampled_from([0, 1, 7, 63, 64, 65, 128, 129, 300]), min_size=2, max_size=4))
def test_scripts_replay_and_have_the_levenshtein_length(seed, lengths):
    rng = np.random.default_rng(seed)
    for source, target, steps, distance in our_scripts(["".join(rng.choice(list("aé字😀"), n)) for n in lengths]):
        assert "".join(a for a, _ in steps) == source
        assert "".join(b for _, b in steps) == target
        assert sum(a != b for a, b in steps) == distance == peer.distance(source, target)


@given(seed=seeds, longest=st.sampled_from([4, 9, 80]))
def test_ties_go_to_substitution_then_deletion_from_the_end(seed, longest):
    for source, target, steps, _ in our_scripts(words(seed, 2, longest, ("ab", "abc"))[0]):
        assert steps == plain_script(source, target)


def test_the_slides_edit_cost_example():
    corpus, pair = Corpus(["abb", "aa"]), (np.array([0]), np.array([1]))
    assert corpus.distances(*pair) == 2
    assert table("abb", "aa", lambda a, b: SLIDE_COSTS[["", "a", "b"].index(a), ["", "a", "b"].index(b)])[-1, -1] == 10
    assert corpus.scripts(*pair).prices(SLIDE_COSTS) == 14


@given(seed=seeds)
def test_levenshtein_similarity_is_scaled_by_the_largest_training_distance(seed):
    training, others = words(seed, 12)[0], words(seed + 1, 6, longest=20)[0]
    largest = max(peer.distance(a, b) for a in training for b in training)
    expected = [[max(-1, 1 - 2 * peer.distance(a, b) / largest) for b in training] for a in others]
    assert Levenshtein().fit(training).pairwise(others, training) == pytest.approx(np.array(expected))


def plain_counts(source, target, alphabet):
    counts, symbols = np.zeros((len(alphabet) + 1,) * 2), ["", *alphabet]
    for a, b in plain_script(source, target):
        counts[symbols.index(a), symbols.index(b)] += 1
    return counts.ravel()


@given(
    seed=seeds,
    beta=st.sampled_from([1e-5, 1e-3, 1]),
    eta=st.sampled_from([0, 0.1, 0.7, 2]),
    pairing=st.sampled_from(["levenshtein", "random"]),
)
def test_gesl_reaches_the_optimum_of_the_quadratic_program(seed, beta, eta, pairing):
    X, y = words(seed, 30)
    fitted = GESL(beta, eta, 6, pairing).fit(X, y)
    counts = np.array([plain_counts(X[i], X[j], fitted.alphabet_) for i, j in fitted.pairs_])
    same = y[fitted.pairs_[:, 0]] == y[fitted.pairs_[:, 1]]
    prices, (far, near) = counts @ fitted.costs_.ravel(), fitted.thresholds_
    loss = np.maximum(0, np.where(same, prices - near, far - prices)).mean()
    assert loss + beta * (fitted.costs_**2).sum() == pytest.approx(
        reference.gesl(counts, same, beta, eta).objective, rel=1e-4, abs=1e-8
    )
    assert fitted.pair_loss(X, y) == pytest.approx(loss)
    assert fitted.costs_.min() >= 0
    assert 0 <= near <= np.log(2) <= far + 1e-12
    assert fitted.pairwise(X, X)[tuple(fitted.pairs_.T)] == pytest.approx(2 * np.exp(-prices) - 1)


def test_shared_scripts_warm_starts_and_cvxpy_agree_with_a_cold_fit():
    X, y = words(0)
    with shared_work():
        GESL(1e-3, 0.7, 10).fit(X, y).pairwise(X, X)
        warm = GESL(1e-2, 0.1, 10, tol=1e-8).fit(X, y).pairwise(X, X)
    for solver in ("fast", "cvxpy"):
        assert GESL(1e-2, 0.1, 10, tol=1e-8, solver=solver).fit(X, y).pairwise(X, X) == pytest.approx(warm, abs=5e-3)


@pytest.mark.parametrize("pairing", ["levenshtein", "random"])
def test_each_string_gets_half_its_partners_from_each_class(pairing):
    X, y = words(0, 30)
    pairs = GESL(n_partners=6, pairing=pairing).fit(X, y).pairs_
    for i in range(30):
        partners = pairs[pairs[:, 0] == i, 1]
        assert i not in partners
        assert len(set(partners)) == 6
        for same in (True, False):
            chosen = sorted(peer.distance(X[i], X[j]) for j in partners if (y[j] == y[i]) == same)
            pool = sorted(peer.distance(X[i], X[j]) for j in range(30) if j != i and (y[j] == y[i]) == same)
            assert len(chosen) == 3
            assert pairing == "random" or chosen == (pool[:3] if same else pool[-3:])


def test_an_unseen_symbol_costs_the_mean_of_its_kind():
    fitted = GESL(n_partners=10).fit(*words(0))
    symbols = fitted.costs_[1:, 1:]
    substitution = symbols[~np.eye(len(symbols), dtype=bool)].mean()
    expected = [[symbols.diagonal().mean(), substitution, fitted.costs_[1:, 0].mean()]]
    assert fitted.pairwise(["ж"], ["ж", "ю", ""]) == pytest.approx(2 * np.exp(-np.array(expected)) - 1)


def test_token_lists_and_decomposed_accents_work_like_strings():
    X, y = words(0)
    expected = GESL(n_partners=10).fit(X, y).pairwise(X, X)
    for same in ([list(word) for word in X], [word.replace("é", "e\u0301") for word in X]):
        assert (GESL(n_partners=10).fit(same, y).pairwise(same, same) == expected).all()


@pytest.mark.parametrize(
    ("X", "message"),
    [(["a", None], "Item 1: None"), ("ab", "single str"), ([], "empty"), (["a", "b" * (MAX_LENGTH + 1)], "limit")],
)
def test_bad_strings_are_named(X, message):
    with pytest.raises(InputError, match=message):
        Levenshtein().fit(X)


@pytest.mark.parametrize("beta", [1e-3, 1e-7])
def test_gesl_converges_on_long_strings_over_few_symbols(beta):
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    X = ["".join(rng.choice(list("abc"), 80, p=[0.4, 0.3 + 0.1 * label, 0.3 - 0.1 * label])) for label in y]
    fast, literal = (GESL(beta, 0.1, 20, "levenshtein", solver=solver).fit(X, y) for solver in ("fast", "cvxpy"))
    assert fast.convergence_.objective == pytest.approx(literal.convergence_.objective, rel=1e-4)
