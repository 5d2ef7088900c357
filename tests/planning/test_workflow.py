import re
import shutil

import pytest
from servers import serving
from shipped import ROOT
from studies import OWN_CODE, batches, goodsim, run_study, runs, small_study, tables

from goodsim.planning.jobs import PackJob


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a study")
    done = run_study(folder, small_study())
    assert done.stdout.startswith("Done. Start at results/small/summary.md")
    assert all(" so far" in line for line in done.stderr.splitlines())
    return folder


@pytest.fixture
def study(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "a copy")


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


def test_a_second_run_does_nothing(finished):
    assert "Nothing to be done" in run_study(finished, small_study()).stderr


def test_until_fit_plans_the_fits_that_packs_would_hold(tmp_path):
    planned = run_study(tmp_path, small_study(), "--dry-run", "--until", "fit").stdout
    assert re.search(r"(?m)^fit +4$", planned)


def test_a_changed_grid_reruns_that_method_only_and_going_back_reruns_nothing(study):
    before, first_tables, config = batches(study), tables(study), small_study()
    config["methods"]["dot"]["grid"] = {"power": [1]}
    shutil.rmtree(study / ".snakemake")  # Snakemake's own memory must not be needed
    run_study(study, config)
    assert refitted(study, before) == ["dot 0-1", "dot 2-2"]
    assert tables(study) != first_tables
    before = batches(study)
    run_study(study, small_study())
    assert refitted(study, before) == []
    assert tables(study) == first_tables


def test_more_splits_add_only_the_new_ones(study):
    before, earlier, config = batches(study), runs(study), small_study()
    config["experiments"]["small"]["splits"] = 4
    run_study(study, config)
    assert refitted(study, before) == ["dot 2-3", "sllc 2-3"]
    assert [row for row in runs(study) if row["seed"] != "3"] == earlier  # down to the seconds


def test_an_edited_method_reruns_alone_and_its_failure_is_named_with_its_log(study):
    before = batches(study)
    (study / "mine.py").write_text(OWN_CODE.replace("return self\n", "return 1 / 0\n"))
    done = run_study(study, small_study(), succeeds=False)
    assert refitted(study, before) == ["dot 0-1", "dot 2-2"]
    assert "dot failed on 3 split(s) of toy: ZeroDivisionError" in done.stderr
    assert "mine.py" in (study / done.stderr.partition("(log: ")[2].partition(")")[0]).read_text()
    assert b"[3/3 failed]" in tables(study)["linear.md"]
    assert b"100.00 (1)" in tables(study)["linear.md"]


def test_tables_do_not_depend_on_cores_batch_size_or_packing(finished, tmp_path):
    flags = (
        "--cores",
        1,
        "--jobs",
        1,
        "--show-log",
        "--verbose",
    )  # as on a cluster, data of unknown size is not packed
    log = run_study(tmp_path, small_study() | {"batch": 25}, *flags).stderr
    assert "rule fit:" in log
    assert tables(tmp_path) == tables(finished)
    assert 0 < log.count("Ready jobs:") <= log.count("Finished jobid"), "the scheduler polls while a job waits"


def test_publishing_copies_the_records_and_figures_can_be_redrawn_from_them_alone(study):
    goodsim(study, "publish")
    for folder in ("_work", "small", "published/small/tables"):
        expected = tables(study, "published/small")
        shutil.rmtree(study / "results" / folder)
    goodsim(study, "figures", "results/published/small")
    assert tables(study, "published/small") == expected
    assert "Run the experiment first" in goodsim(study, "publish", "small", succeeds=False).stderr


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
        assert "skip=[cod-rna-holdout, gone]" in message
        assert not list(tmp_path.glob("results/**/*.log"))
        run_study(tmp_path, config, "--config", "skip=[gone]")
    run_study(tmp_path, config, "--forcerun", "download", "--config", "skip=[gone]")  # the server is off now
    assert {row["dataset"] for row in runs(tmp_path)} == {"here"}


@pytest.mark.parametrize(("edited", "n_fits"), [("report/figures/style.py", 0), ("solvers/hinge.py", 2)])
def test_a_restyled_plot_refits_nothing_and_an_edited_solver_its_method(study, tmp_path, edited, n_fits):
    copy = tmp_path / "checkout"
    for folder in ("goodsim", "workflow", "profiles", "envs"):
        shutil.copytree(ROOT / folder, copy / folder)
    for file in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / file, copy)
    with (copy / "goodsim" / edited).open("a") as file:
        file.write("EDITED = True\n")
    planned = goodsim(study, "run", "small", "--configfile", "study.yaml", "--dry-run", PYTHONPATH=str(copy))
    packs = set(re.findall(r"output: (results/_work/packs/\w+)/done", planned.stdout + planned.stderr))
    refits = [batch for pack in packs for batch in PackJob.read(study / pack).batches]
    assert [batch.parent.name.partition(".")[0] for batch in refits] == ["sllc"] * n_fits
    assert "rule fit:" not in planned.stdout + planned.stderr
    assert "rule figures:" in planned.stdout + planned.stderr
    if n_fits:  # nor may a job that was planned before the edit run after it
        batch = next(path for path in batches(study) if path.parent.name.startswith("sllc"))
        splits = batch.parents[1] / f"{batch.stem}.splits"
        refused = goodsim(study, "step", "fit", splits, batch, succeeds=False, PYTHONPATH=str(copy))
        assert "planned for other code" in refused.stderr


def test_verify_passes_on_published_records_and_finds_an_altered_number(study):
    goodsim(study, "publish")
    assert "5 checks agree, 0 differ" in run_study(study, small_study(), target="verify").stdout
    assert "SLLC in cvxpy | agrees" in (study / "results/verify.md").read_text()
    stored = study / "results/published/small/runs.csv"
    stored.write_text(stored.read_text().replace(",18,1,1,ok,", ",18,0.9,1,ok,"))
    assert "1 differ" in run_study(study, small_study(), target="verify", succeeds=False).stderr
    assert "accuracy was 0.9, is 1.0" in (study / "results/verify.md").read_text()
