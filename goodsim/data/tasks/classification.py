"""Targets that are classes."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np
from scipy import special

from goodsim.data.columns.numerals import MISSING, parse_number
from goodsim.data.columns.spellings import MAX_VALUES, codes_like_gaps, identity, label_array, unify
from goodsim.data.formats.table import Column, Table, folded, listed, quoted
from goodsim.data.spec import Dataset
from goodsim.data.tasks import Task
from goodsim.support.arrays import Floats, Ints, natural_order
from goodsim.support.errors import InputError
from goodsim.support.validation import encode_labels, require_probabilities

_YES, _NO = {"1.0", "true", "yes"}, {"0.0", "false", "no"}
#: A letter alone may stand for anything, such as a base, so these count only as a pair.
_INITIALS = ({"y", "n"}, {"t", "f"})
#: More different values than these are no classes, if some are fractions or most occur once.
_FEW_NUMBERS = 10
_FEW_CLASSES = 20
_MOST_NUMBERED = 30
_RARE = 1 / 3  # of the mean size of a class
_SAY_WHICH = (
    "To predict the numbers, pass --task regression (in a config, task: regression). "
    "If they are classes, pass --task classification (task: classification)."
)


class Classification(Task):
    default_metric = "accuracy"
    also_shown: tuple[str, ...] = ("roc_auc",)
    worst_loss = 1.0
    targets, measure = "classes", "accuracy"

    def validate(self, y: Any, n_rows: int, dataset: Dataset) -> np.ndarray:
        if (values := np.asarray(y)).dtype.kind == "f" and np.isfinite(values).all() and (values % 1).any():
            y = values.astype(str)  # as a file's would be, since scikit-learn takes no fractions for classes
        classes, codes = encode_labels(dataset, y, n_rows)
        return classes[codes]

    def read(
        self, table: Table, column: Column, dataset: Dataset, known: Collection[Any] = ()
    ) -> tuple[Table, np.ndarray]:
        missing = () if column.nominal else MISSING if dataset.missing is None else dataset.missing
        if dataset.missing is None and (codes := codes_like_gaps({*column.texts(), *map(str, known)}, missing)):
            raise InputError(
                f"{table.path}, column {quoted(column.name)}: {quoted(codes[0])} may be a class or a missing label. "
                f'To keep it as a class, pass --missing "". To leave its rows out, pass --missing {codes[0]} (in a '
                "config, missing)."
            )
        labels = label_array(unify(table, column, missing, dataset.match_case or column.nominal, known, strictly=True))
        if not (labelled := labels != "").any():
            raise InputError(f"{table.path}: column {quoted(column.name)} holds no labels. Fill it, or set target.")
        if not labelled.all():
            first = int(labelled.argmin())
            table.notify(
                f"left out {(~labelled).sum()} row(s) with no label in column {quoted(column.name)}, the first at "
                f"{table.unit} {table.lines[first]}. Set missing to change which cells count as empty."
            )
            table, labels = table.only(labelled), labels[labelled]
        if folded(labels[-1]) in ("total", "totals", "sum", "mean", "average") and (labels == labels[-1]).sum() == 1:
            raise InputError(f"{table.place(-1, column)}: {quoted(labels[-1])} looks like a row of totals. Remove it.")
        return table, labels

    def require_usable(self, table: Table, name: str, y: np.ndarray, dataset: Dataset) -> None:
        as_told = "task" in dataset.model_fields_set
        sizes = Counter(y.tolist())
        place = f"{table.path}, column {quoted(name)}"
        if len(sizes) < 2:
            raise InputError(f"{place}: it holds one class only, {quoted(y[0])}. Add another, or set target.")
        if not as_told and not table.named(name).nominal:
            _refuse_quantity(place, y)
        if len(sizes) > MAX_VALUES:
            raise InputError(
                f"{place}: {len(sizes)} different values are too many for classes, of which {MAX_VALUES} are the "
                "limit. Set target to the column of classes or, to predict numbers, pass --task regression."
            )
        if not as_told and len(sizes) > max(_FEW_CLASSES, len(y) / 2):
            raise InputError(
                f"{place}: {len(sizes)} different values in {len(y)} rows are too many for classes. "
                "Set target to the column of classes or, if this is it, pass --task classification."
            )
        for label in [label for label, size in sizes.items() if size == 1][:5]:
            line = table.lines[y.tolist().index(label)]
            table.notify(f"the class {quoted(label)} has one row only, at {table.unit} {line}. Check its spelling.")

    def require_presumable(self, place: str, y: np.ndarray) -> None:
        _refuse_quantity(place, y)

    def classes(self, y: np.ndarray) -> list[Any]:
        return np.unique(y).tolist()

    def rare_class(self, y: np.ndarray, weights: Floats | None) -> Any:
        sizes = np.bincount(self.strata(y), weights)
        return self.classes(y)[sizes.argmin()] if sizes.min() < _RARE * sizes.mean() else None

    def strata(self, y: np.ndarray) -> Ints:
        return np.unique(y, return_inverse=True)[1]

    def positive(self, y: np.ndarray, weights: Floats | None, named: Any) -> Any:
        """The `named` class; or else 1, true or yes; or else the rarer; or else the later. None unless of two."""
        values, codes = np.unique(y, return_inverse=True)
        if len(values) != 2:
            if named is None:
                return None
            raise InputError(f"positive: it picks one of two classes, and there are {len(values)}. Leave it out.")
        order = natural_order(values)[::-1]
        classes, sizes = values[order].tolist(), np.bincount(codes, weights)[order]
        if named is not None:
            return class_called("positive", named, classes)
        spellings = [identity(str(label), exact=False) for label in classes]
        affirming = {"y", "t"} if set(spellings) in _INITIALS else _YES
        return classes[min((0, 1), key=lambda at: (spellings[at] not in affirming, sizes[at]))]

    def require_numbers(self, fault: str) -> None:
        raise InputError(fault)

    def require_learnable(self, y: np.ndarray, y_training: np.ndarray) -> None:
        if (y == y[0]).all():
            others = y_training[y_training != y[0]]
            where = f'all rows of "{others[0]}" to validation or the test' if len(others) else "all others to the test"
            raise InputError(
                f'The split left only the class "{y[0]}" to fit on, and gave {where}. '
                "Add rows of the rare class, or hold fewer rows out."
            )

    def require_answers(self, name: str, model: Any, predicted: np.ndarray) -> None:
        if not hasattr(model, "classes_"):
            raise InputError(
                f"{name} has no classes_ after its fit. Set that to the sorted labels, as scikit-learn does."
            )

    def losses(self, y: np.ndarray, predicted: np.ndarray) -> Floats:
        return (predicted != y).astype(float)

    def guess(self, y: np.ndarray, weights: Floats) -> Any:
        classes, first, codes = np.unique(y, return_index=True, return_inverse=True)
        return classes[np.lexsort((first, -np.bincount(codes, weights)))[0]]

    def bound(self, losses: Floats, delta: float) -> float | None:
        return bound if len(losses) and (bound := binomial_bound(int(losses.sum()), len(losses), delta)) < 1 else None

    def figures(self, loss: float | None, guess_loss: float | None, bound: float | None) -> dict[str, Any]:
        accuracy, of_guess = (None if one is None else 1 - one for one in (loss, guess_loss))
        return {"accuracy": accuracy, "majority_accuracy": of_guess, "certificate": bound or 1.0}

    def shown(self, loss: float) -> str:
        return f"{1 - loss:.2%}"

    def shown_target(self, target: Any) -> str:
        return quoted(str(target))

    def guessing(self, guess: str | None) -> str:
        return f"{f'{quoted(guess)}, ' if guess else ''}the {self.baseline}"

    def promise(self, bound: float) -> str:
        return f"true error at most {np.ceil(bound * 1e4) / 1e4:.2%}"  # rounded up, so that it is still a bound

    def why_no_bound(self, delta: float) -> str:
        return "The held-out rows do not bound the true error."


def binomial_bound(n_errors: int, n: int, delta: float = 0.05) -> float:
    """Clopper and Pearson's limit: the error rate at which so few errors in n trials have probability δ."""
    require_probabilities(delta=delta)
    if not 0 <= n_errors <= n or n < 1:
        raise InputError(f"binomial_bound: {n_errors} errors in {n} trials cannot be. Give 0 ≤ n_errors ≤ n, n ≥ 1.")
    return 1.0 if n_errors == n else float(special.betainccinv(n_errors + 1, n - n_errors, delta))


