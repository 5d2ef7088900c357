"""Turn an experiment into the files that Snakemake must make.

A job's folder is named for a digest of all that its numbers depend on. So a change reruns exactly the jobs that it
touches, experiments share the jobs that they have in common, and no stale file is ever asked for.
"""

import platform
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel

from goodsim import __version__
from goodsim.data.spec import Source
from goodsim.experiment.config import Config
from goodsim.experiment.digests import fitting_digest, library_versions, report_digest
from goodsim.experiment.jobs import JOB_FILE, DataJob, DownloadJob, FitJob, RecordsJob, StudyJob
from goodsim.experiment.methods import check_method
from goodsim.experiment.studies import procedure_for
from goodsim.support.errors import InputError
from goodsim.support.files import file_sha256, short_digest, write_text
from goodsim.support.imports import resolve, source_digest

RESULTS = Path("results")
WORK = RESULTS / "_work"
_COSMETIC = {"label", "note", "compare_with"}


class Plan:
    """Making a plan validates the experiment and writes its job files; it computes nothing."""

    def __init__(self, config: Config, name: str) -> None:
        self.config, self.name = config, name
        experiment = config.experiments[name]
        self.datasets = [item for item in experiment.datasets if item not in config.skip]
        self.methods = [item for item in experiment.methods if item not in config.skip]
        self.studies = [
            item for item in experiment.studies if not {item, config.studies[item].dataset} & {*config.skip}
        ]
        self.downloads: dict[Path, DownloadJob] = {}
        self._data_jobs: dict[str, tuple[Path, DataJob]] = {}
        for method in self.methods:
            check_method(method, config.methods[method])
        self.batches = [batch for dataset in self.datasets for batch in self._fits(dataset, experiment.splits)]
        self.batches += [batch for study in self.studies for batch in self._study(study)]
        if not self.batches:
            raise InputError(
                f"config, experiments.{name}: nothing is left to run. "
                "List a data set and a method of its kind, or shorten skip."
            )
        for download in self.downloads.values():
            write_job(download.marker.parent, download)
            _forget_if_changed(download)
        records = RecordsJob(batches=self.batches, manifest=self._manifest())
        self.digest = short_digest(records.model_dump(mode="json"), report_digest())
        write_job(WORK / "plans" / self.digest, records)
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
                else:
                    paths[role] = Path(source.path).expanduser()
                    contents[paths[role]] = _local_digest(paths[role], source, f"datasets.{name}")
            if dataset.load:
                resolve(dataset.load)
            sources = {dataset.load: source_digest(dataset.load)} if dataset.load else {}
            digest = short_digest(
                dataset.model_dump(mode="json", exclude=_COSMETIC), [*contents.values()], sources, fitting_digest()
            )
            job = DataJob(
                name=name,
                dataset=dataset,
                paths=paths,
                markers=markers,
                code_digest=fitting_digest(),
                sources=sources,
                contents=contents,
            )
            self._data_jobs[name] = write_job(WORK / "fits" / f"{name}.{digest}", job), job
        return self._data_jobs[name]

    def _download(self, source: Source, dataset: str) -> DownloadJob:
        folder = WORK / "downloads" / short_digest(source.model_dump())
        job = DownloadJob(
            source=source,
            target=folder / "data" / PurePosixPath(source.mirror_name).name,
            mirror=Path(self.config.mirror).expanduser() if self.config.mirror else None,
            settings=self.config.downloads,
            needed_by=[],
        )
        self.downloads.setdefault(folder, job).needed_by.append(dataset)
        return job

    def _fits(self, name: str, splits: int) -> list[Path]:
        dataset, batches = self.config.datasets[name], []
        left_out = self.config.experiments[self.name].leave_out.get(name, [])
        methods = {method: self.config.methods[method] for method in self.methods if method not in left_out}
        for method_name, method in methods.items():
            if dataset.kind not in method.kinds:
                continue
            job = FitJob(
                dataset=name,
                name=method_name,
                method=method,
                solver=self.config.solver,
                keep_errors=dataset.n_splits(splits) == 1,
                keep_map=dataset.plot_map,
                code_digest=fitting_digest(),
                sources=_estimator_digests(method.model_dump()),
            )
            digest = short_digest(job.model_dump(mode="json", exclude={"method": _COSMETIC}))
            folder = write_job(self._data(name)[0] / f"{method_name}.{digest}", job)
            batches += self._blocks(folder, dataset.n_splits(splits))
        if not batches and not set(self.config.experiments[self.name].methods) & set(self.config.skip):
            raise InputError(
                f'config, experiments.{self.name}: no listed method takes "{name}", which holds {dataset.kind}. '
                f"List one that has {dataset.kind} under kinds."
            )
        return batches

    def _study(self, name: str) -> list[Path]:
        study = self.config.studies[name]
        takes = procedure_for(name, study).takes
        if (self.config.datasets[study.dataset].kind if study.dataset else None) not in (takes or (None,)):
            wanted = f"a data set of {' or '.join(takes)}" if takes else "no data set"
            raise InputError(f"config, studies.{name}.dataset: {study.kind} takes {wanted}. Change dataset.")
        data_folder, data = self._data(study.dataset) if study.dataset else (None, None)
        job = StudyJob(
            name=name,
            study=study,
            data=data,
            solver=self.config.solver,
            code_digest=fitting_digest(),
            sources=_estimator_digests(study.params) | (data.sources if data else {}),
            contents=data.contents if data else {},
        )
        digest = short_digest(
            job.model_dump(mode="json", exclude={"data": True, "study": {"repeats"}}), str(data_folder)
        )
        return self._blocks(write_job(WORK / "studies" / f"{name}.{digest}", job), study.repeats)

    def _blocks(self, folder: Path, n_seeds: int) -> list[Path]:
        starts = range(0, n_seeds, self.config.batch)
        return [folder / f"{start}-{min(start + self.config.batch, n_seeds) - 1}.jsonl" for start in starts]

    def _manifest(self) -> dict[str, Any]:
        def described(group: dict[str, Any], names: list[str]) -> dict[str, Any]:
            return {name: group[name].model_dump(mode="json", exclude_none=True) for name in names}

        experiment = self.config.experiments[self.name]
        return {
            "experiment": self.name,
            "splits": experiment.splits,
            "solver": self.config.solver,
            "skipped": [
                name
                for name in self.config.skip
                if name in (*experiment.datasets, *experiment.methods, *experiment.studies)
            ],
            "code_digest": fitting_digest(),
            "versions": {"goodsim": __version__, "python": platform.python_version(), **library_versions()},
            "datasets": described(self.config.datasets, list(self._data_jobs)),
            "methods": described(self.config.methods, self.methods),
            "studies": described(self.config.studies, self.studies),
        }


