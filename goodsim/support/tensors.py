"""Arithmetic that is written down and not done, in the operators of ONNX. It needs no package of ONNX."""

from functools import partialmethod
from typing import Any

import numpy as np


class Tensor:
    """The result of an operator. An argument is a `Tensor` or a constant, in which a float is a double."""

    __array_ufunc__ = None  # so that NumPy leaves `array - tensor` to this class

    def __init__(self, operator: str, *arguments: Any, **attributes: Any) -> None:
        self.operator, self.arguments, self.attributes = operator, arguments, attributes

    def then(self, operator: str, *arguments: Any, **attributes: Any) -> "Tensor":
        return Tensor(operator, self, *arguments, **attributes)

    def cast(self, dtype: type) -> "Tensor":
        return self.then("Cast", to=np.dtype(dtype))

    def or_else(self, fill: Any) -> "Tensor":
        """With `fill` in the place of NaN."""
        return self.then("IsNaN").then("Where", fill, self)

    def __rsub__(self, other: Any) -> "Tensor":
        return Tensor("Sub", other, self)

    __add__ = partialmethod(then, "Add")
    __sub__ = partialmethod(then, "Sub")
    __mul__ = partialmethod(then, "Mul")
    __truediv__ = __floordiv__ = partialmethod(then, "Div")  # of integers, it rounds towards 0
    __mod__ = partialmethod(then, "Mod")
    __matmul__ = partialmethod(then, "MatMul")


def side_by_side(columns: list[Tensor]) -> Tensor:
    return Tensor("Concat", *columns, axis=1)
