"""Fitted estimators as JSON and plain arrays.

A file names its classes, but the names only select from those that this module lists, or that the caller supplies.
Nothing is imported or called on a file's word. scikit-learn's estimators go through `portable`, or else `foreign`.
"""

import inspect
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.decomposition import KernelPCA
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import KernelCenterer

from goodsim import classifiers, regressors, similarities
from goodsim.edit.trees import Tree
from goodsim.landmarks.base import FAMILIES
from goodsim.landmarks.classifier import LandmarkClassifier, LandmarkClassifierCV
from goodsim.landmarks.regressor import LandmarkRegressor, LandmarkRegressorCV
from goodsim.models import foreign, portable
from goodsim.protocol.arcsinh import ArcsinhScaler
from goodsim.protocol.feature_map import FeatureMap
from goodsim.similarities.base import Fitted
from goodsim.solvers.result import Convergence
from goodsim.support.errors import InputError
from goodsim.support.imports import resolve

OWN = "own."
_OWN_FUNCTION = "own function"
_CONTAINERS = {"list": list, "tuple": tuple, "set": set}


@cache
def shipped_classes() -> dict[str, type]:
    found: list[type] = [Fitted, Convergence, Tree, FeatureMap, SimpleImputer, KernelPCA, KernelCenterer, Pipeline]
    found += [LandmarkClassifier, LandmarkClassifierCV, LandmarkRegressor, LandmarkRegressorCV, ArcsinhScaler]
    found += [part for family in FAMILIES.values() for part in (family, *family.parts)]
    found += _classes_in(vars(portable))
    for package in (similarities, classifiers, regressors):
        for entry in pkgutil.iter_modules(package.__path__):
            defined = _classes_in(import_module(f"{package.__name__}.{entry.name}").__dict__)
            found += [kind for kind in defined if issubclass(kind, BaseEstimator) or is_dataclass(kind)]
    return {kind.__name__: kind for kind in found}


def own_classes(code: str | None) -> dict[str, Any]:
    """The classes of the module behind an import string that the user gave, and the function that it names."""
    if code is None:
        return {}
    named = resolve(code)
    classes = _classes_in(vars(module)) if (module := inspect.getmodule(named)) else []
    return {OWN + kind.__name__: kind for kind in classes} | ({} if isinstance(named, type) else {_OWN_FUNCTION: named})


def _classes_in(namespace: Mapping[str, Any]) -> list[type]:
    return [kind for kind in namespace.values() if isinstance(kind, type) and kind.__module__ == namespace["__name__"]]


@dataclass
class Encoder:
    own: dict[str, type]
    arrays: list[np.ndarray] = field(default_factory=list)
    uses_own_code: bool = False
    #: A user's code may ask anything of the estimators that it holds, so those get no stand-ins.
    is_in_own_object: bool = False

    def encode(self, value: Any, place: str = "model") -> Any:
        if isinstance(value, np.generic):
            return {"scalar": self.encode(np.array(value), place)}
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, np.dtype):
            return {"dtype": value.str}
        if isinstance(value, np.ndarray) and value.dtype.hasobject:
            return {"objects": [self.encode(item, place) for item in value.ravel()], "shape": value.shape}
        if isinstance(value, np.ndarray):
            self.arrays.append(value)
            return {"array": len(self.arrays) - 1}
        if sparse.issparse(value):
            rows = sparse.csr_array(value)
            return {"sparse": self.encode((rows.data, rows.indices, rows.indptr), place), "shape": rows.shape}
        if type(value) in _CONTAINERS.values():
            return {type(value).__name__: [self.encode(item, place) for item in value]}
        if type(value) is dict:
            return {"dict": [[self.encode(key, place), self.encode(item, place)] for key, item in value.items()]}
        return self._encode_object(value, place)

    def _encode_object(self, value: Any, place: str) -> Any:
        name = type(value).__name__
        if value is self.own.get(_OWN_FUNCTION):
            self.uses_own_code = True
            return {"function": _OWN_FUNCTION}
        may_stand_in = foreign.is_foreign(value) and not self.is_in_own_object
        if may_stand_in and (plain := portable.stand_in(name, value)) is not None:
            return self.encode(plain, place)
        if shipped_classes().get(name) is not type(value):
            if foreign.is_foreign(value):
                return {"skops": self.encode(foreign.packed(value, f"{place}, a {name},"))}
            if self.own.get(OWN + name) is not type(value) or not hasattr(value, "__dict__"):
                raise InputError(
                    f"{place} is a {name}, which a model file cannot hold. "
                    "Keep the fitted state in numbers, text, arrays, lists and dicts."
                )
            name, self.uses_own_code = OWN + name, True
        owner, outside = type(value).__name__, self.is_in_own_object
        self.is_in_own_object |= name.startswith(OWN)
        state = {key: self.encode(item, f"{owner}.{key}") for key, item in vars(value).items()}
        self.is_in_own_object = outside
        return {"class": name, "state": state}


def decode(node: Any, arrays: list[np.ndarray], classes: Mapping[str, type]) -> Any:
    def inner(part: Any) -> Any:
        return decode(part, arrays, classes)

    match node:
        case None | bool() | int() | float() | str():
            return node
        case {"scalar": part}:
            return inner(part)[()]
        case {"dtype": str(name)}:
            return np.dtype(name)
        case {"array": int(index)}:
            return arrays[index]
        case {"objects": list(items), "shape": shape}:
            return np.fromiter(map(inner, items), dtype=object).reshape(shape)
        case {"sparse": parts, "shape": shape}:
            matrix = sparse.csr_array(inner(parts), shape=tuple(shape))
            matrix.check_format()
            return matrix
        case {"dict": list(pairs)}:
            return {inner(key): inner(item) for key, item in pairs}
        case {"skops": part}:
            return foreign.unpacked(inner(part))
        case {"function": _}:
            return classes[_OWN_FUNCTION]
        case {"class": str(name), "state": dict(state)}:
            if name not in classes:
                raise ValueError(f"the class {name!r:.60} is unknown here")
            return _rebuilt(classes[name], {key: inner(item) for key, item in state.items()})
    ((name, items),) = node.items()
    return _CONTAINERS[name](map(inner, items))


def _rebuilt(kind: type, state: dict[str, Any]) -> Any:
    instance: Any = object.__new__(kind)
    # A parameter that a later release added takes its default.
    parameters = inspect.signature(kind).parameters.values() if issubclass(kind, BaseEstimator) else ()
    vars(instance).update({one.name: one.default for one in parameters if one.default is not one.empty} | state)
    if kind is Tree:
        _require_nested(instance)
    return instance


def _require_nested(tree: Tree) -> None:
    """The compiled alignment trusts a tree's sizes, and would read outside its arrays."""
    roots: list[int] = []
    for size in tree.sizes:
        below = 0
        while roots and below < size - 1:
            below += roots.pop()
        if type(size) is not int or below != size - 1:
            raise ValueError("a tree's subtrees do not nest")
        roots.append(size)
    if roots != [len(tree.labels)] or not all(isinstance(label, str) for label in tree.labels):
        raise ValueError("a tree's labels do not match its nodes")
