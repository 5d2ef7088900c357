"""runs.csv: a row for each fit."""

import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from goodsim.protocol.migrations import current_runs
from goodsim.protocol.records import LEADING
from goodsim.protocol.study_kinds import SCORED, study_kinds
from goodsim.report.reading.damage import damaged, read_text
from goodsim.report.reading.metrics import Metric, metrics_of

_NAMES = ("dataset", "method", "classifier", "setting", "status")
_DIGESTS = ("data_digest", "split_digest", "code_digest")
_TEXT = (*_NAMES, "parameters", "message", "study", "curve", "positive", *_DIGESTS)
_WHOLE = ("seed", "n_train", "n_test", "unconverged_fits", "trials", "failures", "format_version")
_AMOUNTS = ("n_landmarks", "kernel_evaluations", "seconds", "predict_seconds")
_STATUSES = ("ok", "unconverged", "failed")
_LARGEST_COUNT = 1e15


@dataclass(frozen=True)
class _Sheet:
    """The cells as text, indexed by the line on which each row starts. Only an empty cell is missing."""

    path: Path
    cells: pd.DataFrame

    def refuse(self, is_wrong: pd.Series, column: str, rule: str) -> None:
        """Raise for the first line that `is_wrong` marks."""
        if is_wrong.any():
            line = is_wrong.idxmax()
            cell = self.cells.at[line, column]
            found = "empty" if pd.isna(cell) else f'"{cell[:60]}"'
            raise damaged(self.path, f"line {line}", f"{column} is {found}, but {rule}")

    def require_columns(self, columns: tuple[str, ...]) -> None:
        for column in columns:
            if column not in self.cells:
                raise damaged(self.path, "line 1", f"the header lacks the column {column}; commas part the columns")


def read_runs(path: Path, manifest: dict[str, Any]) -> pd.DataFrame:
    sheet, metrics = _read_sheet(path), metrics_of(manifest)
    sheet.require_columns((*LEADING, "message", "seconds", "format_version"))
    if len(sheet.cells) != manifest["n_records"]:
        cause = f"it has {len(sheet.cells)} rows, and n_records in manifest.json is {manifest['n_records']}"
        raise damaged(path, f"line {max([1, *sheet.cells.index])}", cause)
    for metric in metrics:
        if metric.column not in sheet.cells or metric.column in (*_TEXT, *_WHOLE, "constant"):
            cause = f"no column of scores is named {metric.column}, which manifest.json lists under metrics"
            raise damaged(path, "line 1", cause)
    runs, kinds = current_runs(_typed(sheet, metrics)), study_kinds()
    _check_names(sheet, runs, manifest)
    _check_scores(sheet, runs, metrics)
    for name, study in manifest["studies"].items():
        if len(rows := runs[runs["study"] == name]) and (kind := kinds.get(study["kind"])):
            _check_filled(sheet, rows, kind.filled)
            _check_parameters(sheet, rows, kind.parameters)
            runs = runs.assign(**{column: np.nan for column in (*kind.filled, *kind.optional) if column not in runs})
    return runs.reset_index(drop=True)


def _read_sheet(path: Path) -> _Sheet:
    text = read_text(path)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a failed method's message can be long
    reader, rows, line = csv.reader(io.StringIO(text, newline="")), {}, 1
    for row in reader:
        if any(row := [cell if cell.strip() else "" for cell in row]):
            rows[line] = row
        line = reader.line_num + 1
    header = rows.pop(min(rows)) if rows else []
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise damaged(path, "line 1", f"the header names the column {twice[0]} twice")
    _Sheet(path, pd.DataFrame(columns=header)).require_columns(_NAMES)
    for line, row in rows.items():
        if len(row) != len(header):
            raise damaged(path, f"line {line}", f"the row has {len(row)} cells, and the header {len(header)}")
    cells = pd.DataFrame(list(rows.values()), list(rows), header, dtype=str).drop(columns="", errors="ignore")
    return _Sheet(path, cells.mask(cells == ""))


