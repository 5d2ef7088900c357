"""Whether the parts of a loaded model agree. A file that was edited must fail here, and not in later use."""

from collections.abc import Iterator

import numpy as np

from goodsim.classifiers.neighbors import NeighborsClassifier
from goodsim.classifiers.sparse_linear import SparseLinearClassifier
from goodsim.landmarks.base import LandmarkModel
from goodsim.models.explaining import explain
from goodsim.models.model import Model
from goodsim.protocol.parts import PLAIN
from goodsim.regressors.neighbors import NeighborsRegressor
from goodsim.regressors.sparse_linear import SparseLinearRegressor
from goodsim.support.errors import InputError

Rules = Iterator[tuple[bool, str]]


def require_consistent(model: Model, *, has_own_code: bool) -> None:
    """Raises a ValueError that names the first fault, or whatever a trial of `predict` or `explain` raises."""
    of_estimator = _classifier_rules if hasattr(model.classifier, "classes_") else _regressor_rules
    for fault in model.schema.reader.faults(model.schema, model.probe):
        raise ValueError(fault)
    for rules in (_summary_rules(model), of_estimator(model), _landmark_rules(model)):
        for holds, fault in rules:
            if not holds:
                raise ValueError(fault)
    if len(model.probe):
        model.predict(model.probe)
    if not has_own_code:  # a user's code may predict well and yet fail to explain itself
        list(explain(model, top=max(1, len(model.summary.prototypes))))


def _summary_rules(model: Model) -> Rules:
    task, findings = model.summary.task, model.summary.findings
    losses = [loss for one in findings for loss in (one.loss, one.guess_loss, one.bound or 0)]
    yield max(losses, default=0) <= task.worst_loss, f"its summary has a loss above {task.worst_loss:g}"
    require = task.require_classes if hasattr(model.classifier, "classes_") else task.require_numbers
    try:
        require(f"its summary names a {task.role}, and it holds none")
    except InputError as error:
        yield False, str(error)


def _regressor_rules(model: Model) -> Rules:
    regressor, summary = model.classifier, model.summary
    kinds = {"linear": SparseLinearRegressor, "knn": NeighborsRegressor, "landmarks": LandmarkModel, PLAIN: object}
    yield isinstance(regressor, kinds[summary.classifier]), "its summary names another regressor than it holds"
    if summary.classifier in ("linear", "landmarks"):
        sizes = {len(summary.prototypes), len(regressor.coef_), len(regressor.landmarks_)}
        yield len(sizes) == 1, "it describes other landmarks than it holds"
    if summary.classifier == "knn":
        yield len(regressor.targets_) == len(regressor.landmarks_), "its rows and their targets differ in number"


def _classifier_rules(model: Model) -> Rules:
    classifier, named = model.classifier, model.summary.classifier
    classes = classifier.classes_.tolist()
    are_labels = isinstance(classes, list) and all(isinstance(label, str | int | float) for label in classes)
    yield are_labels and len(set(classes)) == len(classes) > 1, "its classes are not two or more distinct labels"
    if named == PLAIN:
        yield not model.summary.prototypes, "its summary names another classifier than it holds"
        return
    for name, kind in (("linear", SparseLinearClassifier), ("knn", NeighborsClassifier), ("landmarks", LandmarkModel)):
        yield (named == name) == isinstance(classifier, kind), "its summary names another classifier than it holds"
    if isinstance(classifier, SparseLinearClassifier):
        yield from _linear_rules(model, classifier)
    if isinstance(classifier, NeighborsClassifier):
        yield from _neighbor_rules(classifier)


def _landmark_rules(model: Model) -> Rules:
    if model.summary.classifier == "landmarks":
        kind = model.schema.kind
        yield model.classifier.kind_ == kind, f"its schema says {kind}, which it was not fitted on"
        yield from model.classifier._rules(model.summary.prototypes)


def _linear_rules(model: Model, classifier: SparseLinearClassifier) -> Rules:
    prototypes, classes, shape = model.summary.prototypes, classifier.classes_, classifier.coef_.shape
    yield shape[:-1] == (() if len(classes) == 2 else classes.shape), "its weights are for other classes"
    yield classifier.class_counts_.shape == classes.shape, "its class sizes are for other classes"
    yield len(prototypes) == shape[-1], f"it has {len(prototypes)} prototypes and {shape[-1]} weights"
    yield len(classifier.landmarks_) == shape[-1], "its landmarks do not match its weights"
    yield {one.label for one in prototypes} <= set(map(str, classes)), "a prototype's class is not among its classes"
    if (kind := model.schema.reader).is_one_column and model.features is None:
        landmarks = list(map(kind.described, classifier.landmarks_))
        yield [one.content for one in prototypes] == landmarks, "its prototypes are not the items that it compares with"


def _neighbor_rules(classifier: NeighborsClassifier) -> Rules:
    votes, weights = classifier.landmark_classes_, classifier.vote_weights_
    n_voters = len(np.asarray(classifier.landmarks_))
    yield 0 < classifier.n_neighbors <= n_voters, f"it asks for {classifier.n_neighbors} of {n_voters} neighbours"
    yield votes.shape == (n_voters,), "its training rows and their classes differ in number"
    yield bool(np.isin(votes, np.arange(len(classifier.classes_))).all()), "a training row has an unknown class"
    yield weights is None or weights.shape == votes.shape, "its training rows and their weights differ in number"
