"""The compiled arithmetic of a sum of Gaussian bumps: its scores, and its loss with the gradient.

All is float32. Rows come in blocks that fit the cache, with the rows along the last axis so that loops vectorise.
"""

import numpy as np

from goodsim.support.arrays import Floats
from goodsim.support.compiled import kernel

_F = np.float32
_LANES = 128
# Three factors of exp(−25) still make a normal float32; subnormal numbers are a hundred times slower.
_LOWEST, _HIGHEST = _F(-25), _F(25)


@kernel
def _exp(values: Floats) -> None:
    """In place, to 3e-7, and clipped. Unlike the C library's, it compiles to vector instructions."""
    for i in range(len(values)):
        x = min(max(values[i], _LOWEST), _HIGHEST)
        power = np.floor(x * _F(1.442695041) + _F(0.5))
        r = x - power * _F(0.6931471806)
        series = _F(1 / 24) + r * (_F(1 / 120) + r * _F(1 / 720))
        series = _F(1) + r * (_F(1) + r * (_F(1 / 2) + r * (_F(1 / 6) + r * series)))
        values[i] = series * np.int32((np.int32(power) + np.int32(127)) << np.int32(23)).view(np.float32)


@kernel
def evaluate(rows: Floats, centres: Floats, sharpness: Floats, weights: Floats, scores: Floats, bumps: Floats) -> None:
    """Add the landmarks' terms to `scores` (rows × outputs), and fill `bumps` (rows × landmarks) if it has rows.

    Every row goes through the same instructions, so its result does not depend on the rows beside it.
    """
    (n, d), (m, n_outputs) = rows.shape, weights.shape
    # Columns go four at a time, padded with zeros, and s·(x − z)² is taken as (a·x − b)².
    padded = -(-d // 4) * 4
    a, b = np.zeros((m, padded), _F), np.zeros((m, padded), _F)
    for j in range(m):
        for k in range(d):
            a[j, k] = np.sqrt(sharpness[j, k])
            b[j, k] = a[j, k] * centres[j, k]
    block, bump, total = np.zeros((padded, _LANES), _F), np.empty(_LANES, _F), np.empty((n_outputs, _LANES), _F)
    for start in range(0, n, _LANES):
        height = min(_LANES, n - start)
        for i in range(height):
            for k in range(d):
                block[k, i] = rows[start + i, k]
        total[:] = 0
        for j in range(m):
            bump[:] = 0
            for k in range(0, padded, 4):
                a0, a1, a2, a3 = a[j, k], a[j, k + 1], a[j, k + 2], a[j, k + 3]
                b0, b1, b2, b3 = b[j, k], b[j, k + 1], b[j, k + 2], b[j, k + 3]
                for i in range(_LANES):
                    t0, t1 = a0 * block[k, i] - b0, a1 * block[k + 1, i] - b1
                    t2, t3 = a2 * block[k + 2, i] - b2, a3 * block[k + 3, i] - b3
                    bump[i] = bump[i] - t0 * t0 - t1 * t1 - t2 * t2 - t3 * t3
            _exp(bump)
            for c in range(n_outputs):
                weight = weights[j, c]
                for i in range(_LANES):
                    total[c, i] += weight * bump[i]
            if len(bumps):
                for i in range(height):
                    bumps[start + i, j] = bump[i]
        for i in range(height):
            for c in range(n_outputs):
                scores[start + i, c] += total[c, i]


@kernel
def _log_loss(scores: Floats, targets: Floats) -> float:
    """The cross-entropy with `targets`, which sum to each row's weight. `scores` becomes its derivative."""
    n_outputs, height = scores.shape
    top, total, mass = scores[0].copy(), np.zeros(height, _F), np.zeros(height, _F)
    for c in range(1, n_outputs):
        for i in range(height):
            top[i] = max(top[i], scores[c, i])
    loss = _F(0)
    for c in range(n_outputs):
        for i in range(height):
            scores[c, i] -= top[i]
            loss -= targets[c, i] * scores[c, i]
    _exp(scores.reshape(-1))
    for c in range(n_outputs):
        for i in range(height):
            total[i] += scores[c, i]
            mass[i] += targets[c, i]
    for i in range(height):
        loss += mass[i] * np.log(total[i])
    for c in range(n_outputs):
        for i in range(height):
            scores[c, i] = scores[c, i] * mass[i] / total[i] - targets[c, i]
    return float(loss)


@kernel
def _squared_loss(scores: Floats, targets: Floats) -> float:
    """Half the weighted squared error of one output, against the first share. `scores` becomes its derivative."""
    loss = _F(0)
    for i in range(scores.shape[1]):
        mass = targets[0, i] + targets[1, i]
        scores[0, i] = mass * scores[0, i] - targets[0, i]
        loss += scores[0, i] * scores[0, i] / max(mass, _F(1e-30))
    return float(loss) / 2


@kernel
def _loss_and_gradient(
    powers: Floats, targets: Floats, centres: Floats, log_sharpness: Floats, weights: Floats, bias: Floats
) -> tuple[float, Floats, Floats, Floats, Floats]:
    """The summed loss, and its gradients in the last four arguments. One output is a number, and more are classes.

    A block of `powers` stacks x, x² and 1, so that the exponents of all bumps are one matrix product.
    """
    (m, d), n_outputs, height = centres.shape, len(bias), powers.shape[2]
    sharpness = log_sharpness.copy()
    _exp(sharpness.reshape(-1))
    quadratic = np.empty((m, 2 * d + 1), _F)
    for j in range(m):
        constant = _F(0)
        for k in range(d):
            s, z = sharpness[j, k], centres[j, k]
            quadratic[j, k], quadratic[j, d + k] = _F(2) * s * z, -s
            constant -= s * z * z
        quadratic[j, 2 * d] = constant

    bumps, pulls, scores = np.empty((m, height), _F), np.empty((m, height), _F), np.empty((n_outputs, height), _F)
    moments, block_moments = np.zeros_like(quadratic), np.empty_like(quadratic)
    by_weights, block_weights, by_bias = np.zeros_like(weights), np.empty_like(weights), np.zeros_like(bias)
    by_output, loss = weights.T.copy(), 0.0
    for block in range(len(powers)):
        np.dot(quadratic, powers[block], bumps)
        _exp(bumps.reshape(-1))
        np.dot(by_output, bumps, scores)
        for c in range(n_outputs):
            offset = bias[c]
            for i in range(height):
                scores[c, i] += offset
        loss += _squared_loss(scores, targets[block]) if n_outputs == 1 else _log_loss(scores, targets[block])
        for c in range(n_outputs):
            by_bias[c] += scores[c].sum()
        np.dot(bumps, scores.T, block_weights)
        _add(by_weights.reshape(-1), block_weights.reshape(-1))
        np.dot(weights, scores, pulls)
        for j in range(m):
            for i in range(height):
                pulls[j, i] *= bumps[j, i]
        np.dot(pulls, powers[block].T, block_moments)
        _add(moments.reshape(-1), block_moments.reshape(-1))

    by_centres, by_log_sharpness = np.empty_like(centres), np.empty_like(centres)
    for j in range(m):
        mass = moments[j, 2 * d]
        for k in range(d):
            s, z, first, second = sharpness[j, k], centres[j, k], moments[j, k], moments[j, d + k]
            by_centres[j, k] = _F(2) * s * (first - z * mass)
            by_log_sharpness[j, k] = s * (_F(2) * z * first - second - z * z * mass)
    return loss, by_centres, by_log_sharpness, by_weights, by_bias


@kernel
def unpack(point: Floats, centres: Floats, log_sharpness: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The centres, log sharpness, weights and bias at a `point`, which holds z − z₀, v, u, r, w and b in turn."""
    (m, d), size = centres.shape, centres.size
    u, r, rest = point[2 * size :], point[2 * size + d :], point[2 * size + d + m :]
    moved, scaled, n_outputs = centres.copy(), log_sharpness.copy(), len(rest) // (m + 1)
    _add(moved.reshape(-1), point)
    _add(scaled.reshape(-1), point[size:])
    for j in range(m):
        for k in range(d):
            scaled[j, k] += u[k] + r[j]
    return moved, scaled, rest[:-n_outputs].copy().reshape(m, n_outputs), rest[-n_outputs:].copy()


@kernel
def penalised_loss(
    point: Floats,
    stiffness: Floats,
    pull: float,
    centres: Floats,
    log_sharpness: Floats,
    powers: Floats,
    targets: Floats,
) -> tuple[float, Floats]:
    """The loss at `point` plus pull/2 · Σ stiffness · point², and its gradient."""
    loss, by_z, by_s, by_w, by_b = _loss_and_gradient(powers, targets, *unpack(point, centres, log_sharpness))
    gradient, penalty = np.empty_like(point), _F(0)
    for i in range(len(point)):
        gradient[i] = _F(pull) * stiffness[i] * point[i]
        penalty += gradient[i] * point[i]
    (m, d), size = centres.shape, centres.size
    by_u, by_r = gradient[2 * size :], gradient[2 * size + d :]
    for j in range(m):
        total = _F(0)
        for k in range(d):
            by_u[k] += by_s[j, k]
            total += by_s[j, k]
        by_r[j] += total
    _add(gradient[:size], by_z.reshape(-1))
    _add(gradient[size : 2 * size], by_s.reshape(-1))
    _add(gradient[2 * size + d + m : -len(by_b)], by_w.reshape(-1))
    _add(gradient[-len(by_b) :], by_b)
    return loss + float(penalty) / 2, gradient


@kernel
def _add(total: Floats, part: Floats) -> None:
    for i in range(len(total)):
        total[i] += part[i]
