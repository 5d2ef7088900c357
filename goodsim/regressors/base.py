"""What the regressors over a similarity share: fitting it to numbers."""

from typing import Any

from sklearn.base import RegressorMixin

from goodsim.classifiers.base import SimilarityModel
from goodsim.similarities.embedded import needs_classes
from goodsim.similarities.gaussian import Gaussian
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError
from goodsim.support.targets import numeric_targets


class SimilarityRegressor(RegressorMixin, SimilarityModel):
    def _prepare(self, X: Any, y: Any) -> tuple[Any, Floats]:
        template, name = Gaussian() if self.similarity is None else self.similarity, type(self).__name__
        if needs_classes(template):
            raise InputError(
                f"{name}: {type(template).__name__} learns from classes, and the targets are numbers. "
                "Give a similarity that needs no labels, such as Gaussian() or Levenshtein()."
            )
        X = self._begin(template, X)
        y = numeric_targets(self, y, X.shape[0])
        self.similarity_.fit(X, y)
        return X, y
