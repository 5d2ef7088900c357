"""What the Snakefile asks of the package. Rules hold no logic, so their input functions are here."""

import csv
import json
import logging
import os
import platform
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import filterfalse
from pathlib import Path
from typing import Any, NoReturn

from filelock import FileLock, Timeout
from snakemake_interface_logger_plugins.common import LogEvent

from goodsim.planning import instructions, progress
from goodsim.planning.config import parse_config
from goodsim.planning.digests import PACKAGE, fitting_digest, machine
from goodsim.planning.jobs import DataJob, FitJob, PackJob, StudyJob, VerifyJob, is_done, splits_of
from goodsim.planning.packing import Slots, packs_of
from goodsim.planning.plan import Plan
from goodsim.planning.preflight import require_files
from goodsim.planning.reads import RESULTS, WORK, Reads
from goodsim.protocol.estimators import build
from goodsim.protocol.method import Method
from goodsim.protocol.migrations import current_manifest
from goodsim.protocol.records import read_batch
from goodsim.support.errors import InputError, NotInstalledError
from goodsim.support.files import file_sha256, short_digest
from goodsim.support.owned import RECORDS, REPORT, keep_edits

# Each lock is an open file, and macOS allows 256. Work that shares a lock by chance only waits needlessly.
_WORK_LOCKS = 128


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Snakemake would wrap our message in a traceback."""
    try:
        yield
    except InputError as error:
        _stop(str(error))


def _stop(message: str) -> NoReturn:
    progress.say("error", f"Error: {message}")
    sys.exit(1)


class JobEvents(logging.Handler):
    """Passes Snakemake's events on to `goodsim run`."""

    def emit(self, record: Any) -> None:
        match getattr(record, "event", None):
            case LogEvent.PROGRESS:
                progress.tell("jobs", record.done, record.total)
            case LogEvent.JOB_ERROR:
                progress.tell("job failed", record.jobid, [Path(log).absolute() for log in record.log])
            case LogEvent.JOB_FINISHED:
                progress.tell("job done", record.job_id)


