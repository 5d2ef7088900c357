"""Put features of any unit on one scale, reversibly."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from goodsim.support.arrays import Bools, Floats, constant_columns, row_blocks
from goodsim.support.compiled import kernel

_FARTHEST = 1e6
_RUN = 512
_F = np.float32


@dataclass(frozen=True)
class Scaling:
    """A gap takes the median, long tails are drawn in by arcsinh, and the result has mean 0 and variance 1.

    A 0/1 feature keeps its unit, since standardising would make a rare category count most. One that is constant up to
    rounding becomes 0.
    """

    median: Floats
    reach: Floats
    mean: Floats
    factor: Floats
    is_indicator: Bools

    @classmethod
    def of(cls, features: Floats, weights: Floats) -> Self:
        median, reach, mean, factor = np.zeros((4, features.shape[1]))
        is_indicator, shares = np.zeros(features.shape[1], bool), weights / weights.sum()
        for span in row_blocks(features.shape[1], len(features)):
            part = np.array(features[:, span].T, order="C")
            median[span] = _medians(part, weights)
            part = np.where(np.isnan(part), median[span, None], part)
            is_indicator[span] = ((part == 0) | (part == 1)).all(axis=1)
            part = np.where(constant_columns(part.T)[:, None], 0, part - median[span, None])
            reach[span] = np.where(is_indicator[span], 1, _reaches(part, shares))
            part = np.arcsinh(part / reach[span, None])
            mean[span] = part @ shares
            spread = np.sqrt((part - mean[span, None]) ** 2 @ shares)
            factor[span] = (spread > 0) / np.where(is_indicator[span] | (spread == 0), np.arcsinh(1), spread)
        return cls(median, reach, mean, factor, is_indicator)

    def apply(self, features: Floats) -> Floats:
        # The kernel takes many rows as one run, since a loop over a few columns does not vectorise.
        repeats = -(-_RUN // len(self.median))
        median, inverse_reach, mean, factor = np.tile([self.median, 1 / self.reach, self.mean, self.factor], repeats)
        rows = np.empty(features.shape, np.float32)
        for block in row_blocks(*features.shape):
            cells = np.ascontiguousarray(features[block]).ravel()
            cells.flags.writeable = False  # so that one compiled kernel serves read-only tables too
            _scale(cells, median, inverse_reach, mean.astype(_F), factor.astype(_F), rows[block].ravel())
        return rows

    def undo(self, rows: Floats) -> Floats:
        drawn_in = np.divide(rows, self.factor, out=np.zeros(rows.shape), where=self.factor > 0) + self.mean
        return self.median + self.reach * np.sinh(drawn_in)


def _reaches(offsets: Floats, shares: Floats) -> Floats:
    """How far from the median values keep their spacing: 30 mean deviations, and down to 1 as the tails grow."""
    deviation = np.abs(offsets) @ shares
    deviation[deviation < np.finfo(float).tiny] = 1
    squares = (offsets / deviation[:, None]) ** 2
    kurtosis = squares**2 @ shares / np.maximum(squares @ shares, 1) ** 2
    return deviation * 12 / np.clip(kurtosis - 3, 0.4, 12)


def _medians(columns: Floats, weights: Floats) -> Floats:
    """The lower weighted median of each, gaps aside; 0 if it has only gaps."""
    order = columns.argsort(axis=1)
    ranked = np.take_along_axis(columns, order, axis=1)
    below = np.where(np.isnan(ranked), 0, weights[order]).cumsum(axis=1)
    return np.nan_to_num(ranked[np.arange(len(ranked)), (below >= below[:, -1:] / 2).argmax(axis=1)])


@kernel
def _scale(cells: Floats, median: Floats, inverse_reach: Floats, mean: Floats, factor: Floats, scaled: Floats) -> None:
    for start in range(0, len(cells), len(median)):
        run, out = cells[start : start + len(median)], scaled[start : start + len(median)]
        for k in range(len(run)):
            value = (run[k] - median[k]) * inverse_reach[k]
            out[k] = min(max(value, -_FARTHEST), _FARTHEST) if value == value else 0.0
        for k in range(len(run)):
            out[k] = (_arcsinh(out[k]) - mean[k]) * factor[k]


@kernel
def _arcsinh(x: np.float32) -> np.float32:
    """log(|x| + √(x² + 1)) with the sign of x, in a form that compiles to vector instructions."""
    bits = _F(abs(x) + np.sqrt(x * x + _F(1))).view(np.int32)
    power = np.int32(bits - 0x3F3504F3) >> 23  # leaves a mantissa between √½ and √2
    mantissa = np.int32(bits - (power << 23)).view(np.float32)
    ratio = (mantissa - _F(1)) / (mantissa + _F(1))
    square = ratio * ratio
    series = _F(2) + square * (_F(2 / 3) + square * (_F(2 / 5) + square * _F(2 / 7)))
    return np.copysign(ratio * series + _F(np.int32(power)) * _F(0.6931471806), x)
