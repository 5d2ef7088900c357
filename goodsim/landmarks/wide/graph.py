"""The similarities to wide landmarks, as a graph for export."""

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.graph import matrix
from goodsim.landmarks.wide.bumps import Bumps
from goodsim.landmarks.wide.kernels import _LOWEST
from goodsim.landmarks.wide.scaling import _FARTHEST, Scaling
from goodsim.support.tensors import Tensor


def similarities(columns: ColumnEncoder, scaling: Scaling, bumps: Bumps) -> Tensor:
    offsets = ((matrix(columns) - scaling.median) / scaling.reach).or_else(0.0).then("Clip", -_FARTHEST, _FARTHEST)
    # onnxruntime's own arcsinh takes no doubles.
    drawn_in = (offsets.then("Abs") + (offsets * offsets + 1.0).then("Sqrt")).then("Log") * offsets.then("Sign")
    rows = (drawn_in - scaling.mean) * scaling.factor
    centres, sharpness = bumps.centres.T.astype(float), bumps.sharpness.T.astype(float)
    exponents = rows @ (2 * sharpness * centres) - (rows * rows) @ sharpness - (sharpness * centres**2).sum(axis=0)
    return exponents.then("Clip", float(_LOWEST)).then("Exp")
