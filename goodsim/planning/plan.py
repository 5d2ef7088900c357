"""Turn an experiment into the files that Snakemake must make.

A job's folder is named for a digest of all that its numbers depend on. So a change reruns exactly the jobs that it
touches, experiments share the jobs that they have in common, and no stale file is ever asked for. The files that
only a running job can name are left to `reads`.
"""

import platform
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import Any

from goodsim import __version__
from goodsim.data.spec import DEFAULT_TASK, KINDS, TASKS, Dataset, Source, roles_beside
from goodsim.data.tasks import Task, task_named, task_of
from goodsim.planning import packing
from goodsim.planning.config import Config
from goodsim.planning.digests import fitting_digest, library_versions, modules_of, report_digest, roots_in, text_digest
from goodsim.planning.jobs import DataJob, DownloadJob, FitJob, FittingJob, RecordsJob, StudyJob, seeds_of
from goodsim.planning.preflight import folder_for
from goodsim.planning.reads import WORK, Reads
from goodsim.protocol.estimators import predictor_names
from goodsim.protocol.method import Method
from goodsim.protocol.parts import PLAIN, PREDICTORS, SPACES, predictors_of
from goodsim.protocol.scores import Score, scores_named
from goodsim.protocol.splitting.splitters import most_splits
from goodsim.protocol.studies import procedure_for, procedure_name
from goodsim.protocol.suitability import method_for, scores_for
from goodsim.support.errors import InputError
from goodsim.support.files import file_sha256, short_digest
from goodsim.support.imports import resolve, source_digest
from goodsim.support.parts import Parts

_COSMETIC = {"label", "note", "compare_with"}
# A comment changes these, or nothing that the code's digest does not show.
_UNNAMED: dict[str, Any] = {"roots": True, "modules": True, "text_digest": True}
_IMPORT_STRING = re.compile(r".+:[^\W\d]\w*")
_ORIGINS = ("estimator", "function", "family")


