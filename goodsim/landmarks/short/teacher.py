"""Labels with less noise, and more of them: bagged boosting labels the rows and made-up ones (Buciluă et al., 2006).

Its trees are oblivious, with one split for a whole level (Prokhorenkova et al., 2018). They are never kept: every row
that will need a label is carried along.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from goodsim.landmarks.short.lessons import SLOTS, Lessons
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.compiled import scalar_kernel
from goodsim.support.cores import each


class _Style(NamedTuple):
    depth: int
    #: How many cuts a tree may choose from on a number. Few cuts, at random places, average to a smooth curve.
    cuts: int
    rate: float


_STYLES, _MIXTURES = (_Style(2, 2, 0.15), _Style(6, 28, 0.1)), (0.5, 0.25, 0.75, 0.0)
_BAGS, _PARTS, _LEAF_RIDGE = 3, 6, 5.0
_MOST_TREES, _STRIDE, _PATIENCE, _BUCKETS = 400, 10, 4, 32
_MADE_UP, _MOST_COPIES, _SWAPPED = 6000, 10, 0.25
#: The teacher's share in a real row's label, and the made-up rows' share of all weight.
_TRUST, _MADE_UP_SHARE = 0.85, 0.5
_FEWEST_ROWS = 30


def taught(lessons: Lessons, rng: np.random.Generator) -> tuple[Lessons, float]:
    """Lessons that weigh as much as the given ones, and the variance of their noise, which is 1 for classes."""
    d, n = lessons.slots.shape
    if n < _FEWEST_ROWS:
        return lessons, lessons.loss.noise(0.05)
    sources = rng.permutation(n)[np.arange(min(_MADE_UP, _MOST_COPIES * n)) % n]
    donors = np.where(rng.random((d, len(sources))) < _SWAPPED, rng.integers(n, size=len(sources)), sources)
    slots = np.hstack([lessons.slots, np.take_along_axis(lessons.slots, donors, axis=1)])
    answers, held_out_loss = _blended(lessons, slots, rng)
    answers[:, :n] = _TRUST * answers[:, :n] + (1 - _TRUST) * lessons.answers
    made_up = lessons.weights[sources] * (lessons.weights.sum() / lessons.weights[sources].sum())
    weights = np.append((1 - _MADE_UP_SHARE) * lessons.weights, _MADE_UP_SHARE * made_up)
    return replace(lessons, slots=slots, answers=answers, weights=weights), lessons.loss.noise(held_out_loss)


def _blended(lessons: Lessons, slots: Ints, rng: np.random.Generator) -> tuple[Floats, float]:
    """The predictions for `slots` of the mixture of styles that suits the held-out rows, and its mean loss on those."""
    parts = rng.permutation(len(lessons.weights)) % _PARTS
    rows = np.flatnonzero(parts < _BAGS)
    held = lessons.take(rows)
    runs = zip(_STYLES, rng.spawn(len(_STYLES)), strict=True)
    scores = np.array(each(lambda run: _boosted(lessons, slots, parts, *run), runs))
    smooth, sharp = scores[:, parts[rows], :, rows].transpose(1, 2, 0)
    losses = [held.total(share * smooth + (1 - share) * sharp) for share in _MIXTURES]
    share = _MIXTURES[int(np.argmin(losses))]
    predictions = [lessons.loss.predictions(bag) for bag in share * scores[0] + (1 - share) * scores[1]]
    return np.mean(predictions, axis=0), min(losses) / float(held.weights.sum())


def _boosted(lessons: Lessons, slots: Ints, parts: Ints, style: _Style, rng: np.random.Generator) -> Floats:
    """Bags × outputs × rows: the scores of `slots`, which start with the lessons' own. Bag b holds out part b."""
    n, sizes, is_category = len(parts), lessons.grid.sizes, lessons.grid.is_category.copy()
    fits = [np.flatnonzero(parts != bag).astype(np.uint32) for bag in range(_BAGS)]
    held = [(rows, lessons.take(rows)) for rows in (np.flatnonzero(parts == bag) for bag in range(_BAGS))]
    scores = np.tile(lessons.start.astype(np.float32)[:, None], (_BAGS, 1, slots.shape[1]))
    best, lowest, waited = scores.copy(), np.inf, 0
    for tree in range(_MOST_TREES + 1):
        if tree % _STRIDE == 0:
            loss = sum(part.total(own[:, rows]) for own, (rows, part) in zip(scores, held, strict=True))
            best, lowest, waited = (scores.copy(), loss, 0) if loss < lowest else (best, lowest, waited + 1)
            if waited == _PATIENCE:
                break
            fits = [rng.permutation(fit) for fit in fits]
        for own, fit in zip(scores, fits, strict=True):
            slopes, curvatures = lessons.derivatives(own[:, :n])
            turn, g, h = rng.integers(len(fit)), slopes[tree % len(own)], curvatures[tree % len(own)]
            rows = np.concatenate([fit[turn:], fit[:turn]])
            buckets, leaves = np.zeros((len(sizes), SLOTS), np.uint8), np.zeros(slots.shape[1], np.uint8)
            # Categories are ordered on one half of the rows and split on the other, or many categories would win.
            first, second = rows[: len(rows) // 2], rows[len(rows) // 2 :]
            _fill_buckets(slots, sizes, is_category, first, g, h, style.cuts, rng.random(len(sizes)), buckets)
            tried = rng.random((style.depth, len(sizes))).argsort(axis=1)[:, : (len(sizes) + 1) // 2]
            _split(slots, buckets, tried.copy(), second, g[second], h[second], leaves)
            _step(leaves, rows, slopes, curvatures, style.rate, own)
    return best


@scalar_kernel
def _fill_buckets(
    slots: Ints,
    sizes: Ints,
    is_category: Bools,
    rows: Ints,
    g: Floats,
    h: Floats,
    cuts: int,
    draws: Floats,
    buckets: Ints,
) -> None:
    """Merge each column's slots into ordered buckets. Chance shifts their borders, and puts gaps first or last."""
    for k in range(len(sizes)):
        size = sizes[k]
        if is_category[k]:
            slopes, curvatures = np.zeros(size), np.zeros(size)
            for row in rows:
                slopes[slots[k, row]] += g[row]
                curvatures[slots[k, row]] += h[row]
            for s in range(size):
                slopes[s] /= curvatures[s] + _LEAF_RIDGE
            for s in range(size):
                rank = 0
                for other in range(size):
                    rank += slopes[other] < slopes[s]
                buckets[k, s] = rank * _BUCKETS // size
        else:
            for s in range(1, size):
                buckets[k, s] = 1 + int((s - 1) * cuts / max(size - 2, 1) + draws[k])
            buckets[k, 0] = (_BUCKETS - 1) * (int(draws[k] * 1024) % 2)


@scalar_kernel
def _split(slots: Ints, buckets: Ints, tried: Ints, rows: Ints, g: Floats, h: Floats, leaves: Ints) -> None:
    """Give every row its leaf. Each level takes the best split of `rows` among the columns `tried` for it."""
    own = np.zeros(len(rows), np.uint32)
    for level in range(len(tried)):
        best, column, cut = 0.0, 0, _BUCKETS
        for k in tried[level]:
            sums, gains = np.zeros((_BUCKETS << level, 2), np.float32), np.zeros(_BUCKETS, np.float32)
            values, bucket = slots[k], buckets[k]
            for i in range(len(rows)):
                cell = own[i] + bucket[values[rows[i]]]
                sums[cell, 0] += g[i]
                sums[cell, 1] += h[i]
            for first in range(0, len(sums), _BUCKETS):
                leaf, ridge = sums[first : first + _BUCKETS], np.float32(_LEAF_RIDGE)
                slope = curvature = np.float32(0)
                for b in range(_BUCKETS):
                    slope, curvature = slope + leaf[b, 0], curvature + leaf[b, 1]
                    leaf[b, 0], leaf[b, 1] = slope, curvature
                for b in range(_BUCKETS):
                    left, right = leaf[b, 0], slope - leaf[b, 0]
                    gains[b] += left * left / (leaf[b, 1] + ridge) + right * right / (curvature - leaf[b, 1] + ridge)
            for b in range(_BUCKETS):
                if gains[b] > best:
                    best, column, cut = gains[b], k, b
        values, bucket = slots[column], buckets[column]
        for row in range(len(leaves)):
            leaves[row] = 2 * leaves[row] + (bucket[values[row]] > cut)
        for i in range(len(rows)):
            own[i] = leaves[rows[i]] * _BUCKETS


@scalar_kernel
def _step(leaves: Ints, rows: Ints, slopes: Floats, curvatures: Floats, rate: float, scores: Floats) -> None:
    """A share of a Newton step in each leaf, for every output."""
    for output in range(len(scores)):
        steps, totals = np.zeros(256), np.zeros(256)
        for row in rows:
            steps[leaves[row]] += slopes[output, row]
            totals[leaves[row]] += curvatures[output, row]
        for leaf in range(len(steps)):
            steps[leaf] *= -rate / (totals[leaf] + _LEAF_RIDGE)
        for row in range(len(leaves)):
            scores[output, row] += steps[leaves[row]]
