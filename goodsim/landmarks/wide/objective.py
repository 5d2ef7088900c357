"""What a fit minimises, as a function of one flat vector."""

from collections.abc import Callable

import numpy as np

from goodsim.landmarks.wide.bumps import Bumps
from goodsim.landmarks.wide.kernels import penalised_loss, unpack
from goodsim.support.arrays import Floats
from goodsim.support.cores import each

_BLOCK_ROWS, _VECTOR = 256, 16
_WEIGHT_STEP = 0.3
#: Each so many blocks give two more parts, which cores can share. Fewer rows are halved only if rows × landmarks ×
#: features is large, since a small part takes less time than handing it over.
_BLOCKS_FOR_TWO, _WORTH_HALVING = 40, 2_000_000


class Objective:
    """The summed log or squared loss + pull/2 · (ridge · ‖w‖² + unit · ‖z − z₀‖² + ‖u‖² + ‖r‖² + ‖v‖²).

    The centres z and the sharpness s_jk = s₀_jk · exp(u_k + r_j + v_jk) are measured from those of `anchor`: u is
    shared by all landmarks, r by all features of one landmark, and v by none. A row of `targets` sums to its weight.
    """

    def __init__(self, rows: Floats, targets: Floats, anchor: Bumps, unit: float, ridge: float) -> None:
        powers = _in_blocks(rows, lambda x: np.vstack([x, x * x, np.ones_like(x[:1])]))
        is_halved = len(powers) > 1 and len(rows) * anchor.centres.size >= _WORTH_HALVING
        count = max(1 + is_halved, 2 * (len(powers) // _BLOCKS_FOR_TWO))
        shares = np.array_split(_in_blocks(targets, lambda x: x), count)
        self._parts = list(zip(np.array_split(powers, count), shares, strict=True))
        self._centres, self._log_sharpness = anchor.centres, np.log(anchor.sharpness)
        m, d = anchor.centres.shape
        sizes = [m * d, m * d, d, m, anchor.weights.size, anchor.bias.size]
        self._stiffness = np.repeat(np.array([unit, 1, 1, 1, ridge, 0], np.float32), sizes)
        self.scales = np.repeat(np.array([1 / unit, 1, 1, 1, _WEIGHT_STEP / ridge, 1], np.float32), sizes)
        self.start = np.concatenate([np.zeros(sum(sizes[:4]), np.float32), anchor.weights.ravel(), anchor.bias])

    def __call__(self, point: Floats, pull: float) -> tuple[float, Floats]:
        def of_part(k: int) -> tuple[float, Floats]:
            own_pull = 0.0 if k else pull
            return penalised_loss(point, self._stiffness, own_pull, self._centres, self._log_sharpness, *self._parts[k])

        (loss, gradient), *others = each(of_part, range(len(self._parts)))
        for other_loss, other_gradient in others:
            loss, gradient = loss + other_loss, gradient + other_gradient
        return loss, gradient

    def bumps(self, point: Floats) -> Bumps:
        centres, log_sharpness, weights, bias = unpack(point, self._centres, self._log_sharpness)
        return Bumps(centres, np.exp(log_sharpness), weights, bias)


def _in_blocks(rows: Floats, expand: Callable[[Floats], Floats]) -> Floats:
    """Equal blocks of transposed rows, padded with zeros, which as targets weigh nothing."""
    n_blocks = -(-len(rows) // _BLOCK_ROWS)
    height = -(-len(rows) // (n_blocks * _VECTOR)) * _VECTOR
    blocks = np.zeros((n_blocks, len(expand(rows[:1].T)), height), np.float32)
    for index, block in enumerate(blocks):
        part = expand(rows[index * height : (index + 1) * height].T)
        block[:, : part.shape[1]] = part
    return blocks
