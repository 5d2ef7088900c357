"""The sequence and series methods give the same answers from a model file, and their page runs."""

import re

import numpy as np
import pytest
from commands import call
from shipped import ROOT

from goodsim import load_model


@pytest.mark.parametrize("method", ["Alignment", "EditKernel", "LiaoNoble", "DTW"])
def test_a_saved_model_predicts_its_classes(method, tmp_path):
    rng, labels = np.random.default_rng(0), ["low", "high"] * 15
    if method == "DTW":
        path, header = tmp_path / "rows.ts", "@problemName rows\n@classLabel true low high\n@data\n"
        rows = [",".join(map(str, rng.random(rng.integers(6, 9)) + 5 * (label == "high"))) for label in labels]
        path.write_text(header + "".join(f"{row}:{label}\n" for row, label in zip(rows, labels, strict=True)))
    else:
        path = tmp_path / "rows.csv"
        rows = [("WCWCWC" if label == "low" else "DEDEDE") + "".join(rng.choice(list("AGKLS"), 3)) for label in labels]
        path.write_text(
            "peptide,label\n" + "".join(f"{row},{label}\n" for row, label in zip(rows, labels, strict=True))
        )
    call("fit", path, "--method", f"goodsim:{method}", "--out", tmp_path / "model")
    assert load_model(tmp_path / "model").predict_file(path).tolist() == labels


@pytest.mark.parametrize("method", ["alignment", "goodsim:LiaoNoble"])
def test_fit_says_that_it_aligns_dna_as_dna(method, tmp_path):
    path = tmp_path / "dna.csv"
    path.write_text("".join((ROOT / "tests/cases/dna.csv").read_text().splitlines(keepends=True)[:41]))
    assert "Alignment scores: NUC.4.4" in call("fit", path, "--method", method, "--out", tmp_path / "model").out


def test_the_manuals_examples(capsys):
    page = (ROOT / "docs" / "alignment.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", page)), {})
    assert capsys.readouterr().out.splitlines()[1:] == ["['active']", "['active']", "['up']"]
