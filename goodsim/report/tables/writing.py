"""All tables that an experiment's records give, and LaTeX macros for its numbers."""

from dataclasses import replace
from itertools import product
from pathlib import Path

from goodsim.report.results import Results
from goodsim.report.summary import ORDER
from goodsim.report.sweep import sweep_tables
from goodsim.report.tables import across, by_kind, diagnostics, differences, means, svm
from goodsim.report.tables.macros import macros
from goodsim.report.tables.render import ReportTable, file_name
from goodsim.support.files import write_text
from goodsim.support.imports import resolve

_MAKERS = (
    across.tables,
    means.tables,
    differences.scores_table,
    differences.differences_table,
    by_kind.accuracy_tables,
    by_kind.detail_tables,
    differences.repeats_table,
    diagnostics.cost_table,
    diagnostics.confusion_tables,
    *resolve("goodsim.papers.report:LEADING_TABLES"),
    sweep_tables,
    diagnostics.prototype_tables,
    svm.tables,
    *resolve("goodsim.papers.report:FURTHER_TABLES"),
    diagnostics.diagnostics_table,
)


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
