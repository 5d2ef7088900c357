"""GESL: Good Edit Similarity Learning (Bellet, Habrard and Sebban, 2011 and 2012)."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from goodsim.edit.context import MIDDLE, PLAIN, SPECIAL, START, in_context
from goodsim.edit.corpus import Corpus, all_pairs
from goodsim.edit.costs import require_room_for_costs, widened
from goodsim.edit.pairing import PAIRINGS, choose_pairs
from goodsim.edit.scripts import Scripts
from goodsim.similarities.constraints import Constraints
from goodsim.similarities.distance import EditDistance, Measure, ShowsEditCosts, edit_name, symbol_name
from goodsim.similarities.levenshtein import Levenshtein
from goodsim.similarities.ranked_costs import contests, ranked_costs
from goodsim.solvers.edit_costs import CostSolution, solve_edit_costs
from goodsim.solvers.result import Convergence, warn_if_unconverged
from goodsim.support.arrays import Bools, Floats, Ints, row_blocks
from goodsim.support.errors import InputError
from goodsim.support.memory import require_memory
from goodsim.support.reuse import remembered
from goodsim.support.validation import as_items, encode_labels, require_choice, require_positive

_SYMBOLS_AT_ONCE = 1 << 23


@dataclass
class _Pairs:
    indices: Ints
    scripts: Scripts
    same: Bools
    last_solution: CostSolution | None = None


class GESL(ShowsEditCosts, EditDistance):
    """K = 2·exp(−e_C) − 1, where e_C prices the Levenshtein script under learned costs C. K need not be symmetric.

    Parameters
    ----------
    beta : the weight of ‖C‖².
    eta : the margin B₁ − B₂ between the prices of pairs of different classes and of one class.
    n_partners : N_L, the partners of each training item, half of them from its own class.
    pairing : "levenshtein" takes the nearest of its class and the farthest of the others; "random" draws them.
    scripts : "one" prices the script that the tie rule picks, as published. "all" prices the mean of all the shortest
        scripts; it takes no trees, and is slow on long strings.
    loss : "hinge" is the published program. "ranking" asks only that each match be cheaper than its query's
        `n_partners` / 2 nearest non-matches, which suits search. "auto" ranks triplets, and matches given alone.
    context : whether ranking also learns costs for swaps, for doubled symbols and for a string's two ends.
    tol, max_iter : the relative duality gap at which to stop, and the most passes over the pairs.
    solver : "fast", or "cvxpy" for the literal quadratic program.
    random_state : seeds the choice of partners.

    Attributes
    ----------
    alphabet_ : the sorted training symbols.
    costs_ : `costs_[i, j]` is the cost of i → j. Index 0 is the empty symbol, and index i is `alphabet_[i - 1]`.
        An operation on a symbol unseen in training costs the mean of the operations of its kind.
    context_costs_ : with `context`, the layers of `goodsim.edit.context`. `costs_` then holds inside a string.
    uses_ : after ranking, how often the training matches need each edit, in the same layers.
    thresholds_ : (B₁, B₂) of the hinge program.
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
    context_costs_: Floats | None = None
    thresholds_: tuple[float, float] | None

    def __init__(
        self,
        beta: float = 1e-4,
        eta: float = 0.3,
        n_partners: int = 100,
        pairing: str = "random",
        *,
        scripts: str = "one",
        loss: str = "auto",
        context: bool = True,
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
        self.loss = loss
        self.context = context
        self.tol = tol
        self.max_iter = max_iter
        self.solver = solver
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        self._check_parameters()
        items = as_items(self, X, fitting=True)
        corpus = Corpus(items)
        require_room_for_costs(corpus.width)
        self.classes_, codes = encode_labels(self, y, len(corpus))
        if self.loss == "ranking":
            return self._rank(corpus, Constraints.of_classes(items, codes, self._seed()))
        return self._solve(corpus, self._pair(corpus, codes))

    def fit_constraints(self, known: Constraints) -> Self:
        """Learn from pairs or triplets. `Matcher` calls this."""
        self._check_parameters()
        corpus = Corpus(known.items)
        require_room_for_costs(corpus.width)
        if self.loss == "ranking" or (self.loss == "auto" and not known.are_labelled_pairs):
            return self._rank(corpus, known)
        pairs, same = known.as_pairs(_plain(known), 1)
        return self._solve(corpus, _Pairs(pairs, self._align(corpus, *np.ascontiguousarray(pairs.T)), same))

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        if X is not landmarks or self.context_costs_ is not None:
            return 2 * np.exp(-self.distances(X, landmarks)) - 1
        # The training set against itself comes back with every point of a grid; other landmarks do not.
        corpus = self.corpus_of(as_items(self, X))
        costs, prices = widened(self.costs_, corpus.width), np.empty((len(corpus), len(corpus)))
        for block in row_blocks(len(corpus), len(corpus) * int(corpus.lengths.mean() + 1), _SYMBOLS_AT_ONCE):
            align = partial(self._align, corpus, *all_pairs(np.arange(block.start, block.stop), np.arange(len(corpus))))
            scripts = remembered(("scripts", self.scripts, corpus.content, block.start), align)
            prices[block] = scripts.prices(costs).reshape(-1, len(corpus))
        return 2 * np.exp(-prices) - 1

    def measure_on(self, corpus: Corpus) -> Measure:
        costs, length = self.least_costs(corpus.width), int(corpus.lengths.mean() + 1)
        align = self._align if self.context_costs_ is None else in_context

        def measure(first: Ints, second: Ints) -> Floats:
            blocks = row_blocks(len(first), length, _SYMBOLS_AT_ONCE)
            return np.concatenate([align(corpus, first[block], second[block]).prices(costs) for block in blocks])

        return measure

    def least_costs(self, width: int) -> Floats:
        layers = [self.costs_] if self.context_costs_ is None else self.context_costs_
        return np.stack([widened(layer, width) for layer in layers]).clip(0)  # cvxpy may end a hair under 0

    def priced_edits(self) -> list[tuple[float, str]]:
        """In context, only the edits that training matches needed, and the commonest first. The others are guesses."""
        if self.context_costs_ is None:
            return super().priced_edits()
        costs, uses = self.context_costs_[:START] + self.context_costs_[MIDDLE], self.uses_[:START]
        order = np.argsort(-uses, axis=None, kind="stable")[: np.count_nonzero(uses)]
        return [
            (costs[layer, old, new], (_special_name if layer == SPECIAL else edit_name)(self.alphabet_, old, new))
            for layer, old, new in zip(*np.unravel_index(order, uses.shape), strict=True)
        ]

    def pair_loss(self, X: Any, y: Any) -> float:
        """The mean hinge loss of the program, on pairs of these items chosen as in `fit`."""
        corpus = self.corpus_of(as_items(self, X))
        if self.thresholds_ is None:
            raise InputError('GESL: pair_loss is that of the hinge program. Fit with loss="hinge".')
        pairs = self._pair(corpus, encode_labels(self, y, len(corpus))[1])
        prices, (far, near) = pairs.scripts.prices(widened(self.costs_, corpus.width)), self.thresholds_
        return float(np.maximum(0, np.where(pairs.same, prices - near, far - prices)).mean())

    def _solve(self, corpus: Corpus, pairs: _Pairs) -> Self:
        if self.solver == "cvxpy":
            from goodsim.solvers import reference

            answer = reference.gesl(pairs.scripts.counts(), pairs.same, self.beta, self.eta)
            solution = CostSolution(answer.value, answer.threshold, answer.dual, answer.convergence)
        else:
            solution = pairs.last_solution = solve_edit_costs(
                pairs.scripts.starts, pairs.scripts.operations, pairs.same, corpus.width**2, self.beta, self.eta,
                self.tol, self.max_iter, pairs.last_solution, pairs.scripts.shares,
            )  # fmt: skip
        self.thresholds_ = (solution.threshold + self.eta, solution.threshold)
        return self._keep(corpus, pairs.indices, solution.costs.reshape(1, corpus.width, -1), solution.convergence)

    def _rank(self, corpus: Corpus, known: Constraints) -> Self:
        n_rivals, has_context = self.n_partners // 2, self.context and not corpus.holds_trees and self.scripts == "one"
        key = ("gesl", corpus.content, known.matches, known.non_matches, known.listed, known.triplets, n_rivals)
        pairs, rows, starts = remembered(key, lambda: contests(known.as_triplets(_plain(known), n_rivals, n_rivals)))
        align = partial(in_context if has_context else self._align, corpus, *np.ascontiguousarray(pairs.T))
        scripts = remembered((key, has_context, self.scripts), align)
        self.thresholds_ = None
        self.uses_ = scripts.counts()[rows[starts[:-1]]].sum(axis=0).reshape(-1, corpus.width, corpus.width)
        return self._keep(corpus, pairs, *ranked_costs(scripts, rows, starts, self.beta, self.tol, self.max_iter))

    def _keep(self, corpus: Corpus, pairs: Ints, layers: Floats, convergence: Convergence) -> Self:
        self.alphabet_, self.pairs_ = corpus.alphabet, pairs
        self.context_costs_ = layers if len(layers) > 1 else None
        self.costs_ = layers[PLAIN] + layers[MIDDLE] if len(layers) > 1 else layers[0]
        self.convergence_, self.n_iter_ = convergence, max(1, convergence.iterations)
        warn_if_unconverged(self, convergence)
        return self

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31))

    def _pair(self, corpus: Corpus, codes: Ints) -> _Pairs:
        seed, n_pairs = self._seed(), len(corpus) * min(self.n_partners, len(corpus))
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
        require_choice(self, "loss", self.loss, ("auto", "hinge", "ranking"))
        require_choice(self, "solver", self.solver, ("fast", "cvxpy"))
        if self.n_partners < 2:
            raise InputError("GESL: n_partners=1 leaves no partner of another class. Give 2 or more.")


def _plain(known: Constraints) -> Levenshtein:
    """What finds the nearest non-matches. A search does not use its scale."""
    return Levenshtein().fit(known.items[:1])


def _special_name(alphabet: list[Any], old: int, new: int) -> str:
    if old and new:
        return f"swap {symbol_name(alphabet, old)} {symbol_name(alphabet, new)}"
    return f"{edit_name(alphabet, old, new)} beside another"
