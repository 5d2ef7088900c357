"""What the regressors over a similarity share: their input, and fitting the similarity."""

from typing import Any

from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted

from goodsim.data.kinds import kind_for, kind_named
from goodsim.similarities.base import Similarity
from goodsim.similarities.embedded import Embedded
from goodsim.similarities.gaussian import Gaussian
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.targets import numeric_targets


def needs_classes(similarity: Any) -> bool:
    """Ours learn from classes if they learn from labels at all. A user's own may well learn from numbers."""
    return isinstance(similarity, Similarity) and not isinstance(similarity, Embedded) and similarity.learns_from_labels


class SimilarityRegressor(RegressorMixin, BaseEstimator):
    similarity: Any

    def _prepare(self, X: Any, y: Any) -> tuple[Any, Floats]:
        template, name = Gaussian() if self.similarity is None else self.similarity, type(self).__name__
        if not (hasattr(template, "fit") and hasattr(template, "pairwise")):
            raise InputError(
                f"{name}: similarity={template!r} has no fit and pairwise. Give one such as goodsim.Gaussian()."
            )
        if needs_classes(template):
            raise InputError(
                f"{name}: {type(template).__name__} learns from classes, and the targets are numbers. "
                "Give a similarity that needs no labels, such as Gaussian() or Levenshtein()."
            )
        self.kind_ = kind_for(template, X).name
        X = self._check(X, fitting=True)
        y = numeric_targets(self, y, X.shape[0])
        self.similarity_ = clone(template, safe=False)
        self.similarity_.fit(X, y)
        return X, y

    def _check(self, X: Any, *, fitting: bool = False) -> Any:
        if not fitting:
            check_is_fitted(self, "landmark_indices_")
        return kind_named(self.kind_).check(self, X, fitting=fitting)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if hasattr(self.similarity, "__sklearn_tags__"):
            tags.input_tags = get_tags(self.similarity).input_tags
            tags.input_tags.sparse = False
        return tags
