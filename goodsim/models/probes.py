"""Made-up rows, on which a model is tested when it is opened. They resemble the training rows, and are none of them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from goodsim.edit.trees import Tree
from goodsim.landmarks.base import LandmarkModel
from goodsim.support.arrays import Floats

N_ROWS = 8
_ENOUGH_ROWS = 5000


def made_up(kind: str, X: np.ndarray) -> np.ndarray:
    rng = np.random.default_rng(0)
    if X.ndim == 2:
        return _numbers(X, N_ROWS, rng)
    make, taken = _MAKERS[kind](X, rng), set(map(str, X)) if kind != "series" else ()
    rows = [make() for _ in range(2 * N_ROWS)]
    return np.fromiter([row for row in rows if str(row) not in taken][:N_ROWS], dtype=object)


def of_pieces(classifier: LandmarkModel) -> np.ndarray:
    """A random row would match no piece, so these are made of the pieces."""
    pieces = classifier.landmarks_[:N_ROWS]
    rows: list[Any] = [piece.content for piece in pieces]
    if classifier.kind_ == "series":
        columns = [np.zeros(1), *(np.repeat(piece.content, piece.step) for piece in pieces)]
        rows = [np.tile(column[:, None], classifier.n_channels_) for column in columns]
    return np.fromiter(rows or [Tree.node("") if classifier.kind_ == "trees" else ""], dtype=object)


def _numbers(X: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Within a standard deviation of each column's mean, and within its range, since a method may need that."""
    known = np.ma.masked_invalid(X[:: 1 + len(X) // _ENOUGH_ROWS])
    mean, spread = known.mean(axis=0), known.std(axis=0)
    low, high = np.maximum(mean - spread, known.min(axis=0)), np.minimum(mean + spread, known.max(axis=0))
    return np.ma.filled(low + (high - low) * rng.random((count, X.shape[1])), np.nan)


def _median_length(items: Any) -> int:
    return max(1, int(np.median(list(map(len, items)))))


def _strings(X: np.ndarray, rng: np.random.Generator) -> Callable[[], str]:
    symbols, length = "".join(X) or " ", _median_length(X)
    return lambda: "".join(symbols[at] for at in rng.integers(len(symbols), size=length))


def _trees(X: np.ndarray, rng: np.random.Generator) -> Callable[[], Tree]:
    labels, size = [label for tree in X for label in tree.labels], _median_length(tree.labels for tree in X)

    def make() -> Tree:
        roots: list[Tree] = []
        for number, at in enumerate(rng.integers(len(labels), size=size), 1):
            first = 0 if number == size else max(0, len(roots) - int(rng.integers(3)))
            roots[first:] = [Tree.node(labels[at], roots[first:])]
        return roots[0]

    return make


def _series(X: np.ndarray, rng: np.random.Generator) -> Callable[[], Floats]:
    points, length = np.vstack(list(X)), _median_length(X)
    return lambda: _numbers(points, length, rng)


_MAKERS: dict[str, Callable[..., Callable[[], Any]]] = {"strings": _strings, "trees": _trees, "series": _series}
