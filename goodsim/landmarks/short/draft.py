"""A model while it is fitted: its joint refit by damped Gauss–Newton steps, and its rounding to plain numbers."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from goodsim.landmarks.short.lessons import SLOTS, Grid, Lessons
from goodsim.landmarks.short.model import FIRST_CATEGORY, GAP, MOST_CONDITIONS, OTHER, RISE, ShortLandmarks
from goodsim.landmarks.short.text import plain
from goodsim.solvers.result import Convergence
from goodsim.support.arrays import Floats, Ints, row_blocks
from goodsim.support.compiled import kernel
from goodsim.support.cores import each

#: An edge was proposed at `middle` with a signed `width`, both on its own scale. It has since moved by `moves[0]`
#: widths, and grown by exp(`moves[1]`). A set has no width. Of an edge's `members`, only the gap's counts.
CONDITION = np.dtype(
    [("column", "i8"), ("middle", "f8"), ("width", "f8"), ("moves", "f8", 2), ("log", "?"), ("members", "?", SLOTS)],
    align=True,
)
RIDGE, PULL = 0.8, 1.2
#: Beyond these log odds a factor is 0 or 1, which keeps subnormal numbers out of the products: they are slow.
_SATURATED = 10.0
_LONGEST_MOVE, _DAMPINGS, _TOL = 0.5, (1e-4, 3e-3, 0.05, 0.5, 5.0, 100.0), 1e-4
#: The share of its width by which rounding may move either end of an edge.
_ROUNDING = 0.06
#: Each block of rows gives a whole matrix, so this bounds the memory.
_BLOCKS_AT_ONCE = 16


def no_conditions(*shape: int) -> np.ndarray:
    conditions = np.zeros(shape, CONDITION)
    conditions["column"], conditions["members"] = -1, True
    return conditions


def _log_odds(grid: Grid, edges: np.ndarray) -> Floats:
    places = np.where(edges["log"][:, None], grid.logs[edges["column"]], grid.values[edges["column"]])
    shifts, stretches = edges["moves"].T[:, :, None]
    return RISE * ((places - edges["middle"][:, None]) / edges["width"][:, None] - shifts) * np.exp(-stretches)


def tables(grid: Grid, conditions: np.ndarray) -> Floats:
    """Each condition's factor for each slot."""
    found, is_edge = conditions["members"].astype(np.float32), conditions["width"] != 0
    odds = _log_odds(grid, conditions[is_edge])[:, 1:].clip(-_SATURATED, _SATURATED).astype(np.float32)
    found[is_edge, 1:] = np.where(np.abs(odds) < _SATURATED, 1 / (1 + np.exp(-odds)), odds > 0)
    return found


def similarities(lessons: Lessons, landmarks: np.ndarray) -> Floats:
    """Landmarks × rows, from conditions that are landmarks × 3."""
    return _products(lessons.slots, landmarks["column"].copy(), tables(lessons.grid, landmarks))


def _products(slots: Ints, columns: Ints, factors: Floats) -> Floats:
    products = np.empty((len(columns), slots.shape[1]), np.float32)
    _multiply(slots, columns, factors, products)
    return products


@kernel
def _multiply(slots: Ints, columns: Ints, factors: Floats, products: Floats) -> None:
    """Unused conditions come last, and their factors are the same in every slot."""
    for j in range(len(columns)):
        a, b, c, product = factors[j, 0], factors[j, 1], factors[j, 2], products[j]
        x, y, z = slots[columns[j, 0]], slots[columns[j, 1]], slots[columns[j, 2]]
        if columns[j, 2] >= 0:
            for i in range(len(product)):
                product[i] = a[x[i]] * b[y[i]] * c[z[i]]
        elif columns[j, 1] >= 0:
            for i in range(len(product)):
                product[i] = a[x[i]] * b[y[i]]
        else:
            for i in range(len(product)):
                product[i] = a[x[i]]


