"""A run that is killed, or that cannot write, loses nothing."""

import os
import random
import resource
import signal
import subprocess
import time

import pytest
from studies import batches, command, run_study, small_study, tables, write_study

RUN = command("run", "small", "--configfile", "study.yaml", "--cores", 2)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    run_study(folder, small_study())
    return tables(folder)


def test_ten_kills_at_random_moments_lose_nothing(tmp_path, undisturbed):
    write_study(tmp_path, small_study())
    rng, kept, n_killed = random.Random(0), {}, 0
    while n_killed < 10:
        with subprocess.Popen(RUN, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
            # Moments are counted in the log's events, so that they fall inside the run on any machine.
            events = (line for line in run.stderr if line.startswith(("localrule", "Finished job")))
            for _ in range(rng.randint(1, 4)):
                next(events, None)
            time.sleep(rng.uniform(0, 0.5))
            os.killpg(run.pid, signal.SIGKILL)
        assert run.returncode in (0, -signal.SIGKILL)
        assert kept.items() <= batches(tmp_path).items()
        kept, n_killed = batches(tmp_path), n_killed + 1
        (tmp_path / "results/small/summary.md").unlink(missing_ok=True)  # so that there is always a job to kill
    assert kept
    run_study(tmp_path, small_study())
    assert kept.items() <= batches(tmp_path).items()
    assert tables(tmp_path) == undisturbed


def test_writes_that_fail_half_way_leave_no_partial_result(tmp_path, undisturbed):
    write_study(tmp_path, small_study())
    for most_bytes in (2_000, 40_000):  # the first cuts the plan or the splits short, the second the figures

        def fill_the_disk(most_bytes=most_bytes):
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

        done = subprocess.run(RUN, cwd=tmp_path, capture_output=True, text=True, preexec_fn=fill_the_disk)
        assert done.returncode != 0
        assert "File too large" in done.stderr
    kept = batches(tmp_path)
    assert kept
    run_study(tmp_path, small_study())
    assert kept.items() <= batches(tmp_path).items()
    assert tables(tmp_path) == undisturbed
