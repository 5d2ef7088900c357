"""What the classifiers share: their input, and fitting the similarity."""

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


class SimilarityClassifier(ClassifierMixin, BaseEstimator):
    """`similarity` is an object with `fit` and `pairwise`, None for the cosine, or "precomputed"."""

    similarity: Any

    @property
    def _is_precomputed(self) -> bool:
        return isinstance(self.similarity, str) and self.similarity == "precomputed"

    def _prepare(self, X: Any, y: Any) -> tuple[Any, Ints]:
        """Check the training set, fit the similarity, and return the rows and their class numbers."""
        template = Cosine() if self.similarity is None else self.similarity
        if isinstance(template, list | tuple):
            template = Concatenated(template)
        if not self._is_precomputed and not (hasattr(template, "fit") and hasattr(template, "pairwise")):
            raise InputError(
                f"{type(self).__name__}: similarity={template!r} has no fit and pairwise. "
                'Give a similarity such as goodsim.Cosine(), or "precomputed".'
            )
        self.kind_ = kind_for(template, X).name
        X = self._check(X, fitting=True)
        self.classes_, codes = encode_labels(self, y, X.shape[0])
        self.class_counts_ = np.bincount(codes)
        self.similarity_ = clone(template, safe=False)
        if not self._is_precomputed:
            self.similarity_.fit(X, self.classes_[codes])
        return X, codes

    def _weigh(self, codes: Ints, class_weight: Any, sample_weight: Any) -> Floats | None:
        """The rows' weights, if there are any. The sizes of the classes, which settle ties, then count weight."""
        weights = row_weights(self, self.classes_, codes, class_weight, sample_weight)
        self.class_counts_ = np.bincount(codes, weights)
        return weights

    def _check(self, X: Any, *, fitting: bool = False) -> Any:
        if not fitting and not hasattr(self, "similarity_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        X = kind_named(self.kind_).check(self, X, fitting=fitting, sparse=True)
        return dense(X) if self._is_precomputed else X

    def _decide(self, scores: Floats) -> np.ndarray:
        """The class with the highest score. A tie, such as a score of exactly 0, goes to the larger training class."""
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        by_size = np.argsort(-self.class_counts_, kind="stable")
        return self.classes_[by_size[scores[:, by_size].argmax(axis=1)]]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        if hasattr(self.similarity, "__sklearn_tags__"):
            tags.input_tags = get_tags(self.similarity).input_tags
        tags.input_tags.pairwise |= self._is_precomputed
        return tags
