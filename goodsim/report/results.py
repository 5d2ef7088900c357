"""An experiment's stored results, read back."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd

from goodsim.protocol.records import KEY, PREDICTIONS_FILE
from goodsim.report.metrics import Metric, metrics_of
from goodsim.report.stored import (
    manifests_by_task,
    read_details,
    read_manifest,
    read_predictions,
    read_runs,
    reporting_damage,
)
from goodsim.support.errors import InputError
from goodsim.support.owned import records_in

FILES = ("runs.csv", "details.json", "manifest.json")


@dataclass(frozen=True, eq=False)
class Results:
    runs: pd.DataFrame
    details: list[dict[str, Any]]
    manifest: dict[str, Any]
    predictions_file: Path | None = None

    @classmethod
    def read(cls, folder: Path) -> Self:
        for name in FILES:
            if not (folder / name).is_file():
                raise InputError(f"{folder / name} does not exist. Run the experiment first.")
        predictions = folder / PREDICTIONS_FILE if PREDICTIONS_FILE in records_in(folder) else None
        with reporting_damage(folder):
            manifest = read_manifest(folder / "manifest.json")
            runs = read_runs(folder / "runs.csv", manifest)
            return cls(runs, read_details(folder / "details.json", runs), manifest, predictions)

    @cached_property
    def by_task(self) -> dict[str, Self]:
        """The results of each task, by the ending of its tables' names. Studies go with the first."""
        if len(manifests := manifests_by_task(self.manifest)) == 1:
            return {"": self}
        found: dict[str, Self] = {}
        for suffix, manifest in manifests.items():
            is_own = self.runs["dataset"].isin(list(manifest["datasets"]))
            runs = self.runs[is_own.where(self.runs["setting"] == "main", not found)]
            names = set(runs["dataset"])
            details = [entry for entry in self.details if entry["dataset"] in names]
            found[suffix] = replace(self, runs=runs, details=details, manifest=manifest)
        return found

    @cached_property
    def predictions(self) -> pd.DataFrame | None:
        """None unless the run kept them."""
        return read_predictions(self.predictions_file) if self.predictions_file else None

    @cached_property
    def main(self) -> pd.DataFrame:
        return self.runs[self.runs["setting"] == "main"]

    @property
    def metrics(self) -> list[Metric]:
        return metrics_of(self.manifest)

    @property
    def has_accuracy(self) -> bool:
        return "accuracy" in self.manifest["metrics"]

    @cached_property
    def metric(self) -> Metric:
        """The one that chose the parameters, and leads every table and figure. Its label names all that do."""
        first, *others = dict.fromkeys(map(self.metric_on, self.main["dataset"].unique())) or self.metrics[:1]
        return replace(first, label=" or ".join([first.label, *(other.phrase for other in others)]))

    def metric_on(self, dataset: str) -> Metric:
        column = self.manifest["lead_with"].get(dataset)
        return next((metric for metric in self.metrics if metric.column == column), self.metrics[0])

    def datasets(self, *kinds: str) -> list[str]:
        """The data sets of the main tables that are of one of these kinds."""
        return [name for name in self.main["dataset"].unique() if self.manifest["datasets"][name]["kind"] in kinds]

    def label(self, group: str, name: str) -> str:
        label: str = self.manifest[group].get(name, {}).get("label") or name
        if group != "datasets":
            return label
        remarks = [self.metric_on(name).phrase] if self.metric not in self.metrics else []
        remarks += [f"positive: {self.positives[name]}"] if name in self.positives else []
        return f"{label} ({', '.join(remarks)})" if remarks else label

    @cached_property
    def positives(self) -> dict[str, str]:
        """The positive class of each data set on which a score depends on it, where the records name it."""
        named = self.main[["dataset", "positive"]].dropna()
        return dict(zip(named["dataset"], named["positive"], strict=True))

    def dataset_of(self, rows: pd.DataFrame) -> str:
        """The label of the data set that these rows share."""
        return self.label("datasets", rows["dataset"].iloc[0])

    def estimator(self, method: str) -> str:
        return str(self.manifest["methods"][method]["estimator"])

    @property
    def guess(self) -> str:
        """What a model that ignores the rows answers."""
        return self.manifest["task"]["baseline"]

    @property
    def predictor(self) -> str:
        return self.manifest["task"]["role"]

    def studies(self, kind: str) -> dict[str, pd.DataFrame]:
        """The rows of each study of this kind, with the study's name taken off `setting`."""
        found = {}
        for name, study in self.manifest["studies"].items():
            if study["kind"] == kind and len(rows := self.runs[self.runs["study"] == name]):
                found[name] = rows.assign(setting=rows["setting"].str.removeprefix(f"{name}/"))
        return found

    def study_rows(self, kind: str) -> pd.DataFrame:
        """The rows of all studies of this kind. There may be none."""
        return pd.concat(list(self.studies(kind).values()) or [self.runs.iloc[:0]])

    def detail(self, row: Any, name: str) -> Any:
        """What details.json holds under `name` for a row of `runs`, or None."""
        for entry in self.details:
            if name in entry and all(entry[key] == row[key] for key in KEY):
                return entry[name]
        return None
