"""Whether a square matrix runs the right way, with greater values for more alike items."""

import numpy as np

from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError

_NEGATE = "Give similarities: if these are distances, negate them."
_MOST_ITEMS = 300
_CLEAR = 3  # standard deviations


class ReversedError(InputError):
    """Greater values stand for less alike items."""


def require_likeness(place: str, values: Floats, way_out: str = _NEGATE) -> None:
    """Refuse distances that are taken for similarities, and similarities that were negated as if they were distances.

    An item should be more like itself than like the average item. A diagonal of zeros is also how similarities are
    saved without their self-matches, so there the other values decide, if they can.
    """
    step = -(-len(values) // _MOST_ITEMS)
    values = values[::step, : len(values) : step]
    if values[0, 0] > 0 and (values.diagonal() == values[0, 0]).all():
        return  # no distance has this diagonal, and no negated similarity
    agreement = 0.0 if values.diagonal().any() else _transitivity(values)
    is_unlike_itself = np.mean(values.diagonal() < values.mean(axis=1)) > 0.9
    if agreement < -_CLEAR or (is_unlike_itself and agreement < _CLEAR):
        raise ReversedError(f"{place}: these values put the most alike items furthest apart. {way_out}")


def require_as_declared(place: str, likeness: Floats, holds: str) -> None:
    """For a whole matrix of "distances", already negated, or of "similarities"."""
    if np.tril(likeness, -1).any() != np.triu(likeness, 1).any():
        raise InputError(
            f"{place}: all values on one side of the diagonal are 0, as in half a matrix. Fill in the other half."
        )
    other = "distances" if holds == "similarities" else "similarities"
    way_out = f"If they are {other}, pass --holds {other} (in a config, holds: {other})."
    require_likeness(f"{place}, as {holds}", likeness, way_out)


def _transitivity(values: Floats) -> float:
    """How far two items that are like a third are like each other, in standard deviations of random values."""
    if (n := len(values)) < 5 or not values.any():
        return 0.0
    pairs = (values + values.T) / np.abs(values).max()
    # U-centring (Székely and Rizzo, 2014) takes out what each item adds to all its pairs, without using the diagonal.
    shares = pairs.sum(axis=1) / (n - 2)
    pairs = pairs - shares - shares[:, None] + shares.sum() / (n - 1)
    np.fill_diagonal(pairs, 0)
    if (spread := np.sqrt(np.mean(pairs**2))) < 1e-9:
        return 0.0
    return float(np.sum(pairs @ pairs * pairs) / spread**3 / np.sqrt(6 * n**3))
