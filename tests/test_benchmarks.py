"""The benchmark's checks, caps and page. The timings themselves are not tested."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from sklearn.svm import SVC

from benchmarks import __main__ as command
from benchmarks import peers
from benchmarks.page import between_markers, report, write_between_markers
from benchmarks.rows import Check, Race, Scale, no_worse
from benchmarks.svm import votes_of
from benchmarks.timing import within
from goodsim.support.errors import InputError

RIGHT, WRONG = Check(True, "gap 1e-09"), Check(False, "gap 1e-02")


def race(step="step", described="input", peer_seconds=3.0, check=RIGHT, capped=False):
    return Race(step, described, "peer", 1.0, peer_seconds, check, capped)


def scale(check=RIGHT):
    return Scale("run", "input", "1 s", "2 MB", check)


def table_lines(text):
    return [line for line in text.splitlines() if line.startswith("|")]


@pytest.fixture
def bench(monkeypatch, tmp_path):
    """Runs the command with `--write` on ready-made rows, and gives its exit status and the page's report."""
    page = tmp_path / "RESULTS.md"
    page.write_text("<!-- bench:start --><!-- bench:end -->")
    monkeypatch.setattr(command, "_HERE", tmp_path)
    monkeypatch.setattr(command, "_THREAD_VARIABLES", ())
    monkeypatch.setattr(command, "ProcessPoolExecutor", lambda *_: ThreadPoolExecutor(1))

    def run(**found):
        rows = {command.BENCHMARKS[name]: found[name] for name in found}
        monkeypatch.setattr(command, "run", lambda benchmark, *_: rows[benchmark])
        monkeypatch.setattr("sys.argv", ["benchmarks", "--write", "--only", *found])
        return command.main(), between_markers(page)

    return run


@pytest.mark.parametrize(
    ("row", "shown", "status"),
    [
        (race(), "| 3 s | 3× | gap 1e-09 |", 0),
        (race(peer_seconds=0.5), "| 500 ms | 0.5× | gap 1e-09 |", 0),
        (race(capped=True), "| ≥ 3 s | ≥ 3× | gap 1e-09 |", 0),
        (race(check=WRONG), "| 3× | **check failed**: gap 1e-02 |", 1),
        (race(peer_seconds=None, check=Check(False, "not installed")), "| – | **not measured**: not installed |", 0),
        (scale(), "| 2 MB | gap 1e-09 |", 0),
        (scale(WRONG), "| 2 MB | **check failed**: gap 1e-02 |", 1),
    ],
)
def test_a_row_shows_its_outcome_and_only_a_failed_check_fails_the_command(bench, row, shown, status):
    returned, text = bench(lmnn=[row], itml=[race("another step")])
    assert returned == status
    assert f"{shown} lmnn |" in text


@pytest.mark.parametrize(
    ("ours", "theirs", "gap", "passed"),
    [
        ([1, 2], [1, 2.1], 0, True),
        ([1, 2.1], [1, 2], 0, False),
        ([1, 2], [1], 1e-3, False),
        ([1], [], None, False),
        ([float("nan")], [1], 0, False),
    ],
)
def test_a_worse_objective_or_a_wide_gap_fails_the_check(ours, theirs, gap, passed):
    assert no_worse(ours, theirs, 1e-6, gap).passed == passed


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_svm_in_numpy_gives_libsvms_answers(n_classes):
    rng = np.random.default_rng(0)
    svm, X = SVC(gamma=0.5).fit(rng.normal(size=(300, 3)), rng.integers(n_classes, size=300)), rng.normal(size=(900, 3))
    assert np.mean(votes_of(svm, X) == svm.predict(X)) > 0.995


def test_a_capped_peer_keeps_what_it_finished():
    def endless():
        yield "first"
        while True:
            pass

    assert within(0.2, endless) == (["first"], True)
    assert within(60, lambda: iter("ab")) == (["a", "b"], False)


def test_a_peer_without_its_python_is_unavailable(monkeypatch, tmp_path):
    monkeypatch.setitem(peers.ENVIRONMENTS, "old", peers.Environment((), newest_python=(2, 0)))
    with pytest.raises(peers.PeerUnavailableError, match=r"needs python2\.0"):
        peers.run_peer("old", tmp_path, "task")


def test_only_the_text_between_the_markers_is_replaced(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("above\n<!-- bench:start -->\nold\n<!-- bench:end -->\nbelow\n")
    write_between_markers(page, "new")
    assert page.read_text() == "above\n<!-- bench:start -->\n\nnew\n\n<!-- bench:end -->\nbelow\n"
    page.write_text("no markers")
    with pytest.raises(InputError, match="bench:start"):
        write_between_markers(page, "new")


def test_a_partial_run_replaces_its_own_benchmarks_rows_and_keeps_the_rest(bench):
    kept = {"itml": [race("shared", "letter")], "tenfold": [scale()]}
    again = {"trees": [race("new")], "lmnn": [race("shared", "segment, the median", 5)]}
    _, first = bench(lmnn=[race("shared", "letter, the median"), race("dropped", check=WRONG)], **kept)
    _, second = bench(**again)
    assert table_lines(second) == table_lines(report({"lmnn": again["lmnn"], **kept, "trees": again["trees"]}, 0))
    assert "The run took" in first
    assert "The latest run, which gave 2 of the 4 rows, took" in second


def test_kept_rows_keep_the_name_of_their_machine():
    def machines(text):
        return [line for line in text.splitlines() if line.startswith("Hardware: ")]

    here = report({"itml": [race("a")], "lmnn": [race("b")]}, 0)
    (ours,), theirs = machines(here), "Hardware: an abacus."
    assert machines(report({"itml": [race("a")]}, 0, here)) == [ours]
    there = here.replace(ours, theirs)
    assert machines(report({"itml": [race("a")]}, 0, there)) == [ours, theirs]
    assert machines(report({"itml": [race("a")], "lmnn": [race("b")]}, 0, there)) == [ours]


def test_the_stored_tables_have_the_form_that_a_partial_run_keeps():
    stored = between_markers(Path(command.__file__).with_name("RESULTS.md"))
    assert table_lines(report({}, 0, stored)) == table_lines(stored)
    assert {line.split()[-2] for line in table_lines(stored)} == {"Benchmark", "---", *command.BENCHMARKS}
