"""The stored results of an experiment: runs.csv, details.json and manifest.json. docs/records.md lists the fields."""

import base64
import csv
import io
import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from goodsim.support.errors import InputError
from goodsim.support.files import replacing, write_text
from goodsim.support.spreadsheets import as_text

FORMAT_VERSION = 1
PREDICTIONS_FILE = "predictions.csv"
KEY = ("dataset", "method", "classifier", "setting", "seed", "n_train")
LEADING = (*KEY, "n_test", "accuracy", "n_landmarks", "status", "parameters", "validation_accuracy",
           "kernel_evaluations", "similarity_gap", "classifier_gap", "unconverged_fits")  # fmt: skip
#: Columns that not all records of version 1 have.
OPTIONAL = ("validation_score", "refitted", "constant", "predict_seconds", "positive", "reading", "weighted")
TRAILING = ("message", "seconds", "data_digest", "split_digest", "code_digest", "format_version")

#: A row of runs.csv. Its optional "details" entry holds arrays, which go to details.json;
#: its optional "predictions" go to predictions.csv.
Record: TypeAlias = dict[str, Any]


def write_batch(path: Path, records: Iterable[Record]) -> None:
    write_text(path, "".join(json.dumps(record, default=_plain) + "\n" for record in records))


def read_batch(path: Path) -> list[Record]:
    try:
        return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    except ValueError as error:
        raise InputError(f"{path}: damaged ({error}). Delete it, and the next run computes it again.") from None


def write_results(folder: Path, records: list[Record], manifest: dict[str, Any]) -> None:
    placed = (*LEADING, *TRAILING, "details", "predictions")
    extra = dict.fromkeys(key for record in records for key in record if key not in placed)
    table = io.StringIO()
    writer = csv.DictWriter(table, [*LEADING, *extra, *TRAILING], extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for record in records:
        writer.writerow({key: _cell(key, value) for key, value in record.items()} | {"format_version": FORMAT_VERSION})
    details = [{key: record.get(key) for key in KEY} | record["details"] for record in records if record.get("details")]
    if with_predictions := [record for record in records if "predictions" in record]:
        _write_predictions(folder / PREDICTIONS_FILE, with_predictions)
    write_text(folder / "runs.csv", table.getvalue())
    write_text(folder / "details.json", json.dumps({"format_version": FORMAT_VERSION, "details": details}) + "\n")
    write_text(
        folder / "manifest.json",
        json.dumps({"format_version": FORMAT_VERSION, "n_records": len(records), **manifest}, indent=1) + "\n",
    )


def _write_predictions(path: Path, records: list[Record]) -> None:
    about = ("dataset", "method", "classifier", "seed")
    names = list(dict.fromkeys(name for record in records for name in record["predictions"]))
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow([*about, *names])
        for record in records:
            found = record["predictions"]
            for cells in zip(*(found.get(name, [None] * len(found["row"])) for name in names), strict=True):
                shown = (as_text(cell, is_label=True) if isinstance(cell, str) else cell for cell in cells)
                writer.writerow([*(record[key] for key in about), *shown])


def pack_bits(flags: Any) -> str:
    return base64.b64encode(zlib.compress(np.packbits(flags).tobytes(), 9)).decode()


def unpack_bits(text: str, count: int) -> Any:
    return np.unpackbits(np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8), count=count).astype(bool)


def _cell(key: str, value: Any) -> Any:
    if isinstance(value, dict) and key not in ("details", "predictions"):
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    if isinstance(value, float):
        return "" if value != value else f"{value:.3g}" if key.endswith(("_gap", "seconds")) else f"{value:.10g}"
    return as_text(value, is_label=True) if key == "positive" else value


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
