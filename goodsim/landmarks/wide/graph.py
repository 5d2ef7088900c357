"""The similarities to wide landmarks, as a graph for export."""

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.graph import matrix
from goodsim.landmarks.wide.bumps import Bumps
from goodsim.landmarks.wide.kernels import _LOWEST
from goodsim.landmarks.wide.scaling import _FARTHEST, Scaling
from goodsim.support.tensors import Tensor


def similarities(columns: ColumnEncoder, scaling: Scaling, bumps: Bumps) -> Tensor:
    offsets = ((matrix(columns) - scaling.median) / scaling.reach).or_else(0.0).then("Clip", -_FARTHEST, _FARTHEST)
    # The arcsinh rounds to single precision where the model's does, since that is most of the model's own rounding.
    root = (offsets * offsets + 1.0).cast(np.float32).then("Sqrt")
    drawn_in = (offsets.then("Abs").cast(np.float32) + root).cast(float).then("Log") * offsets.then("Sign")
    rows = (drawn_in - scaling.mean) * scaling.factor
    centres, sharpness = bumps.centres.T.astype(float), bumps.sharpness.T.astype(float)
    exponents = rows @ (2 * sharpness * centres) - (rows * rows) @ sharpness - (sharpness * centres**2).sum(axis=0)
    return exponents.then("Clip", float(_LOWEST)).then("Exp")
