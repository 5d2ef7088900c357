"""A method that crashes or hangs stops nothing else, and a stopped run leaves no process."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from commands import call
from hypothesis import given, settings
from hypothesis import strategies as st
from studies import command, runs, write_study

from goodsim.cli import steps, watching
from goodsim.planning import isolation
from goodsim.planning.isolation import Worker, WorkerLostError
from goodsim.planning.jobs import PackJob
from goodsim.planning.packing import Slots
from goodsim.planning.wiring import Wiring
from goodsim.protocol.records import read_batch
from goodsim.support.errors import InputError

BAD_CODE = """
import os, signal, subprocess, sys

def good(x, z): return abs(x - z).sum()
def crash(x, z): os.kill(os.getpid(), signal.SIGSEGV)
def killed(x, z): os.kill(os.getpid(), signal.SIGKILL)
def leaves(x, z): os._exit(0)
def exits(x, z): sys.exit(3)
def greedy(x, z): raise MemoryError("no room")

def hang(x, z):
    if not os.path.exists("go on"):
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        subprocess.run("echo $$ > helper; exec sleep 1000", shell=True)
    return good(x, z)

def once(x, z):
    if not os.path.exists("crashed"):
        open("crashed", "w").close()
        crash(x, z)
    return good(x, z)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.environ["PATH"])  # which Wiring extends
    monkeypatch.delenv("SLURM_JOB_ID", raising=False)
    Path("bad.py").write_text(BAD_CODE)
    Path("d.csv").write_text("a,b,y\n" + "".join(f"{i % 2 + i / 100},{i % 5},{i % 2}\n" for i in range(30)))


def study(*methods, **settings):
    entry = {"returns": "distance", "classifiers": "knn"}
    return settings | {
        "default": "mine",
        "datasets": {"d": {"file": "d.csv"}},
        "methods": {name: entry | {"function": f"bad.py:{name}"} for name in methods},
        "experiments": {"mine": {"datasets": ["d"], "methods": list(methods), "splits": 2}},
    }


def packed(config, **options):
    """Do what is missing, and give the outcome of each split of those methods."""
    outcomes = {}
    for marker in Wiring(config, **options).batches(SimpleNamespace(experiment="mine")):
        if marker.name == "done":
            steps.pack(marker)
            for record in (one for batch in PackJob.read(marker.parent).batches for one in read_batch(batch)):
                outcomes.setdefault(record["method"], []).append(record["message"] or record["status"])
    return outcomes


def are_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return any(all(map(is_gone, psutil.wait_procs(processes, 0.1)[1])) for _ in range(100))


def test_every_kind_of_crash_fails_its_method_and_the_rest_of_the_pack_is_fitted():
    assert packed(study("crash", "killed", "leaves", "exits", "greedy", "good")) == {
        "crash": [f"it crashed ({signal.strsignal(signal.SIGSEGV)})"] * 2,
        "killed": ["it was killed, perhaps for lack of memory"] * 2,
        "leaves": ["it ended its process with exit code 0"] * 2,
        "exits": ["it ended its process with exit code 3"] * 2,
        "greedy": ["MemoryError: no room"] * 2,
        "good": ["ok"] * 2,
    }
    assert 'bad.py", line 5 in crash' in next(Path().glob("results/_work/fits/*/crash.*/*.log")).read_text()


def test_a_crash_fails_one_split_and_the_next_run_fits_that_alone():
    config = study("once", "good")
    assert [outcome[:10] for outcome in packed(config)["once"]] == ["it crashed", "ok"]
    (batch,) = Path().glob("results/_work/fits/*/once.*/*.jsonl")
    kept = read_batch(batch)[1]
    assert packed(config) == {"once": ["ok", "ok"]}
    assert read_batch(batch)[1] == kept
    assert packed(config) == {}


def test_a_failed_batch_that_is_too_large_to_share_a_job_is_tried_again(monkeypatch):
    packed(study("once"))
    monkeypatch.setattr("goodsim.planning.packing.split_seconds", lambda *_: 1000)
    assert packed(study("once"), slots=Slots(2)) == {"once": ["ok", "ok"]}


