"""What can be checked without a cluster. `make test-cluster` does the rest."""

from types import SimpleNamespace

import pytest
import yaml
from shipped import CONFIG, ROOT

from goodsim.cli.workflow import _command
from goodsim.data.examples import load
from goodsim.planning import resources
from goodsim.planning.jobs import DataJob, FitJob
from goodsim.protocol.evaluation import evaluate
from goodsim.protocol.preparation import prepare
from goodsim.protocol.splitting.splits import make_split
from goodsim.support.errors import MemoryLimitError


def test_the_conda_environment_has_the_pinned_versions():
    listed = yaml.safe_load((ROOT / "envs/environment.yaml").read_text())["dependencies"][-1]["pip"]
    assert listed == (ROOT / "envs/requirements.txt").read_text().splitlines(), "run `make pins`"


@pytest.mark.parametrize("status", [0, 1])
def test_jobs_are_followed_with_squeue_where_sacct_fails(tmp_path, monkeypatch, status):
    (tmp_path / "sacct").write_text(f"#!/bin/sh\nexit {status}\n")
    (tmp_path / "sacct").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert ("--slurm-status-command=squeue" in _command(["--profile", "slurm"], tmp_path)) == bool(status)


def test_memory_grows_with_the_data_and_doubles_with_each_try(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "WORK", tmp_path)
    DataJob(name="d", dataset=CONFIG.datasets["rings"], paths={}, markers=[], code_digest="").write(tmp_path / "fits/d")
    settings = {"solver": "fast", "keep_errors": False, "keep_map": False, "code_digest": ""}
    FitJob(dataset="d", name="m", method=CONFIG.methods["ki"], **settings).write(tmp_path / "fits/d/m")

    def memory(n_bytes, attempt):
        (tmp_path / "splits").write_bytes(bytes(n_bytes))
        wildcards = SimpleNamespace(seeds="0-1", dataset="d", method="m")
        return resources.memory(resources.fit)(wildcards, [tmp_path / "splits"], attempt)

    assert memory(10**6, 1) > memory(10, 1)
    assert memory(10**6, 3) == 4 * memory(10**6, 1)


def test_too_little_memory_is_a_recorded_failure_locally_and_a_retry_under_slurm(monkeypatch):
    examples = load(CONFIG.datasets["wordfreq"], {})
    prepared = prepare(examples, make_split(examples, CONFIG.datasets["wordfreq"].split, 0), 0)
    monkeypatch.setenv("GOODSIM_MEMORY_GB", "0.002")
    monkeypatch.delenv("SLURM_JOB_ID", raising=False)
    assert "the limit is 0.002 GB" in evaluate(CONFIG.methods["gesl"], prepared)[0]["message"]
    monkeypatch.setenv("SLURM_JOB_ID", "1")
    with pytest.raises(MemoryLimitError):
        evaluate(CONFIG.methods["gesl"], prepared)
