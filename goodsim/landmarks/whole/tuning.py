"""Choose the measures, the number of items and the penalty by the squared error on held-out folds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from goodsim.landmarks.items import Scored
from goodsim.landmarks.progress import Progress
from goodsim.landmarks.search import Folds, Offer, best_of, brier_losses, choose_size
from goodsim.landmarks.whole.measures import MEASURES
from goodsim.landmarks.whole.model import Likeness, bell
from goodsim.landmarks.whole.ridge import Ridge
from goodsim.support.arrays import Floats, Ints

MOST_ITEMS, _FEWEST_ITEMS, _MOST_MEASURES = 1000, 100, 3
#: Measures are compared on so many landmarks, rows to fit and held-out rows a fold.
_TRIAL_ITEMS, _TRIAL_FIT, _TRIAL_HELD = 200, 600, 300
#: The nanoseconds for comparing up to `_TIMED_ROWS` rows with all landmarks. They are reckoned, and never timed.
_BUDGET, _TIMED_ROWS = 4e9, 4000
#: As multiples of the median distance.
_REACHES = (1.0, 0.58)
_PENALTIES, _GAINS = (10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4), np.geomspace(1, 32, 11)
#: Landmarks are chosen under this penalty.
PICKING = 0.1


@dataclass(frozen=True)
class WholeSettings:
    n_landmarks: int
    similarity: str
    ridge: float


@dataclass(frozen=True)
class WholeCandidate(Scored):
    likeness: Likeness
    n_candidates: int
    #: What turns the least-squares outputs into log odds.
    gain: float


def candidates(targets: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Random rows, from each class in turn, so that a rare class has its landmarks."""
    order = rng.permutation(len(targets))
    labels = targets[order].argmax(axis=1)
    turns = np.empty(len(order), int)
    for label in np.unique(labels):
        turns[labels == label] = np.arange((labels == label).sum())
    return order[np.argsort(turns, kind="stable")[:count]]


def search_whole(
    folds: Folds, kind: str, n_landmarks: int | None, n_rows: int, rng: np.random.Generator, progress: Progress
) -> Offer:
    """`n_rows` are those of the final fit. No held-out item is a landmark in its fold."""
    likeness, count = _best_likeness(folds, kind, _BUDGET / min(n_rows, _TIMED_ROWS), rng)
    progress(0.4)
    items = candidates(folds.targets, count, rng)
    features = likeness.between(folds.rows, folds.rows[items])
    progress(0.8)
    most = min(count, n_rows)
    smaller = [most // part for part in (16, 4) if most // part >= _FEWEST_ITEMS // 2]
    sizes = [*smaller, most] if n_landmarks is None else [min(n_landmarks, most)]
    tried = list(_outcomes(features, items, folds, likeness, sizes, count))
    return Offer(choose_size(tried, folds), tried)


def _best_likeness(folds: Folds, kind: str, budget: float, rng: np.random.Generator) -> tuple[Likeness, int]:
    """The best few of the measures that a row's budget allows, and how many landmarks it then pays for."""
    folds = _trial(folds)
    priced = MEASURES[kind](folds.rows, rng)
    limit = max(budget / min(_FEWEST_ITEMS, len(folds.rows)), min(price for _, price in priced))
    priced = [(measure, price) for measure, price in priced if price <= limit]
    count = int(np.clip(budget / max(price for _, price in priced), _FEWEST_ITEMS, _TRIAL_ITEMS))
    items = candidates(folds.targets, count, rng)

    def loss(features: Floats) -> float:
        return next(_outcomes(features, items, folds, Likeness([], []), [count], count)).loss

    found = []
    for measure, price in priced:
        distances = measure.distances(folds.rows, folds.rows[items])
        apart = distances[distances > 1e-6 * distances.max()]
        reaches = [share * float(np.median(apart)) if len(apart) else 1.0 for share in _REACHES]
        alone, reach = min((loss(bell(distances, reach)), reach) for reach in reaches)
        found.append((alone, measure, reach, price, bell(distances, reach)))
    losses, measures, reaches, prices, tables = map(list, zip(*sorted(found, key=lambda one: one[0]), strict=True))
    together = [losses[0], *(loss(np.mean(tables[:k], axis=0)) for k in range(2, min(_MOST_MEASURES, len(tables)) + 1))]
    k = 1 + int(np.argmin(together))
    return Likeness(measures[:k], reaches[:k]), int(np.clip(budget / sum(prices[:k]), _FEWEST_ITEMS, MOST_ITEMS))


def _trial(folds: Folds) -> Folds:
    """The first rows of each part of each fold, which are in random order."""
    splits = [(fit[:_TRIAL_FIT], held[:_TRIAL_HELD]) for fit, held in folds.splits]
    rows = np.unique(np.concatenate([part for split in splits for part in split]))
    splits = [(np.searchsorted(rows, fit), np.searchsorted(rows, held)) for fit, held in splits]
    return replace(folds, rows=folds.rows[rows], targets=folds.targets[rows], splits=splits)


def _outcomes(
    features: Floats, items: Ints, folds: Folds, likeness: Likeness, sizes: list[int], n_candidates: int
) -> Iterator[WholeCandidate]:
    """For each size, that of the best penalty. `features` compares all rows with the rows `items`."""
    parts = [(features[:, np.isin(items, fit)], fit, held) for fit, held in folds.splits]
    ridges = [(Ridge(own[fit], folds.targets[fit], folds.goal), own[held]) for own, fit, held in parts]
    truth = folds.held_out
    # As in Platt's scaling, a little doubt in the targets keeps a few easy rows from making the model certain.
    guess = np.outer(truth.sum(axis=1), truth.sum(axis=0) / truth.sum())
    doubted = truth + (guess - truth) * 2 / (len(truth) + 2)
    for size in sizes:
        chosen, tried = [ridge.best(size, PICKING) for ridge, _ in ridges], list[WholeCandidate]()
        for penalty in _PENALTIES:
            outputs = []
            for (ridge, held), some in zip(ridges, chosen, strict=True):
                weights, bias = ridge.solve(some, penalty)
                outputs.append(held[:, some] @ weights + bias)
            scores = np.vstack(outputs)
            gain = float(min(_GAINS, key=lambda one: brier_losses(folds.goal.shares(one * scores), doubted).mean()))
            losses = brier_losses(folds.goal.shares(gain * scores), truth)
            settings = WholeSettings(size, str(likeness), penalty)
            tried.append(WholeCandidate(settings, losses, gain * scores, likeness, n_candidates, gain))
        yield best_of(tried)
