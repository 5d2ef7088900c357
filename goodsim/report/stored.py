"""Read the files of records. An edit that would give a wrong table is named by its place."""

import csv
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from goodsim.protocol.migrations import current_manifest, current_runs
from goodsim.protocol.records import FORMAT_VERSION, KEY, LEADING, unpack_bits
from goodsim.report.metrics import metrics_of
from goodsim.support.errors import InputError

_NAMES = ("dataset", "method", "classifier", "setting", "status")
_TEXT = (*_NAMES, "parameters", "message", "study", "curve", "positive", "data_digest", "split_digest", "code_digest")
_WAY_OUT = "Undo the edit, restore the file, or run the experiment again."


def _damaged(path: Path, place: str, cause: str) -> InputError:
    return InputError(f"{path}, {place}: the records are damaged ({cause}). {_WAY_OUT}")


@contextmanager
def reporting_damage(place: Path) -> Iterator[None]:
    """For work on stored records. Any other edit surfaces as some error where its value is used."""
    try:
        yield
    except (InputError, OSError, MemoryError):
        raise
    except Exception as error:
        cause = f"missing or unknown: {error}" if isinstance(error, KeyError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{place}: the records may be damaged ({cause.strip()[:200]}). {_WAY_OUT}") from error


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise _damaged(path, f"line {line}", "the file is no longer saved as UTF-8") from None


def _json(path: Path) -> Any:
    try:
        return json.loads(_text(path))
    except json.JSONDecodeError as error:
        raise _damaged(path, f"line {error.lineno}", f"not JSON: {error.msg}") from None


def read_manifest(path: Path) -> dict[str, Any]:
    manifest = _json(path)
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"{path}, key format_version: the records have format {manifest['format_version']}, and this goodsim "
            f"reads up to {FORMAT_VERSION}. Upgrade goodsim."
        )
    return current_manifest(manifest)


