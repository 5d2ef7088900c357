"""What each kind of job needs to know. The plan writes one as job.json in the job's folder, and the step reads it."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from goodsim.data.spec import Dataset, Downloads, Source
from goodsim.planning.digests import EVERYTHING, fitting_digest, text_digest
from goodsim.protocol.method import Method
from goodsim.protocol.studies import Study
from goodsim.support.errors import InputError
from goodsim.support.files import file_sha256, write_text
from goodsim.support.imports import source_digest
from goodsim.support.model import Strict

if TYPE_CHECKING:
    from goodsim.data.examples import Examples

JOB_FILE = "job.json"


def seeds_of(batch: Path) -> range:
    first, last = batch.stem.split("-")
    return range(int(first), int(last) + 1)


def splits_of(batch: Path) -> Path:
    """The prepared splits that a batch of fits reads."""
    return batch.parents[1] / f"{batch.stem}.splits"


def is_done(batch: Path) -> bool:
    """A batch with a failure is not: the cause may have passed, or the time limit may be longer now."""
    return batch.exists() and b'"status": "failed"' not in batch.read_bytes()


class Job(Strict):
    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / JOB_FILE).read_bytes())

    def write(self, folder: Path) -> Path:
        text, path = self.model_dump_json(indent=1), folder / JOB_FILE
        if not path.is_file() or path.read_text(encoding="utf-8") != text:
            write_text(path, text)
        return folder


class DownloadJob(Job):
    source: Source
    target: Path
    mirror: Path | None
    settings: Downloads
    needed_by: list[str]
    #: The run's `--config` entries and its whole `skip`. Advice repeats them, since a second `--config` replaces them.
    flags: dict[str, Any] = {}

    @property
    def marker(self) -> Path:
        """The rule's output. The file itself is not one, because Snakemake deletes outputs before it reruns a job."""
        return self.target.parent.parent / "checked"


class FittingJob(Job):
    """A job whose numbers depend on code and files, with their digests at the time of planning."""

    code_digest: str
    roots: list[str] = [EVERYTHING]
    modules: list[str] = []  # all that the roots import
    text_digest: str = ""
    sources: dict[str, str] = {}  # by import string
    contents: dict[Path, str] = {}

    def require_unchanged(self) -> None:
        """Else its results would be stored under a name that belongs to other code or data."""
        if self.text_digest != text_digest(self.modules) and self.code_digest != fitting_digest(self.roots):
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
    #: To fit once for all methods. They save time and change no number, so the folder's name leaves them out.
    spaces: list[str] = []

    @cached_property
    def examples(self) -> "Examples":
        from goodsim.data.examples import load

        return load(self.dataset, self.paths)


class FitJob(FittingJob):
    dataset: str
    name: str
    method: Method
    solver: str
    keep_errors: bool
    keep_map: bool
    keep_predictions: bool = False
    metrics: list[str] = []
    kind: str = "vectors"  # of the data set
    #: The folder of the method that sets the budget, if the experiment runs it too. It changes no number.
    rival: Path | None = None
    #: Seconds for one split. Like `rival`, it is no part of the folder's name.
    time_limit: float | None = None


class PackJob(Job):
    """Small batches of fits that share a process."""

    batches: list[Path]
    #: Splits that other jobs read too, and the downloads for those that the pack prepares itself.
    inputs: list[Path]
    seconds: float  # estimated


class StudyJob(FittingJob):
    name: str
    study: Study
    data: DataJob | None
    solver: str


class VerifyJob(FittingJob):
    published: Path
    data: dict[str, DataJob]
    effort: float = 1
    #: The methods whose optional package is missing, with its message.
    not_installed: dict[str, str] = {}


class RecordsJob(Job):
    batches: list[Path]
    manifest: dict[str, Any]
