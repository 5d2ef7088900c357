"""Tables across data sets: each method against the reference, and against every other."""

from collections.abc import Iterator

import numpy as np

from goodsim.report.results import Results
from goodsim.report.statistics import intervals
from goodsim.report.statistics.ranks import League, leagues
from goodsim.report.statistics.scores import difference
from goodsim.report.tables.names import validated_note
from goodsim.report.tables.render import ReportTable, percent, with_notes

_FEWEST_FOR_A_TEST = 6  # five wins of five have p = 0.0625


def tables(results: Results) -> Iterator[ReportTable]:
    for league in leagues(results):
        yield _ranks_table(results, league)
        yield _wins_table(results, league)


def _ranks_table(results: Results, league: League) -> ReportTable:
    metric, reference = league.metric, league.reference
    p_values = league.p_values([(method, reference) for method in league.methods if method != reference])
    header = [
        "Method", "Mean rank", "Mean lead", "Lead low", "Lead high", "Worst lead", "Wins", "Ties", "Losses",
        "Clear wins", "Clear losses", "p", "Cost %",
    ]  # fmt: skip
    rows, notes = [], []
    for method, rank in league.mean_ranks.to_dict().items():
        cells = [""] * (len(header) - 2)
        if method != reference:
            leads, shares = league.leads(method, reference), league.cost_shares(method, reference)
            signs = [difference(results, on[method], on[reference]).clear_sign for on in league.scores.values()]
            cells = [
                *map(metric.signed, (leads.mean(), *intervals.t_interval(leads.to_numpy()), leads.min())),
                *map(str, league.tally(method, reference)),
                str(signs.count(1)), str(signs.count(-1)),
                f"{p_values[method, reference]:.2g}", percent(np.exp(shares.map(np.log).mean())),
            ]  # fmt: skip
        rows.append([results.label("methods", method), f"{rank:.2f}", *cells])
        notes.append("reference" * (method == reference) + _flags(league, method))
    unit = ", as 100 × ln(reference's / method's)" if results.metric.is_loss else ", in points" * metric.is_share
    note = [
        f"Leads are in {metric.phrase}{unit}. Low and high are the ends of a 95% interval "
        f"over the data sets. A win is a {'lower' if results.metric.is_loss else 'higher'} mean on a data set, and is "
        "clear if its own 95% interval excludes 0. "
        "p is from Wilcoxon's signed-rank test, with Holm's correction for these rows. Cost is the geometric mean of "
        "the kernel evaluations for one prediction, as a share of the reference's.",
        *_scope(results, league),
    ]
    title = f"Across {len(league.scores)} data sets, against {results.label('methods', reference)}"
    return with_notes(ReportTable(f"ranks{league.suffix}", title, header, rows, " ".join(note)), notes)


def _flags(league: League, method: str) -> str:
    scores = [on[method] for on in league.scores.values()]
    labels = [max(score.mean("n_train") for score in on.values()) for on in league.scores.values()]
    counts = {
        "no score, so last,": int(league.levels[method].isna().sum()),
        "failed splits": sum(0 < len(score.values) < len(score.runs) for score in scores),
        "unconverged fits": sum((score.runs["status"] == "unconverged").any() for score in scores),
        "constant models": sum(score.n_constant > 0 for score in scores),
        "fewer labels": sum(most - score.mean("n_train") >= 0.5 for most, score in zip(labels, scores, strict=True)),
    }
    return "".join(f" [{flag} on {n} data set{'' if n == 1 else 's'}]" for flag, n in counts.items() if n)


def _wins_table(results: Results, league: League) -> ReportTable:
    order = list(league.mean_ranks.index)
    labels = [results.label("methods", method) for method in order]

    def cell(method: str, other: str) -> str:
        return "{}–{}–{}".format(*league.tally(method, other)) + "*" * ({method, other} in league.differing)

    rows = [
        [label, *("" if method == other else cell(method, other) for other in order)]
        for label, method in zip(labels, order, strict=True)
    ]
    note = ["A star marks a difference by Wilcoxon's test at 5%, with Holm's correction for all pairs."]
    title = f"Wins–ties–losses of the row against the column, on {len(league.scores)} data sets"
    return ReportTable(
        f"wins{league.suffix}", title, ["Method", *labels], rows, " ".join(note + _scope(results, league))
    )


def _scope(results: Results, league: League) -> list[str]:
    notes = validated_note(results, [score for on in league.scores.values() for score in on.values()])
    if len(league.scores) < _FEWEST_FOR_A_TEST:
        notes.append(f"With fewer than {_FEWEST_FOR_A_TEST} data sets, the test can show no difference.")
    ranked = results.main[results.main["dataset"].isin(list(league.scores))]
    left_out = [
        *(results.label("datasets", name) for name in results.main["dataset"].unique() if name not in league.scores),
        *(results.label("methods", name) for name in ranked["method"].unique() if name not in league.methods),
    ]
    return notes + [f"Not ranked here: {', '.join(left_out)}."] * bool(left_out)
