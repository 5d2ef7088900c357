"""Share jobs among small batches of fits, since a job spends seconds on imports before its first fit.

A pack holds only batches that are missing, and writes the same files as their own jobs would. So it has no part in
any digest, and what is done is never fitted again.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from goodsim.data.kinds import kind_named
from goodsim.planning.jobs import DataJob, DownloadJob, splits_of
from goodsim.protocol.method import Method

# Estimated seconds of a pack: long enough to repay its start, and short enough that a poor guess holds nothing up.
_LOCAL, _ON_A_CLUSTER = (4, 20), (60, 300)
#: Until a data set's file is at hand, or if a function makes its rows.
USUAL_ROWS = 1000
STUDY_SECONDS = 3.0  # for one repeat
# Fitted by eye to the published records: one fit on 500 rows of a table.
_FIT_SECONDS, _ROWS, _GROWTH = 0.02, 500, 1.3
_FEWEST_FITS = 10  # a short grid goes with a costly fit, or with a path
_FITS_WITHIN = 50  # of a method that tunes itself
_SAMPLE_BYTES = 1 << 20


def split_seconds(method: Method, data: DataJob, n_rows: int) -> float:
    """A rough guess of the CPU time of one split. It decides what shares a job, and starts the countdown."""
    n_folds = method.inner_folds or data.dataset.split.inner_folds or 1
    n_fits = max(len(method.points()) * len(method.spaces) * n_folds, _FEWEST_FITS)
    n_fits += 0 if method.validate_alone else _FITS_WITHIN
    seconds = n_fits * _FIT_SECONDS * (n_rows / _ROWS) ** _GROWTH
    rival = split_seconds(method.budget.of, data, n_rows) if method.budget else 0
    return float(seconds * kind_named(data.dataset.kind).cost + rival)


def training_rows(data: DataJob, downloads: list[DownloadJob]) -> int | None:
    """From the config, or else from the lines of the files, without reading them as data."""
    dataset = data.dataset
    if isinstance(dataset.split.train, int):
        return dataset.split.train
    if dataset.file and dataset.file.shape:
        return dataset.file.shape.rows
    copies = {job.target: job.mirror / job.source.mirror_name for job in downloads if job.mirror}
    paths = [path if path.is_file() else copies.get(path, path) for path in data.paths.values()]
    if dataset.load or not all(path.is_file() for path in paths):
        return None
    return max(1, round(0.7 * sum(map(_lines, paths))))


def _lines(path: Path) -> float:
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    return sample.count(b"\n") * path.stat().st_size / max(1, len(sample))


@dataclass(frozen=True)
class Slots:
    """How many jobs may run at once, and where."""

    count: int = 1
    is_cluster: bool = False

    @classmethod
    def of(cls, workflow: Any) -> Self:
        """Snakemake sets `nodes` only for an executor that submits jobs."""
        settings = workflow.resource_settings
        return cls(settings.nodes or settings.cores or 1, bool(settings.nodes))


def packs_of(seconds: Mapping[Path, float], slots: Slots) -> list[list[Path]]:
    """Packs of about equal time. A batch that is in none keeps its own job."""
    shortest, longest = _ON_A_CLUSTER if slots.is_cluster else _LOCAL
    small = {batch: time for batch, time in seconds.items() if time <= longest}
    n_packs = max(math.ceil(sum(small.values()) / longest), min(slots.count, int(sum(small.values()) / shortest)), 1)

    def time_of(batches: list[Path]) -> float:
        return sum(map(small.__getitem__, batches))

    on_splits = defaultdict(list)
    for batch in small:
        on_splits[splits_of(batch)].append(batch)
    # Batches on the same splits stay together where they fit, so that their pack can prepare those itself.
    share = time_of(list(small)) / n_packs
    pieces = [
        piece
        for batches in on_splits.values()
        for piece in ([batches] if time_of(batches) <= 1.2 * share else [[batch] for batch in batches])
    ]
    packs: list[list[Path]] = [[] for _ in range(n_packs)]
    for piece in sorted(pieces, key=time_of, reverse=True):
        min(packs, key=time_of).extend(piece)
    return [pack for pack in packs if pack]
