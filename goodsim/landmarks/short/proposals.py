"""The search for new landmarks. Histograms suggest conditions, and the Newton gain beside the others judges them."""

import numpy as np

from goodsim.landmarks.short.draft import CONDITION, RIDGE, Draft, no_conditions, similarities, tables
from goodsim.landmarks.short.lessons import SLOTS, Grid, Lessons
from goodsim.landmarks.short.model import GAP, MOST_CONDITIONS
from goodsim.support.arrays import Bools, Floats, Ints
from goodsim.support.compiled import kernel

_PLACES, _HALF_WIDTHS = 32, (1 / 100, 1 / 14, 1 / 4)
_BEAM, _BORROWED, _SUGGESTED, _FINALISTS, _MOST_OUTPUTS = 4, 2, 3, 24, 2
#: A gain is divided by 1 + these prices, for each further condition and each further category that is named.
_CONDITION_PRICE, _CATEGORY_PRICE = 0.07, 0.02
#: The curvature that shrinks a category's mean residual, so that a rare category is not put first.
_SHRINKAGE = 5.0
#: An edge that is narrower than this share of its place would only tell rounding errors apart.
_FINEST = 1e-12


class Proposer:
    """Remembers each output's runners-up, which compete again in the next round."""

    def __init__(self, lessons: Lessons, rng: np.random.Generator) -> None:
        grid = lessons.grid
        self._lessons, self._rng, self._sizes = lessons, rng, grid.sizes
        by_column = [_edges(grid, k) for k in range(len(grid.keys))]
        self._edges, self._firsts = np.concatenate(by_column), np.cumsum([0, *map(len, by_column)])
        self._tables = tables(grid, self._edges)
        self._runners_up = [no_conditions(0, MOST_CONDITIONS) for _ in lessons.answers]

    def extended(self, draft: Draft, count: int) -> Draft:
        """With up to `count` more landmarks, of weight 0."""
        slopes, curvatures = self._lessons.derivatives(draft.scores(self._lessons))
        root = no_conditions(1, MOST_CONDITIONS)
        firsts = [self._children(root, g, h, 2 * _SUGGESTED) for g, h in zip(slopes, curvatures, strict=True)]
        found = []
        for output in np.argsort([-gain for _, gain in firsts], kind="stable")[: max(_MOST_OUTPUTS, count // 2)]:
            own = draft.conditions[draft.outputs == output]
            best = self._search(own, firsts[output][0], slopes[output], curvatures[output], output, count)
            found += [(gain, landmark, output) for gain, landmark in best]
        found = sorted(found, key=lambda one: -one[0])[:count]
        landmarks = np.array([landmark for _, landmark, _ in found], CONDITION).reshape(-1, MOST_CONDITIONS)
        return draft.plus(landmarks, np.array([output for *_, output in found], int))

    def _search(
        self, own: np.ndarray, singles: np.ndarray, slopes: Floats, curvatures: Floats, output: int, count: int
    ) -> list[tuple[float, np.ndarray]]:
        """A beam search from one condition to three, which also starts from parts of the output's `own` landmarks."""
        judge, borrowed = _Judge(self._lessons, own, slopes, curvatures), self._parts(own[1:], _BORROWED + count)
        pool = np.concatenate([singles, borrowed, self._runners_up[output]])
        gains = judge.gains(pool)
        for length in range(1, MOST_CONDITIONS):
            ranked = pool[np.argsort(-gains, kind="stable")]
            beam = _distinct(ranked[_lengths(ranked) == length])[:_BEAM]
            parents = _distinct(np.concatenate([beam, borrowed[_lengths(borrowed) == length]]))
            children, _ = self._children(parents, slopes, curvatures, _SUGGESTED)
            pool, gains = np.concatenate([pool, children]), np.append(gains, judge.gains(children))
        finalists = _distinct(pool[np.argsort(-gains, kind="stable")])[: _FINALISTS + 3 * count]
        self._runners_up[output] = finalists[: _FINALISTS // 2]
        return judge.best(finalists, count)

    def _parts(self, landmarks: np.ndarray, count: int) -> np.ndarray:
        """Some conditions and pairs of conditions, drawn from these landmarks. A few are turned round."""
        parts = []
        for length in range(1, MOST_CONDITIONS):
            for j in self._rng.permutation(np.flatnonzero(_lengths(landmarks) >= length))[:count]:
                part = no_conditions(MOST_CONDITIONS)
                part[:length] = landmarks[j, self._rng.permutation(_lengths(landmarks[j]))[:length]]
                if self._rng.random() < 0.25:
                    part[:1] = _opposites(part[:1])
                parts.append(part)
        return np.array(parts, CONDITION).reshape(-1, MOST_CONDITIONS)

    def _children(self, parents: np.ndarray, slopes: Floats, curvatures: Floats, each: int) -> tuple[np.ndarray, float]:
        """Both sides of each parent's best splits, on `each` columns, its best bands, and the best split's gain."""
        lessons, is_category = self._lessons, self._lessons.grid.is_category
        children, highest, d = [no_conditions(0, MOST_CONDITIONS)], 0.0, len(is_category)
        for parent, shares in zip(parents, similarities(lessons, parents), strict=True):
            rows = np.flatnonzero(shares > 0.03 * shares.max())
            shares, sums = shares[rows], np.zeros((d, 2, SLOTS), np.float32)
            _add_up(lessons.slots, rows.astype(np.uint32), slopes[rows] * shares, curvatures[rows] * shares**2, sums)
            gains, choices, sets = np.zeros(d), np.zeros(d, int), np.zeros((d, SLOTS), bool)
            _best_edges(sums, self._sizes, self._firsts, self._tables, RIDGE, gains, choices)
            _best_sets(sums, self._sizes * is_category, RIDGE, gains, sets)
            used = parent["column"][: _lengths(parent)]
            gains[used[is_category[used]]] = 0
            columns = np.argsort(-gains, kind="stable")[: min(each, np.count_nonzero(gains))]
            added, by_set = no_conditions(len(columns)), is_category[columns]
            added["column"], added["members"] = columns, sets[columns]
            added[~by_set] = self._edges[choices[columns[~by_set]]]
            children.append(np.repeat(parent[None], 2 * len(added), axis=0))
            children[-1][:, len(used)] = np.concatenate([added, _opposites(added)])
            if len(used) + 2 <= MOST_CONDITIONS:
                bands = self._bands(sums, (each + 1) // 2)
                children.append(np.repeat(parent[None], len(bands), axis=0))
                children[-1][:, len(used) : len(used) + 2] = bands
            highest = max(highest, gains.max())
        return np.concatenate(children), highest

    def _bands(self, sums: Floats, count: int) -> np.ndarray:
        """Pairs of edges around a stretch of one column. Neither edge of a narrow bump would gain much alone."""
        grid = self._lessons.grid
        gains, stretches = np.zeros(len(sums)), np.zeros((len(sums), 2), int)
        _best_bands(sums.cumsum(axis=2), self._sizes * ~grid.is_category, RIDGE, gains, stretches)
        columns = np.argsort(-gains, kind="stable")[: min(count, np.count_nonzero(gains))]
        bands = no_conditions(len(columns), 2)
        bands["column"], bands["members"] = columns[:, None], False
        for band, k in zip(bands, columns, strict=True):
            places, inwards = stretches[k] + 0.5, np.array([1, -1]) * (0.15 + np.ptp(stretches[k]) / 10)
            slots = np.arange(1, self._sizes[k])
            starts, ends = np.interp([places - inwards, places + inwards], slots, grid.values[k, slots])
            band["middle"], band["width"] = starts / 2 + ends / 2, ends - starts
        return bands[(np.abs(bands["width"]) > _FINEST * np.abs(bands["middle"])).all(axis=1)]


class _Judge:
    """The Newton gain of a landmark, if the weights of the output's `own` landmarks may change with it."""

    def __init__(self, lessons: Lessons, own: np.ndarray, slopes: Floats, curvatures: Floats) -> None:
        self._lessons, self._roots = lessons, np.sqrt(curvatures)
        self._residuals, self._basis = slopes / self._roots, self._features(own)
        matrix = (self._basis @ self._basis.T).astype(float)
        matrix += np.diag(1e-5 * matrix.diagonal() + RIDGE * (_lengths(own) > 0) + 1e-3)
        self._inverse = np.linalg.inv(matrix)

    def _features(self, landmarks: np.ndarray) -> Floats:
        features = similarities(self._lessons, landmarks)
        features *= self._roots
        return features

    def _prices(self, landmarks: np.ndarray) -> Floats:
        grid, columns = self._lessons.grid, landmarks["column"]
        seen = grid.seen[columns] & (grid.is_category[columns] & (columns >= 0))[..., None]
        inside = (landmarks["members"] & seen).sum(axis=2)
        named = np.maximum(np.minimum(inside, seen.sum(axis=2) - inside) - 1, 0).sum(axis=1)
        return 1 + _CONDITION_PRICE * (_lengths(landmarks) - 1) + _CATEGORY_PRICE * named

    def gains(self, landmarks: np.ndarray) -> Floats:
        features = self._features(landmarks)
        overlaps = features @ self._basis.T
        unexplained = np.einsum("ji,ji->j", features, features) - (overlaps @ self._inverse * overlaps).sum(axis=1)
        return (features @ self._residuals) ** 2 / (np.maximum(unexplained, 0) + RIDGE) / self._prices(landmarks)

    def best(self, landmarks: np.ndarray, count: int) -> list[tuple[float, np.ndarray]]:
        """Up to `count` landmarks with their gains, each the best beside those before it."""
        features, prices, found = self._features(landmarks), self._prices(landmarks), []
        overlaps, slopes = features @ self._basis.T, (features @ self._residuals).astype(float)
        matrix = features @ features.T - overlaps @ self._inverse @ overlaps.T
        # What is left of a copy of another landmark is rounding error.
        floors = 1e-3 * matrix.diagonal() + 1e-4 * np.einsum("ji,ji->j", features, features)
        for _ in range(min(count, len(landmarks))):
            curvatures = np.maximum(matrix.diagonal(), 0) + RIDGE
            gains = np.where(matrix.diagonal() > floors, slopes**2 / curvatures / prices, 0)
            j = gains.argmax()
            if gains[j] < 1e-3:
                break
            found.append((float(gains[j]), landmarks[j]))
            slopes -= matrix[j] * slopes[j] / curvatures[j]
            matrix -= np.outer(matrix[j], matrix[j]) / curvatures[j]
            floors[j] = np.inf
        return found


def _lengths(landmarks: np.ndarray) -> Ints:
    return (landmarks["column"] >= 0).sum(axis=-1)


def _distinct(landmarks: np.ndarray) -> np.ndarray:
    """Without repeats, whatever the order of their conditions."""
    fields = [landmarks[name].tolist() for name in ("column", "middle", "width")]
    firsts: dict[frozenset[tuple[object, ...]], int] = {}
    for j, (*parts, members) in enumerate(zip(*fields, landmarks["members"], strict=True)):
        firsts.setdefault(frozenset(zip(*parts, map(bytes, members), strict=True)), j)
    return landmarks[list(firsts.values())]


def _opposites(conditions: np.ndarray) -> np.ndarray:
    opposites = conditions.copy()
    opposites["width"] *= -1
    opposites["moves"][:, 0] *= -1
    opposites["members"] ^= True
    return opposites


def _edges(grid: Grid, k: int) -> np.ndarray:
    """The rising edges that are tried on a column, sharp to broad. Ranks place them, but are no part of them."""
    values = grid.values[k, 1 : 1 + len(grid.keys[k])]
    if grid.is_category[k] or not len(values):
        return no_conditions(0)
    n = len(values)
    places = np.unique(np.linspace(0, n - 2, min(_PLACES, n - 1)).round()) + 0.5
    halves = np.unique(np.maximum(0.15, (n > 2) * n * np.array(_HALF_WIDTHS)))
    places, halves = (part.ravel() for part in np.meshgrid(places, halves))
    starts, middles, ends = (np.interp(places + side * halves, np.arange(n), values) for side in (-1, 0, 1))
    edges = no_conditions(len(places))
    edges["column"], edges["members"] = k, False
    # The scale on which the edge's middle rank lies nearer to its middle.
    is_log = (starts > 0) & (ends > 2 * starts) & (values[0] >= 0) & ~grid.is_date[k]
    is_log[is_log] = middles[is_log] < (np.sqrt(starts[is_log] * ends[is_log]) + (starts + ends)[is_log] / 2) / 2
    edges["log"], starts[is_log], ends[is_log] = is_log, np.log(starts[is_log]), np.log(ends[is_log])
    edges["middle"], edges["width"] = starts / 2 + ends / 2, ends - starts
    edges = edges[edges["width"] > _FINEST * np.abs(edges["middle"])]
    if not grid.seen[k, GAP]:
        return edges
    with_gaps = np.concatenate([edges, np.zeros(1, CONDITION)])  # the last is a set, of gaps alone
    with_gaps["column"], with_gaps["members"][:, GAP] = k, True
    return np.concatenate([edges, with_gaps])


@kernel
def _add_up(slots: Ints, rows: Ints, slopes: Floats, curvatures: Floats, sums: Floats) -> None:
    """Two columns at a time, because runs of one value make each sum wait for the last."""
    spare = np.zeros((2, SLOTS), np.float32)
    for k in range(0, len(slots), 2):
        other = min(k + 1, len(slots) - 1)
        x, y, a, b = slots[k], slots[other], sums[k], sums[other] if other > k else spare
        for i in range(len(rows)):
            s, t, slope, curvature = x[rows[i]], y[rows[i]], slopes[i], curvatures[i]
            a[0, s] += slope
            a[1, s] += curvature
            b[0, t] += slope
            b[1, t] += curvature


@kernel
def _best_edges(
    sums: Floats, sizes: Ints, firsts: Ints, factors: Floats, ridge: float, gains: Floats, choices: Ints
) -> None:
    """For each column, the edge that gains most beside a constant."""
    for k in range(len(sums)):
        slope, curvature = 0.0, 1e-30
        for s in range(sizes[k]):
            slope, curvature = slope + sums[k, 0, s], curvature + sums[k, 1, s]
        for edge in range(firsts[k], firsts[k + 1]):
            along = first = second = np.float32(0)
            for s in range(SLOTS):
                factor = factors[edge, s]
                along += factor * sums[k, 0, s]
                first += factor * sums[k, 1, s]
                second += factor * factor * sums[k, 1, s]
            gain = (along - first * slope / curvature) ** 2 / (abs(second - first * first / curvature) + ridge)
            if gain > gains[k]:
                gains[k], choices[k] = gain, edge


@kernel
def _best_bands(running: Floats, sizes: Ints, ridge: float, gains: Floats, stretches: Ints) -> None:
    """For each column, the inner slots in (low, high] that gain most beside a constant. `running` sums the slots."""
    for k in range(len(running)):
        slopes, curvatures = running[k, 0], running[k, 1]
        per_curvature = 1 / (curvatures[-1] + 1e-30)
        for low in range(1, sizes[k] - 2):
            for high in range(low + 1, sizes[k] - 1):
                along, first = slopes[high] - slopes[low], curvatures[high] - curvatures[low]
                share = first * per_curvature
                squared, spread = (along - share * slopes[-1]) ** 2, first * (1 - share) + ridge
                if squared > gains[k] * spread:
                    gains[k], stretches[k, 0], stretches[k, 1] = squared / spread, low, high


@kernel
def _best_sets(sums: Floats, sizes: Ints, ridge: float, gains: Floats, sets: Bools) -> None:
    """For each column, the best set among those that take the categories in the order of their mean residuals."""
    means, order = np.zeros(SLOTS), np.zeros(SLOTS, np.int64)
    for k in range(len(sums)):
        slope, curvature, n = 0.0, 1e-30, 0
        for s in range(sizes[k]):
            slope, curvature = slope + sums[k, 0, s], curvature + sums[k, 1, s]
        for s in range(sizes[k]):
            if sums[k, 1, s] > 0:
                means[s] = (sums[k, 0, s] - sums[k, 1, s] * slope / curvature) / (sums[k, 1, s] + _SHRINKAGE)
                place, n = n, n + 1
                while place and means[order[place - 1]] > means[s]:
                    order[place], place = order[place - 1], place - 1
                order[place] = s
        along, first, cut = 0.0, 0.0, 0
        for taken in range(1, n):
            along, first = along + sums[k, 0, order[taken - 1]], first + sums[k, 1, order[taken - 1]]
            gain = (along - first * slope / curvature) ** 2 / (abs(first - first * first / curvature) + ridge)
            gain /= 1 + _CATEGORY_PRICE * (min(taken, n - taken) - 1)
            if gain > gains[k]:
                gains[k], cut = gain, taken
        for place in range(n):
            sets[k, order[place]] = (place < cut) == (2 * cut <= n)
