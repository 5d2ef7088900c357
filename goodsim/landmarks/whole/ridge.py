"""Least squares on similarities, for classes too: a whole path of penalties then costs little more than one."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from goodsim.landmarks.goals import Goal
from goodsim.support.arrays import Floats, Ints


class Ridge:
    """`features` is rows × candidates. A penalty is a multiple of the candidates' mean sum of squares."""

    def __init__(self, features: Floats, targets: Floats, goal: Goal) -> None:
        masses = targets.sum(axis=1, dtype=float)
        shares = masses / masses.sum()
        values = targets[:, : len(goal.bias(np.ones(targets.shape[1])))] / masses[:, None]
        self.means, self.level = shares @ features, shares @ values
        centred = (features - self.means) * np.sqrt(shares)[:, None]
        self.gram, self.moments = centred.T @ centred, centred.T @ (values * np.sqrt(shares)[:, None])
        self.unit = self.gram.trace() / max(1, len(self.gram)) + 1e-12

    def best(self, count: int, penalty: float) -> Ints:
        """Candidates in the order of forward selection, by a Cholesky factor that grows a column at a time."""
        if count >= len(self.gram):
            return np.arange(len(self.gram))
        left, moments = self.gram.diagonal() + penalty * self.unit, self.moments.copy()
        factor, chosen = np.empty((count, len(left))), np.empty(count, int)
        for k in range(count):
            gains = (moments**2).sum(axis=1) / left
            gains[chosen[:k]] = -1
            j = chosen[k] = gains.argmax()
            factor[k] = (self.gram[j] - factor[:k, j] @ factor[:k]) / np.sqrt(left[j])
            moments -= np.outer(factor[k], moments[j] / np.sqrt(left[j]))
            left = np.maximum(left - factor[k] ** 2, penalty * self.unit)
        return chosen

    def solve(self, chosen: Ints, penalty: float) -> tuple[Floats, Floats]:
        """The weights of these candidates, and the bias."""
        system = self.gram[np.ix_(chosen, chosen)] + penalty * self.unit * np.eye(len(chosen))
        weights = cho_solve(cho_factor(system, check_finite=False), self.moments[chosen], check_finite=False)
        return weights, self.level - self.means[chosen] @ weights
