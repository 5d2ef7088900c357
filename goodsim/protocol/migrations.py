"""Bring stored records up to what a run writes today, so that reports and `verify` know one format."""

from typing import TYPE_CHECKING, Any

from goodsim.protocol.records import OPTIONAL

if TYPE_CHECKING:
    import pandas as pd

#: Import strings that manifests hold, or their modules, and where those are now.
MOVED = {
    "goodsim.classifiers.baselines:quick_ngram_logistic": "goodsim.classifiers.baselines:ngram_logistic",
    **{f"goodsim.data.{name}": f"goodsim.papers.loaders.{name}" for name in ("builtin", "gal", "views", "words")},
    **{f"goodsim.data.{name}": "goodsim.papers.loaders.structured" for name in ("chromosomes", "digits", "glycans")},
}
_CODE_KEYS = ("estimator", "function", "load", "splitter")


def current_manifest(stored: dict[str, Any]) -> dict[str, Any]:
    """With every key, today's import strings, and the defaults of its time spelt out."""
    manifest = {
        "skipped": [],
        "scorers": [],
        "scorers_on": {},
        "metrics": {},
        "lead_with": {},
        "reference": [],
        "code_roots": ["goodsim"],
        "machine": {},
    } | _relocated(stored)
    if "task" not in manifest:
        if manifest.pop("predicts_numbers", False):
            manifest["task"] = {"role": "regressor", "baseline": "training mean"}
        else:
            manifest["task"] = {"role": "classifier", "baseline": "commonest training class"}
            manifest["metrics"].setdefault("accuracy", {"label": "Accuracy", "is_share": True})
    splits = [dataset.setdefault("split", {}) for dataset in manifest["datasets"].values()]
    if not any("independent_rows" in split for split in splits):
        # Equal rows were then split like any others, and a method's default space was the papers'.
        for split in splits:
            split["independent_rows"] = not split.get("keep_duplicates_together")
        for study in manifest["studies"].values():
            if study["kind"] != "clusterings":  # its methods take no spaces
                _spell_out_spaces(study["params"])
    return manifest


def current_runs(runs: "pd.DataFrame") -> "pd.DataFrame":
    """With every column. Before there were other metrics, the validation score was the accuracy."""
    absent: dict[str, Any] = dict.fromkeys(OPTIONAL, float("nan"))
    absent |= {"study": None, "validation_score": runs["validation_accuracy"]}
    return runs.assign(**{column: cells for column, cells in absent.items() if column not in runs})


def _relocated(entry: Any, key: str = "") -> Any:
    if isinstance(entry, dict):
        return {name: _relocated(value, name) for name, value in entry.items()}
    if isinstance(entry, list):
        return list(map(_relocated, entry))
    if isinstance(entry, str) and key in _CODE_KEYS:
        home, colon, name = entry.partition(":")
        return MOVED.get(entry, MOVED.get(home, home) + colon + name)
    return entry


def _spell_out_spaces(entry: Any) -> None:
    """A manifest has the main methods with all their keys, but those of a study as the config wrote them."""
    if not isinstance(entry, dict):
        return
    is_method = "estimator" in entry or "function" in entry
    if is_method and "returns" not in entry:  # a function's default was always standard
        entry.setdefault("spaces", ["original"])
    for inner in [entry.get("budget")] if is_method else entry.values():
        _spell_out_spaces(inner)