def _typed(sheet: _Sheet, metrics: list[Metric]) -> pd.DataFrame:
    studied = [column for kind in study_kinds().values() for column in (*kind.filled, *kind.optional)]
    numeric = {*LEADING, *_WHOLE, *_AMOUNTS, *studied, *(metric.column for metric in metrics)}
    runs = sheet.cells.copy()
    for column, cells in sheet.cells.drop(columns=list(_TEXT), errors="ignore").items():
        numbers = pd.to_numeric(cells, errors="coerce")
        is_text = cells.notna() & numbers.isna()
        if column in numeric:
            sheet.refuse(is_text, column, "must be a number")
        if column in (*_WHOLE, *_AMOUNTS):
            sheet.refuse((numbers < 0) | (numbers > _LARGEST_COUNT), column, f"must be from 0 to {_LARGEST_COUNT:g}")
        if column == "swept":
            sheet.refuse(numbers.abs() > 1e100, column, "must be finite")
        if column in _WHOLE:
            sheet.refuse(numbers % 1 > 0, column, "must be a whole number")
        runs[column] = _flags_or_text(sheet, column) if is_text.any() or column == "constant" else numbers
    return runs


def _flags_or_text(sheet: _Sheet, column: str) -> pd.Series:
    cells = sheet.cells[column]
    flags = cells.str.strip().str.lower().map({"true": True, "false": False})
    is_text = cells.notna() & flags.isna()
    if column == "constant":
        sheet.refuse(is_text, column, "must be True or False")
    return cells if is_text.any() else flags


def _check_names(sheet: _Sheet, runs: pd.DataFrame, manifest: dict[str, Any]) -> None:
    for column in (*_NAMES, "seed", "format_version"):
        sheet.refuse(runs[column].isna(), column, "every row has one")
    sheet.refuse(~runs["status"].isin(_STATUSES), "status", "must be ok, unconverged or failed")
    main, others = runs[runs["setting"] == "main"], runs[runs["setting"] != "main"]
    sheet.refuse(others["study"].isna(), "setting", "must be main on a row without a study")
    sheet.refuse(main["study"].notna(), "setting", "the row belongs to a study")
    for rows, column, key in ((main, "dataset", "datasets"), (main, "method", "methods"), (others, "study", "studies")):
        sheet.refuse(~rows[column].isin(list(manifest[key])), column, f"manifest.json has none under the key {key}")
    is_repeated = main.duplicated(["dataset", "method", "classifier", "seed"])
    sheet.refuse(is_repeated, "seed", "an earlier row has it for the same data set, method and classifier")


def _check_scores(sheet: _Sheet, runs: pd.DataFrame, metrics: list[Metric]) -> None:
    main = runs[runs["setting"] == "main"]
    _check_filled(sheet, main, SCORED if any(one.column == "accuracy" for one in metrics) else ("n_train", "n_test"))
    _check_parameters(sheet, main, ())
    unexplained = main[(main["status"] != "failed") & main["message"].isna()]
    for metric in metrics:
        values, rule = (
            runs[metric.column],
            "must be from 0 to 1" if metric.is_share else "must be finite" + ", and at most 0" * metric.is_loss,
        )
        is_possible = values.between(*metric.limits) & (values.abs() < 1e100)
        sheet.refuse(values.notna() & ~is_possible, metric.column, rule)
        sheet.refuse(unexplained[metric.column].isna(), metric.column, "message gives no reason")


def _check_filled(sheet: _Sheet, rows: pd.DataFrame, columns: tuple[str, ...]) -> None:
    if len(done := rows[rows["status"] != "failed"]):
        sheet.require_columns(columns)
        for column in columns:
            sheet.refuse(done[column].isna(), column, "this fit did not fail, so it has one")
            if column in ("n_train", "n_test"):
                sheet.refuse(done[column] == 0, column, "must be 1 or more")


def _check_parameters(sheet: _Sheet, rows: pd.DataFrame, numbers: tuple[str, ...]) -> None:
    def is_wrong(text: str) -> bool:
        try:
            parameters = json.loads(text)
        except ValueError:
            return True
        return not (isinstance(parameters, dict) and all(isinstance(parameters.get(n), int | float) for n in numbers))

    rule = "must be a JSON object" + (f" with the numbers {', '.join(numbers)}" if numbers else "")
    sheet.refuse(rows["parameters"].fillna("{}").map(is_wrong).astype(bool), "parameters", rule)
