"""The steps that rules call. Each reads the job.json beside its output. Imports are late, to keep small jobs quick."""

import json
import shutil
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import TypeVar

import typer

from goodsim.planning.isolation import Worker
from goodsim.planning.jobs import (
    DataJob,
    DownloadJob,
    FitJob,
    FittingJob,
    Job,
    PackJob,
    RecordsJob,
    StudyJob,
    VerifyJob,
    is_done,
    splits_of,
)
from goodsim.planning.watch import runs_users_code, watching
from goodsim.support.errors import InputError
from goodsim.support.files import file_sha256, write_text
from goodsim.support.owned import RECORDS, REPORT, delivering

steps = typer.Typer(help="The steps of the workflow's rules.")
AnyJob = TypeVar("AnyJob", bound=Job)
_LATENCY_SECONDS = 60


def _job(kind: type[AnyJob], folder: Path) -> AnyJob:
    job = kind.read(folder)
    if isinstance(job, FittingJob):
        job.require_unchanged()
    return job


@steps.command()
def download(marker: Path) -> None:
    from goodsim.data.sources.download import fetch
    from goodsim.planning.preflight import unavailable

    job = _job(DownloadJob, marker.parent)
    try:
        fetch(job.source, job.target, job.mirror, job.settings)
    except InputError as error:
        raise unavailable([(job, str(error))]) from None
    write_text(marker, file_sha256(job.target))


@steps.command()
def prepare(output: Path) -> None:
    from goodsim.planning.running import prepare_batch

    with watching(output.parent):
        prepare_batch(_job(DataJob, output.parent), output)


@steps.command()
def fit(splits: Path, output: Path) -> None:
    with Worker() as worker:
        _fit(splits, output, worker)


def _fit(splits: Path, output: Path, worker: Worker) -> None:
    from goodsim.planning.running import fit_batch

    with watching(output.parent):
        fit_batch(_job(FitJob, output.parent), splits, output, worker)


@steps.command()
def pack(marker: Path) -> None:
    """A batch that cannot be done does not stop the others. Those that a first try finished are kept."""
    import goodsim.planning.running  # noqa: F401  (once for all the processes that are forked from this one)

    faults = []
    with Worker() as worker:
        for batch in filterfalse(is_done, _job(PackJob, marker.parent).batches):
            try:
                if not (splits := splits_of(batch)).exists():
                    _logged(splits, _apart(splits, prepare) or prepare, splits)
                _logged(batch, _apart(batch, fit) or partial(_fit, worker=worker), splits, batch)
            except InputError as error:
                faults.append(str(error))
    if faults:
        raise InputError("\n".join(dict.fromkeys(faults)))
    write_text(marker, "")


def _apart(output: Path, step: Callable[..., None]) -> Callable[..., None] | None:
    """The step in a process of its own, if it runs the user's code, so that its reads are not taken for others'."""

    def run(*arguments: object) -> None:
        with Worker() as worker:
            worker.call(step, *arguments, log=output.with_suffix(".log"))

    return run if runs_users_code(output.parent) else None


def _logged(output: Path, step: Callable[..., None], *arguments: object) -> None:
    """Into the log that the step's own rule would write. It is appended to, because the worker writes there too."""
    (path := output.with_suffix(".log")).unlink(missing_ok=True)
    with path.open("a", buffering=1, encoding="utf-8") as log, redirect_stdout(log), redirect_stderr(log):
        try:
            step(*arguments)
        except (InputError, OSError):  # a full disk would stop the other batches too
            raise
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            raise InputError(f"{output} was not computed: {error!r} (log: {path})") from None


@steps.command()
def study(output: Path) -> None:
    from goodsim.planning.running import study_batch

    with watching(output.parent):
        study_batch(_job(StudyJob, output.parent), output)


@steps.command()
def stamp(output: Path) -> None:
    """Replace the experiment's last stamp, so that going back to an earlier config also redraws its tables."""
    for earlier in output.parent.glob("*"):
        earlier.unlink()
    write_text(output, "")


@steps.command()
def records(stamp: Path, runs: Path) -> None:
    from goodsim.protocol.records import read_batch, write_results

    job = _job(RecordsJob, stamp.parents[2] / "plans" / stamp.name)
    found = []
    for batch in job.batches:
        _wait_for(batch)
        for record in read_batch(batch):
            if record["status"] == "failed":
                record["message"] += f" (log: {batch.with_suffix('.log')})"
            found.append(record)
    # As the jobs found it, which may have run on other nodes, or on an earlier day.
    machines = [record.pop("machine") for record in found if "machine" in record]
    machine = {key: "; ".join(sorted({one[key] for one in machines})) for key in machines[0]}
    with delivering(runs.parent, RECORDS) as fresh:
        write_results(fresh, found, job.manifest | {"machine": machine})


def _wait_for(batch: Path) -> None:
    """A shared file system may show a node's files late, and Snakemake has waited only for the marker of a pack."""
    deadline = time.monotonic() + _LATENCY_SECONDS
    while batch not in batch.parent.iterdir() and time.monotonic() < deadline:
        time.sleep(1)


@steps.command()
def figures(runs: Path, folder: Path, tables: Path) -> None:
    from goodsim.report.figures.writing import write_figures
    from goodsim.report.results import Results
    from goodsim.report.tables.writing import write_tables

    results = Results.read(runs.parent)
    write_tables(results, tables)
    write_figures(results, folder)


@steps.command()
def recheck(output: Path) -> None:
    from goodsim.planning.running import one_thread
    from goodsim.planning.verify import recheck_sample
    from goodsim.protocol.records import write_batch
    from goodsim.report.results import Results

    one_thread()
    with watching(output.parent):
        job = _job(VerifyJob, output.parent)
        published = Results.read(job.published)
        write_batch(output, recheck_sample(job, published.runs, published.manifest))


@steps.command()
def verify(checks: list[Path]) -> None:
    from goodsim.protocol.records import read_batch
    from goodsim.report.tables.checks import report_agreement

    print(report_agreement([check for path in checks for check in read_batch(path)], Path("results/verify.md")))


@steps.command()
def summary(runs: Path, output: Path, drawn: list[Path]) -> None:
    """Put the folders that were drawn beside the records, with a page that joins them."""
    from goodsim.report.tables.render import write_summary

    with redirect_stderr(sys.stdout), delivering(output.parent, REPORT) as fresh:  # a notice is not for the log
        for folder in drawn:
            shutil.copytree(folder, fresh / folder.name, ignore=shutil.ignore_patterns(".snakemake_timestamp"))
        write_summary(json.loads(runs.with_name("manifest.json").read_bytes()), fresh / output.name)
    print(f"Done. Start at {output}; the tables and figures are beside it.")
