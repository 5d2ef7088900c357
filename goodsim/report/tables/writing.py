"""All tables that an experiment's records give, and LaTeX macros for its numbers."""

import re
from dataclasses import replace
from itertools import product
from pathlib import Path

from goodsim.report.results import Results
from goodsim.report.statistics.scores import difference, in_detail, reference_of
from goodsim.report.sweep import sweep_tables
from goodsim.report.tables import across, by_kind, diagnostics, differences, every_metric, means
from goodsim.report.tables.render import ORDER, ReportTable, count, file_name, latex
from goodsim.support.files import write_text
from goodsim.support.imports import resolve

_MAKERS = (
    across.tables,
    means.tables,
    differences.scores_table,
    differences.differences_table,
    every_metric.tables,
    by_kind.accuracy_tables,
    by_kind.detail_tables,
    differences.repeats_table,
    diagnostics.cost_table,
    diagnostics.confusion_tables,
    *resolve("goodsim.papers.report:LEADING_TABLES"),
    sweep_tables,
    diagnostics.prototype_tables,
    differences.svm_tables,
    *resolve("goodsim.papers.report:FURTHER_TABLES"),
    diagnostics.diagnostics_table,
)
_PREAMBLE = r"""% \goodsim{experiment/dataset/method/classifier/NAME} gives a number. NAME is score (the first metric),
% landmarks, labels, difference or a metric's column. The last two also end in -low and -high, for the interval.
% notes gives the flags, if any.
\providecommand{\goodsim}[1]{\ifcsname goodsim/#1\endcsname\csname goodsim/#1\endcsname
  \else\PackageError{goodsim}{No number is named #1}{}\fi}
"""


def all_tables(results: Results) -> list[ReportTable]:
    """Those that have rows."""
    tables: dict[str, ReportTable] = {}
    for (suffix, part), make in product(results.by_task.items(), _MAKERS):
        for table in (table for table in make(part) if table.rows):
            name = file_name(table.name + suffix)
            while name in tables:  # a user's study may have the name of another table
                name += "-2"
            tables[name] = replace(table, name=name)
    return list(tables.values())


def write_tables(results: Results, folder: Path) -> None:
    tables = all_tables(results)
    for table in tables:
        table.write(folder)
    write_text(folder / "macros.tex", macros(results))
    write_text(folder / ORDER, "".join(f"{table.name}\n" for table in tables))


def macros(results: Results) -> str:
    return _PREAMBLE + "".join(map(_definitions, results.by_task.values()))


def _definitions(results: Results) -> str:
    lines, metric = [], results.metric
    for rivals in in_detail(results).values():
        reference = reference_of(results, rivals)
        for score in rivals:
            paired = difference(results, score, reference)
            texts = {
                "score": metric.text(score.value),
                **{
                    each.column + end: text
                    for each in results.metrics
                    for end, text in zip(("", "-low", "-high"), replace(score, metric=each).cells, strict=True)
                },
                "landmarks": count(score.mean("n_landmarks")),
                "labels": count(score.mean("n_train")),
                **dict(zip(("difference", "difference-low", "difference-high"), paired.cells(metric), strict=True)),
                "notes": latex((score.trouble + score.lacks_others(results.metrics) + paired.caveats).strip()),
            }
            row = (results.manifest["experiment"], score.dataset, score.method, score.classifier)
            for name, text in texts.items():
                key = re.sub(r"[\\{}%#~^\s]", "-", "/".join((*row, name)))  # TeX would act on these
                if text:
                    lines.append(rf"\expandafter\def\csname goodsim/{key}\endcsname{{{text}}}" + "\n")
    return "".join(lines)
