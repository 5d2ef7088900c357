"""Kar and Jain's sparse regressor: a linear function of the similarities to a few training rows."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from goodsim.classifiers.maps import as_landmarks, map_blocks
from goodsim.explanations import NO_REASON, Legend, Prototype, leaders, similarity_lines, weighted_prototypes
from goodsim.regressors.base import SimilarityRegressor
from goodsim.solvers.insensitive import forward_selection, solve_insensitive
from goodsim.solvers.result import warn_if_unconverged
from goodsim.support.arrays import Floats
from goodsim.support.figures import figure
from goodsim.support.memory import require_memory
from goodsim.support.targets import mean_and_scale
from goodsim.support.validation import require_positive


class SparseLinearRegressor(SimilarityRegressor):
    """A weighted sum of the similarities to a few training rows. The similarity need be no kernel.

    Landmarks are added one at a time, each the row that lowers the squared error most once all weights are refitted.
    The final weights minimise the squared ε-insensitive loss, which is smooth, with a ridge penalty.

    Parameters
    ----------
    similarity : an object with `fit` and `pairwise`, for vectors, strings, trees or series. None is `Gaussian()`.
    n_landmarks : the most landmarks; a prediction costs one similarity for each.
    epsilon : errors up to this many standard deviations of y cost nothing.
    ridge : the penalty on the weights, for standardised targets and similarities scaled into [−1, 1].
    landmarks : choose among this many random rows, which bounds time and memory. None is all rows.
    random_state : seeds that draw.

    Attributes
    ----------
    landmarks_, landmark_indices_ : the chosen rows and their numbers, in the order of their choice.
    coef_, intercept_ : `predict` is `similarity_.pairwise(X, landmarks_) @ coef_ + intercept_`.
    similarity_ : the fitted similarity.
    convergence_ : the objective and duality gap of the weights. The choice of landmarks is greedy, and has no gap.

    Examples
    --------
    >>> from goodsim import Levenshtein
    >>> words = ["walking", "talking", "stalking", "chateau", "bateau", "gateau"]
    >>> model = SparseLinearRegressor(Levenshtein(), 2).fit(words, [9, 10, 11, 1, 2, 3])
    >>> (model.predict(["balking", "rateau"]) > 6).tolist()
    [True, False]

    References
    ----------
    Kar and Jain, "Supervised learning with similarity functions", NIPS 2012.
    """

    def __init__(
        self,
        similarity: Any = None,
        n_landmarks: int = 20,
        *,
        epsilon: float = 0.01,
        ridge: float = 1e-3,
        landmarks: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.similarity = similarity
        self.n_landmarks = n_landmarks
        self.epsilon = epsilon
        self.ridge = ridge
        self.landmarks = landmarks
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self.__dict__ = next(self.path(X, y, [self.n_landmarks])).__dict__
        return self

    def path(self, X: Any, y: Any, sizes: Iterable[int]) -> Iterator[Self]:
        """Yield a fitted copy for each number of landmarks, from the smallest up. Each extends the last."""
        sizes = list(sizes)
        for size in sizes:
            require_positive(self, "n_landmarks", size, integer=True)
        require_positive(self, "epsilon", self.epsilon, or_zero=True)
        require_positive(self, "ridge", self.ridge)
        shared = copy(self)
        X, y = shared._prepare(X, y)
        pool = as_landmarks(shared.similarity_, X)
        candidates = np.arange(len(pool))
        if self.landmarks is not None:
            require_positive(self, "landmarks", self.landmarks, integer=True)
            candidates = np.sort(check_random_state(self.random_state).permutation(candidates)[: self.landmarks])
        require_memory(
            24 * len(y) * len(candidates), f"The map of {len(y)} rows", "Set landmarks to a few hundred or thousand."
        )
        K = np.vstack([values for _, values in map_blocks(shared.similarity_, X, pool[candidates])])
        (mean, scale), reach = mean_and_scale(y), float(np.abs(K).max()) or 1.0
        K, y = K / reach, (y - mean) / scale
        order, chosen = forward_selection(K, y, self.ridge), list[int]()
        for size in sorted(sizes):
            chosen += [column for _, column in zip(range(size - len(chosen)), order, strict=False)]
            weights, bias, convergence = solve_insensitive(K[:, chosen], y, self.epsilon, self.ridge)
            model = copy(shared)
            model.n_landmarks, model.convergence_ = size, convergence
            model.landmark_indices_, model.landmarks_ = candidates[chosen], pool[candidates[chosen]]
            model.coef_, model.intercept_ = weights * scale / reach, mean + scale * bias
            warn_if_unconverged(model, convergence)
            yield model

    def predict(self, X: Any) -> Floats:
        return self.contributions(X).sum(axis=1) + self.intercept_

    def contributions(self, X: Any) -> Floats:
        """Each landmark's term in each row's prediction."""
        X = self._check(X)
        if not len(self.coef_):
            return np.empty((len(X), 0))
        return np.vstack([values for _, values in map_blocks(self.similarity_, X, self.landmarks_)]) * self.coef_

    def prototypes(self, X: Any, y: Any, legend: Legend, of_row: Callable[[int], Prototype]) -> list[Prototype]:
        return list(map(of_row, self.landmark_indices_))

    def explanation(self, legend: Legend) -> Iterator[str]:
        start = figure(self.intercept_, 6)
        if legend.prototypes:
            rule = [f"A prediction is {start} + that score. Weights correct each other."]
            yield from weighted_prototypes(self.coef_, ["weight", "target"], rule, legend)
        else:
            yield f"No landmark lowers the error, so the model predicts {start} for every row."
        yield from similarity_lines(self.similarity_, legend)

    def reasons(self, X: Any, legend: Legend) -> list[str]:
        names = [f"its largest term is that of {one.place} ({one.label})" for one in legend.prototypes]
        return [NO_REASON if leader < 0 else names[leader] for leader in leaders(np.abs(self.contributions(X)))]
