"""Figures across data sets: the critical-difference diagram, and the lead over the RBF SVM against its cost."""

from collections.abc import Iterator
from itertools import cycle
from math import comb
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter
from scipy.optimize import isotonic_regression

from goodsim.report.figures.style import COLUMN_WIDTH, NOTE_STYLE, add_footer, method_colour, plain
from goodsim.report.results import Results
from goodsim.report.statistics.intervals import LEVEL, t_interval, wilcoxon_p_value
from goodsim.report.statistics.ranks import League, leagues
from goodsim.report.statistics.scores import RBF_SVM, RBF_SVR

_FEWEST_FOR_COST = 5  # data sets; fewer are better seen one by one
_MOST_NAMED = 8  # data sets
_FAINT: dict[str, Any] = {"markersize": 2.4, "alpha": 0.35, "markeredgewidth": 0, "linestyle": "", "clip_on": False}


def critical_difference_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    for league in leagues(results):
        yield f"critical-difference{league.suffix}", _critical_difference(results, league)


def _critical_difference(results: Results, league: League) -> Figure:
    """Mean ranks on a line. The better half is named on the left."""
    ranks, groups = league.mean_ranks, league.groups
    n_left = (len(ranks) + 1) // 2
    first_name = 1 + 0.45 * len(groups)
    depth = first_name + n_left - 0.5
    figure = Figure((1.5 * COLUMN_WIDTH, 0.55 + 0.16 * depth), layout="constrained")
    axis = figure.subplots()
    for place, (method, rank) in enumerate(ranks.to_dict().items()):
        is_left = place < n_left
        end, row = (0.9, place) if is_left else (len(ranks) + 0.1, len(ranks) - 1 - place)
        colour, y = method_colour(results, method), first_name + row
        axis.plot([rank, rank, end], [0, y, y], color=colour, linewidth=0.9, clip_on=False)
        name = plain(f" {results.label('methods', method)} ({rank:.2f}) ")
        axis.text(end, y, name, ha="right" if is_left else "left", va="center")
    for row, group in enumerate(groups):
        ends = [ranks[group[0]] - 0.02, ranks[group[-1]] + 0.02]
        axis.plot(ends, [0.5 + 0.45 * row] * 2, color="black", linewidth=2.2, clip_on=False)
    axis.set(xlim=(1, len(ranks)), ylim=(depth, 0), xticks=range(1, len(ranks) + 1), yticks=[])
    axis.xaxis.tick_top()
    axis.spines[["left", "bottom"]].set_visible(False)
    axis.spines["top"].set_visible(True)
    figure.suptitle(plain(f"Mean rank by test {results.metric.phrase} on {len(league.scores)} data sets; 1 is best"))
    add_footer(figure, note=_rank_note(results, league))
    return figure


def _rank_note(results: Results, league: League) -> str:
    n_sets, n_methods = len(league.scores), len(league.methods)
    note = "A bar joins methods that Wilcoxon's test with Holm's correction does not tell apart."
    # The least p-value is that of a win on every data set.
    if wilcoxon_p_value(np.arange(1.0, n_sets + 1)) * comb(n_methods, 2) >= LEVEL:
        note += f" With {n_sets} data sets and {n_methods} methods it never can, so the bar is no sign of a tie."
    if n_sets <= _MOST_NAMED:
        note += f" Data sets: {'; '.join(results.label('datasets', name) for name in league.scores)}."
    return plain(note)


def cost_figure(results: Results) -> Iterator[tuple[str, Figure]]:
    for league in leagues(results):
        svms = [name for name in league.methods if results.estimator(name) in (RBF_SVM, RBF_SVR)]
        svms = [name for name in svms if league.levels[name].notna().any()]
        if svms and len(league.scores) >= _FEWEST_FOR_COST:
            yield f"accuracy-against-cost{league.suffix}", _lead_against_cost(results, league, svms[0])


