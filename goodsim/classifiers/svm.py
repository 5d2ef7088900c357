"""The kernel SVMs that our classifiers are measured against. Their support vectors count as landmarks."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils.validation import check_is_fitted

from goodsim.classifiers.base import SimilarityClassifier
from goodsim.similarities.gaussian import Gaussian
from goodsim.support.arrays import Floats, dense
from goodsim.support.errors import InputError
from goodsim.support.memory import require_memory
from goodsim.support.reuse import remembered
from goodsim.support.validation import check_vectors, encode_labels, require_positive


class RbfSVM(ClassifierMixin, BaseEstimator):
    """scikit-learn's SVC, with the width of `Gaussian(scale=scale)`."""

    def __init__(self, C: float = 1.0, scale: float = 1.0) -> None:
        self.C = C
        self.scale = scale

    def fit(self, X: Any, y: Any) -> Self:
        require_positive(self, "C", self.C)
        X = check_vectors(self, X, reset=True)
        self.classes_, codes = encode_labels(self, y, len(X))
        self.svm_ = SVC(C=self.C, gamma=0.5 / Gaussian(scale=self.scale).fit(X).width_ ** 2).fit(X, codes)
        self.landmark_indices_ = self.svm_.support_
        return self

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.classes_[self.svm_.predict(check_vectors(self, X, reset=False))]


class ClippedSVM(SimilarityClassifier):
    """An SVM on the positive semi-definite matrix that is nearest to a similarity's.

    The matrix is made symmetric and its negative eigenvalues are set to 0. A new point's row goes through the same
    linear map, so that training and new points are treated alike. That needs every training row as a landmark.

    Attributes
    ----------
    asymmetry_ : ‖K − Kᵀ‖ / ‖K + Kᵀ‖ on the training set.
    negative_share_ : the share of the negative eigenvalues in the sum of all absolute ones.
    """

    def __init__(self, similarity: Any = None, C: float = 1.0) -> None:
        self.similarity = similarity
        self.C = C

    def fit(self, X: Any, y: Any) -> Self:
        require_positive(self, "C", self.C)
        if self._is_precomputed or isinstance(self.similarity, list | tuple):
            raise InputError("ClippedSVM: it needs K in both directions. Give one similarity, with fit and pairwise.")
        self.landmarks_, codes = self._prepare(X, y)
        require_memory(40 * len(codes) ** 2, "ClippedSVM: the eigenvectors", "Use fewer rows.")
        K = dense(self.similarity_.pairwise(self.landmarks_, self.landmarks_))
        values, vectors = remembered(("spectrum", K), lambda: np.linalg.eigh((K + K.T) / 2))
        self.asymmetry_ = float(np.linalg.norm(K - K.T) / (np.linalg.norm(K + K.T) or 1))
        self.negative_share_ = float(-values[values < 0].sum() / (np.abs(values).sum() or 1))
        self.basis_ = vectors[:, values > 0]
        self.svm_ = SVC(C=self.C, kernel="precomputed").fit(self._clipped((K + K.T) / 2), codes)
        self.landmark_indices_ = np.arange(len(codes))
        return self

    def predict(self, X: Any) -> np.ndarray:
        X = self._check(X)
        there, back = self.similarity_.pairwise(X, self.landmarks_), self.similarity_.pairwise(self.landmarks_, X)
        return self.classes_[self.svm_.predict(self._clipped((dense(there) + dense(back).T) / 2))]

    def _clipped(self, rows: Floats) -> Floats:
        return rows @ self.basis_ @ self.basis_.T
