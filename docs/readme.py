"""Make the README's model, and from it the README's text and docs/page.png. `make readme` runs this."""

import io
import re
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib import style
from matplotlib.figure import Figure
from sklearn.datasets import load_breast_cancer

import goodsim
from goodsim.cli.main import app
from goodsim.page import LOOK
from goodsim.plots import Plots

DOCS = Path(__file__).resolve().parent
CONFIG = """
methods:
  four-short-landmarks:
    estimator: goodsim:LandmarkClassifier
    spaces: [raw]
    params: { family: short, n_landmarks: 4 }
"""
BLOCK = re.compile(r"(?s)## A model that you can read.*?```text\n(.*?)```")
FIT = "fit tumours.csv --target diagnosis --configfile four.yaml --method four-short-landmarks --out tumours.model"


def printed(command: str) -> str:
    with redirect_stdout(io.StringIO()) as out:
        app(command.split(), standalone_mode=False)
    return out.getvalue()


def make(picture: Path) -> str:
    """It works in the current folder, and returns the lines of `explain` that have the scores and the landmarks."""
    data = load_breast_cancer(as_frame=True)
    data.data.assign(diagnosis=data.target_names[data.target]).to_csv("tumours.csv", index=False)
    Path("four.yaml").write_text(CONFIG, encoding="utf-8")
    printed(FIT)
    plots = Plots(goodsim.load_model("tumours.model"), data.data)
    with style.context(LOOK):
        figure = Figure((10.5, 2.7), layout="constrained")
        first, second, third = figure.subplots(1, 3, gridspec_kw={"wspace": 0.06})
        plots.importance(ax=first).set_title("Importance", size=10, weight="bold")
        plots.effect(plots.columns[0], second).set_title("A column's effect", size=10, weight="bold")
        plots.breakdown(0, ax=third).set_title("One row", size=10, weight="bold")
        figure.savefig(picture, dpi=120, metadata={"Software": None})
    lines = printed("explain tumours.model").splitlines(keepends=True)
    return "".join(line for line in lines if re.match(r"Held-out accuracy|Certificate|[-+]\d", line))


if __name__ == "__main__":
    with TemporaryDirectory() as folder, chdir(folder):
        text = make(DOCS / "page.png")
    readme = DOCS.parent / "README.md"
    whole = readme.read_text(encoding="utf-8")
    start, end = BLOCK.search(whole).span(1)
    readme.write_text(whole[:start] + text + whole[end:], encoding="utf-8")
