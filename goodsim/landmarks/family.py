"""What the landmark estimators ask of a family: a way to learn landmarks, and to put them in words."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

import numpy as np

from goodsim.data.columns.encoding import ColumnEncoder
from goodsim.data.kinds import kind_named
from goodsim.explanations import NO_REASON, Legend, Prototype, leaders
from goodsim.landmarks.goals import Goal
from goodsim.landmarks.progress import Progress
from goodsim.landmarks.search import Folds, Offer
from goodsim.solvers.result import Convergence
from goodsim.support.arrays import Bools, Floats, Ints, row_blocks
from goodsim.support.errors import InputError
from goodsim.support.tensors import Tensor

NOT_FOR_EXPORT = (
    "export writes only landmark models of tables, short or wide, and this is another kind. Use it with "
    "`goodsim predict`, or fit a table with --method landmarks."
)


class Function(Protocol):
    """Output c for a row is bias[c] + Σ_j weights[j, c] · its similarity to landmark j. A number has one output."""

    @property
    def weights(self) -> Floats: ...

    @property
    def bias(self) -> Floats: ...

    def scores(self, rows: Any, /) -> Floats: ...

    def similarities(self, rows: Any, /) -> Floats: ...


@dataclass(frozen=True)
class Problem:
    """The training rows that have weight, as the family's `encode` gives them, and their targets, as in `goals`."""

    rows: np.ndarray
    targets: Floats
    goal: Goal
    seed: int
    #: The estimator's parameters. A family reads those that mean something to it.
    parameters: Mapping[str, Any]
    #: The mean and the scale by which a number was standardised. Classes have none.
    units: tuple[float, float] | None = None
    #: The least held-out loss of the families that have searched. A search with no hope of coming near it may stop.
    rival: float = math.inf
    #: What those families offered, by name.
    offers: Mapping[str, Offer] = field(default_factory=dict)


@dataclass(frozen=True)
class Attention:
    """A column (its name in a data frame, else its number), the landmark's value there, and its share of the effect."""

    column: Any
    value: Any
    share: float


@dataclass(frozen=True)
class Portrait:
    """One landmark. `covers` and `nearest` are positions among the rows given to `describe`, or None without rows.

    Attributes
    ----------
    label : the class whose score it raises most. In a regressor, "higher" or "lower".
    weight : the log odds that it adds to that class, against the others' mean, for a row that matches it exactly.
        In a regressor, how far it moves that row's prediction.
    columns : the columns with the largest shares in its effect, the largest first. A piece has none.
    covers : the rows whose predicted class gains more from this landmark than from any other.
    nearest : the row most similar to it.
    """

    label: Any
    weight: float
    columns: list[Attention]
    covers: Ints | None
    nearest: int | None


@dataclass(frozen=True)
class Wording:
    """What differs between the explanation of a classifier and that of a regressor."""

    #: What a landmark speaks for, and the plural.
    side: str
    sides: str
    #: What its weight is added to.
    score: str
    #: Each landmark's weight, in the units of that score.
    weights: list[str]
    #: The label of each output. A number has none.
    classes: list[Any] | None = None


