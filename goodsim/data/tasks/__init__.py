"""Tasks. A task knows what its targets are, how a prediction of them goes wrong, and how to say so.

Each is one file here, and a line in `TASKS`. A user's own is named by import string.
"""

from collections.abc import Collection, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from goodsim.data.formats.table import Column, Table
from goodsim.data.spec import TASKS, Dataset, SplitPolicy
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.figures import figure

if TYPE_CHECKING:
    from goodsim.data.kinds import Kind, Methods
    from goodsim.data.schema import Schema


class Queries(NamedTuple):
    """Searches of one list. A query wants the items that share its code."""

    #: The rows that the queries come from.
    rows: Ints
    queries: np.ndarray
    items: np.ndarray
    codes: Ints
    item_codes: Ints
    #: Each query's own place in the list, which is passed over, or else −1.
    own: Ints | None = None


class Task:
    """An experiment on a function's rows needs `default_metric`, `validate` and `losses`. `goodsim fit` also needs
    `read` and `guess`. It is shorter to derive from the shipped task that is most alike."""

    #: The score that chooses parameters unless the experiment names others. It is always recorded.
    default_metric: str
    #: Further scores that `fit` always shows, if the model can give them.
    also_shown: tuple[str, ...] = ()
    #: What its models answer with, "classes" or "numbers". Each kind of data has default methods for both.
    answers = "classes"
    #: What `linear` and `knn` stand for.
    predictors: Mapping[str, str] = MappingProxyType(
        {
            "linear": "goodsim.protocol.predictors.linear:Linear",
            "knn": "goodsim.protocol.predictors.neighbors:Neighbors",
        }
    )
    #: Whether a model is judged by how it orders a list, and not by its `losses` on independent rows.
    searches = False
    #: The loss of a prediction that could not be worse.
    worst_loss = np.inf
    #: Words for its targets, a model of them, what `guess` answers, and what `shown` makes of a loss.
    targets, role, baseline, measure = "targets", "classifier", "commonest training class", "loss"

    def __str__(self) -> str:
        return type(self).__name__.lower()

    def validate(self, y: Any, n_rows: int, dataset: Dataset) -> np.ndarray:
        """What a data set's function returned, as an array with a target for each example."""
        raise NotImplementedError

    def read(
        self, table: Table, column: Column, dataset: Dataset, known: Collection[Any] = ()
    ) -> tuple[Table, np.ndarray]:
        """A file's rows that have a target, and their targets. A test file gets the training file's as `known`."""
        raise InputError(f"task: {dataset.task} reads no files. Give it a method `read`, or give the data set a load.")

    def tables(
        self, dataset: Dataset, paths: Mapping[str, Path], kind: str | None
    ) -> "tuple[Schema, list[tuple[Table, np.ndarray]]] | None":
        """The training table and any test table with their targets, if a file is not examples beside a target."""
        return None

    def kind_for(self, kind: "Kind") -> "Kind":
        """What an example is, if the data holds this kind."""
        return kind

    def methods_for(self, kind: "Kind") -> "Methods":
        """What the commands run unless they are told otherwise."""
        if methods := kind.methods.get(self.answers):
            return methods
        raise InputError(
            f'{kind.name} names no methods that predict {self.answers}. Add "{self.answers}" to its `methods`.'
        )

    def further_scores(self, y: np.ndarray) -> tuple[str, ...]:
        return self.also_shown

    def arranged(self, examples: Any) -> Any:
        """The `Examples` that were read, with any groups that the task finds in them."""
        return examples

    def policy(self, given: SplitPolicy) -> SplitPolicy:
        """How rows are split, if the user asks for `given`."""
        if given.new_classes:
            raise InputError(f"new_classes: {self} cannot answer for a class that it never saw. Set task to retrieval.")
        return given

    def apart(self, examples: Any, roles: list[Ints]) -> list[Ints]:
        """The rows of each role, the test first, without those that would show one role an item of another."""
        return roles

    def listed(self, examples: Any) -> np.ndarray | None:
        """What held-out queries search, if that is not the held-out rows themselves."""
        return None

    def queries(self, X: np.ndarray, y: np.ndarray, among: np.ndarray | None) -> Queries:
        """Each distinct row searches the others for those with its target, if there are any."""
        from goodsim.data.kinds.pairs import numbered  # late: it brings scikit-learn, which `--help` does without

        distinct = np.unique(numbered(X)[1], return_index=True)[1]
        codes = np.unique(y[distinct], return_inverse=True)[1]
        own = np.flatnonzero(np.bincount(codes)[codes] > 1)
        return Queries(distinct[own], X[distinct[own]], X[distinct], codes[own], codes, own)

    def require_usable(self, table: Table, name: str, y: np.ndarray, dataset: Dataset) -> None:
        """Refuse the targets `y` of the column `name` if nothing can be learnt from them."""

    def require_presumable(self, place: str, y: np.ndarray) -> None:
        """Refuse a function's targets that look like another task's, when the user named none."""

    def classes(self, y: np.ndarray) -> list[Any]:
        """The classes among these targets, in order. Targets such as numbers have none."""
        return []

    def rare_class(self, y: np.ndarray, weights: Floats | None) -> Any:
        """A class so rare that the default metric hardly notices whether it is found, or None."""

    def strata(self, y: np.ndarray) -> Ints:
        """A number for each row. A stratified split keeps the share of each number."""
        raise InputError(f"split.stratify: {type(self).__name__} has no classes to keep in proportion. Leave it out.")

    def positive(self, y: np.ndarray, weights: Floats | None, named: Any) -> Any:
        """The class that scores such as recall are about, if there is one. `named` is the user's choice, or None."""
        if named is not None:
            raise InputError(f"positive: {type(self).__name__} has no classes to choose from. Leave it out.")

    def require_classes(self, fault: str) -> None:
        """Asked by whatever works on classes only. A task that it does not suit raises the `fault`."""

    def require_numbers(self, fault: str) -> None:
        """Asked by whatever works on numbers only. A task that it does not suit raises the `fault`."""

    def method_keys(self, method: Any) -> dict[str, Any]:
        """The keys of a config's method that replace its others on this task."""
        return {}

    def require_learnable(self, y: np.ndarray, y_training: np.ndarray) -> None:
        """Refuse the targets `y` that a split left for fitting, out of all training targets."""

    def rounded(self, score: float) -> float:
        """A validation score without its last digits, so that the order of a sum breaks no tie."""
        return round(score, 12)

    def require_answers(self, name: str, model: Any, predicted: np.ndarray) -> None:
        """Refuse to save the `model` of the method `name`, if it or its held-out answers are of no use."""

    def losses(self, y: np.ndarray, predicted: np.ndarray) -> Floats:
        """How wrong each prediction is."""
        raise NotImplementedError

    def guess(self, y: np.ndarray, weights: Floats) -> Any:
        """The baseline: the best answer for a model that ignores the rows."""
        raise NotImplementedError

    def bound(self, losses: Floats, delta: float) -> float | None:
        """What the losses of independent held-out rows prove with probability 1 − δ, if anything. Less is better."""
        return None

    def interval(self, predicted: np.ndarray, bound: float | None) -> tuple[np.ndarray, np.ndarray]:
        """The ends between which the certificate puts each true target."""
        raise InputError(f"--interval: this model predicts {self.answers}, not numbers. Use --probabilities.")

    def figures(self, loss: float | None, guess_loss: float | None, bound: float | None) -> dict[str, Any]:
        """What a model's summary offers under the task's own names."""
        return {}

    def shown(self, loss: float) -> str:
        """A mean loss, as the `measure` that people know."""
        return figure(loss)

    def shown_target(self, target: Any) -> str:
        return str(target)

    def guessing(self, guess: str | None) -> str:
        return f"the {self.baseline}"

    def promise(self, bound: float) -> str:
        return f"the mean {self.measure} is at most {bound}"

    def why_no_bound(self, delta: float) -> str:
        return f"The held-out rows do not bound the {self.measure}."


def widest(bounds: list[float | None]) -> float | None:
    """The certificate, from a bound for each reading of repeated rows. It holds whichever reading is right."""
    known = [bound for bound in bounds if bound is not None]
    return max(known) if known and len(known) == len(bounds) else None


def task_named(name: str) -> Task:
    return TASKS.subclass(name, Task)()


def task_of(dataset: Dataset) -> Task:
    """The data set's task, if that suits the rest of its entry."""
    task = task_named(dataset.task)
    if dataset.files and not dataset.load:
        task.require_classes(f"{task} takes one file with a column of targets, and several files are classes.")
    task.policy(dataset.split)
    if dataset.split.stratify:
        task.require_classes(f"{task} has no classes to keep in proportion, so leave stratify out.")
    return task
