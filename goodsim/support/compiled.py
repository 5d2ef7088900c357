"""The one way that kernels are compiled.

Numba's cache misses a change to a kernel called from another file, so a kernel calls only kernels of its own file.
Kernels are serial: the pipeline runs splits side by side, and no result depends on a thread count.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    # Reassociation lets sums use vector instructions; infinities and NaN keep their meaning.
    options: dict[str, Any] = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "nogil": True}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(Function, numba.njit(**options)(function))
