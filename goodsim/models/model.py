"""A fitted classifier or regressor, with all that it needs to go from a file to the user's labels or numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from goodsim.classifiers.maps import as_landmarks
from goodsim.classifiers.neighbors import NeighborsClassifier
from goodsim.data.formats.table import Table, listed
from goodsim.data.schema import Feature, Schema
from goodsim.data.spec import Reading
from goodsim.support.arrays import row_blocks
from goodsim.support.errors import InputError
from goodsim.support.model import Strict

ROWS_AT_ONCE = 2000
Size = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Prototype(Strict):
    """A training row that the classifier compares with, or a learned landmark, which is saved without any row."""

    place: str | None = None
    label: str | None = None
    content: str | None = None
    # Of a learned landmark:
    speaks_for: str | None = None
    weight: float | None = None
    attends_to: str | None = None
    n_covered: int | None = None
    # Of a piece: how common it is in its class and elsewhere.
    shares: tuple[float, float] | None = None


class Errors(Strict):
    """Of a regressor, on its held-out rows. `radius` is that of the conformal interval, if those rows give one."""

    rmse: Size | None = None
    rmse_of_mean: Size | None = None
    radius: Size | None = None


class Finding(Strict):
    """What one sample of held-out rows shows. Losses are means: of errors in classes, of squared errors in numbers."""

    #: What repeated rows are taken for. Formats 1 and 2 left that "unchecked".
    reading: Literal["independent", "observations", "copies", "unchecked"]
    n_rows: int
    loss: Size
    guess_loss: Size
    bound: Size | None
    is_like_chance: bool


class Summary(Strict):
    """Each figure is the worse one of the `findings`. With no test rows, the accuracies are None.

    A certificate of 1 promises nothing.
    """

    method: str
    classifier: str
    parameters: dict[str, Any]
    n_train: int
    n_test: int
    accuracy: float | None
    majority_accuracy: float | None
    delta: float
    certificate: float
    converged: bool
    prototypes: list[Prototype]
    #: Only a regressor has these, and it has no accuracies.
    errors: Errors | None = None
    findings: list[Finding] = []
    #: What the baseline always answers.
    guess: str | None = None


@dataclass(frozen=True)
class Model:
    """`features` is the fitted `FeatureMap`, or None. `probe` is a few made-up rows, to test a reload on."""

    schema: Schema
    features: Any
    classifier: Any
    summary: Summary
    probe: np.ndarray
    #: The training rows that can be read from it. None if it was saved in a format that did not count them.
    n_rows_held: int | None

    def reading_from(self, column: str) -> "Model":
        """The same model, with its strings or trees under another name."""
        if self.schema.kind in ("vectors", "matrix"):
            raise InputError(f"--column: this model reads {listed(self.schema.names)} by name. Rename the columns.")
        changes = {"features": [Feature(name=column)], "positions": None}
        return replace(self, schema=self.schema.model_copy(update=changes))

    def read(self, path: Path | str, reading: Reading | None = None) -> Table:
        return self.schema.read(Path(path), reading)

    def predict_file(self, path: Path | str) -> np.ndarray:
        """A label for each row of a file, whose columns are matched by name."""
        return self.predict(self.schema.encode(self.read(path)))

    def predict(self, X: np.ndarray, on_rows: Callable[[int], None] = lambda count: None) -> np.ndarray:
        """A label for each row that `schema.encode` gave."""
        labels: list[np.ndarray] = []
        for block in row_blocks(len(X), 1, ROWS_AT_ONCE):
            labels.append(np.ravel(self.classifier.predict(self.mapped(X[block]))))
            on_rows(len(labels[-1]))
        return np.concatenate(labels)

    def mapped(self, X: np.ndarray) -> np.ndarray:
        return X if self.features is None else self.features.transform(X)

    def response(self) -> np.ndarray:
        """Scores on the probe rows. They show whether the code that loads a model still computes what it did."""
        if not len(self.probe):
            return np.empty(0)
        classifier, rows = self.classifier, self.mapped(self.probe)
        if self.summary.errors:
            return np.asarray(classifier.predict(rows), dtype=float)
        if isinstance(classifier, NeighborsClassifier):  # its votes would hide a small change of the similarity
            return np.asarray(
                classifier.similarity_.pairwise(rows, as_landmarks(classifier.similarity_, rows)), dtype=float
            )
        if hasattr(classifier, "decision_function"):
            return np.asarray(classifier.decision_function(rows), dtype=float)
        if hasattr(classifier, "predict_proba"):
            return np.asarray(classifier.predict_proba(rows), dtype=float)
        return np.equal.outer(np.asarray(classifier.predict(rows), dtype=object), classifier.classes_).astype(float)
