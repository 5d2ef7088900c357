"""scikit-learn's objects that have no stand-in in `portable`, such as those of a user's method.

skops stores them, and builds only types that it or this file lists. It is imported late, since it imports all of
scikit-learn.
"""

import io
import warnings
from typing import Any
from zipfile import ZipFile

import numpy as np
from sklearn.exceptions import InconsistentVersionWarning

from goodsim.support.errors import InputError

MAX_BYTES = 2_000_000_000
_TREE = "sklearn.tree._tree.Tree"
_BOOSTED_TREE = "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor"
#: Beside scikit-learn's public estimators and NumPy's arrays, which skops trusts.
TRUSTED = [
    _TREE,
    _BOOSTED_TREE,
    "functools.partial",
    "goodsim.edit.ngrams.ngrams",
    "numpy.dtype",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
    "sklearn.utils._bunch.Bunch",
]


def is_foreign(value: Any) -> bool:
    return type(value).__module__.startswith("sklearn.") or isinstance(value, np.random.RandomState)


def packed(value: Any, place: str) -> np.ndarray:
    """The object as bytes. One that would not open again is refused now."""
    from skops import io as skops
    from skops.io.exceptions import UnsupportedTypeException

    try:
        content = skops.dumps(value)
        others = sorted(set(skops.get_untrusted_types(data=content)) - set(TRUSTED))
    except UnsupportedTypeException:
        others = [type(value).__name__]
    if others:
        way_out = "Set its algorithm to brute" if "sklearn.neighbors" in " ".join(others) else "Choose another method"
        raise InputError(f"{place} holds {others[-1]}, which a model file cannot hold safely. {way_out}.")
    return np.frombuffer(content, np.uint8)


def archive_of(array: np.ndarray) -> ZipFile:
    archive = ZipFile(io.BytesIO(array.tobytes()))
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise ValueError("a part is too large")
    return archive


def unpacked(array: np.ndarray) -> Any:
    from skops import io as skops

    archive_of(array)
    # A model is tested on opening, so another version is no news unless that fails.
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        value = skops.loads(array.tobytes(), trusted=TRUSTED)
    _require_sound(value, 0, set())
    return value


def _require_sound(value: Any, n_features: int, seen: set[tuple[int, int]]) -> None:
    """The compiled code of trees and SVMs trusts its arrays, and would read outside them."""
    from sklearn.svm._base import BaseLibSVM

    if (id(value), n_features) in seen:
        return
    seen.add((id(value), n_features))
    name, parts = f"{type(value).__module__}.{type(value).__name__}", []
    if name == _TREE:
        nodes = value.__getstate__()["nodes"]
        _require_tree(
            nodes["left_child"] == -1, nodes["left_child"], nodes["right_child"], nodes["feature"], n_features
        )
    elif name == _BOOSTED_TREE:
        nodes = value.nodes
        _require_tree(nodes["is_leaf"] != 0, nodes["left"], nodes["right"], nodes["feature_idx"], n_features)
        if (nodes["bitset_idx"][nodes["is_categorical"] != 0] >= len(value.raw_left_cat_bitsets)).any():
            raise ValueError("a tree splits on categories that it lacks")
    elif isinstance(value, BaseLibSVM) and "support_" in vars(value):
        _require_support(value)
    elif isinstance(value, dict):
        parts = list(value.values())
    elif isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.dtype.hasobject):
        parts = list(value.flat if isinstance(value, np.ndarray) else value)
    elif is_foreign(value) and hasattr(value, "__dict__"):
        own = vars(value).get("n_features_in_", n_features)
        # An ensemble hands its rows to its trees unchecked.
        n_features = min(own, n_features) if "tree_" in vars(value) and n_features else own
        parts = list(vars(value).values())
    for part in parts:
        _require_sound(part, n_features, seen)


def _require_tree(is_leaf: np.ndarray, left: np.ndarray, right: np.ndarray, feature: np.ndarray, width: int) -> None:
    inner = np.flatnonzero(~is_leaf)
    children, columns = np.array([left[inner], right[inner]]), feature[inner]
    leads_down = len(is_leaf) and ((inner < children) & (children < len(is_leaf))).all()
    if not leads_down or ((columns < 0) | (columns >= width)).any():
        raise ValueError("a tree points outside its nodes or columns")


def _require_support(svm: Any) -> None:
    n_vectors, n_classes = len(svm.support_), len(svm._n_support)
    n_pairs = n_classes * (n_classes - 1) // 2
    if svm.kernel == "precomputed":
        is_within = ((svm.support_ >= 0) & (svm.support_ < svm.shape_fit_[0])).all()
    else:
        is_within = svm.support_vectors_.shape == (n_vectors, svm.n_features_in_)
    n_counted = svm._n_support[0] if "svr" in svm._impl else svm._n_support.sum()  # an SVR lists its count twice
    shapes = (svm._dual_coef_.shape, len(svm._intercept_), n_counted, (svm._n_support >= 0).all())
    has_odds = len(svm._probA) == len(svm._probB) and len(svm._probA) in (0, n_pairs)
    if not (is_within and has_odds and shapes == ((n_classes - 1, n_vectors), n_pairs, n_vectors, True)):
        raise ValueError("an SVM's support vectors and weights do not match")
