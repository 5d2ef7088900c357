"""Build a method's estimator from its config entry, and say what it offers."""

import inspect
from collections.abc import Collection, Mapping
from typing import Any

from sklearn.base import clone

from goodsim.protocol.method import Method
from goodsim.protocol.parts import PLAIN, PREDICTORS, SPACES
from goodsim.protocol.predictors import Predictor
from goodsim.protocol.spaces import space_named
from goodsim.similarities.embedded import Embedded
from goodsim.similarities.function import FunctionSimilarity
from goodsim.solvers.result import Convergence
from goodsim.support.errors import InputError
from goodsim.support.faults import suggestion
from goodsim.support.imports import resolve
from goodsim.support.parts import short_name


def build(method: Method, point: dict[str, Any], seed: int, solver: str = "fast") -> Any:
    """The unfitted estimator at one point of the grid. It gets the split's seed, if it takes one."""
    estimator = _bare(method, point, seed, solver)
    return resolve(method.within)(estimator) if method.within and is_similarity(estimator) else estimator


def _bare(method: Method, point: dict[str, Any], seed: int, solver: str) -> Any:
    if method.returns:
        return FunctionSimilarity(resolve(method.estimator), method.returns, method.params | point)
    if compares_two_items(method.estimator, method.params | point):
        raise InputError(
            f"{method.estimator} is a function of two items. Say whether it gives a distance or a similarity, with "
            "--returns (in a config, returns)."
        )
    return as_method(_built(method.estimator, method.params | point, seed, solver))


def as_method(estimator: Any) -> Any:
    """A transformer stands for the distance between its outputs, unless it is a similarity or a classifier too."""
    only_transforms = (
        _fits_to(estimator, "transform") and not is_similarity(estimator) and not _fits_to(estimator, "predict")
    )
    return Embedded(estimator) if only_transforms else estimator


def compares_two_items(name: str, given: Collection[str] = ()) -> bool:
    """Whether this is a function that needs two arguments beside the given ones, and so makes no estimator."""
    if isinstance(found := resolve(name), type):
        return False
    try:
        parameters = inspect.signature(found).parameters.values()
    except (TypeError, ValueError):  # compiled, or not callable
        return callable(found)
    named = [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]
    return sum(one.default is one.empty and one.name not in given for one in named) >= 2


def is_similarity(estimator: Any) -> bool:
    return _fits_to(estimator, "pairwise")


def _fits_to(estimator: Any, action: str) -> bool:
    return hasattr(estimator, "fit") and hasattr(estimator, action)


def predictor_names(method: Method) -> list[str]:
    """What the method's records have under `classifier`."""
    is_plain = not is_similarity(build(method, method.points()[0], 0))
    return [PLAIN] if is_plain else list(map(short_name, method.classifiers))


def takes_class_weight(method: Method) -> bool:
    return (
        predictor_names(method) != [PLAIN] or "class_weight" in inspect.signature(resolve(method.estimator)).parameters
    )


def convergence_of(estimator: Any) -> Convergence | None:
    return getattr(estimator, "convergence_", None)


def has_converged(estimator: Any) -> bool:
    report = convergence_of(estimator)
    return report is None or bool(report.converged)


def check_method(name: str, method: Method) -> None:
    """Fail now, not in a job, if the estimator cannot be built at some point of its grid."""
    if method.budget:
        check_method(f"{name}.budget.of", method.budget.of)
    try:
        for predictor in set(method.classifiers) - set(PREDICTORS.shipped):
            PREDICTORS.subclass(predictor, Predictor)
        for space in set(method.spaces) - set(SPACES.shipped):
            space_named(space)
        if len(set(map(short_name, method.classifiers))) < len(set(method.classifiers)):
            raise InputError("two classifiers have the same name. Rename one.")
        for point in [*method.points(), *method.refinements(method.points()[0])]:
            _check_estimator(method, build(method, point, 0))
    except (TypeError, ValueError) as error:
        raise InputError(f"config, methods.{name}: {error}") from None
    except Exception as error:  # the user's constructor may raise anything
        raise InputError(
            f"config, methods.{name}: making {method.estimator} raised {type(error).__name__}: {error}. Mend it."
        ) from error


def _check_estimator(method: Method, estimator: Any) -> None:
    if not is_similarity(estimator):
        if not _fits_to(estimator, "predict"):
            raise InputError(
                f"{method.estimator} is neither a similarity nor a classifier. Give it fit, and pairwise or transform."
            )
        accepted = inspect.signature(resolve(method.estimator)).parameters
        for key, parameter in (("budget", "n_landmarks"), ("class_weight", "class_weight")):
            if getattr(method, key) and parameter not in accepted:
                raise InputError(f"{method.estimator} has no parameter {parameter}. Leave {key} out.")
    if isinstance(estimator, Embedded):
        estimator = estimator.transformer
    if hasattr(estimator, "_check_parameters"):
        estimator._check_parameters()
    elif hasattr(estimator, "_parameter_constraints"):  # scikit-learn's own
        estimator._validate_params()


def _built(name: str, given: Mapping[str, Any], seed: int, solver: str) -> Any:
    factory = resolve(name)
    accepted = inspect.signature(factory).parameters
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in accepted.values())
    direct: dict[str, Any] = {"random_state": seed} if "random_state" in accepted else {}
    if "solver" in accepted and factory.__module__.startswith("goodsim."):
        direct["solver"] = solver
    nested = {}
    for key, value in given.items():
        if key in accepted or takes_any:
            direct[key] = _value(value, seed, solver)
        elif "__" in key:
            nested[key] = _value(value, seed, solver)
        else:
            raise InputError(f'{name} has no parameter "{key}". {suggestion(key, accepted)}')
    return _with_nested(name, factory(**direct), nested) if nested else factory(**direct)


def _value(value: Any, seed: int, solver: str) -> Any:
    """A parameter may itself be an estimator, written {estimator: NAME, params: {...}}."""
    if isinstance(value, list):
        return [_value(item, seed, solver) for item in value]
    if isinstance(value, dict) and set(value) <= {"estimator", "params"} and ":" in str(value.get("estimator")):
        return _built(value["estimator"], value.get("params") or {}, seed, solver)
    return value


def _with_nested(name: str, estimator: Any, nested: dict[str, Any]) -> Any:
    estimator = clone(estimator)  # a default argument may hold the inner estimator, and must stay as it is
    known = estimator.get_params()
    for key in nested:
        if key not in known:
            outer = key.partition("__")[0]
            is_unset = outer in known and not any(other.startswith(f"{outer}__") for other in known)
            hint = f"Set {outer} under params, as {{estimator: NAME}}." if is_unset else suggestion(key, known)
            raise InputError(f'{name} has no parameter "{key}". {hint}')
    return estimator.set_params(**nested)
