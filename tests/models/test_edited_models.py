"""A model file that was edited by hand is refused when it is opened, or else works in every command."""

import io
import json
import random
import zipfile
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from commands import call

from goodsim import load_model
from goodsim.models.explaining import explain
from goodsim.support.errors import InputError
from goodsim.support.spreadsheets import as_text

SAMPLES = Path(__file__).parents[1] / "samples"
VALUES = [None, True, 0, -1, 1, 3, 999, 0.5, float("nan"), "", "x", "trees", "knn", [], {}, ["x"], {"list": []}]
ARRAY_EDITS = [
    lambda array: array[:-1],
    lambda array: array[:1],
    lambda array: array[:0],
    lambda array: array[..., :-1],
    lambda array: array[None],
    lambda array: array.ravel(),
    lambda array: np.concatenate([array, array]),
    lambda array: array.astype(str),
    lambda array: array.astype(bytes),
    lambda array: np.zeros_like(array),
    lambda array: np.append(array.ravel()[:-1], np.nan).reshape(array.shape),
    lambda array: np.append(array.ravel()[:-1], 999).reshape(array.shape),
]


class Opened:
    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.index = json.loads(archive.read("model.json"))
            self.arrays = [np.load(io.BytesIO(archive.read(f"{at}.npy"))) for at in range(self.index["n_arrays"])]
        self.schema, self.summary = self.index["schema"], self.index["summary"]
        self.classifier = self.index["state"]["tuple"][1]["state"]

    def change(self, name, edit):
        at = self.classifier[name]["array"]
        self.arrays[at] = edit(self.arrays[at])

    def save(self, path):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("model.json", json.dumps(self.index))
            for at, array in enumerate(self.arrays):
                np.save(buffer := io.BytesIO(), array)
                archive.writestr(f"{at}.npy", buffer.getvalue())
        return path


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def mutate(model, rng):
    """One edit, and its description."""
    if rng.random() < 0.25:
        at, edit = rng.randrange(len(model.arrays)), rng.randrange(len(ARRAY_EDITS))
        model.arrays[at] = ARRAY_EDITS[edit](np.atleast_1d(model.arrays[at]))
        return f"array {at}, edit {edit}"
    everywhere = list(places(model.index))
    own = [(model.classifier, key) for key in model.classifier]
    node, key = rng.choice(rng.choice([everywhere, own, list(places(model.schema)), list(places(model.summary))]))
    action = rng.choice(["delete", "copy", "repeat", "set", "set"])
    if action == "delete":
        del node[key]
        return f"deleted {key}"
    if action == "repeat" and isinstance(node, list):
        node.append(node[key])
        return f"repeated {node[key]}"
    source, other = rng.choice(everywhere)
    node[key] = deepcopy(source[other] if action == "copy" else rng.choice(VALUES))
    return f"{key} = {node[key]}"


def is_refused_or_works(path, rows):
    try:
        model = load_model(path)
    except InputError as error:
        assert str(error).startswith(str(path))
        return True
    assert "Held-out accuracy" in "\n".join(explain(model, 20))
    try:
        X = model.schema.encode(model.read(rows))
    except InputError:  # a column was renamed, which a user may well want
        return False
    assert len([as_text(label, is_label=True) for label in model.predict(X).tolist()]) == len(X)
    return False


@pytest.mark.parametrize("name", ["table", "words", "neighbors"])
def test_a_mutated_model_is_refused_on_opening_or_works(name, tmp_path):
    original, refusals = Opened(SAMPLES / f"{name}-v1.model"), []
    for seed in range(60):
        print(seed, mutate(model := deepcopy(original), random.Random(seed)))
        refusals.append(is_refused_or_works(model.save(tmp_path / "m.model"), SAMPLES / f"{name}-v1.csv"))
    assert 30 < sum(refusals) < 60


def tree(sizes):
    return {"class": "Tree", "state": {"labels": {"tuple": list("abc")}, "sizes": {"tuple": sizes}}}


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("svm-v3", lambda model: model.summary["findings"][0].update(loss=1.5), "a loss above 1"),
        ("svm-v3", lambda model: model.summary.update(task_name="regression"), "names a regressor"),
        ("table", lambda model: model.summary.update(accuracy=1.5), "loss: Input should be"),
        ("table", lambda model: model.summary.update(n_test=0), "n_rows: Input should be greater"),
        ("table", lambda model: model.summary.update(classifier="knn"), "no attribute"),
        ("table", lambda model: model.summary["prototypes"].pop(), "prototypes and .* weights"),
        ("table", lambda model: model.schema["features"].pop(), "other columns"),
        ("table", lambda model: model.schema["features"][0].update(name="weight"), "repeats a column"),
        ("table", lambda model: model.schema.update(kind="strings"), "says strings"),
        ("table", lambda model: model.index.pop("schema"), "missing or unknown: 'schema'"),
        ("table", lambda model: model.change("classes_", lambda classes: classes[:1]), "two or more"),
        ("words", lambda model: model.schema.update(features=[]), "0 columns"),
        ("words", lambda model: model.classifier.update(landmarks=tree([1, 9, 3])), "do not nest"),
        ("words", lambda model: model.classifier.update(landmarks=tree([1, 1, 2])), "do not match its nodes"),
        ("neighbors", lambda model: model.classifier.update(n_neighbors=0), "0 of 42 neighbours"),
        ("neighbors", lambda model: model.change("landmark_classes_", lambda votes: votes - 1), "unknown class"),
        ("neighbors", lambda model: model.change("landmarks_", lambda rows: rows[1:]), "differ in number"),
    ],
)
def test_parts_that_disagree_are_named(name, edit, message, tmp_path):
    edit(model := Opened(next(SAMPLES.glob(f"{name}*.model"))))
    with pytest.raises(InputError, match=f"m.model: it is damaged.*{message}"):
        load_model(model.save(tmp_path / "m.model"))


def test_the_commands_print_the_refusal(tmp_path):
    (model := Opened(SAMPLES / "words-v1.model")).summary["prototypes"].pop()
    path = model.save(tmp_path / "m.model")
    for command in (["explain", path], ["predict", path, SAMPLES / "words-v1.csv"]):
        assert "3 prototypes and 4 weights" in call(*command, succeeds=False).err
