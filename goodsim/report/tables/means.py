"""Each method's means over the data sets, and the families of landmarks that it chose."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from goodsim.report.results import Results
from goodsim.report.statistics.ranks import leagues
from goodsim.report.tables.render import ReportTable, count, with_notes

_NOTE = (
    "Each data set counts once. Landmarks and CPU seconds are medians over the data sets, and the seconds cover "
    "tuning, fitting and testing. Families says in how many fits each family of landmarks was chosen."
)


def tables(results: Results) -> Iterator[ReportTable]:
    """Only where several families were fitted. Errors have each data set's own unit, and so no mean."""
    metric = results.metric
    if metric.is_loss or "family" not in results.main or results.main["family"].nunique() < 2:
        return
    for league in leagues(results):
        rows, notes = [], []
        means = pd.Series({
            method: np.mean([on[method].value for on in league.scores.values()]) for method in league.mean_ranks.index
        })  # fmt: skip
        for method, mean in means.sort_values(ascending=False, kind="stable").items():
            scores = [on[method] for on in league.scores.values()]
            landmarks, seconds = (pd.Series([one.mean(key) for one in scores]) for key in ("n_landmarks", "seconds"))
            families = pd.concat([one.done["family"] for one in scores]).value_counts()
            rows.append([
                results.label("methods", method), metric.text(mean),
                count(landmarks.dropna().median()), f"{seconds.median():.3g}",
                ", ".join(f"{family} {n}" for family, n in families.items()),
            ])  # fmt: skip
            n_failed = sum(len(one.runs) - len(one.values) for one in scores)
            notes.append(f"[{n_failed} split(s) without a score]" * bool(n_failed))
        header = ["Method", metric.heading, "Landmarks", "CPU seconds", "Families"]
        title = f"Mean test {metric.phrase} over {len(league.scores)} data sets"
        yield with_notes(ReportTable(f"means{league.suffix}", title, header, rows, _NOTE), notes)
