"""What a small study spends outside its fits, and how much it prints: `python -m benchmarks.overhead`.

Six small tables, five methods and three splits, from an empty folder to the summary. `--checkout` runs another
version of goodsim on the same study. The CPU time of the fits is the sum of the `seconds` in runs.csv.
"""

import argparse
import csv
import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from goodsim.planning.overlay import shipped_config

_ROOT = Path(__file__).parents[1]
_TABLES = ["breast", "ionosphere", "pima", "ilpd", "blood-transfusion", "vehicle"]
_METHODS = ["ki", "sllc", "lmnn", "itml", "rbf-svm"]


def study(tables: list[str], splits: int) -> dict[str, Any]:
    """It spells out its entries, so that every version runs the same."""
    shipped = shipped_config()
    return {
        "default": "small",
        "experiments": {"small": {"datasets": tables, "methods": _METHODS, "splits": splits}},
        "datasets": {name: shipped["datasets"][name] for name in tables},
        "methods": {name: shipped["methods"][name] for name in _METHODS},
    }


def measure(config: dict[str, Any], checkout: Path, cores: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "study.yaml").write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")
        before, times, lines = _children_seconds(), [time.monotonic()], []
        with subprocess.Popen(
            [sys.executable, "-m", "goodsim", "run", "--cores", str(cores)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(checkout.resolve())},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as run:
            for line in run.stdout or ():
                lines.append(line)
                times.append(time.monotonic())
        if run.returncode:
            sys.exit("".join(lines))
        total = _children_seconds() - before
        with Path(folder, "results/small/runs.csv").open(encoding="utf-8") as file:
            fitting = sum(float(row["seconds"]) for row in csv.DictReader(file))
    return {
        "CPU seconds in fits": fitting,
        "CPU seconds outside fits": total - fitting,
        "% of CPU in fits": 100 * fitting / total,
        "lines printed": len(lines),
        "seconds of the longest silence": max(later - earlier for earlier, later in pairwise(times)),
    }


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.overhead", description=__doc__)
    parser.add_argument("--mirror", type=Path, metavar="DIR", help="take data files from here, not the network")
    parser.add_argument("--checkout", type=Path, metavar="DIR", default=_ROOT, help="the version of goodsim to run")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--warm", action="store_true", help="skip the short first run that compiles the kernels")
    options = parser.parse_args()
    mirror = {"mirror": options.mirror and str(options.mirror.resolve())}
    if not options.warm:
        measure(study(_TABLES[:1], 1) | mirror, options.checkout, options.cores)
    for name, value in measure(study(_TABLES, 3) | mirror, options.checkout, options.cores).items():
        print(f"{value:7.1f}  {name}")


if __name__ == "__main__":
    main()
