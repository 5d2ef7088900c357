import os
import socket
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from threadpoolctl import threadpool_limits

from goodsim.planning import instructions

if instructions.has_avx2():  # before numba is imported, so that tests and their jobs compile each kernel once
    os.environ.update(instructions.NUMBA)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate],  # shrinking a failure refits a model hundreds of times
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True, scope="session")
def loopback_only():
    """A test that forgets to name its own server fails before anything is sent."""

    def look_up(host, *arguments, look_up=socket.getaddrinfo, **options):
        if host not in ("127.0.0.1", "localhost"):
            pytest.fail(f"a test asked for the host {host}")
        return look_up(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", look_up)
        yield


@pytest.fixture
def no_snakemake(monkeypatch):
    """`run` and `compare` call the workflow's steps in this process, and draw no figures."""
    from studies import in_place_of_snakemake

    monkeypatch.setattr("goodsim.cli.workflow.run_with_bar", in_place_of_snakemake)


@pytest.fixture
def small_teacher(monkeypatch):
    """The trees that teach short landmarks take most of a small fit's time. For tests that do not judge its score."""
    monkeypatch.setattr("goodsim.landmarks.short.teacher._MOST_TREES", 10)
    monkeypatch.setattr("goodsim.landmarks.short.teacher._MADE_UP", 200)


@pytest.fixture(scope="session")
def mirror():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not in ../shared/data")
    return folder
