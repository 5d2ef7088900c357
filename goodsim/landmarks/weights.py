"""The weights of given features: a softmax or least squares, with a ridge penalty and a free bias."""

from dataclasses import dataclass

import numpy as np

from goodsim.landmarks.optimiser import descend
from goodsim.solvers.result import Convergence
from goodsim.support.arrays import Floats

_ROUNDS, _LEAST_NOISE = 3, 1e-3


@dataclass(frozen=True)
class WeightFit:
    """`residuals` and `curvatures` are the loss's slope downhill, and its Hessian's trace, in each row's scores."""

    penalty: float
    weights: Floats
    bias: Floats
    residuals: Floats
    curvatures: Floats
    convergence: Convergence


def fit_logistic(features: Floats, targets: Floats, penalty: float, start: Floats, tol: float) -> WeightFit:
    """`features` is features × rows, `targets` is one-hot times each row's weight, and `start` the first weights."""
    masses, truth = targets.sum(axis=1), np.ascontiguousarray(targets.T)
    means = features @ (masses / masses.sum())
    design = np.vstack([features - means[:, None], np.ones(len(masses), np.float32)])
    penalties = np.append(np.full(len(features), penalty), 0).astype(np.float32)

    def log_probabilities(point: Floats) -> Floats:
        scores = point.reshape(len(truth), -1) @ design
        scores -= scores.max(axis=0)
        return scores - np.log(np.exp(scores).sum(axis=0))

    def objective(point: Floats) -> tuple[float, Floats]:
        logs, weights = log_probabilities(point), point.reshape(len(truth), -1)
        value = (penalties * weights**2).sum(dtype=float) / 2 - (truth * logs).sum(dtype=float)
        return float(value), ((np.exp(logs) * masses - truth) @ design.T + penalties * weights).ravel()

    prior = np.log(truth.sum(axis=1) / masses.sum() + 1e-6)
    scales = np.tile(1 / (design**2 @ masses / (4 * len(truth)) + penalties), len(truth))
    descent = descend(objective, np.column_stack([start.T, prior]).astype(np.float32).ravel(), scales, 300, tol)
    found, probabilities = descent.point.reshape(len(truth), -1).T, np.exp(log_probabilities(descent.point))
    return WeightFit(
        penalty=penalty,
        weights=found[:-1],
        bias=found[-1] - means @ found[:-1],
        residuals=(truth - probabilities * masses).T,
        curvatures=masses * np.maximum(1 - (probabilities**2).sum(axis=0), 1e-4),
        # Pieces are chosen greedily, so no lower bound gives a gap.
        convergence=Convergence(descent.value, float("nan"), descent.settled, descent.steps),
    )


def fit_least_squares(features: Floats, targets: Floats, penalty: float, start: Floats, tol: float) -> WeightFit:
    """Takes the arguments of `fit_logistic`. The solution is exact, so it needs no `start` or `tol`.

    Dividing the loss by the noise's variance makes it a log likelihood, so that a penalty means what it does there.
    """
    masses = targets.sum(axis=1, dtype=float)
    shares, values = masses / masses.sum(), targets[:, 0] / masses
    means, level = features @ shares, values @ shares
    centred = features - means[:, None]
    gram, moments, noise = (centred * masses) @ centred.T, centred @ (masses * values), 1.0
    for _ in range(_ROUNDS):
        used = noise
        weights = np.linalg.solve(gram + penalty * used * np.eye(len(gram)), moments)
        errors = values - level - weights @ centred
        noise = max(_LEAST_NOISE, shares @ errors**2)
    objective = (masses @ errors**2 / used + penalty * weights @ weights) / 2
    return WeightFit(
        penalty=penalty,
        weights=weights[:, None].astype(np.float32),
        bias=np.array([level - means @ weights], np.float32),
        residuals=(masses * errors / used)[:, None].astype(np.float32),
        curvatures=(masses / used).astype(np.float32),
        convergence=Convergence(float(objective), float("nan"), True, _ROUNDS),
    )
