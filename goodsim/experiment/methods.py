"""Build a method's estimator from its config entry."""

import inspect
from typing import Any

from goodsim.experiment.config import Method, suggestion
from goodsim.support.errors import InputError
from goodsim.support.imports import resolve


def build(method: Method, point: dict[str, Any], seed: int, solver: str = "fast") -> Any:
    """The unfitted estimator at one point of the grid. It gets the split's seed, if it takes one."""
    factory = resolve(method.estimator)
    accepted = inspect.signature(factory).parameters
    supplied: dict[str, Any] = {"random_state": seed} if "random_state" in accepted else {}
    if "solver" in accepted and factory.__module__.startswith("goodsim."):
        supplied["solver"] = solver
    return factory(**(supplied | method.params | point))


def is_similarity(estimator: Any) -> bool:
    return hasattr(estimator, "pairwise")


def check_method(name: str, method: Method) -> None:
    """Fail now, not in a job, if the estimator cannot be built at some point of its grid."""
    place = f"config, methods.{name}"
    if method.budget:
        # A job's digest covers our own code, and of the user's only the method's.
        if not method.budget.of.estimator.startswith(("goodsim:", "goodsim.")):
            raise InputError(f"{place}.budget.of: the rival is not built in. Give goodsim.classifiers.svm:RbfSVM.")
        check_method(f"{name}.budget.of", method.budget.of)
    try:
        for point in method.points():
            accepted = inspect.signature(resolve(method.estimator)).parameters
            takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values())
            for key in method.params | point:
                if key not in accepted and not takes_any:
                    raise InputError(f'{method.estimator} has no parameter "{key}". {suggestion(key, accepted)}')
            estimator = build(method, point, 0)
            if not (hasattr(estimator, "fit") and (is_similarity(estimator) or hasattr(estimator, "predict"))):
                raise InputError(
                    f"{method.estimator} is neither a similarity nor a classifier. Give it fit and pairwise."
                )
            if hasattr(estimator, "_check_parameters"):
                estimator._check_parameters()
            elif hasattr(estimator, "_parameter_constraints"):  # scikit-learn's own
                estimator._validate_params()
    except (TypeError, ValueError) as error:
        raise InputError(f"{place}: {error}") from None
