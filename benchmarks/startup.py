"""What a newcomer waits for: a first `goodsim fit`, which compiles, and then `goodsim predict` on a small table."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import ROOT, Inputs
from benchmarks.rows import Check, Race

_TABLE = ROOT / "examples" / "own_study" / "synthetic.csv"
_RUNS = 7


def commands(inputs: Inputs) -> Iterator[Race]:
    """Whole processes, from a cache of compiled kernels that starts empty."""
    n_rows = len(_TABLE.read_text().splitlines()) - 1
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "small.model")
        fit = ["-m", "goodsim", "fit", _TABLE, "--target", "outcome", "--out", model]
        (first, _), saved = _python(folder, *fit), model.read_bytes()
        second, _ = _python(folder, *fit)
        is_same = saved == model.read_bytes()
        check = Check(is_same, "the two files are the same" if is_same else "the two files differ")
        yield Race("`goodsim fit`, the first time", f"{n_rows} rows", "the second time", first, second, check)
        ours, theirs = [], []
        for _ in range(_RUNS):  # in turn, so that a busy spell slows both
            seconds, printed = _python(folder, "-m", "goodsim", "predict", model, _TABLE)
            ours.append(seconds)
            theirs.append(_python(folder, "-c", "import pandas, sklearn")[0])
    n_predicted = len(printed.splitlines()) - 1
    check = Check(n_predicted == n_rows, f"{n_predicted} of {n_rows} rows predicted")
    times = statistics.median(ours), statistics.median(theirs)
    yield Race("`goodsim predict`", f"{n_rows} rows", "importing pandas and scikit-learn", *times, check)


def _python(cache: str, *arguments: str | Path) -> tuple[float, str]:
    """Its CPU time and what it prints."""
    before, environment = _children_seconds(), os.environ | {"NUMBA_CACHE_DIR": cache}
    ended = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, check=True)
    return _children_seconds() - before, ended.stdout


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
