"""A result depends on every local file that the user's code read, however it was reached."""

import multiprocessing
import os
import py_compile
import runpy
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
import yaml
from shipped import ROOT
from studies import goodsim, runs

from goodsim import ITML  # noqa: F401  (imported once, and not in each fork)
from goodsim.cli import steps
from goodsim.cli.studies import write_comparison
from goodsim.planning import digests, running  # noqa: F401
from goodsim.planning.config import parse_config
from goodsim.planning.jobs import PackJob
from goodsim.planning.plan import Plan
from goodsim.planning.reads import Reads
from goodsim.planning.watch import watching
from goodsim.support.files import write_text
from goodsim.support.imports import resolve

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they fork, to save a process's imports")
JOB = Path("results/_work/fits/job")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def apart(function, *arguments):
    """In a process of its own, as a job is."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, *arguments).result()


def called(folder, params):
    write_text(folder / "job.json", f'{{"roots": [], "sources": {{"mine.py:f": "1"}}, "params": {params}}}')
    with watching(folder):
        resolve("mine.py:f")()


def after(code, params="[]", folder=JOB):
    """No name is spelt whole in the code, since that alone would count."""
    lines = "".join(f"    {line}\n" for line in code.splitlines())
    heading = "import glob, importlib, os, sys\nfrom pathlib import Path\nimport numpy as np, pandas as pd\n"
    Path("mine.py").write_text(f"{heading}CSV = ''.join(['in/t', '.csv'])\ndef f():\n{lines}")
    apart(called, folder, params)


def is_current(folder=JOB):
    return Reads().current(folder) == folder


WAYS = {
    "open": ("open(CSV).read()", "in/t.csv"),
    "os.open": ("os.close(os.open(CSV, os.O_RDONLY))", "in/t.csv"),
    "pandas": ("pd.read_csv(CSV)", "in/t.csv"),
    "numpy": ("np.loadtxt(CSV, skiprows=1)", "in/t.csv"),
    "arrow": ("import pyarrow.csv\npyarrow.csv.read_csv(CSV)", "in/t.csv"),
    "arrow's folder": ("import pyarrow.dataset as d\nd.dataset('in', format='csv').to_table()", "in/t.csv"),
    "C, by a literal": ("import ctypes\nctypes.CDLL(None).open('in/t.csv'.encode(), 0)", "in/t.csv"),
    "SQL": ("query = \"select * from 'in/*.csv'\"", "in/t.csv"),
    "sqlite": ("import sqlite3\nsqlite3.connect(CSV)", "in/t.csv"),
    "a program": ("import subprocess\nsubprocess.run(['cat', CSV])", "in/t.csv"),
    "a script": ("import subprocess\nsubprocess.run([sys.executable, '-S', 'lib/prep.py'])", "in/t.csv"),
    "goodsim": ("from goodsim.data.formats.content import read_bytes\nread_bytes(Path(CSV))", "in/t.csv"),
    "a shell": ("os.system('cat <' + CSV)", "in/t.csv"),
    "a thread": ("from concurrent.futures import ThreadPoolExecutor as P\nP().submit(open, CSV).result()", "in/t.csv"),
    "another folder": ("os.chdir('in')\nopen(CSV[3:]).read()", "in/t.csv"),
    "glob": ("glob.glob(CSV[:3] + '*')", "in/new.csv"),
    "listing": ("os.listdir()", "new.csv"),
    "exists": ("Path(CSV + '2').exists()", "in/t.csv2"),
    "isfile": ("os.path.isfile(CSV + '2')", "in/t.csv2"),
    "a failed open": ("try: open(CSV + '2')\nexcept OSError: pass", "in/t.csv2"),
    "a subfolder": ("from lib.util import a", "lib/util.py"),
    "importlib": ("importlib.import_module('lib.' + 'util')", "lib/util.py"),
    "sys.path": ("sys.path.insert(0, 'lib')\nimport util", "lib/util.py"),
    "runpy": ("import runpy\nrunpy.run_path('/'.join(['lib', 'util.py']))", "lib/util.py"),
    "a failed import": ("try: import settings\nexcept ImportError: pass", "settings.py"),
}


@pytest.fixture
def files():
    write_text(Path("in/t.csv"), "a\n1\n")
    write_text(Path("lib/util.py"), "a = 1\n")
    write_text(Path("lib/prep.py"), "open('in/t.csv')\n")


@pytest.mark.parametrize("way", WAYS)
def test_a_change_to_what_was_read_outdates_the_job_and_undoing_it_does_not(files, way):
    code, changed = WAYS[way]
    after(code)
    write_text(Path("lib/unread.txt"), "")
    assert is_current()
    before = (path := Path(changed)).read_text() if Path(changed).exists() else None
    Path(changed).write_text("a = 2\n")
    assert Reads().current(JOB) == JOB.with_name("job-2")
    Path(changed).unlink() if before is None else path.write_text(before)
    assert is_current()


def test_a_file_that_a_parameter_names_counts(files):
    after("pass", '{"path": "in/t.csv"}')
    Path("in/t.csv").write_text("a\n2\n")
    assert not is_current()


def test_a_comment_a_new_neighbour_and_a_moved_folder_outdate_nothing(files, tmp_path, monkeypatch):
    after("from lib.util import a\n(Path(__file__).parent / CSV).read_text()")
    Path("lib/util.py").write_text("a = 1  # a comment\n")
    Path("notes.py").touch()
    monkeypatch.chdir(shutil.copytree(tmp_path, f"{tmp_path}-moved"))
    assert is_current()
    Path("in/t.csv").write_text("a\n2\n")
    assert not is_current()


@pytest.mark.parametrize(
    "code",
    [
        "os.listdir()\nprint(1, file=open('calls.log', 'a'))",
        "if not os.path.exists('cache.npy'): np.save('cache.npy', np.random.rand(2))\nnp.load('cache.npy')",
        "import tempfile\nwith tempfile.TemporaryDirectory() as d: Path(d, 'x').write_text('1'); open(d + '/x')",
        "import tempfile\nwith tempfile.NamedTemporaryFile() as file: open(file.name).read()",
    ],
)
def test_what_jobs_write_themselves_outdates_nothing(code):
    after(code)
    after(code, folder=(second := JOB.with_name("second")))
    assert is_current() and is_current(second)


def test_an_edit_to_a_default_that_the_job_wrote_outdates_it():
    after("if not (path := Path('default' + str('.txt'))).exists(): path.write_text('1')\npath.read_text()")
    assert is_current()
    Path("default.txt").write_text("2")
    assert not is_current()


def test_old_bytecode_does_not_hide_an_edit_of_equal_length_and_time(files):
    py_compile.compile("lib/util.py")
    times = (path := Path("lib/util.py")).stat()
    path.write_text("a = 2\n")
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    after("from lib.util import a\nPath('seen').write_text(str(a))")
    assert Path("seen").read_text() == "2"


def test_a_read_before_a_crash_counts(files):
    with pytest.raises(Exception, match="terminated abruptly"):
        after("open(CSV)\nos._exit(1)")
    Path("in/t.csv").write_text("a\n2\n")
    assert not is_current()


def imported_in_the_checkout(folder):
    os.chdir(ROOT)
    write_text(folder / "job.json", '{"roots": [], "sources": {"mine.py:f": "1"}}')
    with watching(folder):
        runpy.run_path("tests/../goodsim/support/errors.py")


def test_goodsim_in_the_folder_of_the_run_is_not_taken_for_the_users_code(tmp_path):
    apart(imported_in_the_checkout, tmp_path)
    assert not any("errors.py" in path.read_text() for path in tmp_path.glob("reads/*"))


def called_twice(second):
    called(JOB, "[]")
    called(second, "[]")


def test_a_later_job_of_a_process_depends_on_what_a_module_remembers(files):
    Path("mine.py").write_text("TEXT = open('/'.join(['in', 't.csv'])).read()\ndef f(): pass\n")
    apart(called_twice, second := JOB.with_name("second"))
    Path("in/t.csv").write_text("a\n2\n")
    assert not is_current(second)


def test_the_part_of_goodsim_that_a_helper_imports_counts(monkeypatch):
    write_text(Path("lib/util.py"), "from goodsim import ITML\n")
    after("import lib.util")
    assert is_current()
    digest = digests._syntax_digest
    monkeypatch.setattr(digests, "_syntax_digest", lambda name: digest(name) + "edited" * name.endswith("itml.py"))
    assert not is_current()


PART = """import numpy as np
from sklearn.model_selection import KFold
def read(): return int(open({!r} + str('.txt')).read())
"""
PARTS = {
    "loader": "def f(): return np.random.default_rng(read()).random((30, 2)), np.arange(30) % 2",
    "splitter": "def f(): return KFold(2, shuffle=True, random_state=read())",
    "first": "COLUMN = read()\ndef f(x, z): return -abs(x[COLUMN] - z[COLUMN])",
    "second": "from functools import cache\nread = cache(read)\ndef f(x, z): return -abs(x[read()] - z[read()])",
    "scorer": "def f(model, X, y): return np.mean(model.predict(X) == y) / (1 + read())",
}


def missing():
    """The fits that are missing."""
    method = {"returns": "similarity", "classifiers": ["knn"], "spaces": ["raw"]}
    config = {
        "datasets": {
            "own": {"load": "loader.py:f", "split": {"splitter": "splitter.py:f"}},
            "rings": {"load": "goodsim.papers.loaders.builtin:rings", "params": {"n": 30}},
        },
        "methods": {name: {"function": f"{name}.py:f", **method} for name in ("first", "second")}
        | {"prior": {"estimator": "sklearn.dummy:DummyClassifier"}},
        "studies": {},
    }
    own = {"datasets": ["own", "rings"], "methods": list(config["methods"]), "splits": 1}
    scored = {"datasets": ["rings"], "methods": ["prior"], "splits": 1, "metrics": ["scorer.py:f"]}
    config = parse_config(config | {"experiments": {"demo": own, "scored": scored}})
    return [batch for name in config.experiments for batch in Plan(config, name).batches if not batch.exists()]


def named(batches):
    return sorted(" ".join(part.partition(".")[0] for part in batch.parts[-3:-1]) for batch in batches)


def test_in_one_pack_each_file_refits_just_what_read_it():
    for name, code in PARTS.items():
        Path(f"{name}.py").write_text(PART.format(name) + code)
        Path(f"{name}.txt").write_text("0")
    batches = apart(missing)
    assert len(batches) == 7
    apart(steps.pack, PackJob(batches=batches, inputs=[], seconds=0).write(Path("results/_work/packs/p")) / "done")
    assert not any('"failed"' in batch.read_text() for batch in batches)
    assert missing() == []
    for name, expected in {
        "loader": ["own first", "own prior", "own second"],
        "splitter": ["own first", "own prior", "own second"],
        "first": ["own first", "rings first"],
        "second": ["own second", "rings second"],
        "scorer": ["rings prior"],
    }.items():
        Path(f"{name}.txt").write_text("1")
        assert named(missing()) == expected, name
        Path(f"{name}.txt").write_text("0")


def test_compare_studies_the_file_that_it_is_given_whatever_became_of_earlier_copies():
    for text in ("first", "second", "second"):
        Path("t.csv").write_text(text)
        write_comparison(Path("out"), {"file": {"path": "t.csv"}}, {"logistic": {}}, 2)
        copy = Path("out", yaml.safe_load(Path("out/study.yaml").read_text())["datasets"]["t"]["file"]["path"])
        assert copy.read_text() == text
        copy.write_text("edited")
    assert [path.read_text() for path in Path("out/data").rglob("t.csv")] == ["edited"] * 3


def test_a_second_run_gives_the_scores_of_the_new_files_and_loses_no_file_of_the_users(tmp_path):
    folder = shutil.copytree(ROOT / "tests/cases/stale", tmp_path / "stale")

    def scores():
        return pd.DataFrame(runs(folder, "e")).astype({"accuracy": float}).groupby(["dataset", "method"])["accuracy"]

    goodsim(folder, "run")  # a real one, whose jobs import the user's modules afresh
    assert scores().mean().min() > 0.9
    mine = ["figures/mine.png", "tables/mine.tex", "predictions.csv", "summary.md", "tables/scores.md"]
    for name in mine:
        (folder / "results/e" / name).write_text(f"my {name}")
    shutil.copy(folder / "noise.csv", folder / "d.csv")
    (folder / "helpers/util.py").write_text("COL = 1\n")
    assert "may hold work of yours" in goodsim(folder, "run").stderr
    means = scores().mean()
    assert means.pop(("fixed", "logistic")) > 0.9 and means.max() < 0.7
    assert [(folder / "results/e" / name).read_text() for name in mine[:3]] == [f"my {name}" for name in mine[:3]]
    assert {path.read_text() for path in folder.glob("results/e/kept/**/*.*")} == {f"my {name}" for name in mine[3:]}
    assert "Nothing to be done" in goodsim(folder, "run").stderr