def class_called(place: str, name: Any, classes: list[Any]) -> Any:
    for exact in (True, False):
        # YAML reads a bare yes or no as a bool.
        wanted = (_YES if name else _NO) if isinstance(name, bool) else {identity(str(name), exact)}
        if len(found := [label for label in classes if identity(str(label), exact) in wanted]) == 1:
            return found[0]
    raise InputError(f"{place}: {quoted(str(name))} is not a class. Give one of {listed(sorted(map(str, classes)))}.")


def _refuse_quantity(place: str, labels: np.ndarray) -> None:
    """Tell a price, an age or a count from classes that are merely numbered, where nobody said which it is."""
    counts = Counter(map(str, labels.tolist()))
    # A few words may stand among numbers, as "90+" does among ages.
    before, after = _around_digits(counts)
    numbers = [(_number(label.removeprefix(before).removesuffix(after)), size) for label, size in counts.items()]
    is_named = any(map(str.isalpha, before))
    found = sorted((number, size) for number, size in numbers if number is not None)
    if len(found) > max(_FEW_NUMBERS, 0.8 * len(counts)) and not _are_classes(np.array(found), is_named):
        raise InputError(
            f"{place}: {len(found)} different numbers in {len(labels)} rows are too many for classes, "
            f"and look like a quantity. {_SAY_WHICH}"
        )


def _around_digits(labels: Collection[str]) -> tuple[str, ...]:
    """The text that most of them have before and after their digits, such as the unit of "85 kg"."""
    around = Counter(found.groups() for label in labels if (found := re.fullmatch(r"(\D*)\d(?:.*\d)?(\D*)", label)))
    return max(around, key=around.__getitem__, default=("", ""))


def _number(label: str) -> float | None:
    """A leading zero makes a code."""
    text = label.strip("$€£¥% ")
    if text.isdecimal() and len(text) > 1 and text[0] == "0":
        return None
    return number if (number := parse_number(text)) is not None else parse_number(text, ",")


def _are_classes(found: np.ndarray, is_named: bool) -> bool:
    """Many classes are numbered from 0 or 1 with few gaps.

    Unless a word names them, as in "class 7", their sizes must also not die away as those of counts do.
    """
    numbers, sizes = found.T
    n = len(numbers)
    if (numbers != numbers.round()).any() or sizes.mean() < 2:
        return False
    if n <= _FEW_CLASSES:
        return True
    if numbers[0] not in (0, 1) or numbers[-1] > 1.2 * n:
        return False
    return is_named or bool(
        np.ptp(sizes) <= 1 or (n <= _MOST_NUMBERED and sizes[-(n // 5) :].mean() > sizes.mean() / 4)
    )
