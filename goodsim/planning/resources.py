"""Memory in MB and run time in minutes for each kind of job, from the size of its data. Each retry doubles both.

The estimates are generous, because a job that a cluster kills costs more than one that ends early. Snakemake asks
again once a job's input files exist.
"""

import math
from pathlib import Path
from typing import Any

from goodsim.planning.jobs import DataJob, FitJob, PackJob, StudyJob, seeds_of
from goodsim.planning.reads import WORK

_BASE_MB = 2000  # the libraries, and the largest KPCA sample
_BASE_MINUTES = 10  # start-up, and compiling the kernels on a read-only install
_PACK_MARGIN = 30  # times the estimate, which ignores features and classes


def prepare_memory(wildcards: Any, attempt: int) -> int:
    return _scaled(_BASE_MB + 60 * _file_megabytes(_data_job(wildcards)), attempt)


def prepare_minutes(wildcards: Any, attempt: int) -> int:
    return _scaled(_BASE_MINUTES + _n_seeds(wildcards) * (0.2 + 0.2 * _file_megabytes(_data_job(wildcards))), attempt)


def fit_memory(wildcards: Any, input: Any, attempt: int) -> int:
    return _scaled(_BASE_MB + 20 * _split_megabytes(wildcards, input), attempt)


def fit_minutes(wildcards: Any, input: Any, attempt: int) -> int:
    method = FitJob.read(WORK / "fits" / wildcards.dataset / wildcards.method).method
    n_folds = method.inner_folds or _data_job(wildcards).dataset.split.inner_folds or 1
    n_fits = _n_seeds(wildcards) * len(method.points()) * len(method.spaces) * n_folds
    return _scaled(_BASE_MINUTES + n_fits * (0.1 + 0.02 * _split_megabytes(wildcards, input)), attempt)


def pack_memory(wildcards: Any, attempt: int) -> int:
    folders = {batch.parents[1] for batch in _pack_job(wildcards).batches}
    return _scaled(_BASE_MB + 60 * max(_file_megabytes(DataJob.read(folder)) for folder in folders), attempt)


def pack_minutes(wildcards: Any, attempt: int) -> int:
    return _scaled(_BASE_MINUTES + _PACK_MARGIN * _pack_job(wildcards).seconds / 60, attempt)


def study_memory(wildcards: Any, attempt: int) -> int:
    return _scaled(_BASE_MB + 60 * _study_megabytes(wildcards), attempt)


def study_minutes(wildcards: Any, attempt: int) -> int:
    return _scaled(_BASE_MINUTES + _n_seeds(wildcards) * (2 + _study_megabytes(wildcards)), attempt)


def recheck_memory(wildcards: Any, attempt: int) -> int:
    return _scaled(2 * _BASE_MB, attempt)


def recheck_minutes(wildcards: Any, attempt: int) -> int:
    return _scaled(6 * _BASE_MINUTES, attempt)


def _scaled(amount: float, attempt: int) -> int:
    return math.ceil(amount) * 2 ** (attempt - 1)


def _n_seeds(wildcards: Any) -> int:
    return len(seeds_of(Path(wildcards.seeds)))


def _pack_job(wildcards: Any) -> PackJob:
    return PackJob.read(WORK / "packs" / wildcards.pack)


def _data_job(wildcards: Any) -> DataJob:
    return DataJob.read(WORK / "fits" / wildcards.dataset)


def _file_megabytes(job: DataJob) -> float:
    return sum(path.stat().st_size for path in job.paths.values() if path.exists()) / 1e6


def _split_megabytes(wildcards: Any, input: Any) -> float:
    return Path(input[0]).stat().st_size / 1e6 / _n_seeds(wildcards)


def _study_megabytes(wildcards: Any) -> float:
    data = StudyJob.read(WORK / "studies" / wildcards.study).data
    return _file_megabytes(data) if data else 0.0