def test_a_time_limit_ends_a_method_with_what_it_started_and_lifting_it_refits_no_other():
    packed(study("good"))
    stopped = "it was stopped at the time limit of 2 s"
    assert packed(study("hang", "good", time_limit=2)) == {
        "hang": [stopped, f"it was not tried, because on split 0 {stopped}"]
    }
    helper = int(Path("helper").read_text())
    assert are_gone([process for process in psutil.process_iter() if process.pid == helper])
    Path("go on").touch()
    assert packed(study("hang", "good")) == {"hang": ["ok", "ok"]}


@pytest.mark.parametrize("method", ["killed", "greedy"])
def test_under_slurm_a_lack_of_memory_fails_the_job_so_that_it_gets_more(monkeypatch, method):
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    with pytest.raises(InputError, match=rf"(?i){method}.*memory"):
        packed(study(method, "good"))
    assert [batch.parent.name[:4] for batch in Path().glob("results/_work/fits/*/*/*.jsonl")] == ["good"]


@settings(max_examples=10)
@given(st.lists(st.integers(0, 255) | st.none(), max_size=5))
def test_a_worker_is_kept_until_it_is_lost_and_then_replaced(exit_codes):
    with Worker() as worker:
        for code in exit_codes:
            before = worker.call(os.getpid, log=Path("log"))
            if code is not None:
                with pytest.raises(WorkerLostError, match=f"exit code {code}$"):
                    worker.call(os._exit, code, log=Path("log"))
            assert (worker.call(os.getpid, log=Path("log")) == before != os.getpid()) == (code is None)


def test_a_worker_that_is_started_as_on_macos_fits_too(monkeypatch):
    monkeypatch.setattr(isolation, "START_METHOD", "spawn")
    assert packed(study("good")) == {"good": ["ok", "ok"]}


def test_compare_reports_the_other_methods_and_then_fails():
    skipped = ("landmarks", "ki", "sllc", "lmnn", "itml", "gaussian", "rbf-svm", "nystroem", "boosting")
    flags = ["--method", "bad.py:crash", "--returns", "distance", "--splits", 2, "--time-limit", 600]
    done = call("compare", "d.csv", "--out", "o", *flags, *(f"--skip={name}" for name in skipped), succeeds=False)
    assert done.out.startswith("Best   Logistic")
    assert "own-crash failed on 2 split(s) of d: it crashed" in done.err
    assert Path(done.err.partition("(log: ")[2].partition(")")[0]).is_file()
    assert {row["status"] for row in runs(Path("o"), "compare") if row["method"] == "own-crash"} == {"failed"}
    assert "2/2 failed" in Path("o/results/compare/summary.md").read_text()
    assert "time_limit: 600" in Path("o/study.yaml").read_text()


@pytest.mark.parametrize(("send", "number"), [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT)])
def test_a_slow_method_is_named_and_a_stopped_run_leaves_no_process(tmp_path, send, number):
    write_study(tmp_path, study("hang"))
    with subprocess.Popen(command("run"), stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        assert any("; now hang on d (" in line and Path("helper").exists() for line in run.stderr)
        started = isolation.descendants(run.pid)
        try:
            assert int(Path("helper").read_text()) in [process.pid for process in started]
            send(run.pid, number)
            assert "Interrupted while computing hang on d." in run.stderr.read()
            assert run.wait() == 128 + number
            assert are_gone(started)
        finally:
            isolation.kill(started)


def test_a_stopped_run_that_waits_for_a_cluster_is_told_to_cancel_its_jobs(monkeypatch):
    monkeypatch.setattr(watching, "_CANCEL_SECONDS", 0)
    waits = """
import os, signal, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
try:
    os.kill(os.getppid(), signal.SIGTERM)
    time.sleep(1000)
except KeyboardInterrupt:
    os.system("sleep 1; touch cancelled")
"""
    assert watching.supervise([sys.executable, "-c", waits]) == 128 + signal.SIGTERM
    assert Path("cancelled").exists()
