"""Refuse, before any fit, the methods and scores that do not suit the task."""

from collections.abc import Iterable

from pydantic import ValidationError
from sklearn.base import BaseEstimator, is_classifier, is_regressor

from goodsim.protocol.estimators import build, check_method, is_similarity
from goodsim.protocol.method import Method
from goodsim.protocol.scores import Score
from goodsim.regressors.base import needs_classes
from goodsim.support.errors import InputError


def for_task(name: str, method: Method, *, predicts_numbers: bool) -> Method:
    """The method, checked, as it runs on classes or on numbers."""
    check_method(name, method)
    if predicts_numbers:
        check_method(name, method := _for_numbers(name, method))
    require_suitable(name, method, predicts_numbers=predicts_numbers)
    return method


def _for_numbers(name: str, method: Method) -> Method:
    try:
        method = method.for_regression()
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, ("methods", name, "regression", *fault["loc"])))
        raise InputError(f"config, {place}: {fault['msg']}. It takes the keys of a method.") from None
    if method.budget:
        rival = _for_numbers(f"{name}.budget.of", method.budget.of)
        method = method.model_copy(update={"budget": method.budget.model_copy(update={"of": rival})})
    return method


def require_suitable(name: str, method: Method, *, predicts_numbers: bool) -> None:
    """Refuse a classifier on numbers, and a regressor on classes, whose answers would hardly ever equal one."""
    if method.budget:
        require_suitable(f"{name}.budget.of", method.budget.of, predicts_numbers=predicts_numbers)
    estimator = build(method, method.points()[0], 0)
    has_tags = isinstance(estimator, BaseEstimator)
    classifies, regresses = has_tags and is_classifier(estimator), has_tags and is_regressor(estimator)
    if predicts_numbers and (classifies or method.class_weight or needs_classes(estimator)):
        raise InputError(
            f'The method "{name}" learns from classes, and the task is regression. Choose landmarks, a regressor, '
            "or a similarity that needs no labels, such as gaussian or levenshtein."
        )
    if not predicts_numbers and regresses and not is_similarity(estimator):
        raise InputError(
            f'The method "{name}" predicts numbers, and the task is classification. Add --task regression '
            "(in a config, the data set's task: regression), or choose a classifier."
        )


def require_scores_of_numbers(scores: Iterable[Score]) -> None:
    for score in scores:
        if score.needs_classes:
            raise InputError(
                f"{score.name} scores classes, and the task is regression. "
                "Choose neg_root_mean_squared_error, neg_mean_absolute_error or r2."
            )