@dataclass(frozen=True)
class Draft:
    """The first landmarks, one for each output, have no conditions: their weights are the bias.

    The parameters are the weights, and then the two moves of each edge. A fit minimises the loss plus
    RIDGE/2 · log(1 + w²) for each weight, and likewise with PULL for each move. A plain ridge would reward
    spreading a large weight over copies of one landmark.
    """

    conditions: np.ndarray
    outputs: Ints
    weights: Floats

    @classmethod
    def empty(cls, lessons: Lessons) -> Self:
        bias = lessons.start
        return cls(no_conditions(len(bias), MOST_CONDITIONS), np.arange(len(bias)), bias)

    @property
    def size(self) -> int:
        return int((self.conditions["column"][:, 0] >= 0).sum())

    def plus(self, conditions: np.ndarray, outputs: Ints) -> Self:
        weights = np.append(self.weights, np.zeros(len(outputs)))
        return type(self)(np.concatenate([self.conditions, conditions]), np.append(self.outputs, outputs), weights)

    def scores(self, lessons: Lessons) -> Floats:
        by_output = (self.weights * (self.outputs == np.arange(len(lessons.answers))[:, None])).astype(np.float32)
        columns, factors = self.conditions["column"].copy(), tables(lessons.grid, self.conditions)
        blocks = row_blocks(len(lessons.weights), len(columns), 1 << 18)
        return np.hstack(
            each(lambda rows: by_output @ _products(lessons.slots[:, rows].copy(), columns, factors), blocks)
        )

    def moved(self, step: Floats) -> Self:
        """A step in the weights alone leaves the edges where they are."""
        conditions, m = self.conditions.copy(), len(self.weights)
        if len(step) > m:
            conditions["moves"][conditions["width"] != 0] += step[m:].reshape(-1, 2)
        return replace(self, conditions=conditions, weights=self.weights + step[:m])

    def _penalties(self) -> tuple[Floats, Floats]:
        """The parameters, and the stiffness of each near 0."""
        moves = self.conditions["moves"][self.conditions["width"] != 0].ravel()
        ridges = np.where(self.conditions["column"][:, 0] < 0, 1e-3, RIDGE)
        return np.append(self.weights, moves), np.append(ridges, np.full(len(moves), PULL))

    def objective(self, lessons: Lessons, scores: Floats) -> float:
        point, stiffness = self._penalties()
        return lessons.total(scores) + float(stiffness @ np.log1p(point**2)) / 2

    def _derivative_tables(self, grid: Grid, move_edges: bool) -> tuple[Ints, Floats]:
        """A score's derivative in a parameter is again a product of three tables: the landmark of each, and those."""
        factors = tables(grid, self.conditions)
        owners, places = np.nonzero((self.conditions["width"] != 0) & move_edges)
        edges, own = self.conditions[owners, places], factors[owners, places]
        slopes = -own * (1 - own) * self.weights[owners, None]
        changed, edge = np.repeat(factors[owners, None], 2, axis=1), np.arange(len(owners))
        changed[edge, 0, places] = slopes * RISE * np.exp(-edges["moves"][:, 1:])
        changed[edge, 1, places] = slopes * _log_odds(grid, edges).clip(-_SATURATED, _SATURATED)
        landmarks = np.append(np.arange(len(factors)), np.repeat(owners, 2))
        return landmarks, np.concatenate([factors, changed.reshape(-1, MOST_CONDITIONS, SLOTS)])

    def newton_system(self, lessons: Lessons, scores: Floats, move_edges: bool) -> tuple[Floats, Floats]:
        """The objective's gradient, and its Gauss–Newton matrix."""
        landmarks, factors = self._derivative_tables(lessons.grid, move_edges)
        point, stiffness = (part[: len(landmarks)] for part in self._penalties())
        stiffness = stiffness / (1 + point**2)  # that of the parabola which touches the penalty from above
        # Sorted by output, so that each output's derivatives are one slice.
        order = np.argsort(self.outputs[landmarks], kind="stable")
        columns, factors = self.conditions["column"][landmarks[order]], factors[order]
        ends = np.cumsum(np.bincount(self.outputs[landmarks])).tolist()
        spans = list(map(slice, [0, *ends], ends))
        (slopes, curvatures), shares = lessons.derivatives(scores), lessons.loss.predictions(scores)

        def of_block(rows: slice) -> tuple[Floats, Floats]:
            jacobian = _products(lessons.slots[:, rows].copy(), columns, factors)
            slope, crossed = np.zeros(len(order)), np.zeros((len(order), len(order)), np.float32)
            if len(spans) > 1:  # under the softmax, one class's score takes probability from the others
                scaled = jacobian * (shares[:, rows] * np.sqrt(lessons.weights[rows]))[self.outputs[landmarks[order]]]
                crossed -= scaled @ scaled.T
            for output, span in enumerate(spans):
                part = jacobian[span]
                slope[span] = part @ slopes[output, rows]
                part *= np.sqrt(curvatures[output, rows])
                crossed[span, span] = part @ part.T
            return slope, crossed

        gradient, matrix = np.zeros(len(order)), np.zeros((len(order), len(order)))
        blocks = list(row_blocks(len(lessons.weights), min(len(order), 256), 1 << 19))
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            for slope, crossed in each(of_block, blocks[first : first + _BLOCKS_AT_ONCE]):
                gradient += slope
                matrix += crossed
        back = np.argsort(order)
        return gradient[back] + stiffness * point, matrix[back][:, back] + np.diag(stiffness)

    def refitted(self, lessons: Lessons, max_steps: int, move_edges: bool = True) -> tuple[Self, Convergence]:
        draft, scores, m = self, self.scores(lessons), len(self.weights)
        value, stalled, steps = draft.objective(lessons, scores), False, 0
        while steps < max_steps and not stalled:
            gradient, matrix = draft.newton_system(lessons, scores, move_edges)
            stalled, steps = True, steps + 1
            for damping in _DAMPINGS:
                if (step := _step(gradient, matrix, damping, m)) is None:
                    continue
                trial = draft.moved(step)
                trial_scores = trial.scores(lessons)
                if (trial_value := trial.objective(lessons, trial_scores)) < value:
                    stalled = value - trial_value <= _TOL * value
                    draft, scores, value = trial, trial_scores, trial_value
                    break
        # The problem is not convex, so no lower bound gives a gap.
        return draft, Convergence(value, float("nan"), stalled, steps)

    def pruned(self, lessons: Lessons, size: int) -> Self:
        """Drop, one by one, the landmarks that the others' weights can best make up for (Hassibi and Stork, 1993)."""
        _, matrix = self.newton_system(lessons, self.scores(lessons), move_edges=False)
        inverse = np.linalg.inv(matrix + 1e-5 * np.diag(matrix.diagonal()))
        weights, kept = self.weights.copy(), np.ones(len(matrix), bool)
        for _ in range(self.size - size):
            free = np.flatnonzero(kept)[len(lessons.answers) :]
            j = free[np.argmin(weights[free] ** 2 / inverse[free, free])]
            weights -= inverse[j] * weights[j] / inverse[j, j]
            inverse -= np.outer(inverse[j], inverse[j]) / inverse[j, j]
            kept[j] = False
        return type(self)(self.conditions[kept], self.outputs[kept], weights[kept])

    def _weights_without_copies(self, grid: Grid) -> np.ndarray:
        """The first of equal landmarks takes the others' weights, so that no line of the text repeats."""
        columns, firsts = self.conditions["column"], dict[Hashable, int]()
        factors = tables(grid, self.conditions) * grid.seen[columns]
        keys = (
            (output, *sorted(zip(columns[j], map(bytes, factors[j]), strict=True)))
            for j, output in enumerate(self.outputs)
        )
        return np.bincount([firsts.setdefault(key, j) for j, key in enumerate(keys)], self.weights, len(columns))

    def finished(self, lessons: Lessons) -> ShortLandmarks:
        """Round the edges, refit the weights to them, and round those. The strongest landmarks come first."""
        grid, n_outputs, conditions = lessons.grid, len(lessons.answers), self.conditions.copy()
        is_edge, ends = conditions["width"] != 0, np.full((*conditions.shape, 2), np.nan)
        edges = conditions[is_edge]
        ends[is_edge] = on_scale = np.array([_plain_ends(edge) for edge in edges]).reshape(-1, 2)
        on_scale[edges["log"]] = np.log(on_scale[edges["log"]])
        edges["middle"], edges["width"], edges["moves"] = on_scale.mean(axis=1), np.diff(on_scale)[:, 0], 0
        conditions[is_edge] = edges
        draft, _ = replace(self, conditions=conditions).refitted(lessons, 2, move_edges=False)

        weights = np.round(draft._weights_without_copies(grid), lessons.loss.decimals)
        effects = np.abs(weights) * similarities(lessons.take(slice(2000)), conditions).std(axis=1)
        order = [j for j in np.argsort(-effects, kind="stable") if j >= n_outputs and weights[j]]
        return ShortLandmarks(
            columns=conditions["column"][order],
            starts=ends[order, :, 0],
            ends=ends[order, :, 1],
            logarithmic=conditions["log"][order],
            members=_members(grid, conditions[order]),
            fills=_fills(lessons),
            weights=lessons.loss.outputs(weights[order, None] * np.eye(n_outputs)[self.outputs[order]]),
            bias=lessons.loss.outputs(weights[:n_outputs]),
        )


