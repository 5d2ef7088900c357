"""Every metric of an experiment with its interval, and with its paired difference from the reference."""

from collections.abc import Iterator
from dataclasses import replace

from goodsim.report.results import Results
from goodsim.report.statistics.scores import Score, by_method, difference, reference_of
from goodsim.report.tables.differences import compact, interval_notes
from goodsim.report.tables.names import footnotes, name_columns, names_of
from goodsim.report.tables.render import ReportTable, with_notes


def tables(results: Results) -> Iterator[ReportTable]:
    """A lone metric has its intervals in the other tables."""
    if len(metrics := results.metrics) < 2:
        return
    references = {score: reference_of(results, rivals) for rivals in by_method(results).values() for score in rivals}
    cells = {score: [replace(score, metric=metric).cells for metric in metrics] for score in references}
    note = ["Where an interval is missing, the splits give no sound one."]
    yield _table(results, "metrics", "Every test score", cells, note, {})
    leads = {
        score: [difference(results, replace(score, metric=one), replace(reference, metric=one)) for one in metrics]
        for score, reference in references.items()
        if score is not reference
    }
    cells = {score: [lead.cells(one) for lead, one in zip(own, metrics, strict=True)] for score, own in leads.items()}
    caveats = {score: difference(results, score, references[score]).caveats for score in leads}
    named = ", ".join(dict.fromkeys(results.label("methods", references[score].method) for score in leads))
    note = interval_notes([lead for own in leads.values() for lead in own])
    yield _table(results, "metric-differences", f"Every lead over {named}: positive is better", cells, note, caveats)


def _table(
    results: Results,
    name: str,
    title: str,
    cells: dict[Score, list[list[str]]],
    note: list[str],
    caveats: dict[Score, str],
) -> ReportTable:
    """Each metric has a mean and two ends, which the CSV keeps in columns of their own."""
    metrics = results.metrics
    flags = [score.trouble + score.lacks_others(metrics) + caveats.get(score, "") for score in cells]
    numbers = ReportTable(
        name,
        title,
        [*name_columns(results), *(heading for metric in metrics for heading in metric.headings)],
        [[*names_of(results, score), *(cell for three in own for cell in three)] for score, own in cells.items()],
    )
    table = ReportTable(
        name,
        f"{title} (95% interval)",
        ["Data set", "Method", *(metric.heading for metric in metrics)],
        [[*names_of(results, score)[:2], *map(compact, own)] for score, own in cells.items()],
        " ".join(note + footnotes(results, list(cells))),
        n_text_columns=2,
        numbers=with_notes(numbers, flags),
    )
    return with_notes(table, flags)
