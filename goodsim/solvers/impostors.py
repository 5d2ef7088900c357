"""LMNN's inner loops: find target neighbours and the pairs that may violate a margin, and sum their hinges."""

import numpy as np

from goodsim.support.arrays import Floats, Ints, squared_row_norms
from goodsim.support.compiled import kernel
from goodsim.support.memory import require_memory

_TILE = 256


def find_near_pairs(points: Floats, class_ends: Ints, radii: Floats, room: int) -> Ints | None:
    """Pairs (i, l) of different classes, i < l, whose squared distance is under either's radius; None if over `room`.

    Rows are sorted by class, and `class_ends[i]` is the first row of a later class than row i's.
    """
    require_memory(8 * room, "LMNN: the list of impostors", "Fit it on a sample of the rows.")
    pairs = np.empty((room, 2), np.int32)
    count = _scan(points, squared_row_norms(points), class_ends, radii, pairs)
    return pairs[:count] if count <= room else None


@kernel
def _scan(points: Floats, norms: Floats, class_ends: Ints, radii: Floats, pairs: Ints) -> int:
    n, count, top = len(points), 0, 0
    while class_ends[top] < n and count <= len(pairs):
        bottom = min(top + _TILE, class_ends[top])
        for start in range(class_ends[top], n, _TILE):
            stop = min(start + _TILE, n)
            products = points[top:bottom] @ points[start:stop].T
            far_norms, far_radii = norms[start:stop], radii[start:stop]
            for row in range(top, bottom):
                line, norm, radius = products[row - top], norms[row], radii[row]
                near = 0  # counted first, in a loop without branches, because most lines hold none
                for column in range(len(line)):
                    near += norm + far_norms[column] - 2 * line[column] < max(radius, far_radii[column])
                if near:
                    for column in range(len(line)):
                        if norm + far_norms[column] - 2 * line[column] < max(radius, far_radii[column]):
                            if count < len(pairs):
                                pairs[count, 0], pairs[count, 1] = row, start + column
                            count += 1
        top = bottom
    return count


@kernel
def _distance(points: Floats, first: int, second: int) -> float:
    total = 0.0
    for axis in range(points.shape[1]):
        total += (points[first, axis] - points[second, axis]) ** 2
    return total


@kernel
def nearest_others(points: Floats, count: int) -> Ints:
    """Each row's `count` nearest other rows, nearest first, by comparing all pairs. Ties go to the earlier row."""
    found, distances = np.zeros((len(points), count), np.int64), np.empty(count)
    for row in range(len(points)):
        distances[:] = np.inf
        for other in range(len(points)):
            distance, place = _distance(points, row, other), count - 1
            if other != row and distance < distances[place]:
                while place and distances[place - 1] > distance:
                    distances[place], found[row, place] = distances[place - 1], found[row, place - 1]
                    place -= 1
                distances[place], found[row, place] = distance, other
    return found


@kernel
def _attract(forces: Floats, points: Floats, first: int, second: int, strength: float) -> None:
    one, other, here, there = forces[first], forces[second], points[first], points[second]
    for axis in range(len(one)):
        one[axis] += strength * (here[axis] - there[axis])
    for axis in range(len(one)):
        other[axis] -= strength * (here[axis] - there[axis])


@kernel
def hinge_terms(
    mapped: Floats, carrier: Floats, targets: Ints, pairs: Ints, width: float
) -> tuple[float, float, float, float, Floats]:
    """The smoothed and the exact sum of hinges, the smoothing's share of the gap, the sum of slopes, and Λ @ carrier.

    Λ is the graph Laplacian of the slopes, so the gradient in M is Xᵀ Λ X.
    """
    n, n_targets = targets.shape
    margins, radii = np.full((n, n_targets), -np.inf), np.zeros(n)
    for row in range(n):
        for slot in range(n_targets):
            if targets[row, slot] >= 0:
                margins[row, slot] = 1 + _distance(mapped, row, targets[row, slot])
                radii[row] = max(radii[row], margins[row, slot])
    forces, slopes = np.zeros(carrier.shape), np.zeros((n, n_targets))
    exact = linear = squares = 0.0
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        distance = _distance(mapped, first, second)
        if distance >= max(radii[first], radii[second]):
            continue
        repulsion = 0.0
        for row in (first, second):
            for slot in range(n_targets):
                violation = max(margins[row, slot] - distance, 0.0)
                slope = min(violation * (1 / width), 1.0)
                exact += violation
                linear += slope * violation
                squares += slope * slope
                slopes[row, slot] += slope
                repulsion += slope
        _attract(forces, carrier, first, second, -repulsion)
    for row in range(n):
        for slot in range(n_targets):
            if slopes[row, slot]:
                _attract(forces, carrier, row, targets[row, slot], slopes[row, slot])
    return linear - 0.5 * width * squares, exact, exact - linear, slopes.sum(), forces


@kernel
def triplet_terms(
    mapped: Floats, carrier: Floats, triplets: Ints, width: float
) -> tuple[float, float, float, float, Floats]:
    """What `hinge_terms` gives, over a list of triplets."""
    forces, exact, linear, squares, total = np.zeros(carrier.shape), 0.0, 0.0, 0.0, 0.0
    for row, near, far in triplets:
        violation = 1 + _distance(mapped, row, near) - _distance(mapped, row, far)
        if violation > 0:
            slope = min(violation / width, 1.0)
            exact, linear, squares, total = (
                exact + violation,
                linear + slope * violation,
                squares + slope**2,
                total + slope,
            )
            _attract(forces, carrier, row, near, slope)
            _attract(forces, carrier, row, far, -slope)
    return linear - 0.5 * width * squares, exact, exact - linear, total, forces
