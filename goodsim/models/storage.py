"""The model file: a zip archive of model.json and NumPy arrays, with no pickle in it."""

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from goodsim import __version__
from goodsim.data.formats.content import require_within
from goodsim.data.formats.table import printable, quoted
from goodsim.data.schema import Schema
from goodsim.models.adopting import adopted
from goodsim.models.explaining import explain
from goodsim.models.migrations import Stored, migrate
from goodsim.models.model import Model, Summary
from goodsim.models.state import Encoder, decode, own_classes, shipped_classes
from goodsim.support.errors import InputError, TooLargeError
from goodsim.support.files import replacing, require_replaceable
from goodsim.support.parts import short_name

FORMAT, VERSION = "goodsim-model", 3
MAX_MODEL_BYTES = 2_000_000_000
_INDEX = "model.json"


def save_model(model: Any, path: Path | str, code: str | None = None) -> bool:
    """Save a fitted estimator of goodsim, alone or after a `FeatureMap` in a pipeline, or what `load_model` returned.

    `code` is the import string of a part of your own, such as a similarity. Returns whether loading will need it.
    """
    require_replaceable(Path(path), is_model_file, "a model")
    if not isinstance(model, Model):
        _require_consistent(model := adopted(model), has_own_code=bool(code))  # now, and not when it is opened
    encoder = Encoder(own_classes(code))
    state = encoder.encode((model.features, model.classifier, model.probe, model.response()))
    index = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": {"goodsim": __version__, "scikit-learn": version("scikit-learn")},
        "code": code if encoder.uses_own_code else None,
        "schema": model.schema.model_dump(mode="json"),
        "summary": model.summary.model_dump(mode="json"),
        "n_rows_held": model.n_rows_held,
        "n_arrays": len(encoder.arrays),
        "state": state,
    }
    with replacing(Path(path)) as temporary, zipfile.ZipFile(temporary, "w") as archive:
        # A bare ZipInfo has a fixed date, so equal models give equal files.
        archive.writestr(zipfile.ZipInfo(_INDEX), json.dumps(index), zipfile.ZIP_DEFLATED)
        for number, array in enumerate(encoder.arrays):
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{number}.npy"), buffer.getvalue(), zipfile.ZIP_DEFLATED)
    return encoder.uses_own_code


def load_model(path: Path | str, code: str | Sequence[str] | None = None) -> Model:
    """Read a saved model. Give the import strings of your own method, kind or task as `code`."""
    codes = [code] if isinstance(code, str) else list(code or ())
    path, classes = Path(path), shipped_classes() | {key: own for one in codes for key, own in own_classes(one).items()}
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            require_within(path, sum(member.file_size for member in archive.infolist()), MAX_MODEL_BYTES)
            index = json.loads(archive.read(_INDEX))
            _require_readable(path, index, codes)
            arrays = [
                np.load(io.BytesIO(archive.read(f"{number}.npy")), allow_pickle=False)
                for number in range(index["n_arrays"])
            ]
            migrate(Stored(index, arrays, classes))
            index["summary"]["task_name"] = _trusted(path, index["summary"]["task_name"], codes)
            index["schema"]["kind"] = _trusted(path, index["schema"]["kind"], codes)
            schema, summary = Schema.model_validate(index["schema"]), Summary.model_validate(index["summary"])
            n_rows_held, upgraded = index["n_rows_held"], _other_release(path, index)
        except InputError:
            raise
        except Exception as error:  # damage can surface as nearly any error
            raise _damaged(path, error) from None
    try:
        features, classifier, probe, expected = decode(index["state"], arrays, classes)
        model = Model(schema, features, classifier, summary, probe, n_rows_held)
        if is_same := _responds_as(model, expected):
            _require_consistent(model, has_own_code=bool(index["code"]))
    except TooLargeError:
        raise
    except Exception as error:
        raise upgraded or _damaged(path, error) from None
    if not is_same:
        raise upgraded or InputError(
            f"{path}: it no longer gives the scores that it gave when saved, by {printable(str(index['written_by']))}. "
            f"Use {'the code and ' if code else ''}the versions that fitted it, or fit it again."
        )
    return model


