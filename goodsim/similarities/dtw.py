"""Dynamic time warping as a similarity."""

from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from goodsim.data.kinds.series import as_series
from goodsim.edit.warping import warping_costs
from goodsim.similarities.base import Similarity
from goodsim.support.arrays import Floats, constant_columns
from goodsim.support.errors import InputError
from goodsim.support.validation import require_positive

_SERIES_FOR_SCALE = 64


class DTW(Similarity):
    """K = (s − d)/(s + d), where d is the distance of two series under dynamic time warping and s a typical d.

    d is the root of the least sum of squared differences along a path that pairs their time points in order. All
    channels take the same path. X is a list of arrays of shape (length,) or
    (length, channels), a table with one series a row, or an array (series, length, channels). Lengths may differ.
    NaN is padding at the ends of a series, and is filled in linearly elsewhere.

    Parameters
    ----------
    window : how far a path may stray, as a share of the longer series, on top of the difference in length.
        None or 1 sets no limit. On equal lengths, 0 gives the Euclidean distance.
    scale_channels : divide each of several channels by its standard deviation in training, so that the one with the
        largest numbers does not decide alone. A single channel is left as it is.

    Attributes
    ----------
    n_channels_ : the channels of the training series.
    channel_scales_ : what each channel is divided by, or None.
    mean_distance_ : s, the mean of the distances above 0 among at most 64 evenly spaced training series.

    Examples
    --------
    >>> series = [[0, 1, 2], [0, 0, 1, 2, 2], [0, 1, 5]]
    >>> DTW().fit(series).distances(series[:1], series)
    array([[0., 0., 3.]])

    References
    ----------
    Sakoe and Chiba, "Dynamic programming algorithm optimization for spoken word recognition", 1978.
    """

    unit_range = True
    channel_scales_: Floats | None

    def __init__(self, window: float | None = None, scale_channels: bool = True) -> None:
        self.window = window
        self.scale_channels = scale_channels

    def fit(self, X: Any, y: Any = None) -> Self:
        series = as_series(X, fitting=True)
        self.n_channels_, self.channel_scales_ = series[0].shape[1], None
        if self.scale_channels and self.n_channels_ > 1:
            points = np.concatenate(list(series))
            self.channel_scales_ = np.where(constant_columns(points), 1.0, points.std(axis=0))
        sample = self._check(series[:: -(-len(series) // _SERIES_FOR_SCALE)])
        distances = np.sqrt(warping_costs(sample, sample, self._share()))
        self.mean_distance_ = float(distances[distances > 0].mean()) if distances.any() else 1.0
        return self

    def distances(self, X: Any, landmarks: Any) -> Floats:
        """d from each series of X to each landmark."""
        self._require_fitted("mean_distance_")
        rows = self._check(X)
        return np.sqrt(warping_costs(rows, rows if landmarks is X else self._check(landmarks), self._share()))

    def pairwise(self, X: Any, landmarks: Any) -> Floats:
        distances = self.distances(X, landmarks)
        return (self.mean_distance_ - distances) / (self.mean_distance_ + distances)

    def _share(self) -> float:
        if self.window is None:
            return 1.0
        require_positive(self, "window", self.window, or_zero=True)
        if self.window > 1:
            raise InputError(f"DTW: window={self.window!r} is above 1. Give a share of the length, such as 0.1.")
        return self.window

    def _check(self, X: Any) -> np.ndarray:
        series = as_series(X, self.n_channels_)
        if series[0].shape[1] != self.n_channels_:
            raise InputError(
                f"DTW: these series have {series[0].shape[1]} channels, and the training series had "
                f"{self.n_channels_}. Give a row for each time point and a column for each channel."
            )
        return series if self.channel_scales_ is None else as_series([one / self.channel_scales_ for one in series])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array = tags.input_tags.three_d_array = tags.input_tags.allow_nan = True
        return tags
