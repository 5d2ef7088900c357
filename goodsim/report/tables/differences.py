"""Each method's score, and its paired difference from the reference of its data set or from the RBF SVM."""

from collections.abc import Iterator
from math import isnan, nan

from goodsim.report.results import Results
from goodsim.report.statistics.ranks import leagues
from goodsim.report.statistics.scores import (
    RBF_SVM,
    READINGS,
    Difference,
    Score,
    by_method,
    difference,
    reference_of,
    shortfall,
)
from goodsim.report.tables.names import crossed, footnotes, method_name, name_columns, names_of
from goodsim.report.tables.render import ReportTable, count, percent, with_notes, yes_or_no

DIFFERENCE_COLUMNS = ["Difference", "Difference low", "Difference high"]
_POINTS_BEHIND, _COST_SHARE = 0.5, 0.1
_TARGET = (
    f"at most {_POINTS_BEHIND} points behind the RBF SVM, with at most {_COST_SHARE:.0%} of its kernel evaluations "
    "and no constant model"
)


def scores_table(results: Results) -> Iterator[ReportTable]:
    """The first metric with its spread, as a paper would print it. Its CSV has a row for each cell."""
    metric, cells, rows, notes = results.metric, {}, [], []
    datasets = by_method(results)
    for dataset, rivals in datasets.items():
        for score in rivals:
            mean, spread = metric.text(score.value), metric.spread(float(score.values.std()))
            notes.append(score.trouble + shortfall(score, rivals))
            cells[score.method, dataset] = ((f"{mean} ± {spread}" if spread else mean) + notes[-1]).strip()
            rows.append([*names_of(results, score), str(len(score.values)), mean, spread])
    if rows:
        title = f"Test {metric.phrase}{' in %' * metric.is_share}: mean ± standard deviation over the splits"
        header = [*name_columns(results), "Splits", metric.heading, "Standard deviation"]
        ranks, scopes = _mean_ranks(results, list(dict.fromkeys(method for method, _ in cells)))
        names, lines = crossed(results, cells, datasets_down=bool(ranks))
        yield ReportTable(
            "scores",
            title,
            names,
            lines + ranks,
            " ".join(scopes + footnotes(results, [score for rivals in datasets.values() for score in rivals])),
            numbers=with_notes(ReportTable("scores", title, header, rows), notes),
            n_closing_rows=len(ranks),
        )


def _mean_ranks(results: Results, methods: list[str]) -> tuple[list[list[str]], list[str]]:
    """A row for each group of data sets on which the same methods ran, and notes on the data sets that it covers."""
    rows, notes = [], []
    for league in leagues(results):
        name, ranks = f"Mean rank{league.suffix.replace('-', ' ')}", league.mean_ranks
        rows.append([name, *(f"{ranks[method]:.2f}" if method in ranks else "" for method in methods)])
        covered = "; ".join(results.label("datasets", dataset) for dataset in league.scores)
        notes.append(f"{name}: 1 is best" + f", over {covered}" * (len(league.scores) < len(by_method(results))) + ".")
    return rows, notes


def differences_table(results: Results) -> Iterator[ReportTable]:
    """Methods against data sets, to be quoted. Its CSV has a row for each cell."""
    metric, datasets = results.metric, by_method(results)
    shown = [score for rivals in datasets.values() for score in rivals]
    cells, rows, notes, found = {}, [], [], []
    for dataset, rivals in datasets.items():
        reference = reference_of(results, rivals)
        for score in rivals:
            paired = difference(results, score, reference)
            text = f"reference: {metric.text(score.value)}" if score is reference else compact(paired.cells(metric))
            cells[score.method, dataset] = (text + score.trouble + paired.caveats).strip()
            if score is not reference:
                rows.append([
                    *names_of(results, score), results.label("methods", reference.method), str(paired.n_splits),
                    count(score.mean("n_train")), count(reference.mean("n_train")), *paired.cells(metric),
                ])  # fmt: skip
                notes.append(score.trouble + paired.caveats + reference.trouble.replace("[", "[reference: "))
                found.append(paired)
    if rows:
        title = f"Test {metric.phrase} minus the reference's{', in points' * metric.is_share} (95% interval)"
        if metric.is_loss:
            title = f"The reference's test {metric.phrase} minus each method's: positive is better (95% interval)"
        header = [
            *name_columns(results), "Reference", "Shared splits", "Labels", "Reference's labels", *DIFFERENCE_COLUMNS,
        ]  # fmt: skip
        yield ReportTable(
            "differences",
            title,
            *crossed(results, cells),
            " ".join([*interval_notes(found), *footnotes(results, shown)]),
            numbers=with_notes(ReportTable("differences", title, header, rows), notes),
        )


def compact(cells: list[str]) -> str:
    mean, low, high = cells
    return f"{mean} ({low}, {high})" if low else mean


def interval_notes(found: list[Difference]) -> list[str]:
    notes = ["Differences are paired on the same splits. An interval that holds 0 does not show that two are equal."]
    if any(paired.n_splits and paired.interval[0] != paired.interval[0] for paired in found):
        notes.append("Where an interval is missing, the splits give no sound one.")
    if any("labels against" in paired.caveats for paired in found):
        notes.append("A difference between methods with unequal labels is partly due to the labels.")
    return notes


def repeats_table(results: Results) -> Iterator[ReportTable]:
    rows = []
    for score in (score for rivals in by_method(results).values() for score in rivals if len(score.readings) > 1):
        figures = (
            (score.metric.text(score.mean(score.metric.column + suffix)), count(score.mean(f"n_test{suffix}")))
            for suffix in score.readings
        )
        rows.append([*names_of(results, score), *(cell for pair in figures for cell in pair)])
    heading = results.metric.heading
    header = [cell for reading in READINGS for cell in (f"{heading} if {reading}", f"Test rows if {reading}")]
    note = (
        "If repeated rows are separate observations, random test rows count. If they are copies, one row counts "
        "of each set that training did not see. Set split.independent_rows if you know that they are observations."
    )
    title = f"Test {results.metric.phrase} under both readings of repeated rows"
    yield ReportTable("repeats", title, [*name_columns(results), *header], rows, note, 3)


def svm_tables(results: Results) -> Iterator[ReportTable]:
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