def is_model_file(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return _INDEX in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def _other_release(path: Path, index: dict[str, Any]) -> InputError | None:
    """What to say if a model fails that holds objects of another scikit-learn than this one."""
    then, now = printable(index["written_by"]["scikit-learn"]), version("scikit-learn")
    if then == now or '{"skops": ' not in json.dumps(index["state"]):
        return None
    return InputError(
        f"{path}: it holds an estimator of scikit-learn {then}, and does not work as it did under scikit-learn {now}, "
        f"which is installed. Run `pip install scikit-learn=={then}`, or fit it again."
    )


def _damaged(path: Path, error: Exception) -> InputError:
    cause = str(error)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, (error.title.lower(), *first['loc'])))}: {first['msg']}"
    elif isinstance(error, KeyError):
        cause = f"missing or unknown: {error}"
    return InputError(
        f"{path}: it is damaged, or is not a goodsim model ({printable(cause)[:120]}). Copy it again, or fit it again."
    )


def _require_readable(path: Path, index: dict[str, Any], codes: list[str]) -> None:
    if index["format"] != FORMAT or index["version"] < 1:
        raise ValueError("another format")
    if index["version"] > VERSION:
        raise InputError(
            f"{path}: it has model format {index['version']}, and goodsim {__version__} reads up to {VERSION}. "
            "Upgrade goodsim."
        )
    if index["code"] and not codes:
        raise _needs_code(path, index["code"])


def _trusted(path: Path, name: str, codes: list[str]) -> str:
    """A kind or task of the user's own is imported from where the user says, and never from where the file says."""
    if ":" not in name:
        return name
    if given := [code for code in codes if short_name(code) == short_name(name)]:
        return given[0]
    raise _needs_code(path, name)


def _needs_code(path: Path, code: str) -> InputError:
    return InputError(
        f"{path}: it was fitted with {quoted(code)}, and a model file never runs code. "
        "If you trust that code, name it with --code."
    )


def _require_consistent(model: Model, *, has_own_code: bool) -> None:
    """A file that was edited must fail here, and not in later use."""
    task = model.summary.task
    require = task.require_classes if hasattr(model.classifier, "classes_") else task.require_numbers
    require(f"its summary names a {task.role}, and it holds none")
    for fault in chain(model.schema.reader.faults(model.schema, model.probe), _faults(model)):
        raise ValueError(fault)
    if len(model.probe):
        model.predict(model.probe)
    if not has_own_code:  # a user's code may predict well and yet fail to explain itself
        list(explain(model, top=max(1, len(model.summary.prototypes))))


def _faults(model: Model) -> Iterator[str]:
    """Those that a trial on a few rows may not show."""
    held, summary, worst = model.classifier, model.summary, model.summary.task.worst_loss
    if any(max(one.loss, one.guess_loss, one.bound or 0) > worst for one in summary.findings):
        yield f"its summary has a loss above {worst:g}"
    classes = held.classes_.tolist() if hasattr(held, "classes_") else None
    if classes is not None and not len(set(classes)) == len(classes) > 1:
        yield "its classes are not two or more distinct labels"
    if summary.classifier == "landmarks":
        yield from (fault for holds, fault in held._rules(summary.prototypes) if not holds)
    if (
        summary.classifier == "linear"
        and not len(summary.prototypes) == held.landmarks_.shape[0] == held.coef_.shape[-1]
    ):
        yield f"it has {len(summary.prototypes)} prototypes and {held.coef_.shape[-1]} weights"
    if summary.classifier == "knn":
        votes = held.targets_ if classes is None else held.landmark_classes_
        if not 0 < held.n_neighbors <= len(votes):  # the compiled search trusts this
            yield f"it asks for {held.n_neighbors} of {len(votes)} neighbours"
        if len(votes) != held.landmarks_.shape[0]:
            yield "its training rows and their targets differ in number"
        if classes and not np.isin(votes, range(len(classes))).all():
            yield "a training row has an unknown class"


def _responds_as(model: Model, expected: np.ndarray) -> bool:
    try:
        with np.errstate(all="ignore"):
            found, slack = model.response(), 1e-5 * np.abs(expected).max(initial=0)
        return found.shape == expected.shape and slack < np.inf and np.allclose(found, expected, rtol=1e-5, atol=slack)
    except Exception:  # such as a fitted attribute that the code now expects and the file lacks
        return False
