"""What the classifiers and the pipeline expect of a similarity, as a check that its author can run."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.base import clone

from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.edit.notation import parse_tree
from goodsim.support.arrays import Floats, dense
from goodsim.support.errors import InputError
from goodsim.support.validation import require_choice

_N_TRAIN, _N_NEW = 30, 7


def check_similarity(similarity: Any, kind: str = "vectors") -> list[str]:
    """Try an unfitted similarity on small data of this kind. Returns the rules that it keeps.

    Raises an InputError that lists every rule that it breaks.
    """
    require_choice(similarity, "kind", kind, ("vectors", "strings", "trees"))
    name = getattr(similarity, "__name__", type(similarity).__name__)
    if isinstance(similarity, type) or not (hasattr(similarity, "fit") and hasattr(similarity, "pairwise")):
        raise InputError(f"{name} is not a similarity. Give an instance with fit(X, y) and pairwise(X, landmarks).")
    trial, faults = _Trial(similarity, kind), []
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
    for rule, holds in rules.items():
        try:
            if not holds():
                faults.append(f"- {rule}")
        except Exception as error:  # the user's code may raise anything
            faults.append(f"- {rule} ({type(error).__name__}: {error})")
    if faults:
        raise InputError("\n".join([f"{name} breaks these rules on {kind}. Mend it so that:", *faults]))
    return list(rules)


class _Trial:
    def __init__(self, similarity: Any, kind: str) -> None:
        self.template = clone(similarity, safe=False)
        if getattr(self.template, "random_state", 0) is None:
            self.template.random_state = 0  # the pipeline passes a seed too
        rows, labels = _sample(kind)
        self.X, self.y, self.new = rows[:_N_TRAIN], labels[:_N_TRAIN], rows[_N_TRAIN:]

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
        return all(map(np.array_equal, (X, y, new), (self.X, self.y, self.new)))

    def ignores_the_batch(self) -> bool:
        fitted = self._fitted()
        whole = _values(fitted, self.new, self.X)
        by_row = np.vstack([_values(fitted, self.new[row : row + 1], self.X) for row in range(_N_NEW)])
        return _close(by_row, whole) and _close(_values(fitted, self.new, self.X[4:1:-1]), whole[:, 4:1:-1])

    def repeats(self) -> bool:
        used = clone(self.template, safe=False)
        used.fit(self.X[10:].copy(), self.y[10:].copy())
        used.fit(self.X.copy(), self.y.copy())
        return _close(_values(used, self.new, self.X), _values(self._fitted(), self.new, self.X))

    def has_true_factors(self) -> bool:
        if not hasattr(fitted := self._fitted(), "factors"):
            return True
        left, right = fitted.factors(self.new.copy(), self.X.copy())
        return _close(dense(left @ right.T), _values(fitted, self.new, self.X))

    def keeps_its_range(self) -> bool:
        fitted = self._fitted()
        return not getattr(fitted, "unit_range", False) or np.abs(_values(fitted, self.X, self.X)).max() <= 1 + 1e-9

    def classifies(self) -> bool:
        model = SparseLinearClassifier(self.template).fit(self.X.copy(), self.y.copy())
        return model.predict(self.new.copy()).shape == (_N_NEW,)

    def _fitted(self) -> Any:
        fitted = clone(self.template, safe=False)
        fitted.fit(self.X.copy(), self.y.copy())
        return fitted


def _values(fitted: Any, X: np.ndarray, landmarks: np.ndarray) -> Floats:
    return np.asarray(dense(fitted.pairwise(X.copy(), landmarks.copy())), dtype=float)


def _close(first: Floats, second: Floats) -> bool:
    slack = 1e-7 * np.abs(second[np.isfinite(second)]).max(initial=0)
    return first.shape == second.shape and np.allclose(first, second, rtol=1e-6, atol=slack, equal_nan=True)


def _sample(kind: str) -> tuple[np.ndarray, np.ndarray]:
    """Two classes with a duplicate. The last two rows are an empty item and one unlike any in training."""
    generator, n = np.random.default_rng(0), _N_TRAIN + _N_NEW
    sides = np.arange(n) % 2
    rows: np.ndarray
    if kind == "vectors":
        rows = generator.normal(sides[:, None] - 0.5, size=(n, 4)) / 8
        rows[-2], rows[-1] = 0, 2
    else:
        words = ["".join(generator.choice(list("abcd"[side : side + 3]), generator.integers(2, 7))) for side in sides]
        words[-2:] = ["", "xyé"]
        trees = (parse_tree("{r" + "".join(f"{{{letter}}}" for letter in word) + "}") for word in words)
        rows = np.fromiter(words if kind == "strings" else trees, dtype=object)
    rows[2] = rows[0]
    return rows, np.array(["no", "yes"])[sides]
