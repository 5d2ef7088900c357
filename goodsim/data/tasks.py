"""Tasks. A task knows what its targets are, and how a prediction of them goes wrong."""

from typing import Any

import numpy as np

from goodsim.data.positive import positive_class
from goodsim.data.spec import TASKS, Dataset
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError
from goodsim.support.targets import numeric_targets
from goodsim.support.validation import encode_labels


class Task:
    #: The score that chooses parameters unless the experiment names others. It is always recorded.
    default_metric: str
    #: Whether `linear` and `knn` stand for regressors, and the records hold no accuracy.
    predicts_numbers = False

    def validate(self, y: Any, n_rows: int, dataset: Dataset) -> np.ndarray:
        """What a data set's function returned, as an array with a target for each example."""
        raise NotImplementedError

    def losses(self, y: np.ndarray, predicted: np.ndarray) -> Floats:
        """How wrong each prediction is."""
        raise NotImplementedError

    def strata(self, y: np.ndarray) -> Ints:
        """A number for each row. A stratified split keeps the share of each number."""
        raise InputError(f"split.stratify: {type(self).__name__} has no classes to keep in proportion. Leave it out.")

    def positive(self, y: np.ndarray, weights: Floats | None, named: Any) -> Any:
        """The class that scores such as recall are about, if there is one. `named` is the user's choice, or None."""
        if named is not None:
            raise InputError(f"positive: {type(self).__name__} has no classes to choose from. Leave it out.")

    def require_learnable(self, y: np.ndarray, y_training: np.ndarray) -> None:
        """Refuse the targets `y` that a split left for fitting, out of all training targets."""


class Classification(Task):
    default_metric = "accuracy"

    def validate(self, y: Any, n_rows: int, dataset: Dataset) -> np.ndarray:
        if (values := np.asarray(y)).dtype.kind == "f" and np.isfinite(values).all() and (values % 1).any():
            y = values.astype(str)  # as a file's would be, since scikit-learn takes no fractions for classes
        classes, codes = encode_labels(dataset, y, n_rows)
        return classes[codes]

    def losses(self, y: np.ndarray, predicted: np.ndarray) -> Floats:
        return (predicted != y).astype(float)

    def strata(self, y: np.ndarray) -> Ints:
        return np.unique(y, return_inverse=True)[1]

    def positive(self, y: np.ndarray, weights: Floats | None, named: Any) -> Any:
        return positive_class(y, weights, named)

    def require_learnable(self, y: np.ndarray, y_training: np.ndarray) -> None:
        if (y == y[0]).all():
            others = y_training[y_training != y[0]]
            where = f'all rows of "{others[0]}" to validation or the test' if len(others) else "all others to the test"
            raise InputError(
                f'The split left only the class "{y[0]}" to fit on, and gave {where}. '
                "Set split.stratify, or add rows of the rare class."
            )


class Regression(Task):
    default_metric = "neg_root_mean_squared_error"
    predicts_numbers = True

    def validate(self, y: Any, n_rows: int, dataset: Dataset) -> np.ndarray:
        return numeric_targets("y", y, n_rows)

    def losses(self, y: np.ndarray, predicted: np.ndarray) -> Floats:
        return (predicted - y) ** 2


def task_named(name: str) -> Task:
    return TASKS.subclass(name, Task)()
