"""Model files of earlier formats, rewritten on opening as the present one, which is all that other code knows."""

import io
import json
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any
from zipfile import ZipFile

import numpy as np

from goodsim.data.spellings import label_array
from goodsim.edit.ngrams import ngrams
from goodsim.models import foreign
from goodsim.models.portable import stand_in
from goodsim.models.state import OWN, Encoder, decode, shipped_classes

Json = dict[str, Any]

#: Fitted attributes that came after the first files of their class.
_ADDED: dict[str, Json] = {
    "NeighborsClassifier": {"vote_weights_": None},
    "LandmarkClassifier": {"kind_": "vectors"},
    "LandmarkClassifierCV": {"kind_": "vectors"},
}


def _from_1(index: Json, arrays: list[np.ndarray]) -> None:
    """Format 1 took the labels of trees as they were written."""
    if index["schema"]["kind"] == "trees":
        index["schema"]["verbatim"] = True


def _from_2(index: Json, arrays: list[np.ndarray]) -> None:
    """Format 2 held scikit-learn's own objects, and training rows that it neither needed nor counted."""
    index["state"], index["n_rows_held"] = _renewed(index["state"], arrays), None
    if index["summary"]["classifier"] == "landmarks":
        for landmark in index["summary"]["prototypes"]:
            landmark.update(place=None, label=None, content=None)
    index["summary"]["findings"] = _findings(index["summary"]) if index["summary"]["n_test"] else []


def _findings(summary: Json) -> list[Json]:
    """Those formats could count repeated observations once, so their figures hold only where no rows repeat."""
    if errors := summary.get("errors"):
        loss, guess_loss, bound = errors["rmse"] ** 2, errors["rmse_of_mean"] ** 2, errors["radius"]
    else:
        loss, guess_loss = 1 - summary["accuracy"], 1 - summary["majority_accuracy"]
        bound = summary["certificate"] if summary["certificate"] < 1 else None
    figures = {"n_rows": summary["n_test"], "loss": loss, "guess_loss": guess_loss, "bound": bound}
    return [{"reading": "unchecked", "is_like_chance": 0 < guess_loss <= loss, **figures}]


_STEPS: dict[int, Callable[[Json, list[np.ndarray]], None]] = {1: _from_1, 2: _from_2}


def migrate(index: Json, arrays: list[np.ndarray]) -> None:
    """Change what was read of a file, in place. The file itself stays as it is."""
    while step := _STEPS.get(index["version"]):
        step(index, arrays)
        index["version"] += 1


def _renewed(node: Any, arrays: list[np.ndarray]) -> Any:
    match node:
        case {"class": str(name)} if name.startswith(OWN):
            return node
        case {"class": "KernelPCA"}:
            return Encoder({}, arrays).encode(decode(node, arrays, shipped_classes()))
        case {"class": str(name), "state": dict(state)}:
            state = _ADDED.get(name, {}) | _renewed(state, arrays)
            if name.startswith("Landmark"):
                state.pop("landmarks_", None)
            if "classes_" in state and (labels := decode(state["classes_"], arrays, {})).dtype.kind == "U":
                # Each label had the room of the longest, and so would each prediction.
                state["classes_"] = Encoder({}, arrays).encode(label_array(labels.tolist()))
            return {"class": name, "state": state}
        case {"skops": {"array": int(number)}}:
            archive = foreign.archive_of(arrays[number])
            root = json.loads(archive.read("schema.json"))
            plain = stand_in(root["__class__"], _attributes(root, archive))
            return node if plain is None else Encoder({}, arrays).encode(plain)
        case dict():
            return {key: _renewed(part, arrays) for key, part in node.items()}
        case list():
            return [_renewed(part, arrays) for part in node]
    return node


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
