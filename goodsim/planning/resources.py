"""Memory in MB and run time in minutes for each kind of job, from the size of its data. Each retry doubles both.

The estimates are generous, because a job that a cluster kills costs more than one that ends early. Snakemake asks
again once a job's input files exist.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from goodsim.planning.jobs import DataJob, FitJob, PackJob, StudyJob, seeds_of
from goodsim.planning.reads import WORK

_BASE_MB = 2000  # the libraries, and the largest KPCA sample
_BASE_MINUTES = 10  # start-up, and compiling the kernels on a read-only install
_PACK_MARGIN = 30  # times the estimate, which ignores features and classes
#: From a job's wildcards and input files, the MB and the minutes that it needs beyond the base.
Needs = Callable[[Any, Any], tuple[float, float]]


def memory(needs: Needs) -> Callable[..., int]:
    return lambda wildcards, input, attempt: math.ceil(_BASE_MB + needs(wildcards, input)[0]) * 2 ** (attempt - 1)


def minutes(needs: Needs) -> Callable[..., int]:
    return lambda wildcards, input, attempt: math.ceil(_BASE_MINUTES + needs(wildcards, input)[1]) * 2 ** (attempt - 1)


def prepare(wildcards: Any, input: Any) -> tuple[float, float]:
    size = _megabytes(DataJob.read(WORK / "fits" / wildcards.dataset))
    return 60 * size, _n_seeds(wildcards) * (0.2 + 0.2 * size)


def fit(wildcards: Any, input: Any) -> tuple[float, float]:
    folder, size = WORK / "fits" / wildcards.dataset, Path(input[0]).stat().st_size / 1e6 / _n_seeds(wildcards)
    method = FitJob.read(folder / wildcards.method).method
    n_folds = method.inner_folds or DataJob.read(folder).dataset.split.inner_folds or 1
    n_fits = _n_seeds(wildcards) * len(method.points()) * len(method.spaces) * n_folds
    return 20 * size, n_fits * (0.1 + 0.02 * size)


def pack(wildcards: Any, input: Any) -> tuple[float, float]:
    job = PackJob.read(WORK / "packs" / wildcards.pack)
    folders = {batch.parents[1] for batch in job.batches}
    return 60 * max(_megabytes(DataJob.read(folder)) for folder in folders), _PACK_MARGIN * job.seconds / 60


def study(wildcards: Any, input: Any) -> tuple[float, float]:
    size = _megabytes(StudyJob.read(WORK / "studies" / wildcards.study).data)
    return 60 * size, _n_seeds(wildcards) * (2 + size)


def recheck(wildcards: Any, input: Any) -> tuple[float, float]:
    return _BASE_MB, 5 * _BASE_MINUTES


def _n_seeds(wildcards: Any) -> int:
    return len(seeds_of(Path(wildcards.seeds)))


def _megabytes(job: DataJob | None) -> float:
    return sum(path.stat().st_size for path in job.paths.values() if path.exists()) / 1e6 if job else 0.0
