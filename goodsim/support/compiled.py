"""The way that kernels are compiled.

Numba's cache misses a change to a kernel called from another file, so a kernel calls only kernels of its own file.
Kernels are serial: the pipeline runs splits side by side, and no result depends on a thread count.
"""

import os
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from numba.core.codegen import get_host_cpu_features

from goodsim.support.files import short_digest

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    # Reassociation lets sums use vector instructions; infinities and NaN keep their meaning.
    return _compiled(function, fastmath={"reassoc", "contract"})


def scalar_kernel(function: Function) -> Function:
    """For sums of a few scattered terms, which take up to twice as long with AVX-512's vector instructions."""
    return _compiled(function, fastmath=False)


def _compiled(function: Function, **options: Any) -> Function:
    options |= {"error_model": "numpy", "nogil": True, "no_cfunc_wrapper": True}
    # Numba names its cache files by this, and numbers them as they come, with no lock. Two kinds of node that compile
    # at once would take the same number, and one would later load instructions that it lacks.
    function.__qualname__ += f"_{_processor()}"
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(Function, numba.njit(**options)(function))


@cache
def _processor() -> str:
    chosen = [os.environ.get(f"NUMBA_{name}") for name in ("CPU_NAME", "CPU_FEATURES")]
    host = [binding.get_host_cpu_name(), get_host_cpu_features()] if None in chosen else []
    return short_digest(*host, chosen)
