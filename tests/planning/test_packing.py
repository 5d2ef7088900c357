"""Small fits share jobs, runs say how far they are, and two runs keep out of each other's way."""

import shutil
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.progress import Progress
from snakemake.settings.types import DAGSettings
from studies import OWN_CODE

from goodsim.cli import console, steps, workflow
from goodsim.cli.watching import Outcome, _new_events
from goodsim.planning import progress, running
from goodsim.planning.isolation import Worker
from goodsim.planning.jobs import DataJob, FitJob, PackJob, splits_of
from goodsim.planning.packing import Slots, packs_of
from goodsim.planning.wiring import Wiring, claim
from goodsim.protocol.records import read_batch
from goodsim.support.errors import InputError


@given(st.lists(st.tuples(st.integers(0, 4), st.floats(0.01, 30)), max_size=40), st.integers(1, 8))
def test_every_small_batch_is_in_one_pack_and_no_pack_is_long(batches, cores):
    seconds = {Path(f"fits/{data}/{place}/0-2.jsonl"): time for place, (data, time) in enumerate(batches)}
    packs = packs_of(seconds, Slots(cores))
    assert sorted(batch for pack in packs for batch in pack) == sorted(one for one in seconds if seconds[one] <= 20)
    assert all(sum(map(seconds.get, pack)) <= 20 + 24 for pack in packs)


def test_packs_fill_the_cores_and_keep_a_data_set_together():
    seconds = {Path(f"fits/{data}/{method}/0-2.jsonl"): 1 for data in "abcd" for method in "wxyz"}
    assert [len({batch.parts[1] for batch in pack}) for pack in packs_of(seconds, Slots(4))] == [1] * 4
    assert len(packs_of(seconds, Slots(1))) == len(packs_of(seconds, Slots(100, is_cluster=True))) == 1


