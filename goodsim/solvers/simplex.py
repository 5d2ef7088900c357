"""A dense long-step simplex method for  min Σ_i weight_i [target_i − (Mα)_i]_+ + λ‖α‖₁.

A vertex is k landmarks (`columns`) and k points that sit exactly on the margin (`rows`). Only the k × k inverse of
M[rows, columns] is kept. A step frees one row or brings in one column, then crosses every kink of the objective
that still leaves it falling. M is `left @ right.T`, or `left` itself when `right` is empty. See docs/solvers.md.
"""

import numpy as np

from goodsim.support.arrays import Floats, Ints
from goodsim.support.compiled import kernel

_TOLERANCE = 1e-9
_REFRESH_EVERY = 100
_CANDIDATES = 4


@kernel
def _dot(first: Floats, second: Floats, size: int) -> float:
    total = 0.0
    for index in range(size):
        total += first[index] * second[index]
    return total


@kernel
def _add(target: Floats, factor: float, source: Floats, size: int) -> None:
    for index in range(size):
        target[index] += factor * source[index]


@kernel
def _copy(target: Floats, source: Floats, size: int) -> None:
    """Numba takes seconds to compile an assignment of one array to a slice of another."""
    for index in range(size):
        target[index] = source[index]


@kernel
def _add_rows(target: Floats, factors: Floats, matrix: Floats, chosen: Ints, count: int) -> None:
    """target += factors[:count] @ matrix[chosen[:count]], four rows at a time so that they load side by side."""
    for slot in range(0, count - 3, 4):
        a, b, c, d = matrix[chosen[slot]], matrix[chosen[slot + 1]], matrix[chosen[slot + 2]], matrix[chosen[slot + 3]]
        p, q, r, s = factors[slot], factors[slot + 1], factors[slot + 2], factors[slot + 3]
        for index in range(len(target)):
            target[index] = target[index] + p * a[index] + q * b[index] + r * c[index] + s * d[index]
    for slot in range(count - count % 4, count):
        _add(target, factors[slot], matrix[chosen[slot]], len(target))


@kernel
def _against(vector: Floats, right: Floats, column: int) -> float:
    """The entry for landmark `column` of a vector that lives in the space of `left`'s rows."""
    return _dot(vector, right[column], len(vector)) if len(right) else vector[column]


@kernel
def _margins(left_t: Floats, right: Floats, columns: Ints, values: Floats, size: int, out: Floats) -> None:
    """out = M[:, columns] @ values."""
    if len(right):
        combined = np.zeros(len(left_t))
        _add_rows(combined, values, right, columns, size)
        np.dot(combined, left_t, out)
    else:
        out[:] = 0.0
        _add_rows(out, values, left_t, columns, size)


