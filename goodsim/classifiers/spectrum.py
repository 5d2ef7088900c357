"""The usual ways to give an SVM a matrix that is no kernel."""

from typing import Any, Self

import numpy as np
from sklearn.svm import SVC
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from goodsim.classifiers.svm import SVM, weighted_rows
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.likeness import require_likeness
from goodsim.support.memory import require_memory
from goodsim.support.validation import check_vectors, encode_labels, require_choice, require_positive


class SpectrumSVM(SVM):
    """An SVM on a given matrix, made positive semi-definite. X[i, j] is item i's likeness to training item j.

    From Chen et al., "Similarity-based classification: concepts and algorithms", JMLR 2009. The training matrix is made
    symmetric, and divided by its largest absolute value. If it has no positive value, it is taken for negated
    distances, and becomes 1 − d/max d. New items' rows are used as they are given.

    Parameters
    ----------
    spectrum : "clip" sets the negative eigenvalues to 0, and "flip" changes their sign. New rows go through the same
        linear map, so every training item is a landmark. "shift" adds to the training diagonal alone.
    C : the weight of the loss against the penalty.
    class_weight : "balanced", or a weight for each label in a dict.

    Attributes
    ----------
    landmark_indices_ : the columns that a prediction needs.
    negative_share_ : the share of the negative eigenvalues in the sum of all absolute ones.

    Examples
    --------
    >>> SpectrumSVM("flip").fit([[1, 0.2], [0.2, 1]], ["a", "b"]).predict([[0.1, 0.8]]).tolist()
    ['b']
    """

    def __init__(self, spectrum: str = "clip", C: float = 1.0, *, class_weight: Any = None) -> None:
        self.spectrum = spectrum
        self.C = C
        self.class_weight = class_weight

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._check_parameters()
        X = check_vectors(self, X, reset=True)
        self.classes_, codes = encode_labels(self, y, len(X))
        if len(X) > X.shape[1]:  # there are fewer rows when parameters are tuned on the first few
            raise InputError(
                f"SpectrumSVM: X has shape {X.shape}. Give a column for each training row, in their order."
            )
        require_likeness("SpectrumSVM", X)
        require_memory(40 * len(X) ** 2, "SpectrumSVM: the eigenvectors", "Use fewer rows.")
        self.weighted_rows_, weights = weighted_rows(self, codes, sample_weight)
        given = X[np.ix_(self.weighted_rows_, self.weighted_rows_)]
        self.scale_, self.offset_ = float(np.abs(given).max()) or 1.0, float(given.max() <= 0)
        K = (given + given.T) / 2 / self.scale_ + self.offset_
        values, vectors = self._spectrum(K)
        self.negative_basis_ = vectors[:, (values < 0) & (self.spectrum != "shift")]
        kernel = K - min(values[0], 0) * np.eye(len(K)) if self.spectrum == "shift" else self._mended(K)
        self.svm_ = SVC(C=self.C, kernel="precomputed").fit(kernel, codes[self.weighted_rows_], sample_weight=weights)
        needed = slice(None) if self.negative_basis_.size else np.sort(self.svm_.support_)
        self.landmark_indices_ = self.weighted_rows_[needed]
        return self

    def _check_parameters(self) -> None:
        require_choice(self, "spectrum", self.spectrum, ("clip", "flip", "shift"))
        require_positive(self, "C", self.C)

    def _kernel(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._mended(check_vectors(self, X, reset=False)[:, self.weighted_rows_] / self.scale_ + self.offset_)

    def _mended(self, rows: Floats) -> Floats:
        negative_part = rows @ self.negative_basis_ @ self.negative_basis_.T
        return rows - (2 if self.spectrum == "flip" else 1) * negative_part

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = True
        return tags
