"""The similarity map of a set of points: checked, as factors where those are thin, else in blocks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import block_diag

from goodsim.support.arrays import Floats, dense, row_blocks, squared_row_norms
from goodsim.support.errors import InputError
from goodsim.support.memory import memory_limit, require_memory

NOISE = 1e-12  # of the summed terms' size. The weights come from a linear system, and carry its rounding too


def as_landmarks(similarity: Any, X: Any) -> Any:
    """Training rows as `pairwise` takes them in second place. A given matrix knows them by their columns."""
    return np.arange(X.shape[0]) if getattr(similarity, "reads_columns", False) else X


def thin_factors(similarity: Any, X: Any, landmarks: Any) -> tuple[Floats, Floats] | None:
    """U and V with K = U Vᵀ, if the similarity has them and they are smaller than K."""
    if not hasattr(similarity, "factors"):
        return None
    left, right = similarity.factors(X, landmarks)
    if left.shape[1] >= right.shape[0] and (sparse.issparse(left) or left.shape[1] > 1):
        return None
    require_memory(16 * (left.shape[0] + right.shape[0]) * left.shape[1], "The similarity's factors", "Use fewer rows.")
    rank = left.shape[1]
    return _checked(similarity, left, (X.shape[0], rank)), _checked(similarity, right, (landmarks.shape[0], rank))


def map_blocks(similarity: Any, X: Any, landmarks: Any) -> Iterator[tuple[slice, Floats]]:
    n, m = X.shape[0], landmarks.shape[0]
    for block in row_blocks(n, m):
        rows = X if block == slice(0, n) else X[block]
        yield block, _checked(similarity, similarity.pairwise(rows, landmarks), (rows.shape[0], m))


def parts_of(similarity: Any) -> list[Any]:
    return getattr(similarity, "parts_", [similarity])


def training_map(similarity: Any, X: Any, landmarks: Any, n_problems: int = 1) -> tuple[Floats, Floats | None, Floats]:
    """The map divided into [−1, 1], as (U, V) or (K, None), and the constant that divided each of its parts."""
    parts = parts_of(similarity)
    # Each binary problem keeps a signed copy of the map, and its transpose.
    pair_bytes = (8 + 16 * n_problems) * len(parts)
    lefts, rights, scales = zip(*(_part_map(part, X, landmarks, pair_bytes) for part in parts), strict=True)
    if len(parts) == 1:
        return lefts[0] / scales[0], rights[0], np.array(scales)
    if all(right is not None for right in rights):
        return (
            np.hstack([left / scale for left, scale in zip(lefts, scales, strict=True)]),
            block_diag(*rights),
            np.array(scales),
        )
    wholes = [
        (left if right is None else left @ right.T) / scale
        for left, right, scale in zip(lefts, rights, scales, strict=True)
    ]
    return np.hstack(wholes), None, np.array(scales)


def _part_map(similarity: Any, X: Any, landmarks: Any, pair_bytes: int) -> tuple[Floats, Floats | None, float]:
    is_unit = getattr(similarity, "unit_range", False)
    if factors := thin_factors(similarity, X, landmarks):
        left, right = factors
        # Cauchy–Schwarz, which is exact for rank one and for kernels.
        bound = 1.0 if is_unit else np.sqrt(squared_row_norms(left).max()) * np.sqrt(squared_row_norms(right).max())
        return left, right, float(bound) or 1.0
    n, m = X.shape[0], landmarks.shape[0]
    require_memory(
        pair_bytes * n * m,
        f"The full-rank map of {n} rows on {m} landmarks",
        f"Sample the landmarks: landmarks={max(1, int(memory_limit() / 2 / n / pair_bytes))} would fit.",
    )
    whole = np.empty((n, m))
    for block, values in map_blocks(similarity, X, landmarks):
        whole[block] = values
    return whole, None, 1.0 if is_unit else float(max(whole.max(), -whole.min())) or 1.0


def _checked(similarity: Any, values: Any, shape: tuple[int, int]) -> Floats:
    values = np.ascontiguousarray(dense(values), dtype=float)
    name = type(getattr(similarity, "estimator", similarity)).__name__
    if values.shape != shape:
        raise InputError(f"{name} returned an array of shape {values.shape}, not {shape}. Return a row for each item.")
    if not np.isfinite(values).all():
        raise InputError(f"{name} returned NaN or infinity. Make it finite for every pair, equal items included.")
    return values


def sums_and_sizes(similarities: Floats, weights: Floats) -> Floats:
    """The weighted sums, stacked on the sums of their terms' sizes."""
    return np.array([similarities @ weights, np.abs(similarities) @ np.abs(weights)])


def with_exact_ties(sums: Floats, sizes: Floats, noise: float = NOISE) -> Floats:
    """A lone score within rounding of 0 becomes 0. In a row of scores, those within rounding of the best equal it.

    So the rule for ties decides, and not the processor. Signs and edit distances often give a score of exactly 0.
    """
    if sums.ndim == 1:
        return np.where(np.abs(sums) <= noise * sizes, 0.0, sums)
    best = sums.max(axis=1, keepdims=True)
    return np.where(best - sums <= noise * sizes.max(axis=1, keepdims=True), best, sums)
