import subprocess
import sys
from types import SimpleNamespace

import pytest

from goodsim.support import compiled
from goodsim.support.imports import resolve

UNDER_ULIMIT = """
import resource, sys, psutil
from goodsim.support.memory import memory_limit, require_memory
cap, field = getattr(resource, sys.argv[1]), sys.argv[2]
resource.setrlimit(cap, (getattr(psutil.Process().memory_info(), field) + 200_000_000, resource.getrlimit(cap)[1]))
bytearray(int(0.9 * memory_limit()))
require_memory(1.8e8, "This", "")
require_memory(2.02e8, "That", "")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce these limits")
@pytest.mark.parametrize("limit", [("RLIMIT_AS", "vms"), ("RLIMIT_DATA", "data")], ids=["-v", "-d"])
def test_the_memory_check_counts_what_is_left_under_ulimit(limit):
    done = subprocess.run([sys.executable, "-c", UNDER_ULIMIT, *limit], capture_output=True, text=True)
    assert "MemoryLimitError: That needs about 0.202 GB" in done.stderr


def test_two_kinds_of_processor_share_no_cache_file(tmp_path, monkeypatch):
    """Numba's own key keeps them apart only if they never compile at the same moment."""
    (tmp_path / "sums.py").write_text("def make():\n    def add(a):\n        return a + 1\n    return add\n")
    make, files = resolve(f"{tmp_path}/sums.py:make"), []
    monkeypatch.setattr(compiled.numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(compiled, "_processor", compiled._processor.__wrapped__)
    monkeypatch.setattr(compiled, "os", SimpleNamespace(environ={}))  # without the pin
    for features in ("+avx2", "+avx512f", "+avx2"):
        monkeypatch.setattr(compiled, "get_host_cpu_features", lambda features=features: features)
        add = compiled.kernel(make())
        assert add(1) == 2
        files.append((len(list(tmp_path.rglob("*.nbi"))), sum(add.stats.cache_hits.values())))
    assert files == [(1, 0), (2, 0), (2, 1)]
