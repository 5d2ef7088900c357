"""Choose features by adding and dropping them, on a quadratic model of the loss around the present fit."""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.blas import dger

from goodsim.landmarks.weights import WeightFit
from goodsim.support.arrays import Bools, Floats, Ints

_SHORTLIST = 150
_LEAST_GAIN, _MARGIN = 0.01, 0.02


def choose(features: Floats, costs: Floats, fit: WeightFit, size: int) -> tuple[Ints, Ints]:
    """At most `size` of the features, and the most promising of the others.

    `features` has a row for each, and is overwritten. The first are those of the present `fit`.
    A feature's gain counts less its entry of `costs`.
    """
    n_held, curvatures, penalty = len(fit.weights), fit.curvatures, fit.penalty
    features -= (features @ (curvatures / curvatures.sum()))[:, None]
    slopes = (features @ fit.residuals).astype(float)
    features *= np.sqrt(curvatures)
    crossed = (features @ features[:n_held].T).astype(float)
    unexplained = np.einsum("ji,ji->j", features, features).astype(float)
    if n_held:
        root = np.linalg.cholesky(crossed[:n_held] + (penalty + 1e-5 * unexplained.max()) * np.eye(n_held))
        unexplained -= (solve_triangular(root, crossed.T, lower=True, check_finite=False) ** 2).sum(axis=0)
    gains = (slopes**2).sum(axis=1) / (np.maximum(unexplained, 0) + penalty) - costs
    promising = n_held + np.argsort(-gains[n_held:], kind="stable")[: _SHORTLIST + 2 * (size - n_held)]
    listed = np.concatenate([np.arange(n_held), promising])
    shortlist = features[listed]
    gram = (shortlist @ shortlist.T).astype(float)
    gram += (penalty + 1e-5 * gram.diagonal().max()) * np.eye(len(listed))
    is_chosen = _stepwise(gram, slopes[listed] + crossed[listed] @ fit.weights, costs[listed], n_held, size)
    return listed[is_chosen], listed[~is_chosen]


def _stepwise(gram: Floats, moments: Floats, costs: Floats, n_held: int, size: int) -> Bools:
    """Goodnight's sweep operator keeps what each feature would gain by entering, or lose by leaving."""
    table, is_chosen = np.asfortranarray(np.hstack([gram, moments])), np.zeros(len(gram), bool)

    def sweep(k: int) -> None:
        row, column = table[k] / table[k, k], table[:, k].copy()
        dger(-1.0, column, row, a=table, overwrite_a=True)
        table[k], table[:, k] = row, -column / column[k]
        table[k, k], is_chosen[k] = 1 / column[k], not is_chosen[k]

    def worths() -> Floats:
        return (table[:, len(gram) :] ** 2).sum(axis=1) / table.diagonal() - costs

    for k in range(n_held):
        sweep(k)
    for _ in range(2 * size):
        gains = worths()
        gains[is_chosen | (gains + costs < _LEAST_GAIN)] = -np.inf
        if gains.max() == -np.inf:
            break
        sweep(entering := int(gains.argmax()))
        if is_chosen.sum() > size:
            losses = np.where(is_chosen, worths(), np.inf)
            is_better = gains[entering] - losses.min() > _MARGIN * abs(losses.min()) + _LEAST_GAIN
            sweep(int(losses.argmin()) if is_better else entering)
            if not is_better:
                break
    return is_chosen
