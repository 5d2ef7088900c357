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
    logged = [*RUN, "--show-log"]
    while n_killed < 10:
        with subprocess.Popen(logged, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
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
    def run_out_of_room():
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

        no_bytecode = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # Python 3.11 would keep a file that was cut short
        done = subprocess.run(
            RUN, cwd=tmp_path, env=no_bytecode, capture_output=True, text=True, preexec_fn=limit_files
        )
        assert done.returncode != 0
        assert "File too large. Check the path, its permissions and the free space" in done.stderr

    write_study(tmp_path, small_study() | {"batch": 3})
    run_out_of_room()
    assert not list(tmp_path.glob("results/_work/fits/*/*.splits"))
    run_study(tmp_path, small_study() | {"batch": 3}, "--until", "fit")
    kept = batches(tmp_path)
    run_out_of_room()
    assert not (tmp_path / "results/small/figures").exists()
    run_study(tmp_path, small_study() | {"batch": 3})
    assert batches(tmp_path) == kept != {}
    assert tables(tmp_path) == undisturbed