class Wiring:
    def __init__(
        self,
        raw_config: Mapping[str, Any],
        *,
        uses_conda: bool = False,
        flags: Mapping[str, Any] | None = None,
        slots: Slots | None = None,
        dag_settings: Callable[[], Any] = lambda: None,
    ) -> None:
        with _plain_errors():
            self.config = parse_config(raw_config)
        self._flags = {**(flags or {}), **self.config.model_dump(include={"skip", "supplied"}, exclude_none=True)}
        self._plans: dict[str, Plan] = {}
        self._slots = slots or Slots()
        self._dag_settings = dag_settings
        self._missing: dict[Path, float] = {}  # the batches to compute, with their estimated seconds
        self._packed: dict[Path, Path] = {}  # the marker of a batch's pack
        # Rules say `python`, so that a conda environment can supply it; otherwise it is the one that runs Snakemake.
        os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
        os.environ[instructions.SETTING] = self.config.instructions
        if uses_conda:
            _lend_package()

    def plan(self, experiment: str) -> Plan:
        """Planned on demand, so that a run checks and fetches only what its targets need."""
        if experiment not in self._plans:
            with _plain_errors():
                self._plans[experiment] = Plan(self.config, experiment, self._flags)
            self._pack(self._plans[experiment])
        return self._plans[experiment]

    def _pack(self, plan: Plan) -> None:
        missing = {
            batch: time for batch, time in plan.seconds.items() if not (batch in self._missing or is_done(batch))
        }
        self._missing |= missing
        fits = [batch for batch in missing if batch.is_relative_to(WORK / "fits")]
        # A cluster has nodes to spare, which a large data set that was taken for a small one would leave idle.
        guessed = {batch: missing[batch] for batch in fits if batch in plan.sized or not self._slots.is_cluster}
        packs = packs_of(guessed, self._slots) if self._may_pack() else []
        # Snakemake would take the file of a batch with failures for finished, so only a pack can try it again.
        packs += [[batch] for batch in sorted({*fits}.difference(*packs)) if batch.exists()]
        for pack in packs:
            shared = {splits_of(batch) for batch in {*fits} - {*pack}}
            inputs = [
                path
                for splits in dict.fromkeys(map(splits_of, pack))
                for path in ([splits] if splits in shared else DataJob.read(splits.parent).markers)
            ]
            job = PackJob(batches=pack, inputs=list(dict.fromkeys(inputs)), seconds=sum(map(missing.__getitem__, pack)))
            marker = job.write(WORK / "packs" / short_digest(job.model_dump(mode="json"))) / "done"
            marker.unlink(missing_ok=True)  # its batches were deleted since
            self._packed |= dict.fromkeys(pack, marker)

    def _may_pack(self) -> bool:
        """A flag such as `--until fit` would miss the work in packs."""
        flags = self._dag_settings()
        named = [*flags.until, *flags.omit_from, *flags.forcerun, *(flags.allowed_rules or ())] if flags else []
        return not {"fit", "prepare"} & set(named)

    def start(self) -> None:
        """Before the first job of a real run."""
        downloads = {folder: job for plan in self._plans.values() for folder, job in plan.downloads.items()}
        data = {name: job for plan in self._plans.values() for name, job in plan.data_jobs.items()}
        work = [batch.parents[1] if batch.is_relative_to(WORK / "fits") else batch.parent for batch in self._missing]
        with _plain_errors():
            self._locks = claim(
                WORK / "locks",
                [RESULTS / name for name in self._plans if name in self.config.experiments],
                [*work, *(folder for folder, job in downloads.items() if not job.marker.exists())],
            )
            require_files(downloads.values())
            # Reading users' own files now shows what was left out or filled in, and stops early at a bad cell.
            for name, job in data.items():
                for notice in job.examples.notices if job.paths and not job.markers else ():
                    progress.say("data notice", f"Notice, {name}: {notice}")
        for name in self._plans.keys() & self.config.experiments.keys():
            for notice in keep_edits(RESULTS / name, [*RECORDS, *REPORT]):
                progress.say("notice", f"Notice: {notice}")
        progress.tell("planned", {str(batch): time for batch, time in self._missing.items()})

    def finish(self) -> None:
        """After the last job. A method's failure fails the run only now, when all else has been reported."""
        progress.tell("finished")
        failed = defaultdict(list)
        for batch in filterfalse(is_done, filter(Path.exists, self._missing)):
            for record in read_batch(batch):
                if record["status"] == "failed":
                    failed[record["method"], record["dataset"]].append(record | {"log": batch.with_suffix(".log")})
        lines = [
            f"{method} failed on {len({row['seed'] for row in rows})} split(s) of {dataset}: {rows[0]['message']} "
            f"(log: {rows[0]['log']})"
            for (method, dataset), rows in failed.items()
        ]
        if lines:
            _stop("\n".join([*lines, "The other results are complete. Mend the method, or leave it out with skip."]))

    def pack_files(self, wildcards: Any) -> list[Path]:
        return PackJob.read(WORK / "packs" / wildcards.pack).inputs

    def data_files(self, wildcards: Any) -> list[Path]:
        return DataJob.read(WORK / "fits" / wildcards.dataset).markers

    def rival_files(self, wildcards: Any) -> list[Path]:
        """A missing batch waits for that of the method which sets its budget, if this run computes it anyway."""
        folder, name = WORK / "fits" / wildcards.dataset / wildcards.method, f"{wildcards.seeds}.jsonl"
        rival = FitJob.read(folder).rival if folder / name in self._missing else None
        return [self._packed.get(rival / name, rival / name)] if rival and rival / name in self._missing else []

    def study_files(self, wildcards: Any) -> list[Path]:
        data = StudyJob.read(WORK / "studies" / wildcards.study).data
        return data.markers if data else []

    def targets(self, experiment: str) -> Callable[[Any], list[Path]]:
        """Snakemake overlooks a missing file behind a finished one, so a target names its stamp and batches too."""
        return lambda _: [
            RESULTS / experiment / "summary.md",
            self.plan(experiment).stamp,
            *self._stand_ins(experiment),
        ]

    def stamp(self, wildcards: Any) -> Path:
        return self.plan(wildcards.experiment).stamp

    def batches(self, wildcards: Any) -> list[Path]:
        return self._stand_ins(wildcards.experiment)

    def _stand_ins(self, experiment: str) -> list[Path]:
        """Each batch, or the marker of its pack."""
        batches = self.plan(experiment).batches
        return list(dict.fromkeys(self._packed.get(batch, batch) for batch in batches))

    def rechecks(self, _: Any) -> list[Path]:
        with _plain_errors():
            if manifests := sorted(RESULTS.glob("published/[!.]*/manifest.json")):
                return [self._recheck(manifest.parent) for manifest in manifests]
            raise InputError(f"{RESULTS / 'published'} holds nothing to verify. Run `goodsim publish` first.")

    def recheck_files(self, wildcards: Any) -> list[Path]:
        job = VerifyJob.read(WORK / "rechecks" / wildcards.check)
        return sorted({marker for data in job.data.values() for marker in data.markers})

    def _recheck(self, published: Path) -> Path:
        """Planned from the published manifest, so that later edits to the config do not matter."""
        try:
            manifest = current_manifest(json.loads((published / "manifest.json").read_bytes()))
            groups = {group: manifest[group] for group in ("datasets", "methods", "studies")}
            contents = [file_sha256(published / name) for name in ("runs.csv", "manifest.json")]
            with (published / "runs.csv").open(encoding="utf-8-sig", newline="") as file:
                pairs = {(row["dataset"], row["method"]) for row in csv.DictReader(file) if row["setting"] == "main"}
        except (OSError, csv.Error, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{published}: the records are damaged ({error}). Restore them.") from None
        missing = {name: reason for name, entry in groups["methods"].items() if (reason := _lacking(entry))}
        groups["methods"] = {name: entry for name, entry in groups["methods"].items() if name not in missing}
        chosen: dict[str, Any] = {group: list(entries) for group, entries in groups.items()}
        left_out = {on: [name for name in groups["methods"] if (on, name) not in pairs] for on in groups["datasets"]}
        chosen["leave_out"] = {on: names for on, names in left_out.items() if names != chosen["methods"]}
        chosen["datasets"] = list(chosen["leave_out"])
        scores = {"metrics": manifest["scorers"]}
        if "tasks" in manifest:
            scores["lead_with"] = {
                name: metrics[0] for name, metrics in manifest["scorers_on"].items() if name in chosen["datasets"]
            }
        config = parse_config(groups | {"experiments": {"stored": chosen | scores}, "default": "stored"})
        skip = [name for name in self.config.skip if name in groups["datasets"]]
        sources = {key: getattr(self.config, key) for key in ("mirror", "supplied", "downloads", "instructions")}
        config = config.model_copy(update=sources | {"skip": skip})
        plan = self._plans[str(published)] = Plan(config, "stored", self._flags)
        data, effort = plan.data_jobs, self.config.verify_effort
        job = VerifyJob(
            published=published, data=data, effort=effort, not_installed=missing, code_digest=fitting_digest()
        )
        checker = [file_sha256(path) for path in sorted(Path(__file__).parent.glob("*.py"))]
        digest = short_digest(job.model_dump(mode="json"), contents, checker, plan.digest, machine(), platform.node())
        return job.write(Reads().current(WORK / "rechecks" / f"{published.name}.{digest}")) / "checks.jsonl"


def _lacking(entry: dict[str, Any]) -> str:
    """Why a stored method cannot run, if it is for want of an optional package. The plan reports any other fault."""
    try:
        method = Method.model_validate(entry)
        build(method, method.points()[0], 0)
    except Exception as error:
        return str(error).partition(". ")[0] if isinstance(error, NotInstalledError) else ""
    return ""


def _lend_package() -> None:
    """The conda environment has third-party packages only. A link lends it goodsim, and nothing that lies beside it."""
    link = WORK.resolve() / "code" / short_digest(str(PACKAGE)) / "goodsim"
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(PACKAGE)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(link.parent), os.environ.get("PYTHONPATH")]))


