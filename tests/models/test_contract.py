"""The check for authors of similarities passes ours, and finds each kind of mistake."""

import sys

import numpy as np
import pytest

import goodsim
from goodsim import check_similarity
from goodsim.support.errors import InputError
from goodsim.support.imports import resolve, source_digest

KINDS = {
    "vectors": ["Cosine", "Gaussian", "LocalGaussian", "Sigmoid", "SLLC", "LMNN", "ITML"],
    "strings": ["Levenshtein", "GESL", "StochasticEdit", "NGrams", "Alignment", "EditKernel"],
    "series": ["DTW"],
    "trees": ["Levenshtein", "GESL", "NGrams"],
}


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind, names in KINDS.items() for name in names])
def test_the_shipped_similarities_keep_the_contract(kind, name):
    assert len(check_similarity(getattr(goodsim, name)(), kind)) == 8


def dot_with(**changes):
    members = {"fit": lambda self, X, y: self, "pairwise": lambda self, X, landmarks: X @ landmarks.T}
    return type("Mine", (), members | changes)()


def unit(X):
    with np.errstate(invalid="ignore"):
        return X / np.linalg.norm(X, axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({"pairwise": lambda self, X, landmarks: landmarks @ X.T}, "a row for each of X"),
        ({"pairwise": lambda self, X, landmarks: unit(X) @ unit(landmarks).T}, "finite"),
        ({"fit": lambda self, X, y: X.sort()}, "unchanged"),
        ({"pairwise": lambda self, X, landmarks: (X - X.mean(axis=0)) @ landmarks.T}, "other rows"),
        (
            {
                "seen": 0,
                "fit": lambda self, X, y: setattr(self, "seen", self.seen + len(X)),
                "pairwise": lambda self, X, landmarks: X @ landmarks.T / self.seen,
            },
            "fitting again",
        ),
        ({"factors": lambda self, X, landmarks: (2 * X, landmarks)}, "factors"),
        ({"unit_range": True, "pairwise": lambda self, X, landmarks: 2 + X @ landmarks.T}, "unit_range"),
        ({"fit": lambda self, X, y: y.astype(float)}, "text for labels"),
    ],
)
def test_each_mistake_is_named(changes, rule):
    assert check_similarity(dot_with())
    with pytest.raises(InputError, match=rule):
        check_similarity(dot_with(**changes))


def test_an_edit_to_a_module_that_the_users_file_imports_counts_as_an_edit(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    (tmp_path / "mine.py").write_text("from my_widths import WIDTH\n")
    (tmp_path / "my_widths.py").write_text("WIDTH = 1\n")
    name = f"{tmp_path / 'mine.py'}:WIDTH"
    before = source_digest(name)
    assert resolve(name) == 1
    (tmp_path / "unrelated.py").write_text("")
    assert source_digest(name) == before
    (tmp_path / "my_widths.py").write_text("WIDTH = 2\n")
    assert source_digest(name) != before
