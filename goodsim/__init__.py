"""Learning with good similarity functions."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Loaded on first use: scikit-learn and numba cost a second that planning and `--help` need not pay.
_HOMES = {
    "Alignment": "similarities.alignment",
    "Concatenated": "similarities.concatenated",
    "Cosine": "similarities.cosine",
    "DTW": "similarities.dtw",
    "EditKernel": "similarities.edit_kernel",
    "GESL": "similarities.gesl",
    "Gaussian": "similarities.gaussian",
    "ITML": "similarities.itml",
    "LMNN": "similarities.lmnn",
    "Levenshtein": "similarities.levenshtein",
    "LocalGaussian": "similarities.indefinite",
    "Sigmoid": "similarities.indefinite",
    "NGrams": "similarities.ngrams",
    "SLLC": "similarities.sllc",
    "StochasticEdit": "similarities.stochastic_edit",
    "WeightedEdit": "similarities.weighted_edit",
    "AveragingClassifier": "classifiers.averaging",
    "CondensedNeighborsClassifier": "classifiers.condensed",
    "gaussians": "similarities.gaussian",
    "LandmarkClassifier": "landmarks.classifier",
    "LandmarkClassifierCV": "landmarks.classifier",
    "LandmarkRegressor": "landmarks.regressor",
    "LandmarkRegressorCV": "landmarks.regressor",
    "LiaoNoble": "classifiers.liao_noble",
    "Matcher": "classifiers.matcher",
    "NeighborsClassifier": "classifiers.neighbors",
    "SparseLinearClassifier": "classifiers.sparse_linear",
    "SparseLinearRegressor": "regressors.sparse_linear",
    "SimilarityClustering": "clustering.estimator",
    "Tree": "edit.trees",
    "parse_tree": "edit.notation",
    "FeatureMap": "protocol.feature_map",
    "check_similarity": "models.contract",
    "load_model": "models.storage",
    "save_model": "models.storage",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "theory":
        return import_module("goodsim.theory")
    if name not in _HOMES:
        raise AttributeError(f"module 'goodsim' has no attribute {name!r}")
    return getattr(import_module(f"goodsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "theory"]
