"""A landmark model of a table as an ONNX file, which predicts without goodsim."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from goodsim import __version__
from goodsim.data.columns.features import OTHER, Feature
from goodsim.data.formats.frames import table_of
from goodsim.data.formats.table import Table
from goodsim.landmarks.family import NOT_FOR_EXPORT
from goodsim.models.model import Model
from goodsim.support.errors import InputError
from goodsim.support.files import replacing, require_replaceable
from goodsim.support.tensors import Tensor

try:
    import onnx
    from google.protobuf.message import DecodeError
    from onnx import helper, numpy_helper
except ImportError:
    raise InputError("export needs the package onnx. Install it with `pip install onnx`.") from None

_PRODUCER, _OPSETS, _IR_VERSION = "goodsim", {"": 17, "ai.onnx.ml": 2}, 8
_FORMS = {"date": "days since 1970-01-01 00:00 UTC", "duration": "seconds", "%": "a share, so that 50% is 0.5"}


def export_model(model: Model, path: Path) -> dict[str, str]:
    """Returns what each input takes."""
    require_replaceable(path, _is_exported, "a model that goodsim exported")
    content = exported(model)
    with replacing(path) as temporary:
        temporary.write_bytes(content.SerializeToString())
    return {one.name: one.doc_string for one in content.graph.input}


def exported(model: Model) -> onnx.ModelProto:
    if model.summary.classifier != "landmarks":
        raise InputError(NOT_FOR_EXPORT)
    answers, features = _answers(model), model.schema.features
    taken, nodes, constants = set(model.schema.names), list[Any](), list[Any]()

    def unused(name: str) -> str:
        """Inputs, outputs and all between share one set of names, in which the user's columns come first."""
        while name in taken:
            name += "_"
        taken.add(name)
        return name

    def written(value: Any) -> str:
        if isinstance(value, Tensor):
            return node(value)
        constants.append(numpy_helper.from_array(np.asarray(value), unused(f"constant_{len(constants)}")))
        return constants[-1].name

    @cache
    def node(tensor: Tensor, name: str | None = None) -> str:
        if tensor.operator == "Input":
            return tensor.attributes["name"]
        inputs, name = list(map(written, tensor.arguments)), unused(name or f"step_{len(nodes)}")
        settings: dict[str, Any] = {key: _type(one) if key == "to" else one for key, one in tensor.attributes.items()}
        nodes.append(helper.make_node(tensor.operator, inputs, [name], **settings))
        return name

    inputs = [_declared(one.name, float if one.categories is None else str, (), _takes(one)) for one in features]
    outputs = [_declared(node(tensor.then("Identity"), name), *rest) for name, (tensor, *rest) in answers.items()]
    content = helper.make_model(
        helper.make_graph(nodes, "landmarks", inputs, outputs, constants),
        opset_imports=[helper.make_opsetid(*pair) for pair in _OPSETS.items()],
        ir_version=_IR_VERSION,
        producer_name=_PRODUCER,
        producer_version=__version__,
    )
    threshold = model.summary.threshold
    metadata = {
        "inputs": {one.name: one.doc_string for one in inputs},
        "outputs": {one.name: one.doc_string for one in outputs},
        "categories": {one.name: one.categories for one in features if one.categories is not None},
        "missing": model.schema.missing,
        "classes": model.classes_.tolist() if "score" in answers else None,
        "threshold": threshold and threshold.model_dump(),
    }
    helper.set_model_props(content, {key: json.dumps(value) for key, value in metadata.items()})
    return content


def inputs_of(model: Model, rows: Any) -> dict[str, np.ndarray]:
    """What the exported model takes, for a data frame or a `Table`. Categories stay the text that they are."""
    table = model.schema.aligned(rows if isinstance(rows, Table) else table_of(rows))
    X, columns = model.schema.encode(table), model.schema.columns
    return {
        one.name: X[:, span.start] if one.categories is None else np.array(table.named(one.name).texts(), object)
        for one, span in zip(columns.features, columns.spans, strict=True)
    }


def _answers(model: Model) -> dict[str, tuple[Any, ...]]:
    """Each output's tensor, its type, its shape for one row, and its meaning."""
    estimator, threshold = model.classifier, model.summary.threshold
    scores = estimator.fitted_.graph() @ np.atleast_2d(estimator.coef_).T + estimator.intercept_
    if not hasattr(estimator, "classes_"):
        return {"prediction": (scores.then("Squeeze", [1]), float, (), "the predicted number")}
    classes = np.array(model.classes_.tolist())
    if len(classes) == 2:
        score: Any = (scores.then("Squeeze", [1]), float, (), "the log odds of the second class")
        scores = scores * np.array([0.0, 1.0])
    else:
        score = (scores, float, classes.shape, "a score for each class")
    chances, winner = scores.then("Softmax", axis=1), scores.then("ArgMax", axis=1, keepdims=0)
    if threshold:
        at = list(map(str, model.classes_)).index(threshold.positive)
        winner = chances.then("Gather", at, axis=1).then("GreaterOrEqual", threshold.value).then("Where", at, 1 - at)
    return {
        "prediction": (Tensor("Gather", classes, winner), classes.dtype, (), "the predicted class"),
        "score": score,
        "probabilities": (chances, float, classes.shape, "the probability of each class"),
    }


def _takes(feature: Feature) -> str:
    if feature.categories is not None:
        unseen = f'"{OTHER}"' if feature.pools else "a gap"
        return f'text, spelt as in training; "" for a gap; any other category counts as {unseen}'
    what = _FORMS.get(feature.unit or feature.form, f"a number of {feature.unit}" if feature.unit else "a number")
    return f"{what}, as a double; NaN for a gap"


def _declared(name: str, dtype: Any, shape: tuple[int, ...], meaning: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, _type(dtype), ["rows", *shape], meaning)


def _type(dtype: Any) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


def _is_exported(path: Path) -> bool:
    try:
        return path.is_file() and onnx.load_model_from_string(path.read_bytes()).producer_name == _PRODUCER
    except DecodeError:
        return False
