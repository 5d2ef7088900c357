"""Balcan, Blum and Srebro's sparse linear classifier."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.utils import check_array, check_random_state

from goodsim.classifiers.base import SimilarityClassifier
from goodsim.classifiers.maps import (
    NOISE,
    as_landmarks,
    map_blocks,
    parts_of,
    sums_and_sizes,
    training_map,
    with_exact_ties,
)
from goodsim.data.formats.table import listed
from goodsim.data.kinds import kind_named, kind_of
from goodsim.explanations import (
    COMMONEST,
    NO_REASON,
    Legend,
    Prototype,
    leaders,
    similarity_lines,
    weight_headings,
    weighted_prototypes,
)
from goodsim.solvers.l1_hinge import SOLVERS, L1HingePath, L1Solution, solve_l1_ball
from goodsim.solvers.margin_matrix import MarginMatrix
from goodsim.solvers.result import combined, warn_if_unconverged
from goodsim.support.arrays import Floats, Ints, dense
from goodsim.support.errors import InputError
from goodsim.support.validation import require_choice, require_positive, signs_against_rest


class SparseLinearClassifier(SimilarityClassifier):
    """The exact solution of  min_α Σ_i w_i [1 − y_i Σ_j α_j K(x_i, x_j)]_+ + λ‖α‖₁,  with no intercept.

    More than two classes are handled one against the rest, on one similarity.

    w_i is a row's `sample_weight` times its `class_weight`, and 1 by default. Weights act on this loss, and not on
    learning the similarity, which sees each row once. A training row of weight 0 is no candidate landmark.

    Parameters
    ----------
    similarity : a similarity, of which `fit` fits a clone unless it is in a `FrozenEstimator`. Its map is divided
        into [−1, 1] by `scale_`, so that one range of λ serves all. "precomputed" takes K itself, unscaled.
        A list of similarities gives their concatenated map, each with a scale of its own. None is the cosine.
    lam : λ. Larger is sparser.
    gamma : if given, `fit` ignores λ and minimises the loss subject to ‖α‖₁ ≤ 1/γ, on the divided map.
    landmarks : None makes every training row a candidate landmark; a number draws that many at random. Anything
        else is the candidates themselves, which need no labels.
    solver : "fast" (our simplex method, with HiGHS behind it), "highs" or "cvxpy".
    random_state : seeds the draw of a number of landmarks.
    class_weight : "balanced", or a weight for each label in a dict.

    Attributes
    ----------
    similarity_ : the fitted similarity.
    landmark_indices_, landmarks_ : the training rows, or supplied landmarks, with a non-zero weight.
    landmark_parts_ : which of several similarities each weight is on. A row may be a landmark of more than one.
    coef_ : their weights on the unscaled similarity; a row for each class if there are more than two.
    convergence_ : objective, relative duality gap and whether it is under 1e-6.

    Examples
    --------
    >>> from goodsim import Levenshtein
    >>> words = ["walking", "singing", "reading", "parler", "chanter", "manger"]
    >>> model = SparseLinearClassifier(Levenshtein(), lam=0.1).fit(words, ["en"] * 3 + ["fr"] * 3)
    >>> model.predict(["talking", "danser"]).tolist()
    ['en', 'fr']

    References
    ----------
    Balcan, Blum and Srebro, "Improved guarantees for learning via similarity functions", COLT 2008.
    """

    _noise = 0.0  # a model saved before near ties were settled keeps its predictions

    def __init__(
        self,
        similarity: Any = None,
        lam: float = 1.0,
        *,
        gamma: float | None = None,
        landmarks: Any = None,
        solver: str = "fast",
        random_state: Any = 0,
        class_weight: Any = None,
    ) -> None:
        self.similarity = similarity
        self.lam = lam
        self.gamma = gamma
        self.landmarks = landmarks
        self.solver = solver
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if self.gamma is None:
            self.__dict__ = next(self.path(X, y, [self.lam], sample_weight)).__dict__
            return self
        require_positive(self, "gamma", self.gamma)
        matrices, pool, candidates = self._set_up(X, y, sample_weight)
        self._keep([solve_l1_ball(matrix, 1 / self.gamma, self.solver) for matrix in matrices], pool, candidates)
        return self

    def path(self, X: Any, y: Any, lams: Iterable[float], sample_weight: Any = None) -> Iterator[Self]:
        """Yield a fitted copy for each λ, each solved from the last. Put large values first."""
        lams = list(lams)
        for lam in lams:
            require_positive(self, "lam", lam)
        shared = copy(self)
        shared.gamma = None
        matrices, pool, candidates = shared._set_up(X, y, sample_weight)
        problems = [L1HingePath(matrix, self.solver) for matrix in matrices]
        for lam in lams:
            model = copy(shared)
            model.lam = lam
            model._keep([problem.solve(lam) for problem in problems], pool, candidates)
            yield model

    def decision_function(self, X: Any) -> Floats:
        X = self._check(X)
        if self._is_precomputed:
            totals = sums_and_sizes(X[:, self.landmark_indices_], self.coef_.T)
            return with_exact_ties(totals[0], totals[1], self._noise)
        totals = np.zeros((2, X.shape[0], *self.coef_.shape[:-1]))
        for index, part in enumerate(parts_of(self.similarity_)):
            if len(own := np.flatnonzero(self.landmark_parts_ == index)):
                for block, similarities in map_blocks(part, X, self.landmarks_[own]):
                    totals[:, block] += sums_and_sizes(similarities, self.coef_[..., own].T)
        return with_exact_ties(totals[0], totals[1], self._noise)

    def predict(self, X: Any) -> np.ndarray:
        return self._decide(self.decision_function(X))

    def prototypes(self, X: Any, y: Any, legend: Legend, of_row: Callable[[int], Prototype]) -> list[Prototype]:
        return list(map(of_row, self.landmark_indices_))

    def explanation(self, legend: Legend) -> Iterator[str]:
        if not legend.prototypes:
            yield f"Every weight is zero, so the model predicts {COMMONEST}."
            yield from similarity_lines(self.similarity_, legend)
            return
        first, *later = map(str, self.classes_)
        rule = [
            "Each class has its own weights, and the highest score wins.",
            "Resembling a prototype speaks for a class if that weight is positive, and against it if not.",
        ]
        if len(later) == 1:
            rule = [
                f"A score above 0 predicts {listed(later)}, and below 0 {listed([first])}.",
                f"So resembling a prototype speaks for {listed(later)} if its weight is positive, else against.",
            ]
        rule.append("The sign need not agree with the prototype's own class, since prototypes also correct each other.")
        yield from weighted_prototypes(self.coef_, [*weight_headings(self.classes_), "class"], rule, legend)
        yield from similarity_lines(self.similarity_, legend, self)

    def weightiest(self, count: int) -> list[list[Any]]:
        """For a run's record: prototypes that are strings, trees or series, each with its class and weight."""
        # Under SLLC's matrix of rank one, any item would serve as the landmark, so it is no prototype.
        is_arbitrary = hasattr(getattr(self.similarity_, "similarity_", None), "directions_")
        if is_arbitrary or not self.coef_.size or not kind_named(self.kind_).is_one_column:
            return []
        kind, weights = kind_of(self.landmarks_), np.atleast_2d(self.coef_)
        sides = np.abs(weights).argmax(axis=0)
        strongest, labels = weights[sides, np.arange(len(sides))], self.classes_[sides + (len(weights) == 1)]
        order = np.argsort(-np.abs(strongest), kind="stable")[:count]
        return [[kind.described(self.landmarks_[at]), labels[at], round(strongest[at], 3)] for at in order]

    def reasons(self, X: Any, legend: Legend) -> list[str]:
        """Each row's largest term for its class."""
        K = np.empty((len(X), len(legend.prototypes)))
        for index, part in enumerate(parts_of(self.similarity_)):
            if len(own := np.flatnonzero(self.landmark_parts_ == index)):
                K[:, own] = dense(part.pairwise(X, self.landmarks_[own]))
        weights = np.array([-self.coef_, self.coef_]) if self.coef_.ndim == 1 else self.coef_
        names = [f"like {one.place} ({one.label})" for one in legend.prototypes]
        found = zip(K, leaders(K * weights[np.searchsorted(self.classes_, self.predict(X))]), strict=True)
        return [NO_REASON if j < 0 else ("un" if row[j] < 0 else "") + names[j] for row, j in found]

    def _set_up(self, X: Any, y: Any, sample_weight: Any) -> tuple[list[MarginMatrix], Any, Ints]:
        """The matrix of each binary problem, the rows that landmarks come from, and the candidates among them."""
        require_choice(self, "solver", self.solver, SOLVERS)
        X, codes = self._prepare(X, y)
        weights = self._weigh(codes, self.class_weight, sample_weight)
        is_supplied = self.landmarks is not None and not np.isscalar(self.landmarks)
        pool = self._supplied_landmarks() if is_supplied else as_landmarks(self.similarity_, X)
        candidates: Ints = np.arange(X.shape[1] if self._is_precomputed else pool.shape[0])
        if weights is not None and not weights.all():
            rows = np.flatnonzero(weights)
            X, codes, weights = X[rows], codes[rows], weights[rows]
            candidates = candidates if is_supplied or self._is_precomputed else rows
        if np.isscalar(self.landmarks):
            require_positive(self, "landmarks", self.landmarks, integer=True)
            candidates = np.sort(check_random_state(self.random_state).permutation(candidates)[: self.landmarks])
        problems = signs_against_rest(codes, len(self.classes_))
        scales: Floats
        if self._is_precomputed:
            left, right, scales = X[:, candidates], None, np.ones(1)
        else:
            is_whole = len(candidates) == pool.shape[0] and not np.isscalar(self.landmarks)
            left, right, scales = training_map(
                self.similarity_, X, pool if is_whole else pool[candidates], len(problems)
            )
        self.is_low_rank_, self.scale_ = right is not None, float(scales[0]) if len(scales) == 1 else scales
        return (
            [MarginMatrix(np.ascontiguousarray(left * signs[:, None]), right, weights) for signs in problems],
            pool,
            candidates,
        )

    def _supplied_landmarks(self) -> Any:
        if self._is_precomputed:
            raise InputError(
                "SparseLinearClassifier: the landmarks of a precomputed K are its columns. "
                "Leave landmarks out, or give a number."
            )
        if (kind := kind_named(self.kind_)).is_one_column:
            return kind.check(self, self.landmarks)
        try:
            return check_array(self.landmarks, accept_sparse="csr", dtype=np.float64, order="C")
        except ValueError as error:
            cause = str(error).splitlines()[0].rstrip(":.")
            raise InputError(f"SparseLinearClassifier, landmarks: {cause}. Give a row for each landmark.") from None

    def _keep(self, solutions: list[L1Solution], pool: Any, candidates: Ints) -> None:
        used = np.unique(np.concatenate([solution.columns for solution in solutions]))
        weights = np.zeros((len(solutions), len(used)))
        for row, solution in zip(weights, solutions, strict=True):
            row[np.searchsorted(used, solution.columns)] = solution.weights
        self.landmark_parts_, positions = np.divmod(used, len(candidates))
        weights /= np.atleast_1d(self.scale_)[self.landmark_parts_]
        self.coef_ = weights[0] if len(solutions) == 1 else weights
        self.landmark_indices_, self._noise = candidates[positions], NOISE
        self.landmarks_: Any = None if self._is_precomputed else pool[self.landmark_indices_]
        self.solver_ = "+".join(sorted({solution.solver for solution in solutions}))
        self.convergence_ = combined([solution.convergence for solution in solutions])
        warn_if_unconverged(self, self.convergence_)
