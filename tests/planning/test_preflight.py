"""When a file cannot be had, the advice works as pasted."""

import json
import shutil
import subprocess
import sys

import pytest
from servers import BODY, serving
from snakemake.cli import get_argument_parser, parse_config

from goodsim.cli import steps
from goodsim.data.sources.download import fetch
from goodsim.planning import config
from goodsim.planning.plan import Plan
from goodsim.planning.preflight import require_files
from goodsim.support.errors import InputError

ECHO = f"{sys.executable} -S -c 'import json, sys; print(json.dumps(sys.argv[1:]))'"


@pytest.fixture
def hosts(tmp_path, monkeypatch):
    """A study whose data sets a and b are on a host that is down, and whose c is on one that is up."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MAKELEVEL", raising=False)
    with serving({"/a": [503], "/b": [503]}) as (down, asked), serving({"/c": [BODY]}) as (up, _):
        places = {"a": down, "b": down, "c": up, "unwanted": down}
        study = {
            "datasets": {
                name: {"file": {"url": f"{url}/{name}", "name": f"in/{name}"}} for name, url in places.items()
            },
            "methods": {"ki": {"estimator": "goodsim:Cosine"}},
            "experiments": {"demo": {"datasets": list(places), "methods": ["ki"]}},
            "skip": ["unwanted"],
            "downloads": {"attempts": 2},
        }
        yield study, asked


def started(study, flags):
    settings = config.parse_config(study | flags)
    plan = Plan(settings, "demo", flags | {"skip": settings.skip})
    require_files(plan.downloads.values())
    return plan


def advice(study, flags, start):
    with pytest.raises(InputError) as stop:
        started(study, flags)
    return [line for line in str(stop.value).splitlines() if line.lstrip().startswith(start)]


def read_by_snakemake(command):
    arguments = json.loads(subprocess.run(command, shell=True, capture_output=True, check=True).stdout)
    parsed = get_argument_parser().parse_args(arguments)
    return parse_config(parsed.config), parsed


def test_a_host_that_is_down_is_waited_for_once_and_each_of_its_files_is_named(hosts):
    study, asked = hosts
    assert [line.split()[0] for line in advice(study, {}, "in/")] == ["in/a", "in/b"]
    assert asked == ["/a", "/a"]


def test_the_advice_to_skip_keeps_what_was_skipped_and_the_other_settings(hosts):
    study, _ = hosts
    given = {"batch": 7, "downloads": {"attempts": "1"}}
    to_skip, _ = advice(study, given, "--config")
    flags, _ = read_by_snakemake(f"{ECHO} --config batch=7 {to_skip}")
    assert flags == given | {"skip": ["unwanted", "a", "b"]}
    assert started(study, flags).datasets == ["c"]


def test_supplied_files_are_checked_and_taken_and_the_rest_are_downloaded(hosts, tmp_path):
    study, asked = hosts
    flags, _ = read_by_snakemake(f"{ECHO} {advice(study, {}, '--config')[1]}")
    (folder := tmp_path / flags["supplied"] / "in").mkdir(parents=True)
    (folder / "a").write_bytes(b"1 1:1\n")
    (folder / "b").write_bytes(b"<html>")
    assert "web page" in advice(study, flags, "in/")[0]
    (folder / "b").write_bytes(b"1 1:2\n")
    jobs = started(study, flags).downloads.values()
    for job in jobs:
        fetch(job.source, job.target, job.mirror, job.settings)
    assert [job.target.read_bytes() for job in jobs] == [b"1 1:1\n", b"1 1:2\n", BODY]
    assert asked == ["/a", "/a"]


@pytest.mark.parametrize("key", ["supplied", "mirror"])
def test_a_replaced_copy_with_no_checksum_is_taken_anew_and_putting_it_back_finds_the_old_fits(hosts, tmp_path, key):
    (folder := tmp_path / "copies" / "in").mkdir(parents=True)

    def fetched(content):
        (folder / "a").write_bytes(content)
        plan = started(hosts[0], {key: "copies", "skip": ["unwanted", "b", "c"]})
        (job,) = plan.downloads.values()
        steps.download(job.marker)
        plan.data_jobs["a"].require_unchanged()
        assert job.target.read_bytes() == content
        return plan.batches

    first = fetched(BODY)
    assert set(fetched(BODY.replace(b"4", b"9"))).isdisjoint(first)
    assert fetched(BODY) == first


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize("folder", ["data", "my data", 'Zoë\'s $HOME, "x"!'])
def test_the_advice_for_make_keeps_the_earlier_flags(hosts, tmp_path, monkeypatch, folder):
    (tmp_path / "Makefile").write_text(f"demo:\n\t@{ECHO} $(FLAGS)\n")
    monkeypatch.setenv("MAKELEVEL", "1")
    monkeypatch.setenv("FLAGS", "--cores 3 --config batch=7")
    to_skip, _ = advice(hosts[0], {"batch": 7, "supplied": folder}, "FLAGS=")
    flags, parsed = read_by_snakemake(f"make --no-print-directory demo FLAGS=--earlier {to_skip}")
    assert (flags, parsed.cores) == ({"batch": 7, "supplied": folder, "skip": ["unwanted", "a", "b"]}, 3)