def _lead_against_cost(results: Results, league: League, svm: str) -> Figure:
    """Methods with kernel evaluations on the left. The others are in a strip on the right."""
    metric, svm_name = league.metric, results.label("methods", svm)
    points = " points" * results.metric.is_share
    unit = ", 100 × ln(reference's / method's)" if results.metric.is_loss else points and ", points"
    leads = {name: metric.scale * lead for name in league.methods if len(lead := league.leads(name, svm))}
    shares = {name: league.cost_shares(name, svm) for name in leads}
    free = [name for name in leads if shares[name].empty]
    height = max(3.2, 1 + 0.3 * len(leads))
    figure = Figure((1.95 * COLUMN_WIDTH, height))
    frame = {"left": 0.08, "right": 1, "bottom": 0.62 / height, "top": 1 - 0.3 / height, "wspace": 0.05}
    widths = [1, 0.001 + 0.04 * bool(free) + 0.05 * len(free), 0.58]
    axis, strip, margin = figure.subplots(1, 3, sharey=True, width_ratios=widths, gridspec_kw=frame)
    limits = _limits(list(leads.values()))
    axis.set(xscale="log", ylim=limits)
    labels, shapes = [], cycle("osDph<>dPX")
    for method, lead in leads.items():
        colour = method_colour(results, method)
        about = f"{metric.signed(lead.mean() / metric.scale)}{points}"
        if method == svm:
            for side in (axis, strip):
                side.axhline(0, color=colour, linewidth=0.6, zorder=1)
            axis.plot(1, 0, "*", color=colour, markersize=8, zorder=4)
            about, shape = "the reference", "*"
        elif method in free:
            slot, shape = free.index(method), next(shapes)
            _cloud(strip, pd.Series(slot - 0.3, lead.index), lead, colour, shape)
            _mean(strip, slot, lead, colour, shape)
        else:
            logs = np.log(shares[method].to_numpy())
            share, shape = np.exp(logs.mean()), next(shapes)
            _cloud(axis, shares[method], lead, colour, shape)
            _mean(axis, share, lead, colour, shape)
            axis.plot(np.exp(t_interval(logs)), [lead.mean()] * 2, color=colour, linewidth=1.1, zorder=3)
            about += f" at {_share_text(share)} of the cost"
        labels.append((lead.mean(), f"{results.label('methods', method)}\n{about}", colour, shape))
    _name_in_margin(margin, labels)
    low, high = axis.get_xlim()
    axis.set_xlim(min(low, 0.06), 1.3 * max(high, 1))
    axis.xaxis.set_major_formatter(FuncFormatter(lambda share, _: _share_text(share)))
    axis.xaxis.set_minor_formatter(NullFormatter())
    axis.set_xlabel(plain(f"cost: kernel evaluations for a prediction, relative to the {svm_name}"))
    axis.set_ylabel(plain(f"lead in test {metric.phrase}{unit}"))
    strip.set(xlim=(-0.7, len(free) - 0.4), xticks=[], xlabel="cost not\ncounted" * bool(free), facecolor="0.96")
    strip.spines[:].set_visible(False)
    strip.tick_params(left=False)
    figure.suptitle(plain(f"Test {metric.phrase} and cost against the {svm_name}, on {len(league.scores)} data sets"))
    is_cut = any(not lead.between(*limits).all() for lead in leads.values())
    note = "Means (geometric for costs) with 95% intervals over the data sets. Faint points are single data sets"
    figure.supxlabel(note + "; arrowheads lie beyond the axis" * is_cut + ".", **NOTE_STYLE)
    return figure


def _limits(leads: list[pd.Series]) -> tuple[float, float]:
    """Every interval, and all but the farthest single data sets, which would flatten the rest."""
    ends = [end for lead in leads for end in (lead.mean(), *t_interval(lead.to_numpy()))]
    ends += list(pd.concat(leads).quantile([0.1, 0.95]))
    low, high = float(np.nanmin(ends)), float(np.nanmax(ends))
    margin = 0.15 * (high - low) or 1
    return low - margin, high + margin


def _mean(axis: Axes, place: float, leads: pd.Series, colour: str, shape: str) -> None:
    axis.plot([place] * 2, t_interval(leads.to_numpy()), "_-", color=colour, markersize=5, linewidth=1.1, zorder=3)
    axis.plot(place, leads.mean(), shape, color=colour, markersize=7, mec="white", mew=0.6, zorder=4)


def _cloud(axis: Axes, places: pd.Series, leads: pd.Series, colour: str, shape: str) -> None:
    low, high = axis.get_ylim()
    places = places.reindex(leads.index)
    for symbol, chosen in ((shape, leads.between(low, high)), ("v", leads < low), ("^", leads > high)):
        style = _FAINT if symbol == shape else _FAINT | {"markersize": 3.5, "alpha": 0.7}
        axis.plot(places[chosen], leads[chosen].clip(low, high), marker=symbol, color=colour, **style)


def _name_in_margin(axis: Axes, labels: list[tuple[float, str, str, str]]) -> None:
    """Each text is beside its level, and moved as little as keeps it clear of the others."""
    low, high = axis.get_ylim()
    labels = sorted(labels)
    steps = min(0.115, 0.95 / len(labels)) * np.arange(len(labels))
    levels = (np.array([level for level, *_ in labels]) - low) / (high - low)
    places = steps + isotonic_regression(levels - steps).x.clip(0.04, 0.96 - steps[-1])
    axis.set_axis_off()
    for (_, text, colour, shape), place in zip(labels, places, strict=True):
        axis.plot(0.05, place, shape, color=colour, markersize=6, transform=axis.transAxes)
        axis.text(0.12, place, plain(text), color=colour, va="center", transform=axis.transAxes)


def _share_text(share: float) -> str:
    return f"{100 * share:,.0f}%" if share >= 0.095 else f"{100 * share:.2g}%"
