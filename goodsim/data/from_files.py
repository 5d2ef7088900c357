"""The rows of a data set that its files hold."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

from goodsim.data.examples import Examples
from goodsim.data.labelled import Labelled, read_labelled
from goodsim.data.spec import Dataset, Kind


def load(dataset: Dataset, paths: Mapping[str, Path]) -> Examples:
    found = read_labelled(dataset, paths, cast(Kind, dataset.kind))
    examples = examples_of(found)
    if found.format != "libsvm" or not examples.task.classes(found.y):
        return examples
    # LIBSVM's labels are numbers, and the classes' order should not hang on whether a file writes 1 or +1.
    return replace(examples, y=found.y.astype(float).astype(str)).with_positive(found.positive)


def examples_of(found: Labelled) -> Examples:
    schema = found.schema
    return Examples(
        found.X,
        found.y,
        found.n_given_test,
        schema.indicators,
        tuple(found.notices),
        found.groups,
        schema.kind,
        found.task,
        found.weights,
    ).with_positive(found.positive)
