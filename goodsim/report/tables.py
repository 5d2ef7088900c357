"""All tables that an experiment's records give, and LaTeX macros for its numbers."""

from dataclasses import replace
from pathlib import Path

from goodsim.report import (
    anchors,
    bounds,
    certificates,
    confusion,
    cost,
    differences,
    good_similarities,
    main_tables,
    questions,
    rank_tables,
    repeats,
    structured,
    svm_comparison,
    variants,
)
from goodsim.report.macros import macros
from goodsim.report.render import ReportTable, file_name
from goodsim.report.results import Results
from goodsim.report.summary import ORDER
from goodsim.support.files import write_text

_MAKERS = (
    rank_tables.tables,
    differences.scores_table,
    differences.differences_table,
    main_tables.accuracy_tables,
    differences.detail_tables,
    repeats.repeats_table,
    cost.cost_table,
    confusion.confusion_tables,
    main_tables.published_table,
    anchors.anchors_table,
    bounds.bound_table,
    structured.tables,
    svm_comparison.tables,
    certificates.tables,
    good_similarities.tables,
    variants.tables,
    questions.tables,
    main_tables.diagnostics_table,
)


def all_tables(results: Results) -> list[ReportTable]:
    tables: dict[str, ReportTable] = {}
    for make in _MAKERS:
        for table in make(results):
            name = file_name(table.name)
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
