"""What each kind of job needs to know. The plan writes one as job.json in the job's folder, and the step reads it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from goodsim.data.spec import Dataset, Downloads, Source
from goodsim.experiment.config import Method, Study
from goodsim.experiment.digests import fitting_digest
from goodsim.support.errors import InputError
from goodsim.support.files import file_sha256
from goodsim.support.imports import source_digest
from goodsim.support.model import Strict

if TYPE_CHECKING:
    from goodsim.data.loading import Examples

JOB_FILE = "job.json"


class DownloadJob(Strict):
    source: Source
    target: Path
    mirror: Path | None
    settings: Downloads
    needed_by: list[str]

    @property
    def marker(self) -> Path:
        """The rule's output. The file itself is not one, because Snakemake deletes outputs before it reruns a job."""
        return self.target.parent.parent / "checked"


class FittingJob(Strict):
    """A job whose numbers depend on code and files, with their digests at the time of planning."""

    code_digest: str
    sources: dict[str, str] = {}  # by import string
    contents: dict[Path, str] = {}

    def require_unchanged(self) -> None:
        """Else its results would be stored under a name that belongs to other code or data."""
        if self.code_digest != fitting_digest():
            raise InputError(
                "This job was planned for other code or library versions than it now finds. Start the run again. "
                "With --sdm conda, first install the versions of envs/environment.yaml."
            )
        changed = [name for name, digest in self.sources.items() if source_digest(name) != digest]
        changed += [str(path) for path, digest in self.contents.items() if file_sha256(path) != digest]
        if changed:
            raise InputError(f"{changed[0]} has changed since this run began. Start the run again.")


class DataJob(FittingJob):
    name: str
    dataset: Dataset
    paths: dict[str, Path]
    markers: list[Path]

    @cached_property
    def examples(self) -> "Examples":
        from goodsim.data.loading import load

        return load(self.dataset, self.paths)


class FitJob(FittingJob):
    dataset: str
    name: str
    method: Method
    solver: str
    keep_errors: bool
    keep_map: bool


class StudyJob(FittingJob):
    name: str
    study: Study
    data: DataJob | None
    solver: str

    @property
    def examples(self) -> "Examples":
        assert self.data is not None
        return self.data.examples


class VerifyJob(FittingJob):
    published: Path
    data: dict[str, DataJob]


class RecordsJob(Strict):
    batches: list[Path]
    manifest: dict[str, Any]
