"""Carry out one job: a batch of splits, of fits or of a study."""

import pickle
import time
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from threadpoolctl import threadpool_limits

from goodsim.data.spec import SplitPolicy
from goodsim.planning import progress
from goodsim.planning.digests import machine
from goodsim.planning.isolation import TimeLimitError, Worker, WorkerKilledError, WorkerLostError
from goodsim.planning.jobs import DataJob, FitJob, StudyJob, seeds_of
from goodsim.planning.watch import watching
from goodsim.protocol.evaluation import evaluate, failure, retries_with_more_memory
from goodsim.protocol.preparation import PreparedSplit, prepare
from goodsim.protocol.records import Record, read_batch, write_batch
from goodsim.protocol.search import count_fits
from goodsim.protocol.splitting.splits import make_split
from goodsim.protocol.studies import StudyRun, procedure_for
from goodsim.support.errors import InputError, MemoryLimitError
from goodsim.support.files import replacing


@cache
def one_thread() -> None:
    """BLAS sums in an order that depends on its thread count, so every fit has exactly one."""
    threadpool_limits(1)


def prepare_batch(job: DataJob, output: Path) -> None:
    one_thread()
    for notice in job.examples.notices:
        print(f"Notice: {notice}")
    with (
        progress.computing(output, f"the splits of {job.name}"),
        replacing(output) as temporary,
        temporary.open("wb") as file,
    ):
        for seed in seeds_of(output):
            try:
                split = make_split(job.examples, job.dataset.split, seed)
                pickle.dump(prepare(job.examples, split, seed, job.spaces), file)
            except InputError as error:
                raise InputError(f'Data set "{job.name}": {error}') from None


def read_prepared(path: Path) -> Iterator[tuple[int, PreparedSplit]]:
    """Each split, after its position in the file."""
    with path.open("rb") as file:
        for _ in seeds_of(path):
            yield file.tell(), pickle.load(file)


def fit_batch(job: FitJob, splits: Path, output: Path, worker: Worker) -> None:
    one_thread()
    earlier, records = _earlier_seeds(output), []
    rivals = read_batch(batch) if job.rival and (batch := job.rival / output.name).is_file() else []
    log, name, given_up = output.with_suffix(".log"), f"{job.name} on {job.dataset}", ""
    with progress.computing(output, name):
        for position, prepared in read_prepared(splits):
            started, seconds = time.monotonic(), None
            if known := _unless_stale(earlier.get(prepared.seed), prepared.data_digest):
                records += known
            elif given_up:
                records += _of_job(job, failure(job.method, prepared, given_up))
            else:
                arguments = output, splits, position, _cost_on(prepared, rivals)
                try:
                    records += worker.call(_fit_stored, *arguments, log=log, time_limit=job.time_limit)
                except WorkerLostError as loss:
                    if isinstance(loss, WorkerKilledError) and retries_with_more_memory():
                        raise MemoryLimitError(f"{name}: {loss}. Give its job more, or skip it.") from None
                    if isinstance(loss, TimeLimitError):  # each further split would take as long
                        given_up = f"it was not tried, because on split {prepared.seed} {loss}"
                    print(f"seed {prepared.seed}: {loss}", flush=True)
                    records += _of_job(job, failure(job.method, prepared, str(loss)))
                seconds = time.monotonic() - started
            progress.tell("split", output, prepared.seed, seconds)
    _write(output, records)


def _fit_stored(output: Path, splits: Path, position: int, rival_cost: int | None) -> list[Record]:
    """In the worker. It reads the job itself, which imports the user's parts that the split may hold."""
    one_thread()
    with watching(output.parent), splits.open("rb") as file:
        job = FitJob.read(output.parent)
        file.seek(position)
        n_fits = count_fits(job.method, job.kind)
        return fit_split(job, pickle.load(file), rival_cost, progress.of_split(output, n_fits))


def _cost_on(prepared: PreparedSplit, records: list[Record]) -> int | None:
    """The kernel evaluations of a method with one classifier."""
    found = _unless_stale([record for record in records if record["seed"] == prepared.seed], prepared.data_digest)
    return found[0].get("kernel_evaluations") if found and len(found) == 1 else None


def fit_split(
    job: FitJob,
    prepared: PreparedSplit,
    rival_cost: int | None = None,
    on_progress: Callable[[float], None] = lambda fits: None,
) -> list[Record]:
    keep_map = job.keep_map and prepared.seed == 0
    records = evaluate(
        job.method,
        prepared,
        job.solver,
        keep_errors=job.keep_errors,
        keep_map=keep_map,
        keep_predictions=job.keep_predictions,
        metrics=job.metrics,
        rival_cost=rival_cost,
        on_progress=on_progress,
    )
    return _of_job(job, records)


def _of_job(job: FitJob, records: list[Record]) -> list[Record]:
    return [record | {"dataset": job.dataset, "method": job.name, "code_digest": job.code_digest} for record in records]


def study_batch(job: StudyJob, output: Path) -> None:
    one_thread()
    earlier, data_digest = _earlier_seeds(output), job.data.examples.digest if job.data else None
    records: list[Record] = []
    with progress.computing(output, f"the study {job.name}"):
        for seed in seeds_of(output):
            started, known = time.monotonic(), _unless_stale(earlier.get(seed), data_digest)
            records += known or study_seed(job, seed)
            progress.tell("split", output, seed, None if known else time.monotonic() - started)
    _write(output, records)


def study_seed(job: StudyJob, seed: int) -> Iterator[Record]:
    run = StudyRun(job.name, job.solver, None, SplitPolicy())
    origin = {"study": job.name, "code_digest": job.code_digest}
    if job.data:
        run = StudyRun(job.name, job.solver, job.data.examples, job.data.dataset.split)
        origin["data_digest"] = job.data.examples.digest
    defaults = {"dataset": job.study.dataset or job.name, "classifier": "none", "seed": seed, "status": "ok"}
    started = time.process_time()
    for record in procedure_for(job.name, job.study).run(run, seed):
        now = time.process_time()
        yield defaults | record | origin | {"setting": f"{job.name}/{record['setting']}", "seconds": now - started}
        started = now


def _write(output: Path, records: list[Record]) -> None:
    here = {"machine": machine()}
    write_batch(output, (here | record for record in records))


def _earlier_seeds(output: Path) -> dict[int, list[Record]]:
    """What the folder holds from an earlier try, a smaller block or another batch size. Failures are tried again."""
    earlier: dict[int, list[Record]] = {}
    for batch in sorted(output.parent.glob("[0-9]*.jsonl")):
        if shared := set(seeds_of(batch)) & set(seeds_of(output)):
            found = read_batch(batch)
            for seed in shared - {record["seed"] for record in found if record["status"] == "failed"}:
                earlier[seed] = [record for record in found if record["seed"] == seed]
    return earlier


def _unless_stale(records: list[Record] | None, data_digest: str | None) -> list[Record] | None:
    return records if records and records[0].get("data_digest") == data_digest else None
