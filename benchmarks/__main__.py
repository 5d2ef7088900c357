"""`make bench`: run each benchmark in a fresh process, one after another, and print the tables."""

import argparse
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.page import between_markers, report, write_between_markers
from benchmarks.worker import run
from goodsim.support.errors import InputError

BENCHMARKS = {
    "sllc-fit": "sllc:one_fit",
    "sllc-path": "sllc:search_paths",
    "l1-low-rank": "l1_hinge:low_rank",
    "l1-full-rank": "l1_hinge:full_rank",
    "lmnn": "metric_learning:lmnn",
    "itml": "metric_learning:itml",
    "strings": "edits:string_scripts",
    "trees": "edits:tree_scripts",
    "gesl": "edits:gesl",
    "search": "search:against_cdist",
    "search-million": "search:million",
    "alignment": "sequences:alignment",
    "dtw": "sequences:warping",
    "pieces": "sequences:pieces",
    "tenfold": "scale:tenfold",
    "full-size": "scale:full_size",
    "many-pairs": "scale:many_pairs",
    "many-features": "scale:many_features",
    "online-sllc": "streams:online_sllc",
    "startup": "startup:commands",
    "default-svm": "svm:small_tables",
    "default-svm-large": "svm:large_table",
    "default-ebm": "default:against_ebm",
    "default-cores": "default:two_cores",
    "default-tenfold": "default:tenfold",
    "default-million": "default:million",
    "explanations": "explanations:against_catboost",
}
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")
_HERE = Path(__file__).parent


def main() -> int:
    options = _options()
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    started, found = time.monotonic(), {}
    for name in options.only or BENCHMARKS:
        print(f"[{time.monotonic() - started:4.0f} s] {name}", file=sys.stderr)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            found[name] = process.submit(run, BENCHMARKS[name], options.cache, options.mirror).result()
        for row in found[name]:
            print("         " + "; ".join(row.cells), file=sys.stderr)
    seconds, page = time.monotonic() - started, _HERE / "RESULTS.md"
    print(report(found, seconds))
    if options.write:
        write_between_markers(page, report(found, seconds, between_markers(page) if options.only else ""))
    return int(any(row.failed for rows in found.values() for row in rows))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Time each step beside its peer.")
    parser.add_argument("--mirror", type=Path, metavar="DIR", help="take data files from here, not the network")
    parser.add_argument(
        "--cache", type=Path, metavar="DIR", default=_HERE / ".peers", help="keep data and peers' environments here"
    )
    parser.add_argument(
        "--only", action="extend", nargs="+", choices=BENCHMARKS, metavar="NAME", help=", ".join(BENCHMARKS)
    )
    parser.add_argument("--write", action="store_true", help="put the rows into benchmarks/RESULTS.md")
    return parser.parse_args()


if __name__ == "__main__":
    try:
        sys.exit(main())
    except InputError as error:
        sys.exit(str(error))