def manifests_by_task(manifest: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """One for each task, by the ending of its tables' names. Tasks share no score, so each is reported apart."""
    return {
        f"-{task}": manifest | part | {"datasets": {name: manifest["datasets"][name] for name in part["datasets"]}}
        for task, part in manifest.get("tasks", {}).items()
    } or {"": manifest}


def read_runs(path: Path, manifest: dict[str, Any]) -> pd.DataFrame:
    metrics = metrics_of(manifest)
    required = (*LEADING, "message", "seconds", "format_version", *(metric.column for metric in metrics))
    cells = _cells(path, required)
    if len(cells) != manifest["n_records"]:
        cause = f"it has {len(cells)} rows, and n_records in manifest.json is {manifest['n_records']}"
        raise _damaged(path, f"line {max([1, *cells.index])}", cause)

    def refuse(is_wrong: pd.Series, column: str, rule: str) -> None:
        if is_wrong.any():
            cell = cells.at[line := is_wrong.idxmax(), column]
            found = "empty" if pd.isna(cell) else f'"{cell[:60]}"'
            raise _damaged(path, f"line {line}", f"{column} is {found}, but {rule}")

    runs = cells.copy()
    for column, texts in cells.drop(columns=list(_TEXT), errors="ignore").items():
        numbers = pd.to_numeric(texts, errors="coerce")
        flags = texts.str.strip().str.lower().map({"true": True, "false": False})
        if column in required:
            refuse(texts.notna() & numbers.isna(), column, "must be a number")
        runs[column] = next(values for values in (numbers, flags, texts) if values.count() == texts.count())
    runs = current_runs(runs)
    for column in (*_NAMES, "seed", "format_version"):
        refuse(runs[column].isna(), column, "every row has one")
    refuse(~runs["status"].isin(["ok", "unconverged", "failed"]), "status", "must be ok, unconverged or failed")
    main, others = runs[runs["setting"] == "main"], runs[runs["setting"] != "main"]
    refuse(~others["study"].isin(list(manifest["studies"])), "setting", "manifest.json has no study for this row")
    for column in ("dataset", "method"):
        refuse(~main[column].isin(list(manifest[f"{column}s"])), column, "manifest.json has none of that name")
    is_repeated = main.duplicated(["dataset", "method", "classifier", "seed"])
    refuse(is_repeated, "seed", "an earlier row has it for the same data set, method and classifier")
    done = main[main["status"] != "failed"]
    for column in ("n_train", "n_test"):
        refuse(~(done[column] >= 1), column, "must be 1 or more")
    tested = others[others["n_test"].notna() & (others["status"] != "failed")]
    is_scored = tested["study"].isin(tested.dropna(subset="accuracy")["study"])
    refuse(is_scored & tested["accuracy"].isna(), "accuracy", "the study's other rows have one")
    for metric in metrics:
        values, (low, high) = runs[metric.column], metric.limits
        is_possible = values.between(low, high) & (values.abs() < 1e100)
        refuse(values.notna() & ~is_possible, metric.column, f"must be from {low:g} to {high:g}, and finite")
    for part in manifests_by_task(manifest).values():
        unexplained = done[done["dataset"].isin(list(part["datasets"])) & done["message"].isna()]
        for column in part["metrics"]:
            refuse(unexplained[column].isna(), column, "message gives no reason")
    return runs.reset_index(drop=True)


def _cells(path: Path, required: tuple[str, ...]) -> pd.DataFrame:
    """As text, indexed by the line on which each row starts. Only an empty cell is missing."""
    text = _text(path)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a failed method's message can be long
    reader, rows, line = csv.reader(io.StringIO(text, newline="")), {}, 1
    for row in reader:
        if any(row := [cell if cell.strip() else "" for cell in row]):
            rows[line] = row
        line = reader.line_num + 1
    header = rows.pop(min(rows)) if rows else []
    if unclear := [column for column in required if header.count(column) != 1]:
        raise _damaged(path, "line 1", f"the header must name the column {unclear[0]} once; commas part the columns")
    for line, row in rows.items():
        if len(row) != len(header):
            raise _damaged(path, f"line {line}", f"the row has {len(row)} cells, and the header {len(header)}")
    cells = pd.DataFrame(list(rows.values()), list(rows), header, dtype=str).drop(columns="", errors="ignore")
    return cells.mask(cells == "")


def read_details(path: Path, runs: pd.DataFrame) -> list[dict[str, Any]]:
    details = _json(path)["details"]
    keys = runs[list(KEY)].astype(object).where(runs[list(KEY)].notna(), None)
    positions = {key: position for position, key in enumerate(keys.itertuples(index=False, name=None))}
    for index, entry in enumerate(details):
        if (position := positions.get(tuple(entry[name] for name in KEY))) is None:
            named = ", ".join(f"{name} {entry[name]}" for name in KEY)
            raise _damaged(path, f"key details.{index}", f"runs.csv has no row with {named}")
        for reading in (name.removeprefix("errors") for name in entry if name.startswith("errors")):
            n_test, accuracy = runs.loc[position, [f"n_test{reading}", f"accuracy{reading}"]]
            if not abs(unpack_bits(entry[f"errors{reading}"], int(n_test)).sum() - (1 - accuracy) * n_test) < 0.5:
                cause = "the errors do not give the n_test and accuracy of their row in runs.csv"
                raise _damaged(path, f"key details.{index}.errors{reading}", cause)
    return details


def read_predictions(path: Path) -> pd.DataFrame:
    texts = ["dataset", "method", "classifier", "label", "prediction"]
    as_written = dict.fromkeys([*texts, "positive"], str)
    with reporting_damage(path):
        rows = pd.read_csv(io.StringIO(_text(path)), dtype=as_written, keep_default_na=False, na_values=[""])
        for column in rows.columns.difference(list(as_written)):
            numbers = pd.to_numeric(rows[column], errors="coerce")
            if (is_text := rows[column].notna() & numbers.isna()).any():
                raise _damaged(path, f"row {is_text.argmax() + 1}", f"{column} must be a number")
            rows[column] = numbers
        rows[texts] = rows[texts].fillna("")
    rows["weight"] = rows["weight"].fillna(1) if "weight" in rows else 1
    return rows
