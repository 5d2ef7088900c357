"""Array type names, and blocks of rows."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any  # a dense array or a SciPy sparse one

BLOCK_ENTRIES = 1 << 21


def row_blocks(n_rows: int, row_length: int, entries: int = BLOCK_ENTRIES) -> Iterator[slice]:
    """Slices of consecutive rows that hold about `entries` numbers each."""
    height = max(1, entries // max(1, row_length))
    for start in range(0, n_rows, height):
        yield slice(start, min(start + height, n_rows))


def shuffled(n: int, seed: int) -> Ints:
    """A permutation that is fixed for good, because RandomState's stream is frozen across NumPy releases.

    The salt parts it from the shuffle of a generator with the same seed, which it could otherwise undo.
    """
    return np.random.RandomState([int.from_bytes(b"good"), seed]).permutation(n)


def one_of_each(rows: Ints, codes: Ints, seed: int) -> Ints:
    """Of the rows that share a code, a random one. They may disagree on their target, and files are often sorted."""
    order = shuffled(len(rows), seed)
    return rows[np.sort(order[np.unique(codes[rows[order]], return_index=True)[1]])]


def dense(matrix: Matrix) -> Floats:
    return matrix.toarray() if hasattr(matrix, "toarray") else np.asarray(matrix)


def squared_row_norms(matrix: Matrix) -> Floats:
    if hasattr(matrix, "multiply"):
        return np.asarray(matrix.multiply(matrix).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", matrix, matrix)


def constant_columns(rows: Floats) -> Bools:
    """The columns whose values differ by rounding at most. Scaling would blow that up into a feature."""
    spread, size = np.ptp(rows, axis=0), np.abs(rows).max(axis=0)
    constant = spread <= 1e-12 * size
    for column in np.flatnonzero(~constant & ((spread <= 4e-7 * size) | (size < 1e-12))):
        values = rows[:, column]
        if size[column] < 1e-12:  # what a subtraction leaves of 0 is a few whole bits, unlike a tiny measurement
            constant[column] = np.allclose(values * 2.0**60, np.rint(values * 2.0**60), rtol=1e-13, atol=0)
        elif size[column] < 1e4:  # the last bits of single precision; larger numbers may be exact counts
            constant[column] = (values.astype(np.float32) == values).all()
    return constant


def natural_order(values: Any) -> Ints:
    """The order of distinct labels: by value if all are numbers, even if they are spelt as text, and else as text."""
    try:
        return np.argsort([float(value) for value in values], kind="stable")
    except (TypeError, ValueError):
        return np.argsort(np.array(list(map(str, values)), dtype=object), kind="stable")