class Plan:
    """Making a plan validates the experiment and writes its job files; it computes nothing."""

    def __init__(self, config: Config, name: str, flags: Mapping[str, Any] | None = None) -> None:
        self.config, self.name, self._flags = config, name, {"skip": config.skip, **(flags or {})}
        experiment = config.experiments[name]
        self.datasets = [item for item in experiment.datasets if item not in config.skip]
        self.methods = [item for item in experiment.methods if item not in config.skip]
        self.studies = [
            item for item in experiment.studies if not {item, config.studies[item].dataset} & {*config.skip}
        ]
        self.downloads: dict[Path, DownloadJob] = {}
        self._data_jobs: dict[str, tuple[Path, DataJob]] = {}
        self._roots: set[str] = set()
        self._reads = Reads()
        #: For each batch, a guess. `sized` holds the batches of fits whose number of rows is known.
        self.seconds: dict[Path, float] = {}
        self.sized: set[Path] = set()
        self._parts = _parts(config, name, self.datasets, self.methods)
        self._part_of = {dataset: part for part in self._parts for dataset in part.datasets}
        if len(self._parts) == 1:
            self.config = config.model_copy(update={"methods": self._parts[0].methods})
        self.batches = [batch for dataset in self.datasets for batch in self._fits(dataset, experiment.splits)]
        self.batches += [batch for study in self.studies for batch in self._study(study)]
        if not self.batches:
            raise InputError(
                f"config, experiments.{name}: nothing is left to run. "
                "List a data set and a method of its kind, or shorten skip."
            )
        for download in self.downloads.values():
            download.write(download.marker.parent)
            _forget_if_changed(download)
        records = RecordsJob(batches=self.batches, manifest=self._manifest())
        self.digest = short_digest(records.model_dump(mode="json"), report_digest())
        records.write(WORK / "plans" / self.digest)
        self.stamp = WORK / "stamps" / name / self.digest

    @property
    def data_jobs(self) -> dict[str, DataJob]:
        return {name: job for name, (_, job) in self._data_jobs.items()}

    def _data(self, name: str) -> tuple[Path, DataJob]:
        if name not in self._data_jobs:
            dataset = self.config.datasets[name]
            paths, markers, contents = {}, [], {}
            for role, source in dataset.sources.items():
                if source.path is None:
                    download = self._download(source, name)
                    paths[role] = download.target
                    markers.append(download.marker)
                    if copy := _unpinned_copy(source, download.mirror):
                        contents[download.target] = file_sha256(copy)
                else:
                    paths[role] = Path(source.path).expanduser()
                    contents[paths[role]] = _local_digest(paths[role], source, f"datasets.{name}")
            if dataset.load:
                resolve(dataset.load)
            # A space of the user's is in the digests of its methods alone, so it cannot be fitted for all.
            wanted = {
                space for method in self._methods_on(name) for space in self._part_of[name].methods[method].all_spaces()
            }
            job = DataJob(
                name=name,
                dataset=dataset,
                paths=paths,
                markers=markers,
                spaces=[space for space in SPACES.shipped if space in wanted],
                contents=contents,
                **code_fields(dataset_code(dataset)),
            )
            described = dataset.model_dump(mode="json", exclude=_COSMETIC)
            code = job.sources, job.code_digest, self.config.instructions
            digest = short_digest(described, [*contents.values()], [*map(str, markers)], *code)
            self._data_jobs[name] = self._written(job, self._reads.current(WORK / "fits" / f"{name}.{digest}")), job
        return self._data_jobs[name]

    def _download(self, source: Source, dataset: str) -> DownloadJob:
        mirror = folder_for(source, self.config.supplied, self.config.mirror)
        copies = [copy, roles_beside(copy)] if (copy := _unpinned_copy(source, mirror)) else []
        contents = [file_sha256(path) for path in copies if path.is_file()]
        folder = WORK / "downloads" / short_digest(source.model_dump(), *contents)
        job = DownloadJob(
            source=source,
            target=folder / "data" / PurePosixPath(source.mirror_name).name,
            mirror=mirror,
            settings=self.config.downloads,
            needed_by=[],
            flags=self._flags,
        )
        self.downloads.setdefault(folder, job).needed_by.append(dataset)
        return job

    def _methods_on(self, dataset: str) -> list[str]:
        left_out = self.config.experiments[self.name].leave_out.get(dataset, [])
        kind = self.config.datasets[dataset].kind
        takers = [name for name in self.methods if name not in left_out and kind in self.config.methods[name].kinds]
        return takers if dataset in self.datasets else []

    def _fits(self, name: str, splits: int) -> list[Path]:
        dataset, experiment, batches = self.config.datasets[name], self.config.experiments[self.name], []
        n_splits = dataset.n_splits(min(splits, most_splits(dataset.split) or splits))
        for method_name in self._methods_on(name):
            method = self._part_of[name].methods[method_name]
            job, folder = self._fit_job(name, method_name, n_splits)
            job = job.model_copy(update={"time_limit": self.config.time_limit})
            data = self._data(name)[1]
            # With code of the user's, a job tunes its rival itself, and so sees the files that the rival reads.
            others = {other: self._part_of[name].methods[other] for other in self._methods_on(name)}
            if not job.sources and (rival := rival_among(others, method)):
                job = job.model_copy(update={"rival": self._fit_job(name, rival, n_splits)[1]})
            n_own = min(n_splits, experiment.fewer_splits.get(name, {}).get(method_name, n_splits))
            n_rows = packing.training_rows(data, list(self.downloads.values()))
            seconds = packing.split_seconds(method, data, n_rows or packing.USUAL_ROWS)
            batches += (blocks := self._blocks(self._written(job, folder), n_own, seconds))
            self.sized.update(blocks if n_rows else ())
        if not batches and not set(self.config.experiments[self.name].methods) & set(self.config.skip):
            raise InputError(
                f'config, experiments.{self.name}: no listed method takes "{name}", which holds {dataset.kind}. '
                f"List one that has {dataset.kind} under kinds."
            )
        return batches

    def _fit_job(self, dataset: str, name: str, n_splits: int) -> tuple[FitJob, Path]:
        part, experiment = self._part_of[dataset], self.config.experiments[self.name]
        method, known = part.methods[name], predictors_of(part.task)
        job = FitJob(
            dataset=dataset,
            name=name,
            method=method,
            solver=self.config.solver,
            keep_errors=n_splits == 1,
            keep_map=self.config.datasets[dataset].plot_map,
            keep_predictions=experiment.keep_predictions,
            metrics=self._metrics(dataset),
            kind=self.config.datasets[dataset].kind,
            **code_fields([*method_code(method, known), *(one for one in experiment.metrics if ":" in one)]),
        )
        digest = short_digest(job.model_dump(mode="json", exclude=_UNNAMED | {"method": _COSMETIC}))
        return job, self._reads.current(self._data(dataset)[0] / f"{name}.{digest}")

    def _study(self, name: str) -> list[Path]:
        study = self.config.studies[name]
        takes = procedure_for(name, study).takes
        if (self.config.datasets[study.dataset].kind if study.dataset else None) not in (takes or (None,)):
            wanted = f"a data set of {' or '.join(takes)}" if takes else "no data set"
            raise InputError(f"config, studies.{name}.dataset: {study.kind} takes {wanted}. Change dataset.")
        if study.dataset:
            task_of(self.config.datasets[study.dataset]).require_classes(
                f"config, studies.{name}.dataset: {study.kind} takes classes, not numbers. Change dataset."
            )
        data_folder, data = self._data(study.dataset) if study.dataset else (None, None)
        code = [
            procedure_name(name, study),
            *estimators_in(study.params),
            *(dataset_code(data.dataset) if data else ()),
        ]
        # A procedure that tunes a method may ask for any shipped predictor.
        code += PREDICTORS.shipped.values() if any(estimators_in(study.params)) else ()
        job = StudyJob(
            name=name,
            study=study,
            data=data,
            solver=self.config.solver,
            contents=data.contents if data else {},
            **code_fields(code),
        )
        named = job.model_dump(mode="json", exclude=_UNNAMED | {"data": True, "study": {"repeats"}})
        digest = short_digest(named, str(data_folder), self.config.instructions)
        folder = self._reads.current(WORK / "studies" / f"{name}.{digest}")
        return self._blocks(self._written(job, folder), study.repeats, packing.STUDY_SECONDS)

    def _metrics(self, dataset: str) -> list[str]:
        part, experiment = self._part_of[dataset], self.config.experiments[self.name]
        metrics = part.metrics or [part.task.default_metric]
        return sorted(metrics, key=lambda metric: metric != experiment.lead_with.get(dataset))

    def _written(self, job: FittingJob, folder: Path) -> Path:
        self._roots.update(job.roots)
        return job.write(folder)

    def _blocks(self, folder: Path, n_seeds: int, seconds: float) -> list[Path]:
        starts = range(0, n_seeds, self.config.batch)
        blocks = [folder / f"{start}-{min(start + self.config.batch, n_seeds) - 1}.jsonl" for start in starts]
        self.seconds |= {block: seconds * len(seeds_of(block)) for block in blocks}
        return blocks

    def _manifest(self) -> dict[str, Any]:
        def described(group: dict[str, Any], names: list[str]) -> dict[str, Any]:
            return {name: group[name].model_dump(mode="json", exclude_none=True) for name in names}

        experiment = self.config.experiments[self.name]
        led = {name: self._metrics(name) for name in self.datasets if name in experiment.lead_with}
        leading = {name: scores_named(metrics)[0] for name, metrics in led.items()}
        firsts = [(score, self._part_of[name].scores[0]) for name, score in leading.items()]
        if any((score.is_share, score.is_loss) != (first.is_share, first.is_loss) for score, first in firsts):
            raise InputError(
                f"config, experiments.{self.name}.lead_with: a score in %, or an error, cannot share a table with one "
                "in other units. Give those data sets an experiment of their own."
            )
        parts = {str(part.task): part.described() for part in self._parts}
        if any(part.metrics != experiment.metrics for part in self._parts):
            led = {name: self._metrics(name) for name in self.datasets}
        return {
            "experiment": self.name,
            "splits": experiment.splits,
            "solver": self.config.solver,
            "skipped": [
                name
                for name in self.config.skip
                if name in (*experiment.datasets, *experiment.methods, *experiment.studies)
            ],
            "scorers": experiment.metrics,
            "metrics": {name: entry for part in parts.values() for name, entry in part["metrics"].items()},
            "task": self._parts[0].described()["task"],
            **({"tasks": parts} if len(parts) > 1 else {}),
            "lead_with": {name: score.name for name, score in leading.items()},
            "scorers_on": led,
            "reference": experiment.reference,
            "code_digest": fitting_digest(self._roots),
            "code_roots": sorted(self._roots),
            "versions": {"goodsim": __version__, "python": platform.python_version(), **library_versions()},
            "datasets": described(self.config.datasets, list(self._data_jobs)),
            "methods": described(self.config.methods, self.methods),
            "studies": described(self.config.studies, self.studies),
        }


