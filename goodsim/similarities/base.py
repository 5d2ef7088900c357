"""What the built-in similarities share. A user's similarity needs only `fit` and `pairwise`."""

import numbers
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags, check_random_state, get_tags

from goodsim.support.arrays import Floats, Ints, Matrix, dense
from goodsim.support.errors import InputError
from goodsim.support.validation import check_vectors


class Similarity(BaseEstimator):
    """`pairwise(X, landmarks)[i, j]` is K(X[i], landmarks[j])."""

    #: True if K is in [−1, 1] on the training set and reaches 1 there, so that classifiers need not rescale it.
    unit_range = False
    #: True if `fit` reads y, so that its rows count as labels spent.
    learns_from_labels = False

    def _require_fitted(self, attribute: str) -> None:
        if not hasattr(self, attribute):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.learns_from_labels
        return tags


class VectorSimilarity(Similarity):
    _takes_sparse = False

    def _check(self, X: Any, *, fitting: bool = False) -> Matrix:
        if not fitting:
            self._require_fitted("n_features_in_")
        return check_vectors(self, X, reset=fitting, sparse=self._takes_sparse)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._takes_sparse
        return tags


class FactoredSimilarity(VectorSimilarity):
    """K = U Vᵀ. Classifiers work through the factors, and never form K when they are thin."""

    def factors(self, X: Any, landmarks: Any) -> tuple[Matrix, Matrix]:
        raise NotImplementedError

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        left, right = self.factors(X, landmarks)
        return dense(left @ right.T)


class EditSimilarity(Similarity):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.one_d_array = tags.input_tags.string = True
        return tags


def needs_dense_rows(similarity: Any) -> bool:
    """Whether a similarity would refuse sparse rows. Others' tags do not tell, because they say no by default."""
    return isinstance(similarity, VectorSimilarity) and not get_tags(similarity).input_tags.sparse


def learns_from_labels(similarity: Any) -> bool:
    """What a similarity declares. One that declares nothing is given the labels, so it may have used them."""
    return bool(getattr(similarity, "learns_from_labels", True))


class Fitted:
    """A fitted similarity that classifiers use as it is.

    It is scikit-learn's `FrozenEstimator` without the demand that the similarity be a scikit-learn estimator.
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def __sklearn_clone__(self) -> Self:
        return self

    def __getattr__(self, name: str) -> Any:
        if name == "estimator":  # not set yet, while being copied
            raise AttributeError(name)
        return getattr(self.estimator, name)


def choose_reasonable(owner: Any, n: int) -> Ints:
    """The rows that `owner.reasonable` selects: all (None), a random share, row indices, or a Boolean mask."""
    reasonable = owner.reasonable
    if reasonable is None:
        return np.arange(n)
    if isinstance(reasonable, numbers.Real) and 0 < float(reasonable) <= 1:
        count = max(1, round(float(reasonable) * n))
        return np.sort(check_random_state(owner.random_state).choice(n, count, replace=False))
    chosen = np.zeros(0) if is_own_sample(reasonable) else np.asarray(reasonable)
    if chosen.dtype == bool and chosen.shape == (n,):
        chosen = np.flatnonzero(chosen)
    if chosen.ndim != 1 or chosen.dtype.kind not in "iu" or not len(chosen) or chosen.min() < 0 or chosen.max() >= n:
        raise InputError(
            f"{type(owner).__name__}: reasonable={reasonable!r:.60} does not select among the {n} training rows. "
            "Give a share in (0, 1], row indices, or a Boolean mask."
        )
    return chosen.astype(np.int64)


def is_own_sample(reasonable: Any) -> bool:
    """Whether the reasonable points come as a pair (rows, labels), apart from the training set."""
    return isinstance(reasonable, tuple | list) and len(reasonable) == 2 and np.ndim(reasonable[0]) == 2
