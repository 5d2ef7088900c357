"""What each kind of job needs to know. The plan writes one as job.json in the job's folder, and the step reads it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from goodsim.data.spec import Dataset, Downloads, Source
from goodsim.experiment.config import Method, Study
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


class DataJob(Strict):
    name: str
    dataset: Dataset
    paths: dict[str, Path]
    markers: list[Path]
    code_digest: str

    @cached_property
    def examples(self) -> "Examples":
        from goodsim.data.loading import load

        return load(self.dataset, self.paths)


class FitJob(Strict):
    dataset: str
    name: str
    method: Method
    solver: str
    keep_errors: bool
    keep_map: bool
    code_digest: str


class StudyJob(Strict):
    name: str
    study: Study
    data: DataJob | None
    solver: str
    code_digest: str

    @property
    def examples(self) -> "Examples":
        assert self.data is not None
        return self.data.examples


class VerifyJob(Strict):
    published: Path
    data: dict[str, DataJob]
    code_digest: str


class RecordsJob(Strict):
    batches: list[Path]
    manifest: dict[str, Any]
