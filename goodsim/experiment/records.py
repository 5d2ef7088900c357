"""The stored results of an experiment: runs.csv, details.json and manifest.json. docs/records.md lists the fields."""

import base64
import csv
import io
import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

from goodsim.support.errors import InputError
from goodsim.support.files import write_text

FORMAT_VERSION = 1
OWN_CLASSIFIER = "own"  # the classifier column of a baseline that classifies by itself
KEY = ("dataset", "method", "classifier", "setting", "seed", "n_train")
LEADING = (*KEY, "n_test", "accuracy", "n_landmarks", "status", "parameters", "validation_accuracy",
           "kernel_evaluations", "similarity_gap", "classifier_gap", "unconverged_fits")  # fmt: skip
TRAILING = ("message", "seconds", "data_digest", "split_digest", "code_digest", "format_version")

#: A row of runs.csv. Its optional "details" entry holds arrays, which go to details.json.
Record: TypeAlias = dict[str, Any]


def write_batch(path: Path, records: Iterable[Record]) -> None:
    write_text(path, "".join(json.dumps(record, default=_plain) + "\n" for record in records))


def read_batch(path: Path) -> list[Record]:
    try:
        return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    except ValueError as error:
        raise InputError(f"{path}: damaged ({error}). Delete it, and the next run computes it again.") from None


def write_results(folder: Path, records: list[Record], manifest: dict[str, Any]) -> None:
    extra = dict.fromkeys(key for record in records for key in record if key not in (*LEADING, *TRAILING, "details"))
    table = io.StringIO()
    writer = csv.DictWriter(table, [*LEADING, *extra, *TRAILING], extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for record in records:
        writer.writerow({key: _cell(key, value) for key, value in record.items()} | {"format_version": FORMAT_VERSION})
    details = [{key: record.get(key) for key in KEY} | record["details"] for record in records if record.get("details")]
    write_text(folder / "runs.csv", table.getvalue())
    write_text(folder / "details.json", json.dumps({"format_version": FORMAT_VERSION, "details": details}) + "\n")
    write_text(
        folder / "manifest.json",
        json.dumps({"format_version": FORMAT_VERSION, "n_records": len(records), **manifest}, indent=1) + "\n",
    )


def pack_bits(flags: Any) -> str:
    import numpy as np

    return base64.b64encode(zlib.compress(np.packbits(flags).tobytes(), 9)).decode()


def unpack_bits(text: str, count: int) -> Any:
    import numpy as np

    return np.unpackbits(np.frombuffer(zlib.decompress(base64.b64decode(text)), np.uint8), count=count).astype(bool)


def _cell(key: str, value: Any) -> Any:
    if isinstance(value, dict) and key != "details":
        return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    if isinstance(value, float):
        return "" if value != value else f"{value:.3g}" if key.endswith(("_gap", "seconds")) else f"{value:.10g}"
    return value


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
