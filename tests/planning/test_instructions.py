"""Jobs are held to AVX2 on the node that runs them, and nothing else is."""

import json
import os
import subprocess
import sys

import pytest
from shipped import raw_config

from goodsim.planning import instructions
from goodsim.planning.config import parse_config
from goodsim.planning.plan import Plan

needs_avx2 = pytest.mark.skipif(not instructions.has_avx2(), reason="the pin needs AVX2")
# What the libraries themselves say, after the command has imported them.
ASK = """
import json, runpy, sys
sys.argv[1:] = {arguments}
try:
    runpy.run_module("goodsim", run_name="__main__")
except SystemExit:
    import numba, numpy, threadpoolctl
    found = numpy.show_config("dicts")["SIMD Extensions"].get("found", [])
    kernels = sorted({{one["architecture"] for one in threadpoolctl.threadpool_info() if one["user_api"] == "blas"}})
    print(json.dumps([kernels, numba.config.CPU_NAME, [one for one in found if "512" in one or "V4" in one]]))
"""


def in_use(arguments, **variables):
    outside = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_CPU", "GOODSIM_"))}
    variables = outside | {"OPENBLAS_CORETYPE": "Nehalem"} | variables
    done = subprocess.run([sys.executable, "-c", ASK.format(arguments=arguments)], env=variables, capture_output=True)
    return json.loads(done.stdout.splitlines()[-1])


@needs_avx2
def test_a_step_is_pinned_whatever_it_inherits():
    assert in_use(["step", "--help"], NPY_ENABLE_CPU_FEATURES="SSE2") == [["Haswell"], "haswell", []]


@needs_avx2
@pytest.mark.parametrize(("arguments", "setting"), [(["step", "--help"], "native"), (["fit", "--help"], "avx2")])
def test_the_setting_lifts_the_pin_and_fit_never_has_it(arguments, setting):
    assert in_use(arguments, GOODSIM_INSTRUCTIONS=setting)[:2] == [["Nehalem"], None]


def test_a_node_without_avx2_keeps_its_own_instructions(monkeypatch):
    monkeypatch.setattr(instructions, "has_avx2", lambda: False)
    monkeypatch.setattr(os, "environ", {})
    instructions.pin()
    assert os.environ == {}


def test_pinned_and_native_runs_share_no_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    experiments = {"demo": {"datasets": ["rings"], "methods": ["ki"], "studies": ["averaging"], "splits": 1}}
    pinned, native = (
        Plan(parse_config(raw_config() | {"experiments": experiments, "instructions": setting}), "demo").batches
        for setting in ("avx2", "native")
    )
    assert len(pinned) == 2 and not {*pinned} & {*native}
