"""The kernel SVMs that our classifiers are measured against. Their support vectors count as landmarks."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils.validation import check_is_fitted

from goodsim.classifiers.base import SimilarityClassifier
from goodsim.similarities.gaussian import Gaussian
from goodsim.support.arrays import Floats, Ints, dense
from goodsim.support.errors import InputError
from goodsim.support.memory import require_memory
from goodsim.support.reuse import remembered
from goodsim.support.validation import check_vectors, encode_labels, require_positive
from goodsim.support.weights import row_weights


class SVM(ClassifierMixin, BaseEstimator):
    """Predicts with scikit-learn's `svm_`, from what `_kernel` makes of X."""

    svm_: SVC
    classes_: np.ndarray

    def decision_function(self, X: Any) -> Floats:
        """For more than two classes, each class's wins against the others, plus a fraction for its confidence."""
        X, svm = self._kernel(X), self.svm_
        scores = svm.decision_function(X)
        if scores.ndim == 2:
            # libsvm gives a tied vote to the earlier class, so that class takes the highest tied score.
            rows, winners, highest = np.arange(len(scores)), svm.predict(X), scores.argmax(axis=1)
            scores[rows, winners], scores[rows, highest] = scores[rows, highest], scores[rows, winners]
        return scores

    def predict(self, X: Any) -> np.ndarray:
        X = self._kernel(X)
        return self.classes_[self.svm_.predict(X)]

    def _kernel(self, X: Any) -> Floats:
        raise NotImplementedError

    def _spectrum(self, K: Floats) -> tuple[Floats, Floats]:
        values, vectors = remembered(("spectrum", K), lambda: np.linalg.eigh(K))
        self.negative_share_ = float(-values[values < 0].sum() / (np.abs(values).sum() or 1))
        return values, vectors


class RbfSVM(SVM):
    """scikit-learn's SVC with the kernel exp(−γ‖x − x′‖²).

    Weights act on the SVM's loss, and not on the kernel's width.

    Parameters
    ----------
    C : the weight of the loss against the penalty.
    scale : multiplies the kernel's width, which is that of `Gaussian()` unless `gamma_d` is given.
    gamma_d : if given, γ = gamma_d / (d · scale²) for d columns. On standardised columns, 1 is scikit-learn's default.
    class_weight : "balanced", or a weight for each label in a dict.

    Attributes
    ----------
    landmark_indices_ : the training rows that are support vectors.
    svm_ : the fitted `SVC`.

    Examples
    --------
    >>> X, y = [[0, 0], [1, 1], [0, 1], [1, 0]], ["same", "same", "differ", "differ"]
    >>> RbfSVM(C=100).fit(X, y).predict([[0.9, 0.9], [0.1, 0.9]]).tolist()
    ['same', 'differ']

    References
    ----------
    Cortes and Vapnik, "Support-vector networks", Machine Learning, 1995.
    """

    def __init__(
        self, C: float = 1.0, scale: float = 1.0, *, gamma_d: float | None = None, class_weight: Any = None
    ) -> None:
        self.C = C
        self.scale = scale
        self.gamma_d = gamma_d
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        require_positive(self, "C", self.C)
        X = check_vectors(self, X, reset=True)
        self.classes_, codes = encode_labels(self, y, len(X))
        rows, weights = weighted_rows(self, codes, sample_weight)
        self.svm_ = SVC(C=self.C, gamma=self._gamma(X)).fit(X[rows], codes[rows], sample_weight=weights)
        self.landmark_indices_ = rows[self.svm_.support_]
        return self

    def _kernel(self, X: Any) -> Floats:
        check_is_fitted(self)
        return check_vectors(self, X, reset=False)

    def _gamma(self, X: Floats) -> float:
        if self.gamma_d is None:
            return 0.5 / Gaussian(scale=self.scale).fit(X).width_ ** 2
        require_positive(self, "gamma_d", self.gamma_d)
        require_positive(self, "scale", self.scale)
        return self.gamma_d / (X.shape[1] * self.scale**2)


class ClippedSVM(SVM, SimilarityClassifier):
    """An SVM on the positive semi-definite matrix that is nearest to a similarity's.

    The matrix is made symmetric and its negative eigenvalues are set to 0. A new point's row goes through the same
    linear map, so that training and new points are treated alike. That needs every training row as a landmark.
    Weights act on the SVM's loss, and not on learning or clipping the similarity.

    Parameters
    ----------
    similarity : one similarity, as for `SparseLinearClassifier`.
    C : the weight of the loss against the penalty.
    class_weight : "balanced", or a weight for each label in a dict.

    Attributes
    ----------
    asymmetry_ : ‖K − Kᵀ‖ / ‖K + Kᵀ‖ on the training set.
    negative_share_ : the share of the negative eigenvalues in the sum of all absolute ones.

    Examples
    --------
    >>> from goodsim import Levenshtein
    >>> words = ["walking", "singing", "reading", "parler", "chanter", "manger"]
    >>> ClippedSVM(Levenshtein()).fit(words, ["en"] * 3 + ["fr"] * 3).predict(["talking", "danser"]).tolist()
    ['en', 'fr']

    References
    ----------
    Chen, Garcia, Gupta, Rahimi and Cazzanti, "Similarity-based classification: concepts and algorithms", JMLR, 2009.
    """

    def __init__(self, similarity: Any = None, C: float = 1.0, *, class_weight: Any = None) -> None:
        self.similarity = similarity
        self.C = C
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        require_positive(self, "C", self.C)
        if self._is_precomputed or isinstance(self.similarity, list | tuple):
            raise InputError("ClippedSVM: it needs K in both directions. Give one similarity, with fit and pairwise.")
        self.landmarks_, codes = self._prepare(X, y)
        self.weighted_rows_, weights = weighted_rows(self, codes, sample_weight)
        require_memory(40 * len(codes) ** 2, "ClippedSVM: the eigenvectors", "Use fewer rows.")
        K = dense(self.similarity_.pairwise(self.landmarks_, self.landmarks_))
        values, vectors = self._spectrum((K + K.T) / 2)
        self.asymmetry_ = float(np.linalg.norm(K - K.T) / (np.linalg.norm(K + K.T) or 1))
        self.basis_ = vectors[:, values > 0]
        clipped = self._clipped((K + K.T) / 2)[self.weighted_rows_]
        self.svm_ = SVC(C=self.C, kernel="precomputed").fit(clipped, codes[self.weighted_rows_], sample_weight=weights)
        self.landmark_indices_ = np.arange(len(codes))
        return self

    def _kernel(self, X: Any) -> Floats:
        X = self._check(X)
        there, back = self.similarity_.pairwise(X, self.landmarks_), self.similarity_.pairwise(self.landmarks_, X)
        return self._clipped((dense(there) + dense(back).T) / 2)

    def _clipped(self, rows: Floats) -> Floats:
        return (rows @ self.basis_ @ self.basis_.T)[:, self.weighted_rows_]


def weighted_rows(owner: Any, codes: Ints, sample_weight: Any) -> tuple[Ints, Floats | None]:
    """The rows that count, and their weights. libsvm misnumbers its support vectors if a weight is zero."""
    weights = row_weights(owner, owner.classes_, codes, owner.class_weight, sample_weight)
    if weights is None:
        return np.arange(len(codes)), None
    if len(empty := owner.classes_[np.bincount(codes, weights) == 0]):
        raise InputError(
            f"{type(owner).__name__}: every row of the class {empty.tolist()[0]!r} has weight zero. Leave them out."
        )
    return np.flatnonzero(weights), weights[weights > 0]
