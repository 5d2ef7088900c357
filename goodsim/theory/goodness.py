"""How good a similarity is on a sample. K has a row for each point and a column for each reasonable point."""

import numpy as np
from numpy.typing import ArrayLike

from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError


def margins(K: ArrayLike, y: ArrayLike, y_reasonable: ArrayLike) -> Floats:
    """Each point's mean of y·y′·K(x, x′) over the reasonable points. y·y′ is +1 for equal labels and −1 otherwise."""
    similarities, own, theirs = np.asarray(K, dtype=float), np.asarray(y), np.asarray(y_reasonable)
    if own.ndim != 1 or theirs.ndim != 1 or similarities.shape != (len(own), len(theirs)) or not len(theirs):
        raise InputError(
            f"margins: K has shape {similarities.shape}, for labels of shapes {own.shape} and {theirs.shape}. "
            "Give K a row for each point and a column for each reasonable point."
        )
    return np.where(own[:, None] == theirs, similarities, -similarities).mean(axis=1)


def goodness(point_margins: ArrayLike, gamma: float) -> float:
    """ε: the share of points whose margin is under γ."""
    return float(np.mean(np.asarray(point_margins) < gamma))


def hinge_goodness(point_margins: ArrayLike, gamma: float) -> float:
    """ε in hinge loss, the mean of [1 − margin/γ]_+, which SLLC minimises."""
    if not gamma > 0:
        raise InputError(f"hinge_goodness: gamma={gamma!r} is not allowed. Give a number above 0.")
    return float(np.maximum(0, 1 - np.asarray(point_margins) / gamma).mean())
