"""The protocol's preprocessing of vectors: fill, scale, kernel PCA, normalise."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import KernelPCA
from sklearn.impute import SimpleImputer
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from goodsim.support.arrays import Floats, row_blocks, squared_row_norms
from goodsim.support.errors import InputError
from goodsim.support.memory import memory_limit, require_memory

SPACES = ("original", "kpca-ball", "kpca-box")


class FeatureMap(TransformerMixin, BaseEstimator):
    """Fill missing values with the training median and scale each of the d features to [−1/d, 1/d].

    `space="original"` stops there. The other two go on to a Gaussian kernel PCA, fitted on at most `max_rows` rows,
    with σ their mean distance and 3d components (4d when d < 8). `kpca-ball` then divides by the largest training
    norm, and `kpca-box` scales each of the k components to [−1/k, 1/k].
    """

    def __init__(self, space: str = "kpca-ball", max_rows: int = 6000, random_state: Any = 0) -> None:
        self.space = space
        self.max_rows = max_rows
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        if self.space not in SPACES:
            raise InputError(f"FeatureMap: space={self.space!r} is unknown. Choose from {', '.join(SPACES)}.")
        self.fit_spaces(X, (self.space,))
        return self

    def fit_spaces(self, X: ArrayLike, spaces: tuple[str, ...]) -> dict[str, Floats]:
        """Fit for several spaces with one kernel PCA, and return the training rows in each."""
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", ensure_min_samples=2)
        self.imputer_ = SimpleImputer(strategy="median", keep_empty_features=True).fit(rows)
        filled = self.imputer_.transform(rows)
        self.scalings_ = {"original": _box(filled)}
        scaled, projected = self._scale(filled, "original"), filled
        if set(spaces) != {"original"}:
            self._fit_kpca(scaled)
            projected = self._project(scaled)
            radius = np.sqrt(squared_row_norms(projected).max()) or 1.0
            self.scalings_["kpca-ball"] = (np.zeros(1), np.full(1, 1 / radius))
            self.scalings_["kpca-box"] = _box(projected)
        return {space: scaled if space == "original" else self._scale(projected, space) for space in spaces}

    def transform(self, X: ArrayLike) -> Floats:
        return self.transform_spaces(X, (self.space,))[self.space]

    def transform_spaces(self, X: ArrayLike, spaces: tuple[str, ...]) -> dict[str, Floats]:
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False)
        scaled = self._scale(self.imputer_.transform(rows), "original")
        projected = scaled if set(spaces) == {"original"} else self._project(scaled)
        return {space: scaled if space == "original" else self._scale(projected, space) for space in spaces}

    def _fit_kpca(self, scaled: Floats) -> None:
        n, d = scaled.shape
        if n > self.max_rows:
            scaled = scaled[np.sort(check_random_state(self.random_state).choice(n, self.max_rows, replace=False))]
        self.n_kernel_rows_ = len(scaled)
        require_memory(
            24 * len(scaled) ** 2,
            f"FeatureMap: kernel PCA on {len(scaled)} rows",
            f"Sample them: max_rows={int((memory_limit() / 48) ** 0.5)} would fit.",
        )
        self.width_ = float(pdist(scaled).mean())
        if self.width_ == 0:
            raise InputError("FeatureMap: all rows are equal, so kernel PCA has nothing to find. Check the features.")
        n_components = (4 if d < 8 else 3) * d
        # Lanczos wins when few of many components are wanted. Its start vector is fixed, and only affects rounding.
        solver = "arpack" if len(scaled) > 10 * n_components else "dense"
        self.kpca_ = KernelPCA(
            n_components, kernel="rbf", gamma=0.5 / self.width_**2, eigen_solver=solver, remove_zero_eig=True,
            random_state=0,
        ).fit(scaled)  # fmt: skip

    def _project(self, scaled: Floats) -> Floats:
        return np.vstack(
            [self.kpca_.transform(scaled[block]) for block in row_blocks(len(scaled), self.n_kernel_rows_)]
        )

    def _scale(self, rows: Floats, space: str) -> Floats:
        centre, factor = self.scalings_[space]
        return (rows - centre) * factor

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _box(rows: Floats) -> tuple[Floats, Floats]:
    """Centre and factor that take each column's range to [−1/d, 1/d], and a constant column to 0."""
    low, high = rows.min(axis=0), rows.max(axis=0)
    spread = (high - low) * rows.shape[1] / 2
    return (low + high) / 2, np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
