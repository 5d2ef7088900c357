"""Two tables about the same items, side by side."""

from pathlib import Path

import numpy as np

from goodsim.data.labelled import read_labelled
from goodsim.data.spec import Dataset
from goodsim.support.errors import InputError


def side_by_side(first: Path, second: Path) -> tuple[np.ndarray, np.ndarray]:
    """Each table has its classes in the last column, and its rows in the same order."""
    one, other = (
        read_labelled(Dataset.model_validate({"file": {"path": str(path)}}), {"file": path}, "vectors")
        for path in (first, second)
    )
    if not np.array_equal(one.y, other.y):
        raise InputError(f"{first} and {second} differ in their classes. Give the same items in the same order.")
    return np.hstack([one.X, other.X]), one.y
