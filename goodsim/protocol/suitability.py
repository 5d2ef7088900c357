"""Refuse, before any fit, the methods and scores that do not suit the task."""

from collections.abc import Iterable, Sequence

from pydantic import ValidationError
from sklearn.base import BaseEstimator, is_classifier, is_regressor

from goodsim.data.tasks import Task
from goodsim.protocol.estimators import build, check_method, is_similarity
from goodsim.protocol.method import Method
from goodsim.protocol.scores import Score, scores_named
from goodsim.similarities.embedded import needs_classes
from goodsim.support.errors import InputError


def method_for(task: Task, name: str, method: Method) -> Method:
    """The method, checked, as it runs on this task."""
    check_method(name, method)
    if (adapted := _adapted(task, name, method)) != method:
        check_method(name, adapted)
    require_suitable(task, name, adapted)
    return adapted


def _adapted(task: Task, name: str, method: Method) -> Method:
    if keys := task.method_keys(method):
        try:
            method = Method.model_validate(method.model_dump(exclude_unset=True, exclude={"regression"}) | keys)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, ("methods", name, "regression", *fault["loc"])))
            raise InputError(f"config, {place}: {fault['msg']}. It takes the keys of a method.") from None
    if method.budget:
        rival = _adapted(task, f"{name}.budget.of", method.budget.of)
        method = method.model_copy(update={"budget": method.budget.model_copy(update={"of": rival})})
    return method


def require_suitable(task: Task, name: str, method: Method) -> None:
    """Refuse a classifier on numbers, and a regressor on classes, whose answers would hardly ever equal one."""
    if method.budget:
        require_suitable(task, f"{name}.budget.of", method.budget.of)
    estimator = build(method, method.points()[0], 0)
    has_tags = isinstance(estimator, BaseEstimator)
    if (has_tags and is_classifier(estimator)) or method.class_weight or needs_classes(estimator):
        task.require_classes(
            f'The method "{name}" learns from classes, and the task is {task}. Choose landmarks, a regressor, '
            "or a similarity that needs no labels, such as gaussian or levenshtein."
        )
    if has_tags and is_regressor(estimator) and not is_similarity(estimator):
        task.require_numbers(
            f'The method "{name}" predicts numbers, and the task is {task}. Add --task regression '
            "(in a config, the data set's task: regression), or choose a classifier."
        )


def scores_for(task: Task, names: Iterable[str], place: str) -> Sequence[Score]:
    """The scores, checked. `place` is where the user named them."""
    try:
        scores = scores_named(names)
        for name in (score.name for score in scores if score.needs_classes):
            task.require_classes(
                f"{name} scores classes, and the task is {task}. "
                "Choose neg_root_mean_squared_error, neg_mean_absolute_error or r2."
            )
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return scores