def write_job(folder: Path, job: BaseModel) -> Path:
    text, path = job.model_dump_json(indent=1), folder / JOB_FILE
    if not path.is_file() or path.read_text(encoding="utf-8") != text:
        write_text(path, text)
    return folder


def _estimator_digests(entry: Any) -> dict[str, str]:
    """Of every method in a config entry, at any depth."""
    if not isinstance(entry, dict):
        return {}
    found = {name: digest for part in entry.values() for name, digest in _estimator_digests(part).items()}
    name = entry.get("estimator")
    return found | ({name: source_digest(name)} if isinstance(name, str) and ":" in name else {})


def _local_digest(path: Path, source: Source, place: str) -> str:
    from goodsim.data.download import fault_in

    if not path.is_file():
        raise InputError(
            f"config, {place}: {path} does not exist. Paths are relative to the folder of the run, {Path.cwd()}."
        )
    if fault := fault_in(path, source):
        raise InputError(f"config, {place}: {path} is not usable: {fault}. Replace the file, or change its entry.")
    return file_sha256(path)


def _forget_if_changed(download: DownloadJob) -> None:
    """Have a file fetched again if it was deleted or damaged after it was checked."""
    if download.marker.is_file() and (
        not download.target.is_file() or file_sha256(download.target) != download.marker.read_text()
    ):
        download.target.unlink(missing_ok=True)
        download.marker.unlink()
