"""Alignment, DTW and piece matching, on all pairs. Our times include checking and encoding the items."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks.inputs import Inputs
from benchmarks.peers import PeerUnavailableError, run_peer
from benchmarks.rows import Check, Race
from benchmarks.timing import timed
from goodsim import DTW, Alignment
from goodsim.edit.corpus import Corpus
from goodsim.landmarks.pieces.myers import piece_distances

_RUNS = 5
_AMINO_ACIDS = list("ACDEFGHIKLMNPQRSTVWY")


def alignment(inputs: Inputs) -> Iterator[Race]:
    peptides, rng = inputs.training("peptides")[::6], np.random.default_rng(0)
    proteins = ["".join(rng.choice(_AMINO_ACIDS, round(length))) for length in np.geomspace(10, 7000, 32)]
    relative = proteins[-1][:3000] + "WW" + proteins[-1][3020:]  # its score outgrows 16 bits
    for mode in ("local", "global"):
        yield _alignment_race(inputs, mode, "peptides", peptides, peptides, runs=_RUNS)
        name = "random proteins of 10 to 7,000"
        yield _alignment_race(inputs, mode, name, [*proteins[:24:4], relative], proteins, runs=1)


def warping(inputs: Inputs) -> Iterator[Race]:
    for name, label in (("italy-power", "ItalyPowerDemand"), ("arrowhead", "ArrowHead")):
        series = inputs.training(name)
        # Given the same list twice, both sides compute each pair once.
        ours = partial(DTW().fit(series).distances, series, series)
        described = f"{label}, {len(series)} series of {len(series[0])}"
        question = {"series": [one.ravel().tolist() for one in series], "runs": _RUNS}
        yield _race(inputs, "DTW, per pair", described, ours, "dtaidistance", "dtaidistance_table", question)


def pieces(inputs: Inputs) -> Iterator[Race]:
    sequences, rng = inputs.training("ep300")[::8], np.random.default_rng(0)
    places = zip(sequences, rng.integers(0, 80, len(sequences)), rng.integers(4, 17, len(sequences)), strict=True)
    chosen = [sequence[start : start + length] for sequence, start, length in places]

    def ours() -> np.ndarray:
        short = Corpus(chosen)
        long = Corpus(sequences, short.alphabet)
        return piece_distances(short.symbols, short.lengths, long.symbols, long.starts)

    described = f"EP300, {len(chosen)} pieces of 4 to 16 × {len(sequences)} sequences"
    question = {"pieces": chosen, "sequences": sequences, "runs": _RUNS}
    yield _race(inputs, "Piece matching, per pair", described, ours, "edlib", "edlib_table", question)


def _alignment_race(inputs: Inputs, mode: str, name: str, rows: list[str], columns: list[str], runs: int) -> Race:
    fitted = Alignment(mode, "BLOSUM62").fit(rows)
    ours = partial(fitted.scores, rows, list(columns))  # a copy, so that symmetry saves us nothing
    step, described = f"Alignment, {mode}, per pair", f"{name}, {len(rows)} × {len(columns)}"
    question = {"rows": rows, "columns": columns, "mode": mode, "runs": runs}
    return _race(inputs, step, described, ours, "parasail", "parasail_table", question)


def _race(
    inputs: Inputs, step: str, described: str, ours: Callable[[], np.ndarray], peer: str, task: str,
    question: dict[str, Any],
) -> Race:  # fmt: skip
    seconds, table = timed(ours, runs=question["runs"])
    try:
        answer = run_peer(peer, inputs.cache, task, **question)
    except PeerUnavailableError as error:
        return Race(step, described, peer, seconds / table.size, None, Check(False, str(error)))
    equal = np.isclose(table, answer["table"], rtol=1e-12, atol=0).sum()
    check = Check(equal == table.size, f"{equal:,} of {table.size:,} values equal")
    return Race(step, described, answer["name"], seconds / table.size, answer["seconds"] / table.size, check)
