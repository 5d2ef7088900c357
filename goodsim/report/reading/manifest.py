"""manifest.json: what was run."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, create_model

from goodsim.protocol.migrations import current_manifest
from goodsim.protocol.records import FORMAT_VERSION
from goodsim.protocol.study_kinds import study_kinds
from goodsim.report.reading.damage import Stored, damaged, read_json, require
from goodsim.support.errors import InputError


class _Versioned(Stored):
    format_version: Annotated[int, Field(ge=1)]


class _Labelled(Stored):
    label: str | None = None
    note: str | None = None


class _Split(Stored):
    folds: Annotated[int, Field(ge=2)] | None = None


class _Dataset(_Labelled):
    kind: str
    split: _Split = _Split()
    compare_with: str | None = None


class _Method(_Labelled):
    estimator: str
    params: dict[str, Any] = {}
    grid: list[dict[str, list[Any]]] = []
    lams: list[float] = []


class _Metric(Stored):
    label: str
    is_share: bool
    is_loss: bool = False


class _Task(Stored):
    role: str
    baseline: str


class _Study(Stored):
    kind: str
    params: dict[str, Any]


class _Manifest(Stored):
    experiment: str
    n_records: int
    skipped: list[str] = []
    code_roots: list[str] = []
    reference: list[str] = []
    lead_with: dict[str, str] = {}
    metrics: dict[str, _Metric] = {}
    task: _Task = _Task(role="", baseline="")  # earlier manifests have none, and are given one
    datasets: dict[str, _Dataset]
    methods: dict[str, _Method]
    studies: dict[str, _Study]


def read_manifest(path: Path) -> dict[str, Any]:
    manifest = read_json(path)
    require(_Versioned, manifest, path)
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path}, key format_version: the records have format {manifest['format_version']}, and this goodsim "
            f"reads up to {FORMAT_VERSION}. Upgrade goodsim."
        )
    require(_Manifest, manifest, path)
    manifest = current_manifest(manifest)
    if "accuracy" in (metrics := manifest["metrics"]) and not metrics["accuracy"]["is_share"]:
        raise damaged(path, "key metrics.accuracy.is_share", "accuracy is a share")
    if not metrics:
        raise damaged(path, "key metrics", "an experiment lists its scores here")
    for name, study in manifest["studies"].items():
        if kind := study_kinds().get(study["kind"]):
            shape = create_model("Params", __base__=Stored, **kind.params)
            require(shape, study["params"], path, "studies", name, "params")
    return manifest
