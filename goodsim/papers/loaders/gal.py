"""The files and splits of the regression benchmark in Gal and Ghahramani (2016)."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from goodsim.support.arrays import Floats, Ints


def last_column_as_target(table: Path) -> tuple[Floats, Floats]:
    rows = np.loadtxt(table)
    return rows[:, :-1], rows[:, -1]


class GalSplits:
    """Twenty draws of a tenth of the rows for the test, one after another from one generator."""

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 20

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        generator, n_training = np.random.RandomState(1), int(0.9 * len(X) + 0.5)
        for _ in range(self.get_n_splits()):
            order = generator.permutation(len(X))
            yield order[:n_training], order[n_training:]
