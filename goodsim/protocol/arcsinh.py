"""The scaling that learned landmarks give themselves, as a space, so that their rivals may choose it too."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from goodsim.landmarks.wide.scaling import Scaling
from goodsim.support.arrays import Floats


class ArcsinhScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Fills gaps with the median, draws long tails in by arcsinh, and standardises all but the 0/1 features."""

    def fit(self, X: Any, y: Any = None) -> Self:
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan")
        self.scaling_ = Scaling.of(rows, np.ones(len(rows)))
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        return self.scaling_.apply(rows).astype(np.float64)