@kernel
def _sift_in(times: Floats, kinks: Ints, rises: Floats, count: int, time: float, kink: int, rise: float) -> None:
    while count and times[(count - 1) // 2] < time:
        parent = (count - 1) // 2
        times[count], kinks[count], rises[count] = times[parent], kinks[parent], rises[parent]
        count = parent
    times[count], kinks[count], rises[count] = time, kink, rise


@kernel
def _drop_latest(times: Floats, kinks: Ints, rises: Floats, last: int) -> None:
    place = 0
    while 2 * place + 1 < last:
        child = 2 * place + 1
        if child + 1 < last and times[child + 1] > times[child]:
            child += 1
        if times[child] <= times[last]:
            break
        times[place], kinks[place], rises[place] = times[child], kinks[child], rises[child]
        place = child
    times[place], kinks[place], rises[place] = times[last], kinks[last], rises[last]


@kernel
def _first_kinks(
    value: Floats, fall: Floats, side: Floats, cost: Floats, size: int, descent: float,
    times: Floats, kinks: Ints, rises: Floats,
) -> int:  # fmt: skip
    """Collect in a max-heap the earliest zeros of value − t·fall whose rises in slope use up `descent`.

    Returns their number, or 0 if the objective never stops falling. The top of the heap is where the step ends.
    """
    count, total, horizon = 0, 0.0, 1e300
    for index in range(size):
        speed = side[index] * fall[index]
        distance = max(side[index] * value[index], 0.0)
        if speed * horizon > distance:
            _sift_in(times, kinks, rises, count, distance / speed, index, speed * cost[index])
            count += 1
            total += speed * cost[index]
            while count > 1 and total - rises[0] >= descent:
                total -= rises[0]
                count -= 1
                _drop_latest(times, kinks, rises, count)
            if total >= descent:
                horizon = max(times[0], 1e-300)
    return count if total >= descent else 0


@kernel
def _eliminate(inverse: Floats, size: int, scale: float, multipliers: Floats, source: Floats) -> None:
    for slot in range(size):
        _add(inverse[slot], scale * multipliers[slot], source, size)


@kernel
def pivot(
    left: Floats, left_t: Floats, right: Floats, weight: Floats, target: Floats, lam: float,
    rows: Ints, columns: Ints, size: int, dual: Floats, max_pivots: int,
) -> tuple[int, int]:  # fmt: skip
    """Move the vertex `rows[:size]`, `columns[:size]` to the optimum in place; return its size and the pivot count.

    `rows` and `columns` need room for one more than the rank of M. `dual` receives the dual solution.
    """
    n, rank = left.shape
    room = len(rows)
    # Slots 0 … n−1 describe the points' residuals, and the slots after them the weights of the vertex's landmarks.
    value, fall, side = np.zeros(n + room), np.zeros(n + room), np.zeros(n + room)
    cost = np.full(n + room, 2 * lam)
    _copy(cost, weight, n)
    times, rises, kinks = np.empty(n + room), np.empty(n + room), np.empty(n + room, np.int64)
    alpha, alpha_side = value[n:], side[n:]
    inverse = np.zeros((min(room, size + 64), min(room, size + 64)))  # inverse[landmark slot, row slot]
    row_duals, lengths, step = np.zeros(room), np.zeros(room), np.zeros(room)
    entering, trial, entries, through = np.zeros(room), np.zeros(room), np.zeros(room), np.zeros(room)
    losing, pull = np.zeros(rank), np.zeros(rank)
    prices = np.zeros(len(right)) if len(right) else pull
    shortlist = np.zeros(_CANDIDATES, np.int64)
    excess = np.zeros(_CANDIDATES)
    pivots, age = 0, -1

    while True:
        if size + 1 >= len(inverse) and len(inverse) < room:
            grown = np.zeros((min(room, 2 * size), min(room, 2 * size)))
            for slot in range(size):
                _copy(grown[slot], inverse[slot], size)
            inverse = grown
        if age < 0 or age >= _REFRESH_EVERY + size:
            # Rank-one updates gather rounding error, so rebuild everything from the vertex now and then.
            if size:
                basis = np.empty((size, size))
                for row in range(size):
                    entries[row] = target[rows[row]]
                    for slot in range(size):
                        basis[row, slot] = _against(left[rows[row]], right, columns[slot])
                fresh = np.linalg.inv(basis)
                for slot in range(size):
                    for row in range(size):
                        inverse[slot, row] = fresh[slot, row]
                _copy(alpha, np.linalg.solve(basis, entries[:size]), size)
            _margins(left_t, right, columns, alpha, size, fall[:n])
            for point in range(n):
                value[point] = target[point] - fall[point]
            for index in range(n + size):
                if side[index] == 0 or abs(value[index]) > 1e-11:
                    side[index] = 1.0 if value[index] > 0 else -1.0
            for row in range(size):
                side[rows[row]] = 0.0
            losing[:] = 0.0
            for point in range(n):
                if side[point] > 0:
                    _add(losing, weight[point], left[point], rank)
            age = 0

        row_duals[:size] = 0.0
        lengths[:size] = 0.0
        for slot in range(size):
            need = lam * alpha_side[slot] - _against(losing, right, columns[slot])
            line = inverse[slot]
            for row in range(size):
                row_duals[row] += need * line[row]
                lengths[row] += line[row] * line[row]

        # Steepest edge: the fall of the objective per unit of length in α.
        freed, column, descent, direction, steepest = -1, -1, 0.0, 0.0, 0.0
        for row in range(size):
            violation = max(-row_duals[row], row_duals[row] - weight[rows[row]])
            if violation > _TOLERANCE and violation**2 > steepest * lengths[row]:
                freed, descent, steepest = row, violation, violation**2 / lengths[row]
                direction = 1.0 if row_duals[row] < 0 else -1.0
        _copy(pull, losing, rank)
        _add_rows(pull, row_duals, left, rows, size)
        if len(right):
            np.dot(right, pull, prices)
        for slot in range(size):
            prices[columns[slot]] = 0.0
        excess[:] = lam * (1 + _TOLERANCE) + 1e-14 * n
        shortlist[:] = -1
        weakest = 0
        for landmark in range(len(prices)):
            if abs(prices[landmark]) > excess[weakest]:
                shortlist[weakest], excess[weakest] = landmark, abs(prices[landmark])
                weakest = int(np.argmin(excess))
        for place in range(_CANDIDATES):
            landmark = int(shortlist[place])
            if landmark < 0:
                continue
            for row in range(size):
                point = rows[row]
                entries[row] = _against(left[point], right, landmark) if len(right) else left_t[landmark, point]
            for slot in range(size):
                trial[slot] = _dot(inverse[slot], entries, size)
            violation = abs(prices[landmark]) - lam
            steepness = violation**2 / (1 + _dot(trial, trial, size))
            if steepness > steepest:
                freed, column, descent, steepest = -1, landmark, violation, steepness
                direction = 1.0 if prices[landmark] > 0 else -1.0
                _copy(entering, trial, size)

        if (freed < 0 and column < 0) or pivots >= max_pivots:
            if age == 0 or pivots >= max_pivots:
                break
            age = -1  # believe optimality only on fresh numbers
            continue

        if column >= 0:
            for slot in range(size):
                step[slot] = -direction * entering[slot]
            step[size], columns[size] = direction, column
        else:
            for slot in range(size):
                entering[slot] = inverse[slot, freed]
                step[slot] = direction * entering[slot]
        _margins(left_t, right, columns, step, size + (column >= 0), fall[:n])
        for slot in range(size):
            fall[n + slot] = -step[slot]
        crossed = _first_kinks(value, fall, side, cost, n + size, descent * (1 - 1e-12), times, kinks, rises)
        length, stop = times[0], kinks[0]
        if crossed == 0 or (column >= 0 and stop < n and size + 1 >= room):
            break  # only rounding leads here; the caller's duality gap will show it

        _add(value, -length, fall, n + size)
        for index in kinks[:crossed]:
            if index < n and (side[index] > 0 or index != stop):
                _add(losing, -side[index] * weight[index], left[index], rank)
            side[index] = -side[index]
        value[stop], side[stop] = 0.0, 0.0
        if freed >= 0:
            point = rows[freed]
            side[point], value[point] = -direction, -direction * length
            if direction < 0:
                _add(losing, weight[point], left[point], rank)

        if stop < n:  # a point reaches the margin
            through[:size] = 0.0
            for slot in range(size):
                entries[slot] = _against(left[stop], right, columns[slot])
                _add(through, entries[slot], inverse[slot], size)
            if freed >= 0:
                scale = 1 / through[freed]
                through[freed] -= 1.0
                _eliminate(inverse, size, -scale, entering, through)
                rows[freed] = stop
            else:
                scale = 1 / (_against(left[stop], right, column) - _dot(entries, entering, size))
                _eliminate(inverse, size, scale, entering, through)
                for slot in range(size):
                    inverse[slot, size], inverse[size, slot] = -scale * entering[slot], -scale * through[slot]
                inverse[size, size] = scale
                rows[size], alpha[size], alpha_side[size] = stop, direction * length, direction
                size += 1
        else:  # a weight reaches zero
            leaving = stop - n
            for row in range(size):
                through[row] = inverse[leaving, row] / entering[leaving]
            _eliminate(inverse, size, -1.0, entering, through)
            if freed >= 0:
                size -= 1
                for row in range(size + 1):
                    inverse[leaving, row] = inverse[size, row]
                for slot in range(size):
                    inverse[slot, freed] = inverse[slot, size]
                rows[freed], columns[leaving] = rows[size], columns[size]
                alpha[leaving], alpha_side[leaving] = alpha[size], alpha_side[size]
            else:
                _copy(inverse[leaving], through, size)
                columns[leaving], alpha[leaving], alpha_side[leaving] = column, direction * length, direction
        pivots += 1
        age += 1

    for point in range(n):
        dual[point] = weight[point] if side[point] > 0 else 0.0
    for row in range(size):
        dual[rows[row]] = row_duals[row]
    return size, pivots
