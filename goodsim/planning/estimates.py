"""A rough guess of how long fits take. It decides what shares a job, and starts the countdown."""

from pathlib import Path

from goodsim.data.kinds import kind_named
from goodsim.planning.jobs import DataJob, DownloadJob
from goodsim.protocol.method import Method

#: Until a data set's file is at hand, or if a function makes its rows.
USUAL_ROWS = 1000
STUDY_SECONDS = 3.0  # for one repeat
# Fitted by eye to the published records: one fit on 500 rows of a table.
_FIT_SECONDS, _ROWS, _GROWTH = 0.02, 500, 1.3
_FEWEST_FITS = 10  # a short grid goes with a costly fit, or with a path
_FITS_WITHIN = 50  # of a method that tunes itself
_SAMPLE_BYTES = 1 << 20


def split_seconds(method: Method, data: DataJob, n_rows: int) -> float:
    """CPU time of one split's search and refit."""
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
