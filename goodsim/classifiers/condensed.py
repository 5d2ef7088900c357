"""The nearest-neighbour rule on a few of the training rows."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from goodsim.data.kinds import items_for, kind_for
from goodsim.edit.corpus import Corpus
from goodsim.solvers.condensing import Distances, condense
from goodsim.support.arrays import Floats, Ints, row_blocks
from goodsim.support.errors import InputError
from goodsim.support.validation import check_vectors, encode_labels, require_choice

_SCIPY_NAMES = {"euclidean": "euclidean", "manhattan": "cityblock"}


class CondensedNeighborsClassifier(ClassifierMixin, BaseEstimator):
    """1-NN on a subset that classifies the whole training set rightly. `theory.compression_certificate` bounds it.

    It keeps rows that are still wrong (Hart), and then drops those that it can spare (Gates). Unless rows conflict,
    the kept ones are no closer together than the two nearest rows of different classes. So they are part of a net at
    that margin, whose size Gottlieb, Kontorovich and Nisnevitch bound. Noisy labels make the subset large.

    Parameters
    ----------
    metric : "euclidean" or "manhattan" for vectors, which are taken as they are; "edit" for strings or trees.

    Attributes
    ----------
    landmark_indices_, landmarks_, landmark_classes_ : the kept rows, and each one's index in `classes_`.
    conflicts_ : the row numbers of each set of equal rows whose labels differ. `fit` warns of them.
    misclassified_ : the training rows that it gets wrong. They are the minorities of those sets.

    Examples
    --------
    >>> model = CondensedNeighborsClassifier("edit").fit(["sing", "ring", "king", "mer", "fer"], list("eeeff"))
    >>> model.landmarks_.tolist(), model.predict(["wing"]).tolist()
    (['sing', 'mer'], ['e'])

    References
    ----------
    Hart, "The condensed nearest neighbor rule", 1968.
    Gates, "The reduced nearest neighbor rule", 1972.
    Gottlieb, Kontorovich and Nisnevitch, "Near-optimal sample compression for nearest neighbors", NIPS 2014.
    """

    def __init__(self, metric: str = "euclidean") -> None:
        self.metric = metric

    def fit(self, X: Any, y: Any) -> Self:
        self._check_parameters()
        X = self._check(X, fitting=True)
        self.classes_, codes = encode_labels(self, y, len(X))
        distances, rows = self._distances_among(X), np.arange(len(X))
        kept = condense(distances, codes)
        self.landmark_indices_, self.landmarks_, self.landmark_classes_ = kept, X[kept], codes[kept]
        self.n_samples_fit_ = len(X)
        self.misclassified_ = np.flatnonzero(codes[kept][_nearest(distances, rows, kept)] != codes)
        copies = (np.flatnonzero(distances(row, rows)[0] == 0) for row in self.misclassified_[:, None])
        self.conflicts_ = sorted(map(list, {tuple(found.tolist()) for found in copies}))
        if self.conflicts_:
            warnings.warn(
                f"CondensedNeighborsClassifier: the rows {self.conflicts_[0]!s:.80} are equal but their labels differ, "
                f"so the commonest is used. conflicts_ lists all {len(self.conflicts_)} such set(s).",
                stacklevel=2,
            )
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self, "landmarks_")
        X = self._check(X)
        both = np.concatenate([X, self.landmarks_])  # X comes first, so that an error gives a bad item's own number
        nearest = _nearest(self._distances_among(both), np.arange(len(X)), np.arange(len(X), len(both)))
        return self.classes_[self.landmark_classes_[nearest]]

    def _check_parameters(self) -> None:
        require_choice(self, "metric", self.metric, (*_SCIPY_NAMES, "edit"))

    def _check(self, X: Any, *, fitting: bool = False) -> np.ndarray:
        if self.metric == "edit":
            return items_for(self, X, fitting=fitting)
        if kind_for(None, X).is_one_column:
            raise InputError(
                'CondensedNeighborsClassifier: X holds no vectors. For strings or trees, set metric="edit".'
            )
        return check_vectors(self, X, reset=fitting)

    def _distances_among(self, X: np.ndarray) -> Distances:
        if self.metric == "edit":
            corpus = Corpus(X)
            return lambda rows, columns: corpus.distance_table(rows, columns).astype(float)

        def between(rows: Ints, columns: Ints) -> Floats:
            found = cdist(X[rows], X if len(columns) == len(X) else X[columns], _SCIPY_NAMES[self.metric])
            if not np.isfinite(found).all():
                raise InputError("CondensedNeighborsClassifier: the distances overflow. Scale the features down.")
            return found

        return between

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if self.metric == "edit":
            tags.input_tags.two_d_array = False
            tags.input_tags.one_d_array = tags.input_tags.string = True
        return tags


def _nearest(distances: Distances, rows: Ints, kept: Ints) -> Ints:
    return np.concatenate([distances(rows[block], kept).argmin(axis=1) for block in row_blocks(len(rows), len(kept))])
