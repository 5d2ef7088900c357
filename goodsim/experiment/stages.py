"""A split's rows in each feature space, computed once for all methods."""

import time
from dataclasses import dataclass

import numpy as np

from goodsim.data.features import SPACES, FeatureMap
from goodsim.data.loading import Examples
from goodsim.data.splits import Split
from goodsim.support.arrays import Ints


@dataclass(frozen=True)
class Part:
    spaces: dict[str, np.ndarray]
    y: np.ndarray

    def __len__(self) -> int:
        return len(self.y)

    def rows(self, chosen: slice | Ints) -> "Part":
        return Part({name: rows[chosen] for name, rows in self.spaces.items()}, self.y[chosen])


@dataclass(frozen=True)
class Stage:
    """The rows that a similarity and its classifier learn from. They may be one and the same `Part`."""

    similarity: Part
    classifier: Part
    kernel_rows: int  # kernel evaluations that a KPCA space costs for each new point

    @property
    def n_rows(self) -> int:
        return len(self.similarity) + (0 if self.classifier is self.similarity else len(self.classifier))

    def head(self, n: int | None) -> "Stage":
        """At most n rows for each role. A split deals its rows in random order, so these are a random sample."""
        if n is None or n >= max(len(self.similarity), len(self.classifier)):
            return self
        first = self.similarity.rows(slice(n))
        second = first if self.classifier is self.similarity else self.classifier.rows(slice(n))
        return Stage(first, second, self.kernel_rows)

    def pooled(self) -> "Stage":
        """The same rows, all of them for the similarity and all for the classifier."""
        first, second = self.similarity, self.classifier
        if first is second:
            return self
        spaces = {name: np.concatenate([rows, second.spaces[name]]) for name, rows in first.spaces.items()}
        both = Part(spaces, np.concatenate([first.y, second.y]))
        return Stage(both, both, self.kernel_rows)


@dataclass(frozen=True)
class Training:
    """All that tuning and fitting may see. `final` is `tuning` itself when nothing is refitted."""

    tuning: Stage
    validation: Part
    final: Stage


@dataclass(frozen=True)
class Prepared:
    seed: int
    training: Training
    test: Part
    data_digest: str
    split_digest: str
    seconds: float


def prepare(examples: Examples, split: Split, seed: int) -> Prepared:
    started = time.process_time()
    if split.similarity is None:
        tuning, (validation,) = _stage(examples, split.fit, None, [split.validation], seed)
        final, (test,) = _stage(examples, np.concatenate([split.fit, split.validation]), None, [split.test], seed)
    else:
        tuning, (validation, test) = _stage(examples, split.similarity, split.fit, [split.validation, split.test], seed)
        final = tuning
    training = Training(tuning, validation, final)
    return Prepared(seed, training, test, examples.digest, split.digest, time.process_time() - started)


def _stage(
    examples: Examples, similarity: Ints, classifier: Ints | None, held_out: list[Ints], seed: int
) -> tuple[Stage, list[Part]]:
    """Fit the feature map on the similarity's rows alone, and apply it to the others."""
    X, y = examples.as_known_from(similarity), examples.y
    features = FeatureMap(random_state=seed) if X.ndim == 2 else None

    def part(rows: Ints, *, fit: bool = False) -> Part:
        if features is None:
            return Part({"raw": X[rows]}, y[rows])
        spaces = features.fit_spaces(X[rows], SPACES) if fit else features.transform_spaces(X[rows], SPACES)
        return Part({"raw": X[rows], **spaces}, y[rows])

    first = part(similarity, fit=True)
    stage = Stage(first, first if classifier is None else part(classifier), features.n_kernel_rows_ if features else 0)
    return stage, [part(rows) for rows in held_out]
