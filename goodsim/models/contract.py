"""What the classifiers and the pipeline expect of a similarity, as a check that its author can run."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.base import clone

from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.data.kinds import Kind, kind_named
from goodsim.protocol.estimators import as_method
from goodsim.similarities.embedded import Embedded
from goodsim.similarities.function import FunctionSimilarity
from goodsim.support.arrays import Floats, dense
from goodsim.support.errors import InputError
from goodsim.support.likeness import ReversedError

_N_TRAIN, _N_NEW = 30, 7


def check_similarity(
    similarity: Any, kind: str = "vectors", *, returns: str | None = None, data: tuple[Any, Any] | None = None
) -> list[str]:
    """Try an unfitted similarity on small data of this kind. Returns the rules that it keeps.

    A transformer counts as a similarity. So does a function of two items, if `returns` is "distance" or "similarity".
    With `data`, the arrays (X, y), the trial is on rows of the two largest classes.

    Raises an InputError that lists every rule that it breaks.
    """
    reader = kind_named(kind)
    name = getattr(similarity, "__name__", type(similarity).__name__)
    if returns:
        similarity = FunctionSimilarity(similarity, returns)
        similarity._check_parameters()
    elif not isinstance(similarity, type):
        similarity = as_method(similarity)
    if isinstance(similarity, type) or not (hasattr(similarity, "fit") and hasattr(similarity, "pairwise")):
        raise InputError(f"{name} is not a similarity. Give an instance with fit(X, y) and pairwise(X, landmarks).")
    trial, faults = _Trial(similarity, *(_sample(reader) if data is None else _sample_of(*data))), []
    rules: dict[str, Callable[[], bool]] = {
        "pairwise(X, landmarks) has a row for each of X and a column for each landmark": trial.has_the_shape,
        "values are finite, also for equal, empty and unseen items": trial.is_finite,
        "fit and pairwise leave their arguments unchanged": trial.leaves_its_input,
        "a value does not depend on the other rows or landmarks in the call": trial.ignores_the_batch,
        "fitting again gives the same values (take a random_state, and keep nothing between fits)": trial.repeats,
        "factors, if offered, multiply to pairwise": trial.has_true_factors,
        "with unit_range set, training values are within [-1, 1]": trial.keeps_its_range,
        "it works in SparseLinearClassifier, with text for labels": trial.classifies,
    }
    other = "similarity" if returns == "distance" else "distance"
    direction = (
        f"it is a {returns}, as declared: it looks like a {other}, so set returns to {other}"
        if returns
        else "more alike items get greater values: it looks like a distance, so negate it"
    )
    for rule, holds in (rules | {direction: trial.rises_with_likeness}).items():
        try:
            if not holds():
                faults.append(f"- {rule}")
        except ReversedError:  # no rule can be tried, since fitting refuses it
            faults = [f"- {direction}"]
        except Exception as error:  # the user's code may raise anything
            faults += [f"- {rule} ({type(error).__name__}: {error})"] * (rule in rules)
    if faults:
        raise InputError("\n".join([f"{name} breaks these rules on {kind}. Mend it so that:", *faults]))
    return list(rules)


class _Trial:
    def __init__(self, similarity: Any, rows: np.ndarray, labels: np.ndarray) -> None:
        self.template = clone(similarity, safe=False)
        seeded = self.template.transformer if isinstance(self.template, Embedded) else self.template
        if getattr(seeded, "random_state", 0) is None:
            seeded.random_state = 0  # the pipeline passes a seed too
        self.X, self.y, self.new = rows[:-_N_NEW], labels[:-_N_NEW], rows[-_N_NEW:]

    def has_the_shape(self) -> bool:
        fitted = self._fitted()
        return all(_values(fitted, self.new[:n], self.X[:m]).shape == (n, m) for n, m in ((5, 3), (1, 4), (4, 1)))

    def is_finite(self) -> bool:
        everything = np.concatenate([self.X, self.new])
        return bool(np.isfinite(_values(self._fitted(), everything, everything)).all())

    def leaves_its_input(self) -> bool:
        X, y, new = deepcopy((self.X, self.y, self.new))
        fitted = clone(self.template, safe=False)
        fitted.fit(X, y)
        fitted.pairwise(new, X)
        return all(map(np.array_equal, (*X, y, *new), (*self.X, self.y, *self.new)))

    def ignores_the_batch(self) -> bool:
        fitted = self._fitted()
        whole = _values(fitted, self.new, self.X)
        by_row = np.vstack([_values(fitted, self.new[row : row + 1], self.X) for row in range(_N_NEW)])
        return _close(by_row, whole) and _close(_values(fitted, self.new, self.X[4:1:-1]), whole[:, 4:1:-1])

    def repeats(self) -> bool:
        used = clone(self.template, safe=False)
        used.fit(deepcopy(self.X[10:]), self.y[10:].copy())
        used.fit(deepcopy(self.X), self.y.copy())
        return _close(_values(used, self.new, self.X), _values(self._fitted(), self.new, self.X))

    def has_true_factors(self) -> bool:
        if not hasattr(fitted := self._fitted(), "factors"):
            return True
        left, right = fitted.factors(deepcopy(self.new), deepcopy(self.X))
        return _close(dense(left @ right.T), _values(fitted, self.new, self.X))

    def keeps_its_range(self) -> bool:
        fitted = self._fitted()
        return not getattr(fitted, "unit_range", False) or np.abs(_values(fitted, self.X, self.X)).max() <= 1 + 1e-9

    def rises_with_likeness(self) -> bool:
        """A dot product need not be greatest for an item and itself, but it is seldom least there."""
        K = _values(self._fitted(), self.X, self.X)
        return bool(np.mean((K.diagonal() <= K.min(axis=1) + 1e-7 * np.ptp(K)) & (np.ptp(K, axis=1) > 0)) < 0.9)

    def classifies(self) -> bool:
        model = SparseLinearClassifier(self.template).fit(deepcopy(self.X), self.y.copy())
        return model.predict(deepcopy(self.new)).shape == (_N_NEW,)

    def _fitted(self) -> Any:
        fitted = clone(self.template, safe=False)
        fitted.fit(deepcopy(self.X), self.y.copy())
        return fitted


def _values(fitted: Any, X: np.ndarray, landmarks: np.ndarray) -> Floats:
    return np.asarray(dense(fitted.pairwise(deepcopy(X), deepcopy(landmarks))), dtype=float)


def _close(first: Floats, second: Floats) -> bool:
    slack = 1e-7 * np.abs(second[np.isfinite(second)]).max(initial=0)
    return first.shape == second.shape and np.allclose(first, second, rtol=1e-6, atol=slack, equal_nan=True)


def _sample_of(X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Random rows of the two largest classes, by turns."""
    classes, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
    order, n = np.random.default_rng(0).permutation(len(codes)), _N_TRAIN + _N_NEW
    if len(classes) < 2 or len(X) != len(codes):
        raise InputError("The data has one class only, or not one label for each row. Give two classes or more.")
    first, second = (np.resize(order[codes[order] == code], n) for code in np.argsort(-sizes, kind="stable")[:2])
    rows = np.column_stack([first, second]).ravel()[:n]
    return np.asarray(X)[rows], classes[codes[rows]].astype(str)


def _sample(kind: Kind) -> tuple[np.ndarray, np.ndarray]:
    """Two classes with a duplicate. The last two rows are an empty item and one unlike any in training."""
    sides = np.arange(_N_TRAIN + _N_NEW) % 2
    rows = kind.sample(sides, np.random.default_rng(0))
    rows[2] = rows[0]
    return rows, np.array(["no", "yes"])[sides]
