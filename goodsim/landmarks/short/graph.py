"""The similarities to short landmarks, as a graph for export."""

import math

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.graph import matrix, values
from goodsim.landmarks.short.model import FIRST_CATEGORY, GAP, OTHER, RISE, ShortLandmarks
from goodsim.landmarks.short.terms import terms_of
from goodsim.support.tensors import Tensor, side_by_side


def similarities(columns: ColumnEncoder, model: ShortLandmarks) -> Tensor:
    terms = terms_of(columns)

    def factor(at: tuple[int, int]) -> Tensor:
        term, held = terms[model.columns[at]], model.members[at].astype(float)
        x = values(columns.features[term.column], columns.missing, term.part).or_else(model.fills[model.columns[at]])
        start, end = model.starts[at], model.ends[at]
        if math.isnan(start):
            codes = np.append(held[FIRST_CATEGORY:], held[OTHER])
            place = x.or_else(0.0).then("Clip", -1.0, len(codes) - 1.0)  # both ends are OTHER
            known = Tensor("Gather", codes, x.then("Less", 0.0).then("Where", -1.0, place).cast(np.int64))
        else:
            along = x
            if model.logarithmic[at]:
                along, start, end = x.then("Clip", 0.0).then("Log"), math.log(start), math.log(end)
            known = Tensor("Div", 1.0, ((start / 2 + end / 2 - along) * (RISE / (end - start))).then("Exp") + 1.0)
        return x.then("IsNaN").then("Where", held[GAP], known)

    landmarks = [[factor((j, i)) for i, k in enumerate(named) if k >= 0] for j, named in enumerate(model.columns)]
    products = [math.prod(others, start=first) for first, *others in landmarks]
    return side_by_side(products) if products else matrix(columns).then("Slice", [0], [0], [1])
