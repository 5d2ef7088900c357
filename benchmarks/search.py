"""Search a list of words under learned edit costs, against RapidFuzz's scan under plain ones."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from benchmarks.inputs import Inputs
from benchmarks.rows import Check, Race, Scale, release
from benchmarks.scale import one_size
from benchmarks.timing import once, timed
from goodsim import GESL, Matcher

_N_CHECKED = 20


def against_cdist(inputs: Inputs) -> Iterator[Race]:
    """Our time includes preparing the list. The peer's includes finding each row's least distance."""
    model, queries, words = _spelling(inputs)
    seconds, (_, found) = timed(lambda: model.search(queries, words), runs=3)
    peer_seconds, _ = timed(
        lambda: cdist(queries, words, scorer=Levenshtein.distance, dtype=np.uint8).argmin(1), runs=3
    )
    step, described = (
        "Best match under learned costs, per query",
        f"{len(queries):,} misspellings in {len(words):,} words",
    )
    peer, check = f"{release('rapidfuzz')}, cdist with plain Levenshtein", _scanned(model, queries, words, found)
    yield Race(step, described, peer, seconds / len(queries), peer_seconds / len(queries), check)


def million(inputs: Inputs, n: int = 1_000_000) -> Iterator[Scale]:
    """Names of two words, of which each query misspells the first."""
    model, queries, words = _spelling(inputs)
    names = [
        f"{words[one]} {words[other]}" for one, other in np.random.default_rng(0).integers(len(words), size=(n, 2))
    ]
    queries = [f"{query} {name.partition(' ')[2]}" for query, name in zip(queries[:200], names, strict=False)]
    seconds, (_, found) = once(lambda: model.search(queries, names))
    row = one_size(
        f"Search for {len(queries)} queries", f"generated, {n:,} names of two words", seconds, Check(True, "")
    )
    yield replace(row, check=_scanned(model, queries[:2], names, found))  # after the peak memory is read


def _spelling(inputs: Inputs) -> tuple[Matcher, list[str], list[str]]:
    examples, split = inputs.first_split("spelling")
    model = Matcher(GESL()).fit(examples.X[split.training], among=examples.among)
    return model, examples.X[split.test, 0].tolist(), list(dict.fromkeys([*examples.X[:, 1], *examples.among]))


def _scanned(model: Matcher, queries: list[str], items: list[str], found: np.ndarray) -> Check:
    best = model.similarity_.distances(queries[:_N_CHECKED], items).round(9).argmin(axis=1)
    equal = best == found[: len(best), 0]
    return Check(bool(equal.all()), f"{equal.sum()} of {len(best)} equal an exhaustive scan")