def _step(gradient: Floats, matrix: Floats, damping: float, n_weights: int) -> Floats | None:
    """A damped Newton step. An edge that would move too far is held back, and the rest is solved for again."""
    diagonal = matrix.diagonal() * (1 + damping)
    try:
        for _ in range(2):
            damped = matrix.copy()
            np.fill_diagonal(damped, diagonal)
            factor = cho_factor(damped.T, overwrite_a=True, check_finite=False)
            step = -cho_solve(factor, gradient, check_finite=False)
            excess = np.abs(step[n_weights:]) / _LONGEST_MOVE
            if excess.max(initial=0) <= 1:
                break
            far = n_weights + np.flatnonzero(excess > 1)
            softness = cho_solve(factor, np.eye(len(step))[:, far], check_finite=False)[far, np.arange(len(far))]
            diagonal[far] += (excess[excess > 1] - 1) / softness
    except np.linalg.LinAlgError:  # rounding in float32 outweighed this damping
        return None
    step[n_weights:] = step[n_weights:].clip(-2 * _LONGEST_MOVE, 2 * _LONGEST_MOVE)
    return step


def _plain_ends(edge: np.void) -> list[float]:
    shift, stretch = edge["moves"].tolist()
    middle, width = float(edge["middle"] + shift * edge["width"]), float(edge["width"] * np.exp(stretch))
    ends, slack = np.array([middle - width / 2, middle + width / 2]), _ROUNDING * abs(width)
    if edge["log"]:
        return [plain(end, -end * np.expm1(-slack)) for end in np.exp(ends.clip(-600, 600)).tolist()]
    return [plain(end, slack) for end in ends.tolist()]


