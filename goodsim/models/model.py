"""A fitted classifier or regressor, with all that it needs to go from a file to the user's labels or numbers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, PositiveInt

from goodsim.classifiers.maps import as_landmarks
from goodsim.classifiers.neighbors import NeighborsClassifier
from goodsim.data.columns.features import Feature
from goodsim.data.formats.frames import is_frame, table_of
from goodsim.data.formats.table import Table, listed
from goodsim.data.schema import Schema
from goodsim.data.spec import Reading
from goodsim.data.tasks import Task, task_named, widest
from goodsim.explanations import Prototype
from goodsim.protocol.thresholds import Threshold, deciding
from goodsim.support.arrays import Floats, row_blocks
from goodsim.support.errors import InputError
from goodsim.support.model import Strict

ROWS_AT_ONCE = 2000
Size = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Bin(Strict):
    """Held-out rows whose probability of the positive class, or else of the likeliest, is from `low` to 0.1 more."""

    low: Size
    n_rows: Size
    #: How many the probabilities promise to be of that class, and how many are.
    n_expected: Size
    n_found: Size


class Finding(Strict):
    """What one sample of held-out rows shows. Its losses are means of the task's."""

    #: What repeated rows are taken for. Formats 1 and 2 left that "unchecked".
    reading: Literal["independent", "observations", "copies", "unchecked"]
    n_rows: PositiveInt
    loss: Size
    guess_loss: Size
    bound: Size | None
    is_like_chance: bool
    #: Rows by true class and then by answer, without zeros. Here and in a `Bin`, rows count by weights of mean 1.
    confusion: dict[str, dict[str, Size]] = {}
    #: Empty if the model gives no probabilities.
    calibration: list[Bin] = []


class Measure(Strict):
    """A further score on the held-out rows."""

    label: str
    value: float
    is_share: bool
    #: The class that it is about, if it depends on that.
    positive: str | None = None


class Summary(Strict):
    """How a model was fitted, and how it did. Each figure is the worse one of the `findings`."""

    task_name: str
    method: str
    classifier: str
    parameters: dict[str, Any]
    #: None if it was fitted in Python, and saved without its data.
    n_train: PositiveInt | None
    delta: Annotated[float, Field(gt=0, lt=1)]
    #: Of how many candidates the method was picked with a look at the held-out rows. Each gets that share of `delta`.
    picked_from: PositiveInt = 1
    converged: bool
    prototypes: list[Prototype]
    findings: list[Finding] = []
    measures: list[Measure] = []
    #: What the baseline always answers.
    guess: str | None = None
    #: Of two classes, the one that the calibration is about.
    positive: str | None = None
    threshold: Threshold | None = None

    @property
    def task(self) -> Task:
        return task_named(self.task_name)

    @property
    def worse(self) -> Finding | None:
        return max(self.findings, key=lambda finding: (finding.loss, -finding.n_rows), default=None)

    @property
    def bound(self) -> float | None:
        return widest([finding.bound for finding in self.findings])

    @property
    def n_test(self) -> int:
        return self.worse.n_rows if self.worse else 0

    @property
    def accuracy(self) -> float | None:
        return self._figures().get("accuracy")

    @property
    def majority_accuracy(self) -> float | None:
        return self._figures().get("majority_accuracy")

    @property
    def certificate(self) -> float:
        """The bound on a classifier's true error. One of 1 promises nothing."""
        return self._figures().get("certificate", 1.0)

    @property
    def errors(self) -> Any:
        """A regressor's `rmse`, `rmse_of_mean` and `radius`. A classifier has None."""
        return self._figures().get("errors")

    def _figures(self) -> dict[str, Any]:
        worse = self.worse
        return self.task.figures(worse.loss if worse else None, worse.guess_loss if worse else None, self.bound)


@dataclass(frozen=True)
class Model:
    """`features` is the fitted `FeatureMap`, or None. `probe` is a few made-up rows, to test a reload on."""

    schema: Schema
    features: Any
    classifier: Any
    summary: Summary
    probe: np.ndarray
    #: The training rows that can be read from it. None if they were not counted.
    n_rows_held: int | None

    def reading_from(self, column: str) -> "Model":
        """The same model, with its strings or trees under another name."""
        if not self.schema.reader.is_one_column:
            raise InputError(f"--column: this model reads {listed(self.schema.names)} by name. Rename the columns.")
        return replace(self, schema=self.schema.changed(features=[Feature(name=column)], positions=None))

    def read(self, path: Path | str, reading: Reading | None = None) -> Table:
        return self.schema.read(Path(path), reading)

    def predict_file(self, path: Path | str) -> np.ndarray:
        """A label for each row of a file, whose columns are matched by name."""
        return self.predict(self.schema.encode(self.read(path)))

    def predict(self, X: Any, on_rows: Callable[[int], None] = lambda count: None) -> np.ndarray:
        """A label or number for each row of a data frame with the user's columns, or of what `schema.encode` gave."""
        labels: list[np.ndarray] = []
        classifier = deciding(self.classifier, self.summary.threshold)
        for rows in self.blocks(X):
            labels.append(np.ravel(classifier.predict(rows)))
            on_rows(len(labels[-1]))
        return np.concatenate(labels)

    def predict_proba(self, X: Any) -> Floats:
        """For the same X, each row's probability of each of `classes_`."""
        self.summary.task.require_classes("predict_proba: this model predicts numbers, not classes. Use predict.")
        if not hasattr(self.classifier, "predict_proba"):
            raise InputError("predict_proba: this model gives no probabilities. Fit one with landmarks or k-NN.")
        return np.vstack([self.classifier.predict_proba(rows) for rows in self.blocks(X)])

    def shapley_values(self, X: Any) -> Floats:
        """For the same X, those of a landmark model of a table, in the order of `classifier.columns_.names`."""
        if self.summary.classifier != "landmarks":
            raise InputError("shapley_values: only learned landmarks give them. Fit a table with --method landmarks.")
        return self.classifier.shapley_values(np.concatenate(list(self.blocks(X))))

    @property
    def expected_value_(self) -> Any:
        return self.classifier.expected_value_

    @property
    def classes_(self) -> np.ndarray:
        return self.classifier.classes_

    def blocks(self, X: Any) -> Iterator[np.ndarray]:
        """The rows as the classifier takes them, a few at a time."""
        rows = self.schema.encode(self.schema.aligned(table_of(X))) if self._needs_encoding(X) else X
        return (self.mapped(rows[block]) for block in row_blocks(len(rows), 1, ROWS_AT_ONCE))

    def _needs_encoding(self, X: Any) -> bool:
        """Columns that had no names may come as an array, which is told from an encoded one by its width or text."""
        if is_frame(X) or not (self.schema.positions and self.schema.reader.has_spaces):
            return is_frame(X)
        return np.shape(X)[1:] != (len(self.schema.expanded),) or np.asarray(X).dtype.kind not in "biuf"

    def mapped(self, X: np.ndarray) -> np.ndarray:
        return X if self.features is None else self.features.transform(X)

    def response(self) -> np.ndarray:
        """Scores on the probe rows. They show whether the code that loads a model still computes what it did."""
        if not len(self.probe):
            return np.empty(0)
        classifier, rows = self.classifier, self.mapped(self.probe)
        if not hasattr(classifier, "classes_"):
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
