"""ROC curves, from a run that kept its predictions."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from goodsim.report.figures.marks import mark
from goodsim.report.figures.style import MARKER_SIZE, dashes, finish, legend_keys, new_figure, plain
from goodsim.report.results import Results
from goodsim.report.statistics.scores import RUN, by_method, predictions_of
from goodsim.support.arrays import Bools, Floats
from goodsim.support.spreadsheets import as_text

_FALSE_RATES = np.linspace(0, 1, 401)


def roc_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    for dataset, rivals in by_method(results).items() if results.predictions is not None else ():
        tested = {score: predictions_of(results, score) for score in rivals if not score.is_largest_class}
        columns = _score_columns(pd.concat(tested.values())) if tested else {}
        curves = {score: found for score, rows in tested.items() if (found := _mean_curve(rows, columns)) is not None}
        if not curves:
            continue
        figure, (axis,) = new_figure(height=2.8)
        axis.plot([0, 1], [0, 1], color="0.7", linewidth=0.5)
        for place, (score, (rates, area)) in enumerate(sorted(curves.items(), key=lambda item: -item[1][1])):
            label = plain(f"{results.label('methods', score.method)} ({100 * area:.1f})")
            style: dict[str, Any] = mark(results, score.method) | {
                "linestyle": dashes(place),
                "markersize": MARKER_SIZE,
            }
            marked = [int(len(rates) * (place + 1) / (len(curves) + 1))]  # each at a place of its own
            axis.plot([0, *_FALSE_RATES], [0, *rates], label=label, linewidth=0.9, markevery=marked, **style)
        of = f"class {next(iter(columns))}" if len(columns) == 1 else "each class against the rest"
        axis.set(xlabel="false positive rate", ylabel="true positive rate")
        title = f"ROC curves of {results.label('datasets', dataset)}, for {of}"
        finish(figure, title, legend_keys(axis), "Means over the splits, with the area in %.")
        yield f"roc-{dataset}", figure


def _score_columns(rows: pd.DataFrame) -> dict[str, str]:
    """By class. Two classes share one score. Where no class is named for it, it speaks for the one that is
    predicted where it is high.
    """
    rows = rows.dropna(axis=1, how="all")
    if "positive" in rows and rows["positive"].nunique() == 1:
        return {rows["positive"].dropna().iloc[0]: "score"}
    if "score" not in rows:
        names = (column for column in rows.columns if column.startswith("score_"))
        return {as_text(column.removeprefix("score_"), is_label=True): column for column in names}
    heights = rows.groupby(RUN)["score"].rank(pct=True).groupby(rows["prediction"].to_numpy()).mean().dropna()
    return {str(heights.idxmax()): "score"} if len(heights) == 2 else {}


def _mean_curve(rows: pd.DataFrame, columns: dict[str, str]) -> tuple[Floats, float] | None:
    """True positive rates at fixed false positive rates, and the area, as means over splits and classes."""
    curves = [
        _curve(is_member, split[column].to_numpy(), split["weight"].to_numpy())
        for _, split in rows.groupby("seed")
        for label, column in columns.items()
        if 0 < (is_member := (split["label"] == label).to_numpy()).sum() < len(split)
        and np.isfinite(split[column]).all()
    ]
    if not curves:
        return None
    return np.mean([rates for rates, _ in curves], axis=0), float(np.mean([area for _, area in curves]))


def _curve(is_member: Bools, scores: Floats, weights: Floats) -> tuple[Floats, float]:
    from sklearn.metrics import auc, roc_curve  # late, since most runs keep no predictions

    false_rates, true_rates, _ = roc_curve(is_member, scores, sample_weight=weights)
    return np.interp(_FALSE_RATES, false_rates, true_rates), auc(false_rates, true_rates)
