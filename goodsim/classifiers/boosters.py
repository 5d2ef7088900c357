"""Explainable boosting and CatBoost as rivals. They get raw numbers with their gaps, and categories as categories."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.frames import as_table, columns_for
from goodsim.support.arrays import Floats
from goodsim.support.errors import NotInstalledError
from goodsim.support.validation import require_choice

_PACKAGES = {"ebm": "interpret", "catboost": "catboost"}


class _Booster(BaseEstimator):
    """Each has its own defaults and one thread, except that EBM has 4 bags in place of 14."""

    _role: str

    def __init__(self, booster: str = "ebm", random_state: int = 0) -> None:
        self.booster = booster
        self.random_state = random_state
        # Here, so that a plan is refused before any job runs.
        if booster in _PACKAGES and not find_spec(_PACKAGES[booster]):
            raise NotInstalledError(
                f'{booster} is not installed. Run pip install ".[rivals]" in goodsim\'s folder, or list it under skip.'
            )

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, columns: ColumnEncoder | None = None) -> Self:
        """`columns` is the encoder that made X, if it is encoded already."""
        require_choice(self, "booster", self.booster, tuple(_PACKAGES))
        table = as_table(self, X, reset=True)
        self.columns_ = columns_for(table, np.ones(len(table), bool), columns)
        is_category = [categories is not None for categories in self.columns_.categories]
        if self.booster == "ebm":
            kinds = ["nominal" if one else "continuous" for one in is_category]
            maker = getattr(import_module("interpret.glassbox"), f"ExplainableBoosting{self._role}")
            options = {"feature_types": kinds, "outer_bags": 4, "n_jobs": 1}
            # It would take AVX-512 where there is any, and then sum in another order.
            develop = import_module("interpret.develop")
            develop.set_option("acceleration", develop.Native.AccelerationFlags_AVX2)
        else:
            maker = getattr(import_module("catboost"), f"CatBoost{self._role}")
            options = {"cat_features": np.flatnonzero(is_category).tolist(), "thread_count": 1}
            options |= {"verbose": False, "allow_writing_files": False}
        self.model_ = maker(random_state=self.random_state, **options)
        self.model_.fit(self._frame(X), y, sample_weight=sample_weight)
        return self

    def _frame(self, X: Any) -> pd.DataFrame:
        """A category is its code as text, and a gap among categories is one more."""
        matrix, found = self.columns_.encode(as_table(self, X, reset=False)), {}
        for k, (feature, span) in enumerate(zip(self.columns_.features, self.columns_.spans, strict=True)):
            values = feature.values(matrix[:, span])
            found[f"x{k}"] = values if feature.categories is None else pd.Series(values.astype(str), dtype=object)
        return pd.DataFrame(found)


class BoosterClassifier(ClassifierMixin, _Booster):
    _role = "Classifier"

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, columns: ColumnEncoder | None = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        return super().fit(X, codes, sample_weight, columns=columns)

    def predict_proba(self, X: Any) -> Floats:
        return self.model_.predict_proba(self._frame(X))

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class BoosterRegressor(RegressorMixin, _Booster):
    _role = "Regressor"

    def predict(self, X: Any) -> Floats:
        return self.model_.predict(self._frame(X))
