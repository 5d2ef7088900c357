"""Run the real workflow on a small study in a folder of its own."""

import csv
import os
import subprocess
import sys

import yaml

OWN_CODE = """
import numpy as np

class Dot:
    def __init__(self, power=1):
        self.power = power

    def fit(self, X, y):
        return self

    def pairwise(self, X, landmarks):
        return (1 + X @ landmarks.T) ** self.power
"""


def small_study():
    return {
        "batch": 2,
        "datasets": {"toy": {"load": "goodsim.papers.loaders.builtin:rings", "params": {"n": 60}, "plot_map": True}},
        "methods": {"dot": {"estimator": "mine.py:Dot", "grid": {"power": [1, 2]}}},
        "experiments": {"small": {"datasets": ["toy"], "methods": ["sllc", "dot"], "splits": 3}},
    }


def write_study(folder, config):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "study.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    if not (folder / "mine.py").exists():
        (folder / "mine.py").write_text(OWN_CODE)


def command(*arguments):
    return [sys.executable, "-m", "goodsim", *map(str, arguments)]


def goodsim(folder, *arguments, succeeds=True, **environment):
    done = subprocess.run(command(*arguments), cwd=folder, capture_output=True, text=True, env=os.environ | environment)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def run_study(folder, config, *flags, target="small", succeeds=True):
    write_study(folder, config)
    return goodsim(folder, "run", target, "--configfile", "study.yaml", "--cores", 2, *flags, succeeds=succeeds)


def runs(folder, experiment="small"):
    with (folder / "results" / experiment / "runs.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def tables(folder, experiment="small"):
    """All but the table of measured times, which no two runs share."""
    paths = (folder / "results" / experiment / "tables").iterdir()
    return {path.name: path.read_bytes() for path in paths if path.stem != "cost"}


def batches(folder):
    """When each finished batch of fits was written."""
    return {
        path.relative_to(folder): path.stat().st_mtime_ns for path in folder.glob("results/_work/fits/*/*/[0-9]*.jsonl")
    }
