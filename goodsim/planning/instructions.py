"""Hold a job's libraries to AVX2, so that every processor that has it rounds alike and gives the same records.

Each library picks its instructions when it is imported, so this file imports none of them. glibc's exp and log need no
pin: they are the same wherever there is FMA.
"""

import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

#: Carries the config's `instructions` to the jobs.
SETTING = "GOODSIM_INSTRUCTIONS"
AVX2, NATIVE = "avx2", "native"
NUMBA = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "", "NUMBA_DISABLE_INTEL_SVML": "1"}
_HASWELL = {"avx2", "fma", "bmi1", "bmi2", "f16c", "movbe", "abm"}  # as Linux names them


def has_avx2() -> bool:
    with suppress(OSError), Path("/proc/cpuinfo").open(encoding="utf-8") as lines:
        return set(next((line for line in lines if line.startswith("flags")), "").split()) >= _HASWELL
    return False


def pin() -> None:
    """Call it on the node that runs the job, before NumPy is imported."""
    if os.environ.get(SETTING) != NATIVE and has_avx2():
        os.environ.pop("NPY_ENABLE_CPU_FEATURES", None)  # NumPy refuses to have both
        os.environ.update(_variables())


def is_pinned() -> bool:
    return _variables().items() <= os.environ.items()


def _variables() -> dict[str, str]:
    is_by_level = [int(part) for part in version("numpy").split(".")[:2]] >= [2, 4]
    first = "X86_V4" if is_by_level else "AVX512F AVX512CD AVX512_KNL AVX512_KNM AVX512_SKX AVX512_CLX AVX512_CNL"
    return {"OPENBLAS_CORETYPE": "Haswell", "NPY_DISABLE_CPU_FEATURES": f"{first} AVX512_ICL AVX512_SPR", **NUMBA}
