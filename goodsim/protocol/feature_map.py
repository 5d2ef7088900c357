"""The protocol's preprocessing of vectors: fill, scale, kernel PCA, normalise."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, OneToOneFeatureMixin, TransformerMixin
from sklearn.decomposition import KernelPCA
from sklearn.impute import SimpleImputer
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from goodsim.support.arrays import Floats, constant_columns, row_blocks, squared_row_norms
from goodsim.support.errors import InputError
from goodsim.support.memory import memory_limit, require_memory
from goodsim.support.reuse import remembered

SPACES = ("original", "kpca-ball", "kpca-box")
_CHOICES = (*SPACES, "standard")


class FeatureMap(TransformerMixin, BaseEstimator):
    """Fill missing values with the training median, and scale the d features.

    Parameters
    ----------
    space : `standard` gives each feature mean 0 and variance 1, and `original` the range [−1/d, 1/d]. The other two go
        on from `original` to a Gaussian kernel PCA, with σ the rows' mean distance and 3d components (4d when d < 8).
        `kpca-ball` then divides by the largest training norm, and `kpca-box` scales each of the k components to
        [−1/k, 1/k]. A feature that is constant up to rounding becomes 0.
    max_rows : the kernel PCA is fitted on a random sample of at most this many rows.
    random_state : seeds that sample.
    indicators : the columns that mark a category with 0 or 1. `standard` leaves them as they are, since it would
        blow up those of rare categories.

    Attributes
    ----------
    imputer_ : scikit-learn's fitted `SimpleImputer`, whose `statistics_` are the medians.
    kpca_, width_ : in a KPCA space, the fitted `KernelPCA` and its σ.
    n_kernel_rows_ : in a KPCA space, the kernel evaluations that each new row costs.

    Examples
    --------
    >>> X = [[0, 8], [2, float("nan")], [4, 16]]
    >>> FeatureMap("original").fit_transform(X).tolist()
    [[-0.5, -0.5], [0.0, 0.0], [0.5, 0.5]]

    References
    ----------
    Schölkopf, Smola and Müller, "Nonlinear component analysis as a kernel eigenvalue problem", 1998.
    """

    def __init__(
        self, space: str = "kpca-ball", max_rows: int = 6000, random_state: Any = 0, indicators: tuple[int, ...] = ()
    ) -> None:
        self.space = space
        self.max_rows = max_rows
        self.random_state = random_state
        self.indicators = indicators

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        self.fit_spaces(X, (self.space,))
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None) -> Floats:
        return self.fit_spaces(X, (self.space,))[self.space]

    def fit_spaces(self, X: ArrayLike, spaces: tuple[str, ...]) -> dict[str, Floats]:
        """Fit for several spaces with one kernel PCA, and return the training rows in each."""
        if unknown := [space for space in spaces if space not in _CHOICES]:
            raise InputError(f"FeatureMap: space={unknown[0]!r} is unknown. Choose from {', '.join(_CHOICES)}.")
        rows = validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", ensure_min_samples=2)
        self.imputer_ = remembered(
            ("medians", rows), lambda: SimpleImputer(strategy="median", keep_empty_features=True).fit(rows)
        )
        filled = projected = self._fill(rows)
        self.scalings_ = {"original": _box(filled)}
        if "standard" in spaces:
            self.scalings_["standard"] = _standard(filled, list(self.indicators))
        if any(map(_is_kpca, spaces)):
            self._fit_kpca(scaled := self._scale(filled, "original"))
            projected = self._project(scaled)
            radius = np.sqrt(squared_row_norms(projected).max()) or 1.0
            self.scalings_["kpca-ball"] = (np.zeros(1), np.full(1, 1 / radius))
            self.scalings_["kpca-box"] = _box(projected)
        return {space: self._scale(projected if _is_kpca(space) else filled, space) for space in spaces}

    def transform(self, X: ArrayLike) -> Floats:
        return self.transform_spaces(X, (self.space,))[self.space]

    def transform_spaces(self, X: ArrayLike, spaces: tuple[str, ...]) -> dict[str, Floats]:
        check_is_fitted(self)
        filled = self._fill(validate_data(self, X, dtype=np.float64, ensure_all_finite="allow-nan", reset=False))
        projected = self._project(self._scale(filled, "original")) if any(map(_is_kpca, spaces)) else filled
        return {space: self._scale(projected if _is_kpca(space) else filled, space) for space in spaces}

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """The input's names, or featuremap0, featuremap1, … for the components of a kernel PCA."""
        check_is_fitted(self)
        naming = ClassNamePrefixFeaturesOutMixin if _is_kpca(self.space) else OneToOneFeatureMixin
        return naming.get_feature_names_out(self, input_features)

    @property
    def _n_features_out(self) -> int:
        return len(self.kpca_.eigenvalues_)

    def _fill(self, rows: Floats) -> Floats:
        return np.where(np.isnan(rows), self.imputer_.statistics_, rows)

    def _fit_kpca(self, scaled: Floats) -> None:
        if len(scaled) > self.max_rows:
            sample = check_random_state(self.random_state).choice(len(scaled), self.max_rows, replace=False)
            scaled = scaled[np.sort(sample)]
        self.n_kernel_rows_ = len(scaled)
        self.width_, self.kpca_ = remembered(("kpca", scaled), lambda: _kernel_pca(scaled))

    def _project(self, scaled: Floats) -> Floats:
        blocks = row_blocks(len(scaled), self.n_kernel_rows_)
        with config_context(transform_output="default"):
            return remembered(
                ("projected", self.kpca_, scaled),
                lambda: np.vstack([self.kpca_.transform(scaled[block]) for block in blocks]),
            )

    def _scale(self, rows: Floats, space: str) -> Floats:
        centre, factor = self.scalings_[space]
        return (rows - centre) * factor

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _is_kpca(space: str) -> bool:
    return space.startswith("kpca")


def _kernel_pca(rows: Floats) -> tuple[float, KernelPCA]:
    n, d = rows.shape
    require_memory(
        24 * n**2,
        f"FeatureMap: kernel PCA on {n} rows",
        f"Sample them: max_rows={int((memory_limit() / 48) ** 0.5)} would fit.",
    )
    width = float(pdist(rows).mean())
    if width == 0:
        raise InputError("FeatureMap: all rows are equal, so kernel PCA has nothing to find. Check the features.")
    n_components = (4 if d < 8 else 3) * d
    # Lanczos wins when few of many components are wanted. Its start vector is fixed, and only affects rounding.
    solver = "arpack" if n > 10 * n_components else "dense"
    kpca = KernelPCA(
        n_components, kernel="rbf", gamma=0.5 / width**2, eigen_solver=solver, remove_zero_eig=True, random_state=0
    )
    return width, kpca.fit(rows)


def _box(rows: Floats) -> tuple[Floats, Floats]:
    """Centre and factor that take each column's range to [−1/d, 1/d], and a constant column to 0."""
    low, high = rows.min(axis=0), rows.max(axis=0)
    spread = (high - low) * rows.shape[1] / 2
    return (low + high) / 2, np.divide(1, spread, out=np.zeros_like(spread), where=~constant_columns(rows))


def _standard(rows: Floats, indicators: list[int]) -> tuple[Floats, Floats]:
    centre, spread = rows.mean(axis=0), rows.std(axis=0)
    centre[indicators], spread[indicators] = 0, 1
    return centre, np.divide(1, spread, out=np.zeros_like(spread), where=~constant_columns(rows) & (spread > 0))
