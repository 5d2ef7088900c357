"""An experiment's stored results, read back."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from goodsim.experiment.records import FORMAT_VERSION, KEY, LEADING
from goodsim.support.errors import InputError

FILES = ("runs.csv", "details.json", "manifest.json")
_TEXT = ("dataset", "method", "classifier", "setting", "status", "parameters", "message", "study",
         "data_digest", "split_digest", "code_digest")  # fmt: skip


@dataclass(frozen=True)
class Results:
    runs: pd.DataFrame
    details: list[dict[str, Any]]
    manifest: dict[str, Any]

    @classmethod
    def read(cls, folder: Path) -> Self:
        for name in FILES:
            if not (folder / name).is_file():
                raise InputError(f"{folder / name} does not exist. Run the experiment first.")
        try:
            manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8-sig"))
            version = manifest["format_version"]
            if version <= FORMAT_VERSION:
                details = json.loads((folder / "details.json").read_text(encoding="utf-8-sig"))["details"]
                # A data set may be called NA or 007, so only an empty cell is missing.
                runs = pd.read_csv(
                    folder / "runs.csv", dtype=dict.fromkeys(_TEXT, str), keep_default_na=False, na_values=[""]
                )
                if missing := [column for column in (*LEADING, "format_version") if column not in runs]:
                    raise ValueError(f"runs.csv lacks the column {missing[0]}")
                if runs["format_version"].isna().any() or len(runs) != manifest["n_records"]:
                    raise ValueError(f"runs.csv does not hold the {manifest['n_records']} whole rows that were written")
                runs = runs if "study" in runs else runs.assign(study=None)
                runs["accuracy"] = pd.to_numeric(runs["accuracy"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{folder}: the records are damaged ({error}). Restore them, or run the experiment again."
            ) from None
        if version > FORMAT_VERSION:
            raise InputError(
                f"{folder}: the records have format {version}, and this goodsim reads up to {FORMAT_VERSION}. "
                "Upgrade goodsim."
            )
        return cls(runs, details, manifest)

    @property
    def main(self) -> pd.DataFrame:
        return self.runs[self.runs["setting"] == "main"]

    def datasets(self, *kinds: str) -> list[str]:
        """The data sets of the main tables that are of one of these kinds."""
        return [name for name in self.main["dataset"].unique() if self.manifest["datasets"][name]["kind"] in kinds]

    def label(self, group: str, name: str) -> str:
        return self.manifest[group].get(name, {}).get("label") or name

    def studies(self, kind: str) -> dict[str, pd.DataFrame]:
        """The rows of each study of this kind, with the study's name taken off `setting`."""
        found = {}
        for name, study in self.manifest["studies"].items():
            if study["kind"] == kind:
                rows = self.runs[self.runs["study"] == name]
                found[name] = rows.assign(setting=rows["setting"].str.removeprefix(f"{name}/"))
        return found

    def detail(self, row: Any, name: str) -> Any:
        """What details.json holds under `name` for a row of `runs`, or None."""
        for entry in self.details:
            if name in entry and all(entry[key] == row[key] for key in KEY):
                return entry[name]
        return None
