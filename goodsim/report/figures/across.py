"""Figures across data sets: the critical-difference diagram, and the lead over the RBF SVM against its cost."""

from collections.abc import Iterator
from math import comb
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from goodsim.report.figures.marks import mark
from goodsim.report.figures.style import COLUMN_WIDTH, figure_width, finish, plain, round_ticks, scaled, wrapped
from goodsim.report.results import Results
from goodsim.report.statistics.intervals import LEVEL, t_interval, wilcoxon_p_value
from goodsim.report.statistics.ranks import League, leagues
from goodsim.report.statistics.scores import RBF_SVM, RBF_SVR

_FEWEST_FOR_COST = 5  # data sets; fewer are better seen one by one
_MOST_NAMED = 8  # data sets
_USUAL_WIDTH = 1.5 * COLUMN_WIDTH
_ON_WHITE: dict[str, Any] = {"bbox": {"facecolor": "white", "linewidth": 0, "pad": 0.3}, "zorder": 2}
_TICK: dict[str, Any] = {"markersize": 3, "markeredgewidth": 0.5, "alpha": 0.7, "linestyle": "", "clip_on": False}


def critical_difference_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    """None where even a win on every data set would part no two methods. The table of scores has the ranks."""
    for league in leagues(results):
        if wilcoxon_p_value(np.arange(1.0, len(league.scores) + 1)) * comb(len(league.methods), 2) < LEVEL:
            yield f"critical-difference{league.suffix}", _critical_difference(results, league)


def _critical_difference(results: Results, league: League) -> Figure:
    """Mean ranks on a line. The better half is named on the left."""
    ranks, groups, width = league.mean_ranks.to_dict(), league.groups, figure_width(_USUAL_WIDTH)
    names = {
        method: wrapped(plain(f"{results.label('methods', method)} ({rank:.2f})"), 0.29 * width)
        for method, rank in ranks.items()
    }
    n_left, spacing = (len(ranks) + 1) // 2, 0.3 + 0.75 * max(len(name.splitlines()) for name in names.values())
    first_name = 0.5 + spacing / 2 + 0.45 * len(groups)
    depth = first_name + spacing * (n_left - 0.5)
    figure = Figure((width, scaled(0.3 + 0.16 * depth)), layout="constrained")
    axis = figure.subplots()
    for place, (method, rank) in enumerate(ranks.items()):
        is_left = place < n_left
        end, row = (0.9, place) if is_left else (len(ranks) + 0.1, len(ranks) - 1 - place)
        style, y = mark(results, method), first_name + spacing * row
        axis.plot([rank, rank, end], [0, y, y], linewidth=0.9, markevery=[2], markersize=4, clip_on=False, **style)
        shift, side = (-5, "right") if is_left else (5, "left")
        axis.annotate(
            names[method], (end, y), (shift, 0), textcoords="offset points", ha=side, va="center", annotation_clip=False
        )
    for row, group in enumerate(groups):
        ends = [ranks[group[0]] - 0.02, ranks[group[-1]] + 0.02]
        axis.plot(ends, [0.5 + 0.45 * row] * 2, color="black", linewidth=2.2, clip_on=False)
    ticks = range(1, len(ranks) + 1, 1 + int(len(ranks) * scaled(0.4) / width))
    axis.set(xlim=(1, len(ranks)), ylim=(depth, 0), xticks=ticks, yticks=[])
    axis.xaxis.tick_top()
    axis.spines[["left", "right", "bottom"]].set_visible(False)
    axis.spines["top"].set_visible(True)
    note = "A bar joins methods that Wilcoxon's test with Holm's correction does not tell apart."
    if len(league.scores) <= _MOST_NAMED:
        note += f" Data sets: {'; '.join(results.label('datasets', name) for name in league.scores)}."
    finish(figure, f"Mean rank by test {results.metric.phrase} on {len(league.scores)} data sets; 1 is best", note=note)
    return figure


def cost_figure(results: Results) -> Iterator[tuple[str, Figure]]:
    for league in leagues(results):
        svms = [name for name in league.methods if results.estimator(name) in (RBF_SVM, RBF_SVR)]
        svms = [name for name in svms if league.levels[name].notna().any()]
        if svms and len(league.scores) >= _FEWEST_FOR_COST:
            yield f"accuracy-against-cost{league.suffix}", _lead_against_cost(results, league, svms[0])


