"""Scores under each reading of repeated rows."""

from collections.abc import Iterator

from goodsim.report.names import name_columns, names_of
from goodsim.report.render import ReportTable, count
from goodsim.report.results import Results
from goodsim.report.scores import READINGS, by_method


def repeats_table(results: Results) -> Iterator[ReportTable]:
    rows = []
    for score in (score for rivals in by_method(results).values() for score in rivals if len(score.readings) > 1):
        figures = (
            (score.metric.text(score.mean(score.metric.column + suffix)), count(score.mean(f"n_test{suffix}")))
            for suffix in score.readings
        )
        rows.append([*names_of(results, score), *(cell for pair in figures for cell in pair)])
    if rows:
        heading = results.metric.heading
        header = [cell for reading in READINGS for cell in (f"{heading} if {reading}", f"Test rows if {reading}")]
        note = (
            "If repeated rows are separate observations, random test rows count. If they are copies, one row counts "
            "of each set that training did not see. Set split.independent_rows if you know that they are observations."
        )
        title = f"Test {results.metric.phrase} under both readings of repeated rows"
        yield ReportTable("repeats", title, [*name_columns(results), *header], rows, note, 3)
