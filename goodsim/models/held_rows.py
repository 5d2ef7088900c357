"""Which training rows a fitted model holds. They are looked for in its state, so that this is true of any method."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.preprocessing import scale

from goodsim.classifiers.ngram_counts import SEPARATOR
from goodsim.edit.trees import Tree
from goodsim.landmarks.base import LandmarkModel
from goodsim.landmarks.short.model import ShortLandmarks
from goodsim.landmarks.tables import TableFamily
from goodsim.protocol.feature_map import FeatureMap
from goodsim.support.arrays import Bools, Floats, Ints, Matrix, dense

_PACKAGES = ("builtins", "functools", "goodsim", "numpy", "scipy", "sklearn")
_ROUNDING = 1e-6  # of a column's largest value; single precision stays within it
_SKETCH_WIDTH = 8
# A point gives a row away if the next row is this many times as far. With fewer columns, that happens by chance.
_TIMES_NEARER, _FEWEST_COLUMNS = 15, 4


def held_rows(features: Any, classifier: Any, X: np.ndarray, fitted_on: Ints) -> Bools:
    """For each training row, whether it is there, raw or mapped. The classifier saw the rows `fitted_on`."""
    parts = list(_parts([features, classifier], set()))
    arrays, held = list(_arrays(parts)), np.zeros(len(X), bool)
    if X.ndim == 1 or X.dtype.hasobject:  # items, or pairs of them
        stored = {*_items(parts), *(_identity(one) for array in arrays for one in _possible_series(array))}
        held |= [all(_identity(item) in stored for item in row) for row in X.reshape(len(X), -1)]
    own = [part for part in parts if type(part).__module__.partition(".")[0] not in _PACKAGES]
    for image in _images(features, classifier, X):
        held |= _found(image, arrays)
        if own and not sparse.issparse(image):
            held |= _found(scale(image.astype(float)), arrays)  # a user's code may standardise by hand
    # A user's code may map rows in any way, but it then keeps a line for each.
    shapes = [array.shape for array in _arrays(list(_parts(own, set())))]
    held[fitted_on] |= any(shape[0] == len(fitted_on) and np.prod(shape[1:]) > 1 for shape in shapes)
    return held


def _parts(value: Any, seen: set[int]) -> Iterator[Any]:
    """The value, and all that it holds at any depth."""
    if id(value) not in seen and not isinstance(value, type | ModuleType):
        seen.add(id(value))
        yield value
        for member in _members(value):
            yield from _parts(member, seen)


def _members(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | set):
        return list(value)
    if isinstance(value, np.ndarray):
        return list(value.flat) if value.dtype.hasobject else []
    if isinstance(value, TableFamily):  # a landmark's shares, such as 1, 0, 0, would equal a row of answers by chance
        return [member for name, member in vars(value).items() if name != "attention"]
    # So would the column numbers of short landmarks, which are conditions and no points.
    has_none = sparse.issparse(value) or isinstance(value, ShortLandmarks)
    return [] if has_none else list(getattr(value, "__dict__", {}).values())


def _arrays(parts: list[Any]) -> Iterator[Any]:
    """The arrays of numbers, also those that are kept as lists or as the keys or values of a dict."""
    for part in parts:
        if sparse.issparse(part) or (isinstance(part, np.ndarray) and part.dtype.kind in "biuf"):
            yield from [part] * (part.ndim > 0)
        elif isinstance(part, dict | list | tuple | set | np.ndarray) and len(members := _members(part)) > 2:
            half = len(members) // 2
            for some in (members[:half], members[half:]) if isinstance(part, dict) else (members,):
                with suppress(TypeError, ValueError):
                    yield np.array(some, dtype=float)


def _items(parts: list[Any]) -> Iterator[Hashable]:
    for part in parts:
        if isinstance(part, np.ndarray) and part.dtype.hasobject:  # a column of items of any kind
            yield from (str(item) for item in part.flat if not isinstance(item, np.ndarray))
        for item in part.flat if isinstance(part, np.ndarray) and part.dtype.kind == "U" else [part]:
            if isinstance(item, str) and item.startswith("\x02") and item.endswith("\x03"):
                yield item[1:-1].replace(SEPARATOR, "")  # an n-gram from a string's start to its end
            elif isinstance(item, str | Tree):
                yield str(item)


def _possible_series(array: Any) -> list[np.ndarray]:
    return [] if sparse.issparse(array) else [array, *(array if array.ndim > 1 else ())]


def _identity(row: Any) -> Hashable:
    return row.astype(np.float32).tobytes() if isinstance(row, np.ndarray) else str(row)


def _images(features: Any, classifier: Any, X: np.ndarray) -> list[Matrix]:
    """The rows as numbers, at each stage on their way through the model."""
    stages = [X]
    if isinstance(features, FeatureMap):
        stages += features.transform_spaces(X, ("original", features.space)).values()
    elif features is not None:
        stages.append(features.transform(X))
    given = stages[-1]
    if isinstance(classifier, LandmarkModel):
        stages.append(classifier._rows(given))
    for part in _parts(classifier, set()):
        if hasattr(part, "transform") and not hasattr(part, "pairwise"):
            for rows in (given, stages[-1])[: 1 + (stages[-1] is not given)]:
                with suppress(Exception):  # it may be unfitted, or be meant for another stage
                    stages.append(part.transform(rows.copy()))
    return [stage for stage in stages if getattr(stage, "ndim", 0) == 2 and not stage.dtype.hasobject]


def _found(image: Matrix, arrays: list[Any]) -> Bools:
    """The rows of the image that are a row or a column of some array, up to rounding, or nearly so."""
    image, width = _without_gaps(image), image.shape[1]
    sizes = dense(abs(image).max(axis=0)).ravel().astype(float)
    # Rows are compared by a few random sums of their columns, in units of the rounding that is allowed.
    weights = np.random.default_rng(0).normal(size=(width, _SKETCH_WIDTH)) / np.sqrt(width)
    weights /= _ROUNDING * np.where(sizes > 0, sizes, 1)[:, None]
    sketch, found = image @ weights, np.zeros(image.shape[0], bool)

    distinct, numbers, counts = np.unique(sketch, axis=0, return_inverse=True, return_counts=True)
    tree = KDTree(distinct) if width >= _FEWEST_COLUMNS and len(distinct) > 1 else None

    def among(lines: Matrix) -> Bools:
        known = np.unique(np.nan_to_num(_without_gaps(lines) @ weights).clip(-1e30, 1e30), axis=0)
        is_there = np.isfinite(KDTree(known).query(distinct, p=np.inf, distance_upper_bound=3)[0])
        if tree is not None:  # as with a landmark that hardly left the row that it started from
            distances, nearest = tree.query(known, k=2)
            near = nearest[_TIMES_NEARER * distances[:, 0] < distances[:, 1], 0]
            is_there[near] |= counts[near] <= np.median(counts)  # to be near a common row is to learn a pattern
        return is_there[numbers.ravel()]

    for array in arrays:
        for lines in (array, array.T) if array.ndim == 2 else ():
            # Weights that are all 0 equal a row of zeros by chance.
            if lines.shape[1] == width and lines.shape[0] and sketch[equal := among(lines)].any():
                found |= equal
    # So does a lone vector, such as the columns' medians, equal a row of common values.
    lone = [array for array in arrays if array.shape == (width,) and width > 1 and not sparse.issparse(array)]
    for row in np.flatnonzero(among(np.array(lone)) & ~found) if lone and not sparse.issparse(image) else ():
        found[row] = ((image == image[row]).sum(axis=0) == 1).any()
    return found


def _without_gaps(matrix: Matrix) -> Floats:
    return sparse.csr_array(matrix) if sparse.issparse(matrix) else np.nan_to_num(np.asarray(matrix, dtype=float))