@dataclass(frozen=True)
class _Part:
    """The data sets of one task, with the methods as they run on it, and those of the metrics that suit it."""

    task: Task
    datasets: list[str]
    methods: dict[str, Method]
    metrics: list[str]

    @property
    def scores(self) -> Sequence[Score]:
        return scores_named(dict.fromkeys([*self.metrics, self.task.default_metric]))

    def described(self) -> dict[str, Any]:
        return {
            "datasets": self.datasets,
            "metrics": {
                score.name: {"label": score.label, "is_share": score.is_share, "is_loss": score.is_loss}
                for score in self.scores
            },
            "task": {"role": self.task.role, "baseline": self.task.baseline},
        }


def _parts(config: Config, name: str, datasets: list[str], methods: list[str]) -> list[_Part]:
    """With several tasks, `lead_with` tells which metrics are whose, and `leave_out` which methods."""
    experiment, tasks = config.experiments[name], dict[type, tuple[Task, list[str]]]()
    for dataset in experiment.datasets:
        try:
            task = task_of(config.datasets[dataset])
        except InputError as error:
            raise InputError(f"config, datasets.{dataset}: {error}") from None
        tasks.setdefault(type(task), (task, []))[1].append(dataset)
    groups = list(tasks.values()) or [(task_named(DEFAULT_TASK), [])]
    if len(groups) > 1 and not experiment.lead_with.keys() >= set(experiment.datasets):
        uses = " and ".join(f'"{names[0]}" is for {task}' for task, names in groups)
        raise InputError(
            f"config, experiments.{name}.datasets: {uses}, so they share no score. "
            "Give each task an experiment of its own, or each data set its score under lead_with."
        )
    parts = []
    for task, names in groups:
        metrics, running = experiment.metrics, methods
        if len(groups) > 1:
            metrics = [metric for metric in metrics if metric in map(experiment.lead_with.get, names)]
            running = [one for one in methods if any(one not in experiment.leave_out.get(on, []) for on in names)]
        if (kept := [one for one in names if one in datasets]) or not datasets:
            scores_for(task, metrics, f"config, experiments.{name}.metrics")
            adapted = {method: method_for(task, method, config.methods[method]) for method in running}
            parts.append(_Part(task, kept, config.methods | adapted, metrics))
    return parts


