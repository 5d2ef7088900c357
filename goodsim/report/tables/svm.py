"""The score and the kernel evaluations for each prediction, beside the RBF SVM's."""

from collections.abc import Iterator
from math import isnan, nan

from goodsim.report.results import Results
from goodsim.report.statistics.scores import RBF_SVM, Score, by_method, difference
from goodsim.report.tables.differences import interval_notes
from goodsim.report.tables.names import footnotes, method_name
from goodsim.report.tables.render import ReportTable, count, percent, with_notes, yes_or_no

_POINTS_BEHIND, _COST_SHARE = 0.5, 0.1
_TARGET = (
    f"at most {_POINTS_BEHIND} points behind the RBF SVM, with at most {_COST_SHARE:.0%} of its kernel evaluations "
    "and no constant model"
)


def tables(results: Results) -> Iterator[ReportTable]:
    metric, contests = results.metric, list(_contests(results))
    shown = [score for _, rivals in contests for score in rivals]
    rows, notes, found = [], [], []
    reached: dict[str, dict[str, bool]] = {}
    for svm, rivals in contests:
        dataset, svm_cost = results.label("datasets", svm.dataset), svm.mean("kernel_evaluations")
        for score in rivals:
            method, cost = method_name(results, score, shown), score.mean("kernel_evaluations")
            found.append(lead := difference(results, score, svm))
            share, on_target = cost / svm_cost if svm_cost and score is not svm else nan, ""
            # Points mean nothing on a score that is no share.
            if metric.is_share and not isnan(share) and not score.is_largest_class:
                met = score.can_succeed and round(100 * lead.mean, 9) >= -_POINTS_BEHIND and share <= _COST_SHARE
                reached.setdefault(method, {})[dataset], on_target = met, yes_or_no(met)
            rows.append([
                dataset, method, metric.text(score.value), count(cost), *lead.cells(metric),
                "" if isnan(lead.p_value) else f"{lead.p_value:.2g}", percent(share), on_target,
            ])  # fmt: skip
            notes.append(score.trouble + lead.caveats)
    header = [
        "Data set", "Method", metric.heading, "Kernel evaluations", "Lead" + ", points" * metric.is_share, "Lead low",
        "Lead high", "p", "Cost %", "On target",
    ]  # fmt: skip
    note = [
        "The lead, its 95% interval, p and cost are against the RBF SVM.",
        *interval_notes(found),
        f"On target: {_TARGET}. Kernel evaluations are for one prediction and include those of the KPCA projection.",
        *footnotes(results, shown),
    ]
    yield with_notes(ReportTable("svm", "Against SVMs on the same splits", header, rows, " ".join(note), 2), notes)
    totals = [
        [method, ", ".join(name for name, met in sets.items() if met), f"{sum(sets.values())} of {len(sets)}"]
        for method, sets in reached.items()
    ]
    yield ReportTable(
        "svm-target", f"Data sets where a method is {_TARGET}", ["Method", "Data sets", "Count"], totals, "", 2
    )


def _contests(results: Results) -> Iterator[tuple[Score, list[Score]]]:
    """For each data set that has an RBF SVM: its score, and those of all methods."""
    for everyone in by_method(results).values():
        rivals = [score for score in everyone if len(score.values)]
        if svms := [score for score in rivals if results.estimator(score.method) == RBF_SVM]:
            yield svms[0], rivals
