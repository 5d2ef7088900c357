"""Model files of earlier formats, rewritten on opening as the present one, which is all that other code knows."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any
from zipfile import ZipFile

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.columns.features import Feature
from goodsim.data.columns.spellings import label_array
from goodsim.data.formats.table import number_as_text
from goodsim.edit.ngrams import ngrams
from goodsim.models import foreign
from goodsim.models.portable import stand_in
from goodsim.models.state import OWN, Encoder, decode

Json = dict[str, Any]

#: Attributes that came after the first files of a class, with the values that those files meant. Subclasses share them.
_ADDED: dict[str, Json] = {
    "DTW": {"scale_channels": False, "channel_scales_": None},
    "LandmarkModel": {"kind_": "vectors"},
    "NeighborsClassifier": {"vote_weights_": None},
}
_DETAILS = {"strings": ("letter_case",), "trees": ("notation", "verbatim")}


@dataclass
class Stored:
    """What was read of a file, and the classes that it may name."""

    index: Json
    arrays: list[np.ndarray]
    classes: Mapping[str, type]

    def encode(self, value: Any) -> Any:
        return Encoder({}, self.arrays).encode(value)

    def decode(self, node: Any) -> Any:
        return decode(node, self.arrays, self.classes)


def migrate(stored: Stored) -> None:
    """Change the index and the arrays in place. The file itself stays as it is."""
    index = stored.index
    if index["version"] == 1 and index["schema"]["kind"] == "trees":
        index["schema"]["verbatim"] = True  # it took the labels of trees as they were written
    if index["version"] <= 2:
        _from_2(stored)


def _from_2(stored: Stored) -> None:
    """Format 2 held scikit-learn's own objects, fields for every kind in each schema, and uncounted training rows."""
    index, schema = stored.index, stored.index["schema"]
    index["state"], index["n_rows_held"] = _renewed(index["state"], stored, is_users=False), None
    old = {key: schema.pop(key) for key in ("notation", "verbatim", "letter_case", "series", "matrix") if key in schema}
    schema["details"] = old.get(schema["kind"]) or {
        key: old[key] for key in _DETAILS.get(schema["kind"], ()) if key in old
    }
    if index["summary"]["classifier"] == "landmarks":
        for landmark in index["summary"]["prototypes"]:
            landmark.update(place=None, label=None, content=None)
        space, model, *_ = index["state"]["tuple"]
        if space is None and schema["kind"] == "vectors":
            _with_users_columns(model["state"]["fitted_"]["state"], schema, stored)
    _restate(index["summary"])


def _restate(summary: Json) -> None:
    """Those formats could count repeated observations once, so their figures hold only where no rows repeat."""
    n_rows, errors = summary.pop("n_test"), summary.pop("errors", None)
    accuracy, of_guess, certificate = map(summary.pop, ("accuracy", "majority_accuracy", "certificate"))
    summary["task_name"] = "regression" if errors else "classification"
    if not n_rows and accuracy is None:
        return
    if errors:
        loss, guess_loss, bound = errors["rmse"] ** 2, errors["rmse_of_mean"] ** 2, errors["radius"]
    else:
        loss, guess_loss, bound = 1 - accuracy, 1 - of_guess, None if certificate == 1 else certificate
    figures = {"n_rows": n_rows, "loss": loss, "guess_loss": guess_loss, "bound": bound}
    summary["findings"] = [{"reading": "unchecked", "is_like_chance": 0 < guess_loss <= loss, **figures}]


def _encoder(names: list[Any], categories: list[Any]) -> ColumnEncoder:
    """Landmark models had an encoder of their own, `Columns`, which kept each category in its own type."""
    is_numbered = not all(isinstance(name, str) for name in names)
    features = [
        Feature(str(k) if is_numbered else name, kinds and list(map(_as_text, kinds)), exact=True, blank_share=1.0)
        for k, (name, kinds) in enumerate(zip(names, categories, strict=True))
    ]
    return ColumnEncoder(features, [""], is_numbered)


def _as_text(category: Any) -> str:
    return number_as_text(category) if isinstance(category, float) else str(category).strip()