def rival_among(methods: Mapping[str, Method], method: Method) -> str | None:
    """The one that sets this method's budget, so that it need not be tuned twice."""
    if not method.budget:
        return None
    wanted = method.budget.of.model_dump(exclude=_COSMETIC | {"kinds"})
    return next((name for name in methods if methods[name].model_dump(exclude=_COSMETIC | {"kinds"}) == wanted), None)


def _local_digest(path: Path, source: Source, place: str) -> str:
    from goodsim.data.sources.download import fault_in

    if not path.is_file():
        raise InputError(
            f"config, {place}: {path} does not exist. Paths are relative to the folder of the run, {Path.cwd()}."
        )
    if fault := fault_in(path, source):
        raise InputError(f"config, {place}: {path} is not usable: {fault}. Replace the file, or change its entry.")
    return file_sha256(path)


def _unpinned_copy(source: Source, mirror: Path | None) -> Path | None:
    """A copy that no checksum pins may be replaced at any time, so its content names the jobs that read it."""
    return copy if mirror and not source.sha256 and (copy := mirror / source.mirror_name).is_file() else None


def _forget_if_changed(download: DownloadJob) -> None:
    """Have a file fetched again if it was deleted or damaged after it was checked, or is not the mirror's."""
    files = filter(None, [download.target, _unpinned_copy(download.source, download.mirror)])
    if download.marker.is_file() and not all(
        path.is_file() and file_sha256(path) == download.marker.read_text() for path in files
    ):
        download.target.unlink(missing_ok=True)
        download.marker.unlink()


def code_fields(names: Iterable[str]) -> dict[str, Any]:
    """The fields of a `FittingJob` that runs these modules and import strings."""
    names = sorted(set(names))
    roots = sorted({root for name in names for root in roots_in(name)})
    modules = modules_of(roots)
    return {
        "code_digest": fitting_digest(roots),
        "roots": roots,
        "modules": modules,
        "text_digest": text_digest(modules),
        "sources": {name: digest for name in names if ":" in name and (digest := source_digest(name))},
    }


def dataset_code(dataset: Dataset) -> list[str]:
    own = filter(None, [dataset.load, dataset.split.splitter])
    # An estimator that recognises its input asks the earlier kinds first.
    kinds = [*takewhile(lambda name: name != dataset.kind, KINDS.shipped), dataset.kind]
    parts = [*map(KINDS.import_string, kinds), TASKS.import_string(dataset.task)]
    return ["goodsim.data.examples", "goodsim.protocol.preparation", dataset.loader, *parts, *own]


def method_code(method: Method, known: Parts = PREDICTORS) -> list[str]:
    predictors = [] if predictor_names(method) == [PLAIN] else method.classifiers
    return [
        "goodsim.protocol.evaluation",
        method.estimator,
        *filter(None, [method.within]),
        *estimators_in([method.params, method.grid, method.refine]),
        *map(known.import_string, predictors),
        *map(SPACES.import_string, method.spaces),
        *(method_code(method.budget.of, known) if method.budget else ()),
    ]


def estimators_in(entry: Any) -> Iterator[str]:
    """The import strings of all methods in a config entry, at any depth, with those of their own parts."""
    if isinstance(entry, dict):
        for key in (*_ORIGINS, "spaces", "classifiers") if entry.keys() & _ORIGINS else ():
            names = value if isinstance(value := entry.get(key), list) else [value]
            yield from (name for name in names if isinstance(name, str) and _IMPORT_STRING.fullmatch(name))
    for part in entry.values() if isinstance(entry, dict) else entry if isinstance(entry, list) else ():
        yield from estimators_in(part)
