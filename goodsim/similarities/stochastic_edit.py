"""The stochastic edit similarity (Oncina and Sebban, 2006)."""

from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from goodsim.edit.corpus import Corpus
from goodsim.edit.costs import require_room_for_costs, widened
from goodsim.edit.pairing import PAIRINGS, choose_pairs
from goodsim.edit.transducer import expected_counts, log_probabilities
from goodsim.similarities.constraints import Constraints
from goodsim.similarities.distance import DistanceSimilarity, Measure, priced
from goodsim.solvers.result import Convergence, warn_if_unconverged
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.memory import require_memory
from goodsim.support.validation import as_items, encode_labels, require_choice, require_positive

_NO_GAIN = 1e-9


class StochasticEdit(DistanceSimilarity):
    """d(x, x′) = −log p(x′ | x), summed over all scripts of a transducer that EM fits to pairs of one class.

    K = 1 − 2d/max d, clipped to [−1, 1], and `distances` gives d. X holds strings or token lists.

    Parameters
    ----------
    n_partners, pairing : each string's partners in its own class: the nearest ("levenshtein") or "random" ones.
    given : "second" takes −log p(x | x′) instead, which suits a query that is a noisy copy of an item.
    smoothing : a pseudo-count for every operation, so that none is impossible.
    tol, max_iter : the relative gain in log-likelihood at which to stop, and the most EM steps.
    random_state : seeds the choice of partners.

    Attributes
    ----------
    alphabet_ : the sorted training symbols.
    max_distance_ : max d, over at most 300 evenly spaced training strings.
    probabilities_ : laid out like GESL's `costs_`; `probabilities_[0, 0]` is the chance of stopping.
    log_likelihoods_ : before each EM step, the smoothing's prior included. EM finds a local maximum, and has no gap.

    Examples
    --------
    >>> words = ["walking", "singing", "reading", "parler", "chanter", "manger"]
    >>> similarity = StochasticEdit().fit(words, ["en"] * 3 + ["fr"] * 3)
    >>> int(similarity.distances(["talking"], ["chanter", "walking"]).argmin())
    1

    References
    ----------
    Oncina and Sebban, "Learning stochastic edit distance: application in handwritten character recognition", 2006.
    """

    learns_from_labels = True

    def __init__(
        self,
        n_partners: int = 1,
        pairing: str = "levenshtein",
        *,
        given: str = "first",
        smoothing: float = 0.1,
        tol: float = 1e-4,
        max_iter: int = 500,
        random_state: Any = 0,
    ) -> None:
        self.n_partners = n_partners
        self.pairing = pairing
        self.given = given
        self.smoothing = smoothing
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        items = as_items(self, X, fitting=True)
        corpus = _checked(Corpus(items))
        self.classes_, codes = encode_labels(self, y, len(corpus))
        seed = int(check_random_state(self.random_state).randint(2**31))
        first, second = choose_pairs(corpus, codes, 2 * self.n_partners, self.pairing, seed)
        same = codes[first] == codes[second]
        if not same.any():
            raise InputError("StochasticEdit: no class has two strings, so there is no pair to learn from. Add some.")
        return self._learn(items, corpus, np.column_stack([first, second])[same])

    def fit_constraints(self, known: Constraints) -> Self:
        """Learn from the matches alone. `Matcher` calls this."""
        self._check_parameters()
        used, pairs = np.unique(known.matches, return_inverse=True)
        return self._learn(known.items[used], _checked(Corpus(known.items[used])), pairs.reshape(-1, 2))

    def _learn(self, items: np.ndarray, corpus: Corpus, pairs: Ints) -> Self:
        self.pairs_, (first, second) = pairs, self._in_order(*np.ascontiguousarray(pairs.T))
        self.log_likelihoods_: list[float] = []
        # Start from a transducer that tends to copy.
        logs, settled = _most_likely(np.ones((corpus.width,) * 2) + corpus.width * np.eye(corpus.width)), False
        while not settled and len(self.log_likelihoods_) < self.max_iter:
            counts, likelihood = expected_counts(corpus.symbols, corpus.starts, first, second, logs)
            likelihood += self.smoothing * logs.sum() if self.smoothing else 0.0
            likelihood = min(likelihood, 0.0)  # pairs of equal strings can become certain, and then round above 0
            enough = max(-self.tol * likelihood, _NO_GAIN)
            settled = bool(self.log_likelihoods_) and likelihood - self.log_likelihoods_[-1] <= enough
            self.log_likelihoods_.append(likelihood)
            logs = _most_likely(counts + self.smoothing)
        self.alphabet_, self.probabilities_, self.n_iter_ = corpus.alphabet, np.exp(logs), len(self.log_likelihoods_)
        self.convergence_ = Convergence(abs(self.log_likelihoods_[-1]), float("nan"), settled, self.n_iter_)
        warn_if_unconverged(self, self.convergence_)
        self._fit_scale(items)
        return self

    def measure_on(self, corpus: Corpus) -> Measure:
        logs = widened(self._logs(), _checked(corpus).width)
        return lambda *pairs: -log_probabilities(corpus.symbols, corpus.starts, *self._in_order(*pairs), logs)

    def priced_edits(self) -> list[tuple[float, str]]:
        return priced(-(self._logs() if self.given == "first" else self._logs().T), self.alphabet_)

    def _in_order(self, first: Ints, second: Ints) -> tuple[Ints, Ints]:
        """The transducer's inputs, and its outputs."""
        return (first, second) if self.given == "first" else (second, first)

    def _logs(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.probabilities_)

    def _check_parameters(self) -> None:
        for name in ("n_partners", "tol", "max_iter"):
            require_positive(self, name, getattr(self, name), integer=name != "tol")
        require_positive(self, "smoothing", self.smoothing, or_zero=True)
        require_choice(self, "given", self.given, ("first", "second"))
        require_choice(self, "pairing", self.pairing, PAIRINGS)


def _most_likely(counts: Floats) -> Floats:
    """The M-step. Insertions and stopping sum to 1, and so do insertions and all that can happen to one symbol."""
    going_on = 1 - counts[0, 1:].sum() / counts.sum()
    totals = counts.sum(axis=1, keepdims=True)
    chances = going_on * np.divide(counts, totals, out=np.full(counts.shape, 1 / len(counts)), where=totals > 0)
    chances[0] = counts[0] / counts.sum()
    chances[0, 0] = going_on
    with np.errstate(divide="ignore"):
        return np.log(chances)


def _checked(corpus: Corpus) -> Corpus:
    if corpus.holds_trees:
        raise InputError("StochasticEdit: the items are trees, and the transducer reads sequences. Use GESL.")
    require_room_for_costs(corpus.width)
    require_memory(16 * int(corpus.lengths.max()) ** 2, "StochasticEdit's table", "Shorten the longest strings.")
    return corpus
