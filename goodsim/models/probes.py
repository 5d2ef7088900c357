"""Made-up rows, on which a model is tested when it is opened. They resemble the training rows, and are none of them."""

from typing import Any

import numpy as np

from goodsim.data.kinds import kind_named
from goodsim.edit.trees import Tree
from goodsim.landmarks.base import LandmarkModel

N_ROWS = 8


def made_up(kind: str, X: np.ndarray) -> np.ndarray:
    return kind_named(kind).made_up(X, N_ROWS, np.random.default_rng(0))


def of_pieces(classifier: LandmarkModel) -> np.ndarray:
    """A random row would match no piece, so these are made of the pieces."""
    pieces = classifier.landmarks_[:N_ROWS]
    rows: list[Any] = [piece.content for piece in pieces]
    if classifier.kind_ == "series":
        columns = [np.zeros(1), *(np.repeat(piece.content, piece.step) for piece in pieces)]
        rows = [np.tile(column[:, None], classifier.n_channels_) for column in columns]
    return np.fromiter(rows or [Tree.node("") if classifier.kind_ == "trees" else ""], dtype=object)
