import csv
import html
import io
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from shipped import ROOT

from goodsim.report.figures.style import plain, save
from goodsim.report.tables.render import ReportTable

AWKWARD = ["=1+1", "a|b", r"\input{x}", "50% & $5_a^b #1 ~", "<script>", "[1]", "*x*", "$a$", "κ ≤ ε", "字", "é"]
texts = st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1, max_size=12) | st.sampled_from(AWKWARD)


def table_of(*cells):
    return ReportTable("t", cells[0], ["Name", "Value"], [[cell, "1.5"] for cell in cells], cells[0])


@given(texts)
def test_text_stays_one_cell_of_text(text):
    table = table_of(text)
    cell = list(csv.reader(io.StringIO(table.csv())))[1][0]
    assert cell in (text, "'" + text)
    assert not cell.startswith(("=", "@"))
    assert html.unescape(re.findall("<td>([^<>]*)</td>", table.html())[0]) == text
    cell = re.fullmatch(r"\| ((?:\\.|[^\\|<*`])*) \| 1.5 \|", table.markdown().splitlines()[4])[1]
    assert re.sub(r"\\(.)", r"\1", cell) == text


def test_awkward_labels_can_be_drawn(tmp_path):
    figure = Figure()
    axis = figure.subplots()
    for text in (r"$\broken{$", "_hidden"):
        axis.plot([0, 1], label=plain(text))
    assert len(axis.legend().get_texts()) == 2
    save(figure, tmp_path, "labels")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_awkward_text_and_all_published_tables_compile(tmp_path):
    published = sorted(ROOT.glob("results/published/*/tables/*.tex"))
    parts = [table_of(*AWKWARD).latex(), *(path.read_text(encoding="utf-8") for path in published)]
    parts += [r"\goodsim{paper/pima/sllc/linear/accuracy}"] if published else []
    document = r"\documentclass{article}\usepackage{booktabs}\begin{document}" + "\n\n".join(
        ["", *parts, r"\end{document}"]
    )
    (tmp_path / "all.tex").write_text(document, encoding="utf-8")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "all.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]


@pytest.mark.filterwarnings("ignore:Data has no positive values")
def test_a_log_axis_without_a_finite_value_is_drawn_linear(tmp_path):
    axis = Figure((1, 1)).subplots()
    axis.plot([1, 2], [float("inf")] * 2)
    axis.set(xscale="log", yscale="log")
    save(axis.figure, tmp_path, "gaps")
    assert (axis.get_xscale(), axis.get_yscale()) == ("log", "linear")
