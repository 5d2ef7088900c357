"""The benchmark's inputs: the pipeline's own data sets, splits and grids, and generated data for scale."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import make_classification

from goodsim.data.examples import Examples, load
from goodsim.data.sources.download import fetch
from goodsim.data.spec import Dataset, Downloads
from goodsim.edit.trees import Tree
from goodsim.planning.overlay import shipped_config
from goodsim.protocol.feature_map import FeatureMap
from goodsim.protocol.splitting.splits import Split, make_split
from goodsim.support.arrays import Floats
from goodsim.support.errors import InputError

ROOT = Path(__file__).parents[1]
CONFIG: dict[str, Any] = shipped_config()
LAMS = (1e2, 1e1, 1.0, 1e-1, 1e-2, 1e-3)


def grid(method: str, parameter: str) -> list[float]:
    return [float(value) for value in CONFIG["methods"][method]["grid"][parameter]]


def label(name: str, X: Floats) -> str:
    return f"{CONFIG['datasets'][name]['label']}, {len(X):,} × {X.shape[1]}"


@dataclass(frozen=True)
class Inputs:
    cache: Path  # holds the downloads and the peers' environments
    mirror: Path | None = None

    def first_split(self, name: str) -> tuple[Examples, Split]:
        dataset = Dataset.model_validate(CONFIG["datasets"][name])
        paths = {role: self.cache / "data" / source.mirror_name for role, source in dataset.sources.items()}
        for role, source in dataset.sources.items():
            try:
                fetch(source, paths[role], self.mirror, Downloads())
            except InputError as error:
                raise InputError(f"{source.mirror_name}: {error}. Give a folder that has it: --mirror DIR.") from None
        examples = load(dataset, paths)
        return examples, make_split(examples, dataset.split, seed=0)

    def vectors(self, name: str, space: str = "kpca-ball") -> tuple[Floats, Floats]:
        """The first split's training rows in a feature space, and labels of ±1."""
        examples, split = self.first_split(name)
        rows = np.concatenate([split.fit, split.validation])
        mapped = FeatureMap().fit_spaces(examples.X[rows], (space,))[space]
        return np.ascontiguousarray(mapped), signs(examples.y[rows])

    def training(self, name: str) -> list[Any]:
        """The first split's training items."""
        examples, split = self.first_split(name)
        return list(examples.X[np.union1d(split.fit, split.validation)])

    def words(self, role: str) -> tuple[np.ndarray, Floats]:
        """The first split's words in one role: "similarity" or "fit"."""
        examples, split = self.first_split("words")
        rows = getattr(split, role)
        return examples.X[rows], signs(examples.y[rows])


def signs(labels: np.ndarray) -> Floats:
    return np.where(labels == np.unique(labels)[-1], 1.0, -1.0)


def generated_vectors(n: int) -> tuple[Floats, Floats]:
    """Eight features and unequal, overlapping classes: the shape of COD-RNA, and none of its content."""
    X, y = make_classification(n, 8, n_informative=6, weights=[2 / 3], flip_y=0.02, random_state=0)
    return X, signs(y)


def random_strings(count: int, length: int) -> list[str]:
    letters = np.random.default_rng(0).choice(list("abcdefghijklmnopqrstuvwxyz"), (count, length))
    return ["".join(row) for row in letters]


def random_trees(count: int, n_nodes: int) -> list[Tree]:
    """Random recursive trees, in which each node hangs from any earlier one, with eight labels."""
    rng, trees = np.random.default_rng(0), []
    for _ in range(count):
        children: list[list[Tree]] = [[] for _ in range(n_nodes)]
        for node in range(n_nodes - 1, 0, -1):
            children[rng.integers(node)].append(Tree.node(str(rng.integers(8)), children[node]))
        trees.append(Tree.node(str(rng.integers(8)), children[0]))
    return trees
