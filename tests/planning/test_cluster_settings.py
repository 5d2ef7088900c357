"""What can be checked without a cluster. `make test-cluster` does the rest."""

from types import SimpleNamespace

import pytest
import yaml
from shipped import CONFIG, ROOT

from goodsim.cli.workflow import _command
from goodsim.data.examples import load
from goodsim.planning.resources import fit_memory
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


def test_memory_grows_with_the_data_and_doubles_with_each_try(tmp_path):
    def memory(n_bytes, attempt):
        (tmp_path / "splits").write_bytes(bytes(n_bytes))
        return fit_memory(SimpleNamespace(seeds="0-1"), [tmp_path / "splits"], attempt)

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
