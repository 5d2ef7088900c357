"""The cheap rival with a fixed number of landmarks on vectors."""

from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from goodsim.classifiers.logistic import LogisticOnFeatures
from goodsim.support.arrays import Floats
from goodsim.support.reuse import remembered
from goodsim.support.validation import check_vectors, encode_labels, require_positive
from goodsim.support.weights import row_weights

_SMALLEST_EIGENVALUE = 1e-10  # as a share of the largest; below it an eigenvector is mostly rounding


class NystroemLogistic(LogisticOnFeatures):
    """Logistic regression on the Nyström features of a Gaussian kernel, with k-means centres as landmarks.

    Standardise the columns first. Weights act on k-means and on the logistic loss.

    Parameters
    ----------
    n_landmarks : the number of centres. With no more distinct rows than that, the rows are the centres.
    gamma_d : the kernel is exp(−γ‖x − x′‖²), with γ = gamma_d / d for d columns.
    C : the inverse strength of the L2 penalty. A row's features have length at most 1, so try values up to 1,000.
    class_weight : "balanced", or a weight for each label in a dict.
    random_state : seeds k-means.

    Attributes
    ----------
    landmarks_ : the centres.
    landmark_indices_ : the training row nearest to each centre.
    logistic_ : scikit-learn's fitted `LogisticRegression`.

    Examples
    --------
    >>> X, y = [[0], [0.1], [5], [5.1]], ["low", "low", "high", "high"]
    >>> model = NystroemLogistic(n_landmarks=2).fit(X, y)
    >>> sorted(model.landmarks_.round(2).tolist()), model.predict([[0.3], [4.8]]).tolist()
    ([[0.05], [5.05]], ['low', 'high'])

    References
    ----------
    Zhang, Tsang and Kwok, "Improved Nyström low-rank approximation and error analysis", ICML 2008.
    """

    _tol = 1e-5  # its features are bounded, and k-means makes it vary far more

    def __init__(
        self,
        n_landmarks: int = 100,
        gamma_d: float = 1.0,
        C: float = 1.0,
        *,
        class_weight: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.gamma_d = gamma_d
        self.C = C
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._check_parameters()
        X = check_vectors(self, X, reset=True)
        self.classes_, codes = encode_labels(self, y, len(X))
        weights = row_weights(self, self.classes_, codes, self.class_weight, sample_weight)
        key = ("k-means", X, weights, self.n_landmarks, self.random_state)
        self.landmarks_ = remembered(key, lambda: self._centres(X, weights))
        self.gamma_ = self.gamma_d / X.shape[1]
        values, vectors = np.linalg.eigh(self._kernel(self.landmarks_))
        kept = values > _SMALLEST_EIGENVALUE * values[-1]
        self.whitening_ = vectors[:, kept] / np.sqrt(values[kept])
        similarities = self._kernel(X)
        self.landmark_indices_ = similarities.argmax(axis=0)
        self._fit_logistic(similarities @ self.whitening_, codes, weights)
        return self

    def _check_parameters(self) -> None:
        require_positive(self, "n_landmarks", self.n_landmarks, integer=True)
        require_positive(self, "gamma_d", self.gamma_d)
        require_positive(self, "C", self.C)

    def _centres(self, X: Floats, weights: Floats | None) -> Floats:
        distinct, numbers = np.unique(X, axis=0, return_inverse=True)
        totals = np.bincount(numbers.ravel(), weights)
        distinct, totals = distinct[totals > 0], totals[totals > 0]
        if len(distinct) <= self.n_landmarks:
            return distinct
        means = KMeans(self.n_landmarks, n_init=1, random_state=self.random_state)
        return means.fit(distinct, sample_weight=totals).cluster_centers_

    def _kernel(self, X: Floats) -> Floats:
        return np.exp(-self.gamma_ * cdist(X, self.landmarks_, "sqeuclidean"))

    def _features(self, X: Any) -> Floats:
        return self._kernel(check_vectors(self, X, reset=False)) @ self.whitening_
