"""GESL: Good Edit Similarity Learning (Bellet, Habrard and Sebban, 2011 and 2012)."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from goodsim.edit.corpus import Corpus, all_pairs
from goodsim.edit.costs import require_room_for_costs, widened
from goodsim.edit.pairing import PAIRINGS, choose_pairs
from goodsim.edit.scripts import Scripts
from goodsim.similarities.base import EditSimilarity
from goodsim.similarities.distance import ShowsEditCosts
from goodsim.solvers.edit_costs import CostSolution, solve_edit_costs
from goodsim.solvers.result import warn_if_unconverged
from goodsim.support.arrays import Bools, Floats, Ints, row_blocks
from goodsim.support.errors import InputError
from goodsim.support.memory import require_memory
from goodsim.support.reuse import remembered
from goodsim.support.validation import as_items, encode_labels, require_choice, require_positive


@dataclass
class _Pairs:
    indices: Ints
    scripts: Scripts
    same: Bools
    last_solution: CostSolution | None = None


class GESL(ShowsEditCosts, EditSimilarity):
    """K = 2·exp(−e_C) − 1, where e_C prices the Levenshtein script under learned costs C. K need not be symmetric.

    Parameters
    ----------
    beta : the weight of ‖C‖².
    eta : the margin B₁ − B₂ between the prices of pairs of different classes and of one class.
    n_partners : N_L, the partners of each training item, half of them from its own class.
    pairing : "levenshtein" takes the nearest of its class and the farthest of the others; "random" draws them.
    scripts : "one" prices the script that the tie rule picks, as published. "all" prices the mean of all the shortest
        scripts; it takes no trees, and is slow on long strings.
    tol, max_iter : the relative duality gap at which to stop, and the most passes over the pairs.
    solver : "fast", or "cvxpy" for the literal quadratic program.
    random_state : seeds the choice of partners.

    Attributes
    ----------
    alphabet_ : the sorted training symbols.
    costs_ : `costs_[i, j]` is the cost of i → j. Index 0 is the empty symbol, and index i is `alphabet_[i - 1]`.
        An operation on a symbol unseen in training costs the mean of the operations of its kind.
    thresholds_ : (B₁, B₂).
    pairs_ : the training pairs, as row indices.
    convergence_ : objective, relative gap and whether it converged.

    Examples
    --------
    >>> words = ["walking", "singing", "reading", "parler", "chanter", "manger"]
    >>> similarity = GESL().fit(words, ["en"] * 3 + ["fr"] * 3)
    >>> int(similarity.pairwise(["walking"], ["parler", "singing"]).argmax())
    1

    References
    ----------
    Bellet, Habrard and Sebban, "Learning good edit similarities with generalization guarantees", ECML/PKDD 2011.
    Bellet, Habrard and Sebban, "Good edit similarity learning by loss minimization", Machine Learning, 2012.
    """

    learns_from_labels = True

    def __init__(
        self,
        beta: float = 1e-4,
        eta: float = 0.3,
        n_partners: int = 100,
        pairing: str = "random",
        *,
        scripts: str = "one",
        tol: float = 1e-4,
        max_iter: int = 1_000_000,
        solver: str = "fast",
        random_state: Any = 0,
    ) -> None:
        self.beta = beta
        self.eta = eta
        self.n_partners = n_partners
        self.pairing = pairing
        self.scripts = scripts
        self.tol = tol
        self.max_iter = max_iter
        self.solver = solver
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self._check_parameters()
        corpus = Corpus(as_items(self, X))
        require_room_for_costs(corpus.width)
        self.classes_, codes = encode_labels(self, y, len(corpus))
        pairs = self._pair(corpus, codes)
        if self.solver == "cvxpy":
            from goodsim.solvers import reference

            answer = reference.gesl(pairs.scripts.counts(), pairs.same, self.beta, self.eta)
            solution = CostSolution(answer.value, answer.threshold, answer.dual, answer.convergence)
        else:
            solution = pairs.last_solution = solve_edit_costs(
                pairs.scripts.starts, pairs.scripts.operations, pairs.same, corpus.width**2, self.beta, self.eta,
                self.tol, self.max_iter, pairs.last_solution, pairs.scripts.shares,
            )  # fmt: skip
        self.alphabet_, self.pairs_ = corpus.alphabet, pairs.indices
        self.costs_ = solution.costs.reshape(corpus.width, corpus.width)
        self.thresholds_ = (solution.threshold + self.eta, solution.threshold)
        self.convergence_, self.n_iter_ = solution.convergence, max(1, solution.convergence.iterations)
        warn_if_unconverged(self, self.convergence_)
        return self

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        self._require_fitted("costs_")
        rows, columns = as_items(self, X), as_items(self, landmarks)
        corpus = Corpus([*rows, *columns], self.alphabet_)
        costs = widened(self.costs_, corpus.width)
        prices = np.empty((len(rows), len(columns)))
        for block in row_blocks(len(rows), len(columns) * int(corpus.lengths.mean() + 1), 1 << 23):
            pairs = all_pairs(np.arange(block.start, block.stop), np.arange(len(rows), len(corpus)))
            align = partial(self._align, corpus, *pairs)
            # The training set against itself comes back with every point of a grid; other landmarks do not.
            key = ("scripts", self.scripts, corpus.content, block.start)
            scripts = remembered(key, align) if X is landmarks else align()
            prices[block] = scripts.prices(costs).reshape(-1, len(columns))
        return 2 * np.exp(-prices) - 1

    def pair_loss(self, X: Any, y: Any) -> float:
        """The mean hinge loss of the program, on pairs of these items chosen as in `fit`."""
        self._require_fitted("costs_")
        corpus = Corpus(as_items(self, X), self.alphabet_)
        pairs = self._pair(corpus, encode_labels(self, y, len(corpus))[1])
        prices, (far, near) = pairs.scripts.prices(widened(self.costs_, corpus.width)), self.thresholds_
        return float(np.maximum(0, np.where(pairs.same, prices - near, far - prices)).mean())

    def _pair(self, corpus: Corpus, codes: Ints) -> _Pairs:
        seed = int(check_random_state(self.random_state).randint(2**31))
        n_pairs = len(corpus) * min(self.n_partners, len(corpus))
        require_memory(n_pairs * (80 + 8 * corpus.lengths.mean()), f"GESL on {n_pairs} pairs", "Lower n_partners.")

        def align() -> _Pairs:
            first, second = choose_pairs(corpus, codes, self.n_partners, self.pairing, seed)
            return _Pairs(
                np.column_stack([first, second]), self._align(corpus, first, second), codes[first] == codes[second]
            )

        return remembered(("gesl", corpus.content, codes, self.n_partners, self.pairing, self.scripts, seed), align)

    def _align(self, corpus: Corpus, first: Ints, second: Ints) -> Scripts:
        return corpus.scripts(first, second) if self.scripts == "one" else corpus.mean_scripts(first, second)

    def _check_parameters(self) -> None:
        for name in ("beta", "tol", "n_partners", "max_iter"):
            require_positive(self, name, getattr(self, name), integer=name in ("n_partners", "max_iter"))
        require_positive(self, "eta", self.eta, or_zero=True)
        require_choice(self, "pairing", self.pairing, PAIRINGS)
        require_choice(self, "scripts", self.scripts, ("one", "all"))
        require_choice(self, "solver", self.solver, ("fast", "cvxpy"))
        if self.n_partners < 2:
            raise InputError("GESL: n_partners=1 leaves no partner of another class. Give 2 or more.")