class Family:
    """One sort of landmark. An instance serves one fit, and is saved with the model, so it keeps no training row.

    An estimator calls `read` and `prepare`. With given parameters it then calls `fit`. One that tunes itself lets every
    family that takes the data `search` the same folds, and has only the chosen one `finish`.
    """

    #: The kinds of data that it takes.
    kinds: ClassVar[tuple[str, ...]]
    #: Of families that validate about as well, the one with the highest is chosen.
    readability: ClassVar[int] = 0
    #: Whether its `explanation` says itself how a score is added up.
    states_its_formula: ClassVar[bool] = False
    #: The classes of its fitted state, which a model file may name. A user's family needs none from its own file.
    parts: ClassVar[tuple[type, ...]] = ()
    #: The encoder of a table. If it is set before `prepare`, it has made X already.
    columns: ColumnEncoder | None = None
    #: Set by `fit` and by `finish`.
    function: Function
    convergence = Convergence(float("nan"), float("nan"), True, 1)
    #: Whether it learnt from a teacher.
    taught = False

    def __init__(self, kind: str) -> None:
        self.kind = kind

    # From X to rows

    def read(self, owner: Any, X: Any, *, fitting: bool) -> Any:
        """X, checked for the estimator `owner`."""
        return kind_named(self.kind).check(owner, X, fitting=fitting)

    def prepare(self, owner: Any, X: Any, weights: Floats, kept: Bools) -> np.ndarray:
        """Learn what `encode` needs from the rows `kept` of what `read` gave, and return those rows encoded."""
        return self.encode(X)[kept]

    def encode(self, X: Any) -> np.ndarray:
        """From what `read` gave to what `function` takes."""
        return X

    # Learning

    def fit(self, problem: Problem, progress: Progress) -> None:
        raise NotImplementedError

    def sample(self, rows: np.ndarray, rng: np.random.Generator) -> Ints | slice:
        """The rows that a search can afford. The folds are dealt from the sample of the first family."""
        return slice(None)

    def anticipate(self, problem: Problem, folds: Folds) -> None:
        """Called before any family searches, so that spare cores can begin this one's work."""

    def search(self, problem: Problem, folds: Folds, rng: np.random.Generator, progress: Progress) -> Offer:
        """Try settings on the folds, whose rows are encoded as the problem's."""
        raise NotImplementedError

    def finish(self, problem: Problem, folds: Folds, offer: Offer, progress: Progress) -> dict[str, Any]:
        """Fit the offer's choice on all rows. Returns the parameters with which `fit` would do the same."""
        raise NotImplementedError

    def summarise(self, rows: np.ndarray, *, are_training: bool = False) -> None:
        """Keep what explanations need of the rows, but no row. Others count only if the training rows are unknown."""

    # What was learnt

    @property
    def landmarks(self) -> Any:
        """An entry for each, in the user's terms."""
        raise NotImplementedError

    def explanation(self, wording: Wording, legend: Legend) -> Iterator[str]:
        """The landmarks in lines of text. There is at least one."""
        raise NotImplementedError

    def overview(self, score: str, unit: float, top: int) -> Iterator[str]:
        """What comes before the landmarks. `unit` is that of a weight, in the `score`."""
        yield from ()

    def texts(self, portraits: list[Portrait], legend: Legend) -> list[str]:
        """Each landmark in a few words."""
        return list(map(str, self.landmarks))

    def main_columns(self, count: int) -> list[list[Attention]]:
        return [[] for _ in self.function.weights]

    def shares(self, rows: np.ndarray, is_own: list[Bools]) -> Sequence[tuple[float, float] | None]:
        """For landmarks that a row holds or lacks: how common each is on its own side, and elsewhere."""
        return [None] * len(is_own)

    def companions(self, rows: np.ndarray) -> dict[int, int]:
        """For each landmark that matches where an earlier one does, that one."""
        return {}

    def reasons(self, rows: np.ndarray, legend: Legend, labels: list[Any], unit: float) -> list[str]:
        """`labels` are those of the columns of `pushes`, and `unit` is that of a weight."""
        names = [f"landmark {number}: {one.attends_to}" for number, one in enumerate(legend.prototypes, 1)]
        return [NO_REASON if leader < 0 else names[leader] for leader in self.leading(rows)]

    def nearest(self, rows: np.ndarray) -> list[int]:
        return self.function.similarities(rows).argmax(axis=0).tolist()

    def examples(self, rows: np.ndarray, X: np.ndarray, legend: Legend) -> list[tuple[int, str | None]]:
        """For each landmark, a row that shows what it means, and what to print of that row."""
        return [(row, legend.described(X[row])) for row in self.nearest(rows)]

    def matches(self, rows: np.ndarray) -> list[dict[int, Any]]:
        raise InputError("matches: only pieces match at a place. Use contributions(X).")

    def shapley_values(self, rows: np.ndarray, weights: Floats) -> Floats:
        raise InputError("shapley_values: only a table has columns to share a score among. Use contributions(X).")

    def graph(self) -> Tensor:
        """Rows × landmarks: the similarities, from the user's columns, for export."""
        raise InputError(NOT_FOR_EXPORT)

    def probes(self, count: int) -> np.ndarray | None:
        """Rows to test a saved model on, if random ones would resemble no landmark."""
        return None

    def rules(self, prototypes: Sequence[Prototype]) -> Iterator[tuple[bool, str]]:
        """What must hold of a model that was read from a file, each with the fault that it is otherwise."""
        yield len(prototypes) == len(self.landmarks), "it describes other landmarks than it holds"

    # The same for all families

    def pushes(self) -> Floats:
        """Each landmark's weight for each class, less its mean weight for the other classes."""
        weights = _by_side(self.function.weights.astype(float))
        n_classes = weights.shape[1]
        return (weights - weights.mean(axis=1, keepdims=True)) * n_classes / (n_classes - 1)

    def leanings(self, rows: np.ndarray) -> Ints:
        """Each row's predicted class, as a column of `pushes`."""
        return _by_side(self.function.scores(rows)).argmax(axis=1)

    def toward(self, side: int, unit: float) -> Floats:
        """The weights in which a row's reasons are given: for its predicted class, or for a higher number."""
        return unit * self.pushes()[:, side if len(self.function.bias) > 1 else 0]

    def leading(self, rows: np.ndarray) -> Ints:
        blocks, pushes = (rows[block] for block in row_blocks(len(rows), len(self.function.weights))), self.pushes().T
        return np.concatenate([leaders(self.function.similarities(one) * pushes[self.leanings(one)]) for one in blocks])


def _by_side(outputs: Floats) -> Floats:
    """A predicted number counts as two classes: higher and lower than the targets' mean."""
    return outputs if outputs.shape[1] > 1 else np.hstack([outputs, -outputs]) / 2
