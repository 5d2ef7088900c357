"""Online SLLC on a stream of which it never holds more than one batch."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.inputs import Inputs
from benchmarks.rows import Check, Scale, duration, megabytes
from benchmarks.timing import once
from goodsim import SLLC
from goodsim.support.arrays import Floats

_BATCH, _N_BATCHES, _N_FEATURES = 10_000, 1000, 20


def online_sllc(_: Inputs) -> Iterator[Scale]:
    """The batch solver gets the stream's first tenth. Time and memory include making the rows, and tracing slows it."""
    SLLC().partial_fit(*_batch(0))  # loads the kernel
    online, peaks, seconds = SLLC(), [], 0.0

    def take(numbers: range) -> None:
        for number in numbers:
            online.partial_fit(*_batch(number))

    tracemalloc.start()
    for numbers in (range(_N_BATCHES // 10), range(_N_BATCHES // 10, _N_BATCHES)):
        seconds += once(partial(take, numbers))[0]
        peaks.append(tracemalloc.get_traced_memory()[1])
    tracemalloc.stop()
    batch = SLLC().fit(*_joined(range(_N_BATCHES // 10)))
    X, y = _joined(range(_N_BATCHES, _N_BATCHES + 20))
    ours, theirs = (np.mean(np.sign(X @ fitted.directions_[0]) == y) for fitted in (online, batch))
    passed = batch.convergence_.converged and bool(ours >= theirs - 0.005) and peaks[1] <= 1.1 * peaks[0]
    seen = online.n_samples_seen_
    yield Scale(
        "SLLC, partial_fit on a stream",
        f"generated, {seen // 10:,} → {seen:,} rows × {_N_FEATURES}",
        duration(seconds),
        " → ".join(map(megabytes, peaks)),
        Check(passed, f"accuracy {ours:.2%}, batch on the first tenth {theirs:.2%}"),
    )


def _batch(number: int) -> tuple[Floats, Floats]:
    """The features' spreads differ, so that the difference of the classes' means is a poor direction."""
    rng = np.random.default_rng(number)
    hidden = rng.normal(size=(_BATCH, _N_FEATURES))
    y = np.where(hidden.sum(axis=1) + rng.normal(size=_BATCH) > 0, 1.0, -1.0)
    return hidden * np.geomspace(0.02, 0.4, _N_FEATURES), y


def _joined(numbers: range) -> tuple[Floats, Floats]:
    rows, labels = zip(*map(_batch, numbers), strict=True)
    return np.vstack(rows), np.concatenate(labels)