def claim(locks: Path, results: Iterable[Path], work: Iterable[Path]) -> list[FileLock]:
    """Refuse to write another run's `results`, and wait for one that is computing the same `work`.

    Snakemake deletes a job's output before it starts the job, so the other run could find a finished file gone.
    The claims last while the caller keeps the returned locks. The system frees them when a run ends or is killed.
    """
    held = []
    for folder in results:
        held.append(lock := FileLock(locks / short_digest(str(folder)), fallback_to_soft=False))
        if not _acquire(lock, timeout=0):
            raise InputError(
                f"{folder}: another run is writing this folder. Wait until it ends, or give this experiment "
                "another name."
            )
    numbered = {int(short_digest(str(folder)), 16) % _WORK_LOCKS: folder for folder in work}
    for number, folder in sorted(numbered.items()):  # in one order, so that no two runs wait for each other
        held.append(lock := FileLock(locks / str(number), fallback_to_soft=False))
        if not _acquire(lock, timeout=0):
            progress.say("notice", f"Notice: waiting for another run, which may be computing {folder}.")
            _acquire(lock, timeout=-1)
    return held


def _acquire(lock: FileLock, timeout: float) -> bool:
    try:
        lock.acquire(timeout)
    except Timeout:
        return False
    except OSError:  # some clusters' file systems have no locks
        pass
    return True