def _lead_against_cost(results: Results, league: League, svm: str) -> Figure:
    """A line for each method, the best first, with its lead on the left and its cost on the right."""
    metric, svm_name, width = league.metric, results.label("methods", svm), figure_width(_USUAL_WIDTH)
    unit = ",\n100 × ln of the ratio" if results.metric.is_loss else ", points" * metric.is_share
    leads = {name: metric.scale * lead for name in league.methods if len(lead := league.leads(name, svm))}
    leads = dict(sorted(leads.items(), key=lambda item: -item[1].mean()))
    names = [wrapped(plain(results.label("methods", method)), 0.28 * width) for method in leads]
    spacing = max(0.31, 0.125 * max(len(name.splitlines()) for name in names))
    figure = Figure((width, scaled(0.5 + spacing * len(leads))), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    shares = {name: league.cost_shares(name, svm) for name in leads}
    logs = {name: np.log10(found) for name, found in shares.items() if len(found)}
    left.set_xlim(_limits(list(leads.values())))
    right.set_xlim(_limits([*logs.values(), pd.Series([-0.5, 0, 0.5])]))
    is_cut = False
    for row, (method, lead) in enumerate(leads.items()):
        style = mark(results, method)
        if method == svm:
            for side in (left, right):
                side.axvline(0, color="0.75", linewidth=0.6, zorder=1)
                side.plot(0, row, markersize=5, **style)
            continue
        is_cut |= _draw_mean(left, row, lead, metric.signed(lead.mean() / metric.scale), style)
        if method in logs:
            is_cut |= _draw_mean(right, row, logs[method], _share_text(10 ** logs[method].mean()), style)
        else:
            right.text(0.5, row, "n/a", transform=right.get_yaxis_transform(), ha="center", va="center", **_ON_WHITE)
    left.set_yticks(range(len(names)), names)
    left.set(ylim=(len(leads) - 0.5, -0.7), xlabel=wrapped(plain(f"lead in {metric.phrase}{unit}"), 0.4 * width))
    left.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    low, high = right.get_xlim()
    ticks = round_ticks(10**low, 10**high, 3 if width < scaled(4.5) else 5)
    right.set_xticks(np.log10(ticks), list(map(_share_text, ticks)))
    right.xaxis.set_minor_locator(NullLocator())
    right.set_xlabel("relative cost")
    right.tick_params(left=False)
    note = (
        f"Cost is the kernel evaluations for a prediction, relative to the {svm_name}'s. Means (geometric for "
        "costs) with 95% intervals over the data sets. Each tick below is one data set"
        + "; arrowheads lie beyond the axis" * is_cut
        + "."
        + " n/a: methods without this count." * (len(logs) < len(leads))
    )
    title = f"Test {metric.phrase} and cost against the {svm_name}, on {len(league.scores)} data sets"
    finish(figure, title, note=note)
    return figure


def _limits(leads: list[pd.Series]) -> tuple[float, float]:
    """Every interval, and all but the farthest single data sets, which would flatten the rest."""
    ends = [end for lead in leads for end in (lead.mean(), *t_interval(lead.to_numpy()))]
    ends += list(pd.concat(leads).quantile([0.1, 0.95]))
    low, high = float(np.nanmin(ends)), float(np.nanmax(ends))
    margin = 0.2 * (high - low) or 1
    return low - margin, high + margin


def _draw_mean(axis: Axes, row: int, values: pd.Series, text: str, style: dict[str, Any]) -> bool:
    """With its interval, its text above and its values below. Returns whether some of those are beyond the axis."""
    (low, high), colour = axis.get_xlim(), style["color"]
    axis.plot(t_interval(values.to_numpy()), [row] * 2, color=colour, linewidth=1.1, zorder=3)
    axis.plot(values.mean(), row, markersize=5, zorder=4, **style)
    axis.annotate(text, (values.mean(), row), (0, 3), textcoords="offset points", ha="center", va="bottom", **_ON_WHITE)
    for symbol, chosen in (("|", values.between(low, high)), ("<", values < low), (">", values > high)):
        if chosen.any():
            axis.plot(values[chosen].clip(low, high), [row + 0.24] * chosen.sum(), marker=symbol, color=colour, **_TICK)
    return not values.between(low, high).all()


def _share_text(share: float) -> str:
    return f"{share:,.0f}×" if share >= 10 else f"{share:.2g}×"
