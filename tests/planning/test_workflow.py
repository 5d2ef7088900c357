"""Real runs of Snakemake. Each costs seconds, so the tests share one finished study and stop as early as they can."""

import os
import random
import re
import resource
import shutil
import signal
import subprocess
import time

import pytest
from commands import call
from servers import serving
from shipped import ROOT
from studies import OWN_CODE, batches, command, goodsim, run_steps, run_study, runs, small_study, tables, write_study

from goodsim.planning.instructions import has_avx2
from goodsim.planning.jobs import PackJob
from goodsim.protocol.records import read_batch
from goodsim.report.results import Results
from goodsim.report.tables.writing import write_tables

RUN = command("run", "small", "--configfile", "study.yaml", "--cores", 2)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a study")
    done = run_study(folder, small_study())
    assert done.stdout.startswith("Done. Start at results/small/summary.md")
    assert all(" so far" in line for line in done.stderr.splitlines())
    return folder


@pytest.fixture
def study(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(copy := shutil.copytree(finished, tmp_path / "a copy"))
    return copy


def refitted(folder, before):
    return sorted(
        f"{path.parent.name.partition('.')[0]} {path.stem}"
        for path, time in batches(folder).items()
        if before.get(path) != time
    )


def test_a_run_gives_records_tables_and_figures_on_shared_splits(finished):
    rows = runs(finished)
    assert len(rows) == 2 * 2 * 3
    assert len({(row["seed"], row["split_digest"]) for row in rows}) == 3
    assert "| SLLC | 100.00 (1) |" in tables(finished)["linear.md"].decode()
    assert [len(PackJob.read(pack).batches) for pack in finished.glob("results/_work/packs/*")] == [4]
    assert "rule fit_pack:" in next(finished.glob(".snakemake/goodsim/*.log")).read_text()
    assert (finished / "results/small/figures/map-toy.pdf").stat().st_size > 1000


@pytest.mark.skipif(not has_avx2(), reason="the pin needs AVX2")
def test_packed_and_local_jobs_get_the_pin(study):
    """tests/cluster/run asks the same of SLURM's jobs."""
    assert Results.read(study / "results/small").manifest["machine"]["instructions"] == "avx2"
    (batch := next(study.glob("results/_work/fits/*/sllc.*/2-2.jsonl"))).unlink()
    assert "rule fit:" in run_study(study, small_study(), "--until", "fit", "--show-log").stderr
    assert {record["machine"]["instructions"] for record in read_batch(batch)} == {"avx2"}


def test_until_fit_plans_the_fits_that_packs_would_hold(tmp_path):
    planned = run_study(tmp_path, small_study(), "--dry-run", "--until", "fit").stdout
    assert re.search(r"(?m)^fit +4$", planned)


def test_a_changed_grid_and_more_splits_add_only_what_is_new_and_going_back_reruns_nothing(study):
    before, earlier, first_tables, config = batches(study), runs(study), tables(study), small_study()
    config["methods"]["dot"]["grid"] = {"power": [1]}
    config["experiments"]["small"]["splits"] = 4
    run_steps(study, config, "small")
    assert refitted(study, before) == ["dot 0-1", "dot 2-3", "sllc 2-3"]
    kept = [row for row in runs(study) if row["method"] == "sllc" and row["seed"] != "3"]
    assert kept == [row for row in earlier if row["method"] == "sllc"]  # down to the seconds
    assert tables(study) != first_tables
    before = batches(study)
    shutil.rmtree(study / ".snakemake")  # Snakemake's own memory must not be needed
    run_study(study, small_study())
    assert refitted(study, before) == []
    assert tables(study) == first_tables


def test_an_edited_method_reruns_alone_and_its_failure_is_named_with_its_log(study):
    before = batches(study)
    (study / "mine.py").write_text(OWN_CODE.replace("return self\n", "return 1 / 0\n"))
    done = run_study(study, small_study(), "--until", "records", succeeds=False)
    assert refitted(study, before) == ["dot 0-1", "dot 2-2"]
    assert "dot failed on 3 split(s) of toy: ZeroDivisionError" in done.stderr
    assert "mine.py" in (study / done.stderr.partition("(log: ")[2].partition(")")[0]).read_text()
    write_tables(Results.read(study / "results/small"), study / "results/small/tables")
    assert b"[3/3 failed]" in tables(study)["linear.md"]
    assert b"100.00 (1)" in tables(study)["linear.md"]


def test_kills_at_random_moments_lose_nothing(finished, tmp_path):
    write_study(tmp_path, small_study())
    rng, kept, logged = random.Random(0), {}, [*RUN, "--show-log"]
    # Moments are counted in the log's events, so that they fall inside the run on any machine.
    for n_events in (2, 4, 3):
        with subprocess.Popen(logged, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
            events = (line for line in run.stderr if line.startswith(("localrule", "Finished job")))
            for _ in range(n_events):
                next(events, None)
            time.sleep(rng.uniform(0, 0.5))
            os.killpg(run.pid, signal.SIGKILL)
        assert run.returncode in (0, -signal.SIGKILL)
        assert kept.items() <= batches(tmp_path).items()
        kept = batches(tmp_path)
        (tmp_path / "results/small/summary.md").unlink(missing_ok=True)  # so that there is always a job to kill
    assert kept
    run_study(tmp_path, small_study())
    assert kept.items() <= batches(tmp_path).items()
    assert tables(tmp_path) == tables(finished)


def test_tables_do_not_depend_on_cores_batch_size_packing_or_writes_that_failed_half_way(finished, tmp_path):
    def run_out_of_room():
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

        no_bytecode = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # Python 3.11 would keep a file that was cut short
        done = subprocess.run(
            RUN, cwd=tmp_path, env=no_bytecode, capture_output=True, text=True, preexec_fn=limit_files
        )
        assert done.returncode != 0
        assert "File too large. Check the path, its permissions and the free space" in done.stderr

    write_study(tmp_path, config := small_study() | {"batch": 25})
    run_out_of_room()
    assert not list(tmp_path.glob("results/_work/fits/*/*.splits"))
    # With --jobs, as on a cluster, data of unknown size is not packed.
    log = run_study(tmp_path, config, "--cores", 1, "--jobs", 1, "--verbose", "--until", "records").stderr
    assert "rule fit:" in log
    assert 0 < log.count("Ready jobs:") <= log.count("Finished jobid"), "the scheduler polls while a job waits"
    kept = batches(tmp_path)
    run_out_of_room()
    assert not (tmp_path / "results/small/figures").exists()
    run_study(tmp_path, config)
    assert batches(tmp_path) == kept != {}
    assert tables(tmp_path) == tables(finished)


def test_publishing_copies_the_records_and_figures_can_be_redrawn_from_them_alone(study):
    call("publish")
    for folder in ("_work", "small", "published/small/tables"):
        expected = tables(study, "published/small")
        shutil.rmtree(study / "results" / folder)
    call("figures", "results/published/small")
    assert tables(study, "published/small") == expected
    assert "Run the experiment first" in call("publish", "small", succeeds=False).err


def test_a_bad_config_stops_the_run_without_a_traceback(tmp_path):
    assert 'Did you mean "mirror"' in run_study(tmp_path, small_study() | {"miror": "x"}, succeeds=False).stderr
    assert not (tmp_path / "results").exists()


def test_a_missing_file_stops_the_run_at_the_start_and_a_fetched_one_is_kept(tmp_path):
    body = "".join(f"{i % 2} 1:{i % 2 + i / 100} 2:{i % 5}\n" for i in range(40)).encode()
    config = small_study()
    config["experiments"]["small"] = {"datasets": ["here", "gone"], "methods": ["ki"], "splits": 1}
    with serving({"/here": [body]}) as (url, _):
        config["datasets"] = {name: {"file": {"url": f"{url}/{name}", "format": "libsvm"}} for name in ("here", "gone")}
        message = run_study(tmp_path, config, succeeds=False).stderr
        assert f"gone ({url}/gone) cannot be had: 404" in message
        assert "skip=[gone]" in message
        assert not list(tmp_path.glob("results/**/*.log"))
        run_study(tmp_path, config, "--until", "records", "--config", "skip=[gone]")
    # The server is off now.
    run_study(tmp_path, config, "--forcerun", "download", "--until", "download", "--config", "skip=[gone]")
    assert {row["dataset"] for row in runs(tmp_path)} == {"here"}


def test_a_restyled_plot_is_redrawn_and_refits_nothing(study, tmp_path):
    copy = tmp_path / "checkout"
    for folder in ("goodsim", "workflow", "profiles", "envs"):
        shutil.copytree(ROOT / folder, copy / folder)
    for file in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / file, copy)
    with next((copy / "goodsim/report").rglob("style.py")).open("a") as file:
        file.write("EDITED = True\n")
    planned = goodsim(study, "run", "small", "--configfile", "study.yaml", "--dry-run", PYTHONPATH=str(copy))
    assert not re.search("rule fit(_pack)?:", planned.stdout + planned.stderr)
    assert "rule figures:" in planned.stdout + planned.stderr


def test_verify_passes_on_published_records_and_finds_an_altered_number(study):
    call("publish")
    assert (
        "2 refits are equal, 3 other checks agree, and 0 differ"
        in run_study(study, small_study(), target="verify").stdout
    )
    assert "SLLC in cvxpy | agrees" in (study / "results/verify.md").read_text()
    stored = study / "results/published/small/runs.csv"
    stored.write_text(stored.read_text().replace(",18,1,1,ok,", ",18,0.9,1,ok,"))
    assert "1 differ" in run_study(study, small_study(), target="verify", succeeds=False).stderr
    assert "accuracy was 0.9, is 1.0" in (study / "results/verify.md").read_text()
