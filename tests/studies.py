"""Run a small study in a folder of its own.

A run of Snakemake costs 15 CPU seconds or more, mostly for imports and figures. So only the tests of the workflow
itself use `run_study`, and the others call the same steps in this process.
"""

import csv
import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import yaml

from goodsim.cli import steps
from goodsim.cli.configs import read_config
from goodsim.planning.jobs import PackJob
from goodsim.planning.overlay import overlaid, shipped_config
from goodsim.planning.wiring import Wiring
from goodsim.report.results import Results
from goodsim.report.tables.writing import write_tables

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


def run_steps(folder, config=None, target=None, file="study.yaml"):
    """What the rules do, but for the figures."""
    if config:
        write_study(folder, config)
    with chdir(folder), patch.dict(os.environ), TemporaryDirectory() as scratch:
        wiring = Wiring(overlaid(shipped_config(), read_config(Path(file))))
        target = target or wiring.config.default
        plan, records, drawn = wiring.plan(target), Path("results", target, "runs.csv"), Path(scratch, "tables")
        steps.pack(PackJob(batches=plan.batches, inputs=[], seconds=0).write(Path(scratch)) / "done")
        steps.stamp(plan.stamp)
        steps.records(plan.stamp, records)
        write_tables(Results.read(records.parent), drawn)
        steps.summary(records, records.with_name("summary.md"), [drawn])


def in_place_of_snakemake(arguments, folder, **_):
    """Takes `run_with_bar`'s arguments, of which it knows an experiment and its config file."""
    target, file = arguments[::2] if "--configfile" in arguments else (None, "study.yaml")
    with redirect_stdout(printed := io.StringIO()):
        run_steps(folder or Path(), target=target, file=file)
    return SimpleNamespace(status=0, printed=printed.getvalue(), tally=SimpleNamespace(has_started=True))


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