def _with_users_columns(family: Json, schema: Json, stored: Stored) -> None:
    """A landmark model of `fit` took each column of its matrix for one of the user's."""
    features = [Feature(**feature) for feature in schema["features"]]
    columns, shares = ColumnEncoder(features, schema["missing"], takes_encoded=True), stored.decode(family["attention"])
    family["columns"] = stored.encode(columns)
    family["attention"] = stored.encode(np.column_stack([shares[:, span].sum(axis=1) for span in columns.spans]))


def _gather_family(state: Json) -> None:
    """What only one family of landmarks needs was among the estimator's own attributes."""
    family, holder, function = (
        ("wide", "WideFamily", "bumps_") if "bumps_" in state else ("pieces", "PieceFamily", "pieces_")
    )
    own = {"kind": state["kind_"], "function": state.pop(function), "convergence": state["convergence_"]}
    own |= {
        key[:-1]: state.pop(key)
        for key in ("columns_", "scaling_", "attention_", "taught_", "n_channels_")
        if key in state
    }
    state |= {"family": family, "family_": family, "fitted_": {"class": holder, "state": own}}


def _renewed(node: Any, stored: Stored, *, is_users: bool) -> Any:
    """Within an object of a user's class, scikit-learn's estimators stay what they are."""
    match node:
        case {"class": "KernelPCA"} if not is_users:
            return stored.encode(stored.decode(node))
        case {"class": "Columns", "state": dict(state)}:
            return stored.encode(_encoder(stored.decode(state["names"]), stored.decode(state["categories"])))
        case {"skops": {"array": int(number)}} if not is_users:
            archive = foreign.archive_of(stored.arrays[number])
            root = json.loads(archive.read("schema.json"))
            plain = stand_in(root["__class__"], _attributes(root, archive))
            return node if plain is None else stored.encode(plain)
        case {"class": str(name), "state": dict(state)} if name in stored.classes:
            state = _renewed(state, stored, is_users=is_users or name.startswith(OWN))
            return {"class": name, "state": _completed(stored.classes[name], state, stored)}
        case dict():
            return {key: _renewed(part, stored, is_users=is_users) for key, part in node.items()}
        case list():
            return [_renewed(part, stored, is_users=is_users) for part in node]
    return node


def _completed(kind: type, state: Json, stored: Stored) -> Json:
    for base in (base.__name__ for base in kind.__mro__ if base.__module__.startswith("goodsim.")):
        state = _ADDED.get(base, {}) | state
        if base == "LandmarkModel":
            state.pop("landmarks_", None)  # now worked out when it is asked for
    if "takes_items_" in state:
        state["kind_"] = "objects" if state.pop("takes_items_") else "vectors"
    if state.keys() & {"bumps_", "pieces_"}:
        _gather_family(state)
    if "array" in (state.get("classes_") or {}) and (labels := stored.decode(state["classes_"])).dtype.kind == "U":
        # Each label had the room of the longest, and so would each prediction.
        state["classes_"] = stored.encode(label_array(labels.tolist()))
    return state


def _attributes(node: Json, archive: ZipFile) -> Any:
    """What skops wrote, without building its classes, some of which later releases of scikit-learn lack."""

    def inner(part: Json) -> Any:
        return _attributes(part, archive)

    match node:
        case {"__loader__": "JsonNode", "content": text}:
            return json.loads(text)
        case {"__loader__": "NdArrayNode", "file": file}:
            return np.load(io.BytesIO(archive.read(file)), allow_pickle=False)[()]
        case {"__loader__": "NdArrayNode", "content": list(items)}:
            return np.fromiter(map(inner, items), dtype=object)
        case {"__loader__": "ListNode" | "TupleNode", "content": items}:
            return list(map(inner, items))
        case {"__loader__": "DictNode", "content": parts}:
            return {key: inner(part) for key, part in parts.items()}
        case {"__loader__": "ObjectNode", "content": {"__loader__": "DictNode"} as state}:
            return SimpleNamespace(**inner(state))
        case {"__loader__": "PartialNode", "content": {"func": function, "args": args, "kwds": keywords}}:
            return SimpleNamespace(func=inner(function), args=inner(args), keywords=inner(keywords))
        case {"__loader__": "FunctionNode", "__module__": "goodsim.edit.ngrams", "__class__": "ngrams"}:
            return ngrams
    return SimpleNamespace()  # asking it for anything fails, so nothing that needs it gets a stand-in
