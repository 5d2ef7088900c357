"""The training rows from which landmarks start."""

import numpy as np

from goodsim.support.arrays import Floats, Ints, squared_row_norms

_MOST_ROWS, _FEWEST_CANDIDATES, _CANDIDATES_A_LANDMARK = 1000, 200, 3
_RIDGE = 0.05


def squared_distances(first: Floats, second: Floats) -> Floats:
    distances = first @ (-2 * second.T)
    distances += squared_row_norms(first)[:, None]
    distances += squared_row_norms(second)
    return np.maximum(distances, 0, out=distances)


def gaussians(first: Floats, second: Floats, sharpness: float) -> Floats:
    exponents = squared_distances(first, second)
    exponents *= -sharpness
    return np.exp(np.maximum(exponents, -25, out=exponents), out=exponents)


def starting_rows(rows: Floats, targets: Floats, count: int, sharpness: float, rng: np.random.Generator) -> Ints:
    """At most `count` rows, chosen one at a time as the bump that most lowers the squared error on a sample."""
    order, weights = _taking_turns(targets, rng), targets.sum(axis=1)
    candidates = order[: max(_FEWEST_CANDIDATES, _CANDIDATES_A_LANDMARK * count)]
    sample = order[: max(_MOST_ROWS, len(candidates))]
    roots = np.sqrt(weights[sample] / weights[sample].mean())
    bumps = gaussians(rows[candidates], rows[sample], sharpness)
    bumps -= (bumps @ roots**2)[:, None] / len(sample)
    bumps *= roots
    shares = targets[sample] * (roots / weights[sample])[:, None]
    return candidates[_orthogonal_least_squares((bumps @ bumps.T).astype(float), (bumps @ shares).astype(float), count)]


def _taking_turns(targets: Floats, rng: np.random.Generator) -> Ints:
    """A random order, but for a few rows of each class at the front, so that no sample lacks a rare class."""
    order = rng.permutation(len(targets))
    labels, leads = targets.argmax(axis=1)[order], np.zeros(len(order), bool)
    for label in range(targets.shape[1]):
        leads[np.flatnonzero(labels == label)[:5]] = True
    return np.concatenate([order[leads], order[~leads]])


def _orthogonal_least_squares(gram: Floats, products: Floats, count: int) -> list[int]:
    """Forward selection for ridge regression, as a Cholesky factorisation that pivots on the gain."""
    left, factor = gram.diagonal() + _RIDGE, np.zeros((min(count, len(gram)), len(gram)))
    chosen: list[int] = []
    for step in range(len(factor)):
        gains = squared_row_norms(products) / left
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        root = np.sqrt(left[best])
        factor[step] = (gram[best] - factor[:step, best] @ factor[:step]) / root
        products = products - factor[step][:, None] * (products[best] / root)
        left = np.maximum(left - factor[step] ** 2, _RIDGE)
    return chosen