@pytest.fixture
def planned(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")  # which Wiring extends
    Path("mine.py").write_text(OWN_CODE)
    Path("t.csv").write_text("a,b,y\n" + "".join(f"{i % 2 + i / 100},{i % 5},{i % 2}\n" for i in range(40)))

    def markers(methods, datasets=("t",)):
        config = {
            "datasets": {"t": {"file": "t.csv"}, "bad": {"file": "t.csv", "split": {"train": 400}}},
            "methods": {name: {"estimator": "mine.py:Dot", "classifiers": "knn"} for name in methods},
            "experiments": {"demo": {"datasets": list(datasets), "methods": list(methods), "splits": 2}},
        }
        return [path for path in Wiring(config).batches(SimpleNamespace(experiment="demo")) if path.name == "done"]

    return markers


def methods_in(marker):
    return [batch.parent.name[0] for batch in PackJob.read(marker.parent).batches]


def test_a_pack_holds_only_what_is_missing(planned):
    (first,) = planned("ab")
    steps.pack(first)
    assert planned("ab") == []
    assert list(map(methods_in, planned("abc"))) == [["c"]]
    shutil.rmtree("results/_work/fits")
    assert (planned("ab"), first.exists()) == ([first], False)


def test_a_budget_takes_its_rivals_size_from_that_methods_records_and_gets_the_same_model(planned, monkeypatch):
    rival = {"estimator": "goodsim.classifiers.svm:RbfSVM", "grid": {"C": [0.1, 1]}}
    budgeted = {"estimator": "goodsim.classifiers.nystroem:NystroemLogistic", "budget": {"share": 0.5, "of": rival}}
    config = {
        "datasets": {"t": {"file": "t.csv"}},
        "methods": {"svm": rival | {"label": "SVM"}, "small": budgeted},
        "experiments": {"demo": {"datasets": ["t"], "methods": ["svm", "small"], "splits": 2}},
    }
    wiring = Wiring(config, dag_settings=lambda: DAGSettings(until={"fit"}))
    first, second = wiring.plan("demo").batches
    wildcards = SimpleNamespace(dataset=second.parts[-3], method=second.parts[-2], seeds=second.stem)
    assert wiring.rival_files(wildcards) == [first]

    def fitted(batch):
        batch.unlink(missing_ok=True)
        with Worker() as worker:
            running.fit_batch(FitJob.read(batch.parent), splits_of(batch), batch, worker)
        return [(row["n_landmarks"], row["accuracy"]) for row in read_batch(batch)]

    running.prepare_batch(DataJob.read(first.parents[1]), splits_of(first))
    alone = fitted(second)
    assert [size for size, _ in alone] == [size // 2 for size, _ in fitted(first)]
    monkeypatch.setattr("goodsim.protocol.search.search", None)
    assert fitted(second) == alone


def test_a_bad_data_set_does_not_stop_the_rest_of_its_pack(planned):
    (marker,) = planned("a", ["bad", "t"])
    with pytest.raises(InputError, match='Data set "bad"'):
        steps.pack(marker)
    assert ([batch.exists() for batch in PackJob.read(marker.parent).batches], marker.exists()) == (
        [False, True],
        False,
    )


def test_a_batch_that_cannot_be_done_is_named_and_does_not_stop_the_rest_of_its_pack(planned, monkeypatch):
    def fit_batch(job, *arguments, fit_batch=running.fit_batch):
        if job.name == "a":
            raise MemoryError
        fit_batch(job, *arguments)

    monkeypatch.setattr(running, "fit_batch", fit_batch)
    (marker,) = planned("ab")
    with pytest.raises(InputError, match=r"/a\..* was not computed: MemoryError"):
        steps.pack(marker)
    assert list(map(methods_in, planned("ab"))) == [["a"]]


def tally_of(*events):
    tally = progress.Tally()
    for event in events:
        tally.read(event)
    return tally


def test_the_share_of_the_time_corrects_each_guess_by_what_was_measured(tmp_path, monkeypatch):
    monkeypatch.setenv(progress.VARIABLE, str(tmp_path / "lines"))
    quick, slow, other = (f"fits/{name}.1/0-1.jsonl" for name in ("a/quick", "a/slow", "b/slow"))
    (tmp_path / "lines").write_text('["garb\n')
    progress.tell("planned", {quick: 2, slow: 2, other: 4})
    for batch, seed, seconds in ((quick, 0, None), (quick, 1, 1), (slow, 0, 10), (slow, 0, 10)):
        progress.tell("split", Path(batch), seed, seconds)
    with (tmp_path / "lines").open("rb") as file:
        tally = tally_of(*_new_events(file))
    assert (tally.completed, tally.total, tally.share) == (3, 6, pytest.approx(11 / (11 + 10 + 40)))


def test_a_long_split_tells_how_far_it_has_come(tmp_path, monkeypatch):
    monkeypatch.setenv(progress.VARIABLE, str(tmp_path / "lines"))
    monkeypatch.setattr(progress, "_PAUSE_SECONDS", 0)
    batch = Path("fits/a/slow.1/0-0.jsonl")
    progress.tell("planned", {str(batch): 1})
    progress.tell("begun", batch, "slow on a")
    progress.of_split(batch, n_fits=8)(2)
    with (tmp_path / "lines").open("rb") as file:
        ((_, name, part),) = tally_of(*_new_events(file)).now()
    assert (name, part) == ("slow on a", 0.25)


def test_the_time_left_follows_fractions_of_a_step():
    clock = SimpleNamespace(now=0)
    shown = Progress(get_time=lambda: clock.now)
    task = shown.add_task("Tuning", total=2)
    clock.now = 60
    assert console.status(shown.tasks[0]) == "0 of 2, 60 s so far"
    shown.update(task, completed=0.5)
    assert console.status(shown.tasks[0]) == "0 of 2, 60 s so far, about 3 min left"


def test_the_first_seconds_of_a_long_task_give_no_time_left():
    clock = SimpleNamespace(now=0)
    shown = Progress(get_time=lambda: clock.now)
    task = shown.add_task("Fitting", total=100)
    clock.now = 20
    shown.update(task, completed=1)
    assert console.status(shown.tasks[0]) == "1 of 100, 20 s so far"
    shown.update(task, completed=50)
    assert console.status(shown.tasks[0]) == "50 of 100, 20 s so far, about 20 s left"


def test_without_a_terminal_lines_come_while_nothing_moves(monkeypatch):
    lines, has_two = [], threading.Event()

    def write(text):
        lines.extend(text.splitlines())
        if len(lines) > 1:
            has_two.set()

    monkeypatch.setattr(console, "LINE_SECONDS", (0.01, 0.01))
    monkeypatch.setattr(sys, "stderr", SimpleNamespace(isatty=lambda: False, write=write, flush=lambda: None))
    with console.progress_bar("Tuning", 3):
        assert has_two.wait(60)
    assert lines[1].startswith("Tuning: 0 of 3, ")


@pytest.mark.parametrize(
    ("events", "causes"),
    [
        ([["error", "Error: no file.\n    --config skip=[a]"]], ["no file.", "    --config skip=[a]"]),
        ([["job failed", 1, ["a.log"]], ["job failed", 2, ["a.log", "absent.log"]]], ["bad", "row"]),
        (
            [["begun", "a", "a on t"], ["ended", "a"], ["begun", "b", "b on t"], ["job failed", 1, ["absent.log"]]],
            ["A job crashed or was killed while computing b on t."],
        ),
        ([["job failed", 1, ["a.log"]], ["job done", 1]], ["Exiting"]),
    ],
)
def test_a_failure_is_named_without_the_rest_of_the_log(tmp_path, monkeypatch, events, causes):
    monkeypatch.chdir(tmp_path)
    Path("a.log").write_text("Error: bad\nrow\n")
    Path("log").write_text("Exiting\n")
    assert Outcome(1, Path("log"), "", tally_of(*events)).causes() == causes


@pytest.mark.parametrize("flag", ["--show-log", "-p", "--verbose", "--lint"])
def test_a_flag_that_asks_for_the_log_shows_it(tmp_path, monkeypatch, capfd, flag):
    monkeypatch.setattr(workflow, "_command", lambda *_: ["sh", "-c", "seq 40 >&2; exit 1"])
    assert workflow.run_snakemake([flag], tmp_path) == 1
    assert capfd.readouterr().err.split() == list(map(str, range(1, 41)))


def test_a_run_refuses_anothers_results_and_waits_for_its_work(tmp_path):
    def other_run(results, work):
        code = f"from goodsim.planning.wiring import *; held = claim(Path('.'), {results}, {work}); print(1); input()"
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([sys.executable, "-u", "-c", code], cwd=tmp_path, text=True, **pipes)

    with other_run(["demo"], ["fits/a"]) as first:
        assert first.stdout.readline() == "1\n"
        with pytest.raises(InputError, match="demo: another run is writing"):
            claim(tmp_path, [Path("demo")], [])
        claim(tmp_path, [Path("paper")], [Path("fits/b")])
        with other_run(["theory"], ["fits/a"]) as second:
            assert "waiting for another run" in second.stderr.readline()
            first.kill()
            assert second.communicate("\n")[0] == "1\n"
