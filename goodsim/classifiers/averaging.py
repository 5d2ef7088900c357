"""Balcan and Blum's averaging classifier."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from goodsim.classifiers.base import SimilarityClassifier
from goodsim.classifiers.maps import map_blocks, parts_of, sums_and_sizes, with_exact_ties
from goodsim.similarities.base import choose_reasonable
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError


class AveragingClassifier(SimilarityClassifier):
    """Predict the class to whose reasonable points x is, on average, most similar. Nothing is optimised.

    A row counts in the averages as often as its `sample_weight` says. Weights do not act on learning the similarity.

    Parameters
    ----------
    similarity : as for `SparseLinearClassifier`. Several similarities are averaged.
    reasonable : all training rows (None), a random share of them (a float), their indices, or a Boolean mask.
    balanced : True compares the classes' means, as in Balcan's definition and `theory.class_gaps`. False gives each
        reasonable point the same weight, as in Bellet's and `theory.margins`. That favours the smallest class where
        K is mostly negative, as a narrow Gaussian is.
    random_state : seeds the share of reasonable rows.
    class_weight : "balanced", or, with `balanced=False`, a weight for each label in a dict.

    Attributes
    ----------
    landmark_indices_, landmarks_ : the reasonable points.
    weights_ : a row for each of them and a column for each class.

    Examples
    --------
    >>> from goodsim import Levenshtein
    >>> words = ["walking", "singing", "reading", "parler", "chanter", "manger"]
    >>> AveragingClassifier(Levenshtein()).fit(words, ["en"] * 3 + ["fr"] * 3).predict(["talking", "danser"]).tolist()
    ['en', 'fr']

    References
    ----------
    Balcan and Blum, "On a theory of learning with similarity functions", ICML 2006.
    """

    def __init__(
        self,
        similarity: Any = None,
        *,
        reasonable: Any = None,
        balanced: bool = True,
        random_state: Any = 0,
        class_weight: Any = None,
    ) -> None:
        self.similarity = similarity
        self.reasonable = reasonable
        self.balanced = balanced
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if self.balanced and isinstance(self.class_weight, Mapping):
            raise InputError(
                "AveragingClassifier: a class's weight cancels out of its mean. "
                "Set balanced=False, or leave class_weight out."
            )
        X, codes = self._prepare(X, y)
        weights = self._weigh(codes, self.class_weight, sample_weight)
        if self._is_precomputed and X.shape[0] != X.shape[1]:
            raise InputError(
                f"AveragingClassifier: the precomputed K has shape {X.shape}. Give the square matrix of the "
                "training rows, because its columns need labels."
            )
        chosen = choose_reasonable(self, len(codes))
        weights = np.ones(len(codes)) if weights is None else weights
        chosen = chosen[weights[chosen] > 0]
        if not len(chosen):
            raise InputError("AveragingClassifier: every reasonable point has weight zero. Give weight to some.")
        members = (codes[chosen, None] == np.arange(len(self.classes_))) * weights[chosen, None]
        if self.balanced and not members.any(axis=0).all():
            missing = self.classes_[~members.any(axis=0)].tolist()[0]
            raise InputError(
                f"AveragingClassifier: no reasonable point has the class {missing!r} and a weight above zero. "
                "Add one, or set balanced=False."
            )
        self.weights_ = members / (members.sum(axis=0) if self.balanced else members.sum())
        self.landmark_indices_, self.landmarks_ = chosen, None if self._is_precomputed else X[chosen]
        return self

    def decision_function(self, X: Any) -> Floats:
        X = self._check(X)
        if self._is_precomputed:
            totals = sums_and_sizes(X[:, self.landmark_indices_], self.weights_)
        else:
            totals, parts = np.zeros((2, X.shape[0], len(self.classes_))), parts_of(self.similarity_)
            for part in parts:
                for block, similarities in map_blocks(part, X, self.landmarks_):
                    totals[:, block] += sums_and_sizes(similarities, self.weights_) / len(parts)
        scores = with_exact_ties(*totals)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        return self._decide(self.decision_function(X))