def _members(grid: Grid, conditions: np.ndarray) -> np.ndarray:
    """From slots to codes. What training never saw goes with most of the categories, so that few need naming."""
    codes = [keys.astype(int) for keys, is_one in zip(grid.keys, grid.is_category, strict=True) if is_one]
    n_codes = max((keys.max(initial=-1) + 1 for keys in codes), default=0)
    members = np.zeros((*conditions.shape, FIRST_CATEGORY + n_codes), bool)
    for place in zip(*np.nonzero(conditions["column"] >= 0), strict=True):
        k, held = conditions["column"][place], conditions["members"][place]
        if grid.is_category[k]:
            held = np.where(grid.seen[k], held, held[grid.seen[k]].mean() > 0.5)
            members[place] = held[OTHER]
            members[place][FIRST_CATEGORY + grid.keys[k].astype(int)] = held[FIRST_CATEGORY:][: len(grid.keys[k])]
        else:
            members[place] = held[OTHER]
        members[place][GAP] = held[GAP] and grid.seen[k, GAP]
    return members


def _fills(lessons: Lessons) -> Floats:
    """For the columns that had no gaps: about the median, or the commonest category."""
    grid = lessons.grid
    fills = np.full(len(grid.keys), np.nan)
    for k in np.flatnonzero(~grid.is_category & ~grid.seen[:, GAP]):
        shares = np.cumsum(np.bincount(lessons.slots[k])) / lessons.slots.shape[1]
        low, middle, high = grid.values[k, np.searchsorted(shares, [0.45, 0.5, 0.55])].tolist()
        fills[k] = plain(middle, max(min(high - middle, middle - low), 1e-12 * abs(middle)))
    for k in np.flatnonzero(grid.is_category & ~grid.seen[:, GAP]):
        fills[k] = grid.values[k, np.bincount(lessons.slots[k]).argmax()]
    return fills
