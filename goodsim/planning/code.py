"""The code that a job runs, from its config entries."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

from goodsim.data.spec import KINDS, TASKS, Dataset
from goodsim.planning.digests import fitting_digest, modules_of, roots_in, text_digest
from goodsim.protocol.estimators import predictor_names
from goodsim.protocol.method import Method
from goodsim.protocol.parts import PLAIN, PREDICTORS, SPACES
from goodsim.support.imports import source_digest
from goodsim.support.parts import Parts

_IMPORT_STRING = re.compile(r".+:[^\W\d]\w*")
_ORIGINS = ("estimator", "function", "family")


def code_fields(names: Iterable[str]) -> dict[str, Any]:
    """The fields of a `FittingJob` that runs these modules and import strings."""
    names = sorted(set(names))
    roots = sorted({root for name in names for root in roots_in(name)})
    modules = modules_of(roots)
    return {
        "code_digest": fitting_digest(roots),
        "roots": roots,
        "modules": modules,
        "text_digest": text_digest(modules),
        "sources": {name: digest for name in names if ":" in name and (digest := source_digest(name))},
    }


def dataset_code(dataset: Dataset) -> list[str]:
    own = filter(None, [dataset.load, dataset.split.splitter])
    # An estimator that recognises its input asks the earlier kinds first.
    kinds = [*takewhile(lambda name: name != dataset.kind, KINDS.shipped), dataset.kind]
    parts = [*map(KINDS.import_string, kinds), TASKS.import_string(dataset.task)]
    return ["goodsim.data.examples", "goodsim.protocol.preparation", dataset.loader, *parts, *own]


def method_code(method: Method, known: Parts = PREDICTORS) -> list[str]:
    predictors = [] if predictor_names(method) == [PLAIN] else method.classifiers
    return [
        "goodsim.protocol.evaluation",
        method.estimator,
        *estimators_in([method.params, method.grid, method.refine]),
        *map(known.import_string, predictors),
        *map(SPACES.import_string, method.spaces),
        *(method_code(method.budget.of, known) if method.budget else ()),
    ]


def estimators_in(entry: Any) -> Iterator[str]:
    """The import strings of all methods in a config entry, at any depth, with those of their own parts."""
    if isinstance(entry, dict):
        for key in (*_ORIGINS, "spaces", "classifiers") if entry.keys() & _ORIGINS else ():
            names = value if isinstance(value := entry.get(key), list) else [value]
            yield from (name for name in names if isinstance(name, str) and _IMPORT_STRING.fullmatch(name))
    for part in entry.values() if isinstance(entry, dict) else entry if isinstance(entry, list) else ():
        yield from estimators_in(part)
