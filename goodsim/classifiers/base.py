"""What the classifiers and regressors over a similarity share: their input, and fitting the similarity."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags, get_tags

from goodsim.data.kinds import kind_for, kind_named
from goodsim.similarities.concatenated import Concatenated
from goodsim.similarities.cosine import Cosine
from goodsim.support.arrays import Floats, Ints, dense
from goodsim.support.errors import InputError
from goodsim.support.validation import encode_labels
from goodsim.support.weights import row_weights


class SimilarityModel(BaseEstimator):
    similarity: Any
    #: Whether X may be a sparse matrix.
    _takes_sparse = False

    @property
    def _is_precomputed(self) -> bool:
        return False

    def _begin(self, template: Any, X: Any) -> Any:
        """Check the training rows, and take an unfitted copy of the similarity."""
        if not self._is_precomputed and not (hasattr(template, "fit") and hasattr(template, "pairwise")):
            raise InputError(
                f"{type(self).__name__}: similarity={template!r} has no fit and pairwise. "
                "Give a similarity such as goodsim.Gaussian()."
            )
        self.kind_ = kind_for(template, X).name
        X, self.similarity_ = self._check(X, fitting=True), clone(template, safe=False)
        return X

    def _check(self, X: Any, *, fitting: bool = False) -> Any:
        if not fitting and not hasattr(self, "similarity_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        X = kind_named(self.kind_).check(self, X, fitting=fitting, sparse=self._takes_sparse)
        return dense(X) if self._is_precomputed else X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        if hasattr(self.similarity, "__sklearn_tags__"):
            tags.input_tags = get_tags(self.similarity).input_tags
        tags.input_tags.sparse &= self._takes_sparse
        tags.input_tags.pairwise |= self._is_precomputed
        return tags


class SimilarityClassifier(ClassifierMixin, SimilarityModel):
    """`similarity` is an object with `fit` and `pairwise`, None for the cosine, or "precomputed"."""

    _takes_sparse = True

    @property
    def _is_precomputed(self) -> bool:
        return isinstance(self.similarity, str) and self.similarity == "precomputed"

    def _prepare(self, X: Any, y: Any) -> tuple[Any, Ints]:
        """Check the training set, fit the similarity, and return the rows and their class numbers."""
        template = Cosine() if self.similarity is None else self.similarity
        X = self._begin(Concatenated(template) if isinstance(template, list | tuple) else template, X)
        self.classes_, codes = encode_labels(self, y, X.shape[0])
        self.class_counts_ = np.bincount(codes)
        if not self._is_precomputed:
            self.similarity_.fit(X, self.classes_[codes])
        return X, codes

    def _weigh(self, codes: Ints, class_weight: Any, sample_weight: Any) -> Floats | None:
        """The rows' weights, if there are any. The sizes of the classes, which settle ties, then count weight."""
        weights = row_weights(self, self.classes_, codes, class_weight, sample_weight)
        self.class_counts_ = np.bincount(codes, weights)
        return weights

    def _decide(self, scores: Floats) -> np.ndarray:
        """The class with the highest score. A tie, such as a score of exactly 0, goes to the larger training class."""
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        by_size = np.argsort(-self.class_counts_, kind="stable")
        return self.classes_[by_size[scores[:, by_size].argmax(axis=1)]]
