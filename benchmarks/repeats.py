"""How often the leading certificate of `goodsim fit` fails when rows repeat: `python -m benchmarks.repeats`.

The learner is a fully grown tree, which remembers its rows, and so is flattered most by a copy. The truth is its error
on fresh draws.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from goodsim.data.examples import Examples
from goodsim.data.spec import SplitPolicy
from goodsim.data.tasks import widest
from goodsim.models.quality import judged
from goodsim.protocol.scores import Answers
from goodsim.protocol.splitting.splits import make_split

DRAWS, DELTA, _FRESH = 200, 0.05, 10_000
Rng = np.random.Generator
#: So many rows, with a signal in which their targets are, and the noise that it has.
Source = Callable[[Rng, int], tuple[np.ndarray, np.ndarray, np.ndarray]]


def frequent_value(rng: Rng, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Half of the rows are 0, where the target is pure noise."""
    x = rng.normal(size=n) * (rng.random(n) < 0.5)
    return x[:, None], x, np.where(x == 0, 1.0, 0.05)


def survey(rng: Rng, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The commonest answers leave the target most in doubt."""
    X = (rng.random((n, 10)) < 0.15).astype(float)
    return X, X.sum(axis=1) - 1, np.full(n, 0.7)


def measurements(rng: Rng, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    X = rng.normal(size=(n, 4))
    return X, X[:, 0], np.ones(n)


def sequences(rng: Rng, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    X = rng.integers(20, size=(n, 50)).astype(float)
    return X, (X[:, 0] - 9.5) / 6, np.ones(n)


def _unevenly(signal: np.ndarray, y: np.ndarray, rng: Rng) -> np.ndarray:
    """Easy rows are copied far more often than hard ones."""
    return np.where(signal * y > 0, rng.geometric(0.15, len(y)), 1)


#: The source, the number of its draws, and how many copies each gets.
SCENARIOS: dict[str, tuple[Source, int, Callable[..., np.ndarray | int]]] = {
    "a frequent value": (frequent_value, 1000, lambda *_: 1),
    "a survey of ten yes/no answers": (survey, 2000, lambda *_: 1),
    "rows copied twice": (measurements, 300, lambda *_: 2),
    "rows copied ten times": (measurements, 300, lambda *_: 10),
    "rows copied unevenly": (measurements, 300, _unevenly),
    "families of mutants": (sequences, 120, lambda *_: 5),
}


def trial(scenario: str, task: str, seed: int) -> float:
    """For classes, the certificate minus the true error. For numbers, the interval's true coverage."""
    (source, n, copies), rng = SCENARIOS[scenario], np.random.default_rng(seed)
    X, signal, noise = source(rng, n + _FRESH)
    y = signal + noise * rng.normal(size=len(X))
    rows = rng.permutation(np.repeat(np.arange(n), copies(signal[:n], y[:n], rng)))
    y, features = y > 0 if task == "classification" else y, X[rows]
    items = features
    if source is sequences:
        features[np.arange(len(rows))[:, None], rng.integers(50, size=(len(rows), 2))] = rng.integers(20, size=(1, 2))
        items = np.array(["".join(map(chr, row + 65)) for row in features.astype(int)], dtype=object)
    examples = Examples(items, y[rows], task_name=task)
    split = make_split(examples, SplitPolicy(test=0.3), seed)
    learner = DecisionTreeClassifier if task == "classification" else DecisionTreeRegressor
    model = learner(random_state=0).fit(features[split.training], examples.y[split.training])
    tested = [(sample, Answers(model, features[sample.rows])) for sample in split.samples]
    findings, _ = judged(examples, split.training, tested, DELTA, seed)
    bound, predicted = widest([finding.bound for finding in findings]), model.predict(X[n:])
    if task == "classification":
        return float((bound or 1.0) - np.mean(predicted != y[n:]))
    return float(np.mean(np.abs(predicted - y[n:]) <= (np.inf if bound is None else bound)))


def main() -> None:
    print(f"| Rows | Certificate fails, of {DRAWS} | Median slack, points | Interval covers, % |\n|---|--:|--:|--:|")
    for scenario in SCENARIOS:
        slacks, covered = (
            np.array(list(map(partial(trial, scenario, task), range(DRAWS))))
            for task in ("classification", "regression")
        )
        print(f"| {scenario} | {(slacks < 0).sum()} | {100 * np.median(slacks):.1f} | {100 * covered.mean():.1f} |")


if __name__ == "__main__":
    main()
