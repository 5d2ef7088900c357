"""L-BFGS in float32, for many short runs. A step of SciPy's costs more than the gradient of a small model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from goodsim.landmarks.progress import Progress, unwatched
from goodsim.support.arrays import Floats
from goodsim.support.compiled import kernel

_MEMORY, _WINDOW, _BACKTRACKS = 8, 5, 15
_SUFFICIENT_DECREASE = 1e-4
#: A value that loses more than this share in five steps is still falling fast. `tol` is far smaller: it says when
#: further steps are not even worth their time, and a good fit often runs out of steps first.
_FAST = 0.01


@dataclass(frozen=True)
class Descent:
    """`settled` says that the value is finite and had levelled off. It is False if the steps ran out too early."""

    point: Floats
    value: float
    steps: int
    settled: bool


def descend(
    function: Callable[[Floats], tuple[float, Floats]],
    point: Floats,
    scales: Floats,
    max_steps: int,
    tol: float,
    progress: Progress = unwatched,
) -> Descent:
    """Lower `function`, which returns a value and its gradient, until five steps gain less than the share `tol`.

    `scales` is a guess at the diagonal of the inverse Hessian.
    """
    moves, changes = np.zeros((2, _MEMORY, len(point)), np.float32)
    curvatures, n_pairs = np.zeros(_MEMORY, np.float32), 0
    value, gradient = function(point)
    values = [value]
    for step in range(max_steps):
        direction, slope = _direction(gradient, scales, moves, changes, curvatures, n_pairs)
        for _ in range(_BACKTRACKS):
            trial = point + direction
            trial_value, trial_gradient = function(trial)
            if trial_value < value + _SUFFICIENT_DECREASE * slope:
                break
            direction, slope = direction * 0.3, slope * 0.3
        else:
            return Descent(point, value, step, bool(np.isfinite(value + slope)))
        n_pairs += _remember(direction, gradient, trial_gradient, moves, changes, curvatures, n_pairs % _MEMORY)
        point, value, gradient = trial, trial_value, trial_gradient
        values.append(value)
        progress((step + 1) / max_steps)
        if len(values) > _WINDOW and values[-1 - _WINDOW] - value <= tol * value:
            return Descent(point, value, step + 1, True)
    has_levelled = len(values) > _WINDOW and values[-1 - _WINDOW] - value <= _FAST * value
    return Descent(point, value, max_steps, bool(has_levelled))


@kernel
def _dot(first: Floats, second: Floats) -> np.float32:
    total = np.float32(0)
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@kernel
def _add_multiple(total: Floats, factor: np.float32, part: Floats) -> None:
    for i in range(len(total)):
        total[i] += factor * part[i]


@kernel
def _direction(
    gradient: Floats, scales: Floats, moves: Floats, changes: Floats, curvatures: Floats, n_pairs: int
) -> tuple[Floats, float]:
    """The two-loop recursion, and the slope along its result. No coordinate moves by more than 1 at first."""
    direction, shares = -gradient, np.empty(_MEMORY, np.float32)
    oldest = max(0, n_pairs - _MEMORY)
    for pair in range(n_pairs - 1, oldest - 1, -1):
        slot = pair % _MEMORY
        shares[slot] = _dot(moves[slot], direction) / curvatures[slot]
        _add_multiple(direction, -shares[slot], changes[slot])
    direction *= scales
    if n_pairs:
        slot = (n_pairs - 1) % _MEMORY
        direction *= curvatures[slot] / _dot(changes[slot] * scales, changes[slot])
    else:
        direction *= np.float32(0.1) / max(np.float32(1), np.abs(direction).max())
    for pair in range(oldest, n_pairs):
        slot = pair % _MEMORY
        _add_multiple(direction, shares[slot] - _dot(changes[slot], direction) / curvatures[slot], moves[slot])
    return direction, float(_dot(direction, gradient))


@kernel
def _remember(
    move: Floats, before: Floats, after: Floats, moves: Floats, changes: Floats, curvatures: Floats, slot: int
) -> bool:
    """Keep a step only if the function curved upwards along it, so that every direction leads down."""
    change = after - before
    curvature = _dot(move, change)
    if not curvature > 1e-10:
        return False
    for i in range(len(move)):
        moves[slot, i], changes[slot, i] = move[i], change[i]
    curvatures[slot] = curvature
    return True
