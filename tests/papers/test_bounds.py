"""What the bound plots and their table say."""

import numpy as np
import pytest
from made_records import rows_of, store, tables_of
from scipy import stats

from goodsim import theory
from goodsim.papers.bounds.report import bound_figures

LOSSES = {"strong": (1, [1, 1]), "useful": (0.01, [0.2, 0.4])}


def stored(folder, accuracies):
    rows = [
        row
        for name, (beta, losses) in LOSSES.items()
        for n in (10, 100)
        for row in rows_of(
            "sllc", accuracies, setting=f"b/{name}", study="b", n_train=n, n_test=200, delta=0.05,
            parameters={"beta": beta, "gamma": 1}, empirical_loss=losses, held_out_loss=[0.5, 0.7],
            bound=[theory.sllc_bound(loss, n, beta, 1) for loss in losses],
            published_bound=[theory.sllc_published_bound(loss, n, beta, 1) for loss in losses],
        )
    ]  # fmt: skip
    return store(folder, rows, studies={"b": {"kind": "sllc-bound", "params": {}}})


def test_a_bound_plot_shows_the_size_that_the_bound_needs_the_spread_and_the_certificate(tmp_path):
    ((_, figure),) = bound_figures(results := stored(tmp_path, [0.8, 0.9]))
    bounds, losses, errors = figure.axes
    needed = round(bounds.lines[2].get_xdata()[-1])
    assert theory.sllc_bound(0.3, needed, 0.01, 1) < 1 <= theory.sllc_bound(0.3, needed - 1, 0.01, 1)
    assert [text.get_text() for text in bounds.texts if text.get_text()] == ["below 1 at 1e6"]
    assert losses.get_title() == "β = 0.01, γ = 1"
    assert set(losses.collections[1].get_paths()[0].vertices[:, 1]) == {0.2, 0.4}
    certificate = 100 * np.mean([stats.beta.ppf(0.95, k + 1, 200 - k) for k in (40, 20)])
    assert errors.lines[0].get_ydata() == pytest.approx([certificate] * 2)
    assert [row[-3:] for row in tables_of(results)["bounds"].rows] == [
        [size, "15.00", f"{certificate:.2f}"] for size in ("never", "1e6")
    ]


def test_records_without_an_accuracy_give_a_plot_without_the_certificate(tmp_path):
    ((_, figure),) = bound_figures(stored(tmp_path, [None, None]))
    assert [axis.get_ylabel() for axis in figure.axes] == ["bound on the loss", "hinge loss"]
