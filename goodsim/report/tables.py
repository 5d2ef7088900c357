"""All tables that an experiment's records give, and LaTeX macros for its numbers."""

from pathlib import Path

from goodsim.report import bounds, certificates, good_similarities, main_tables, structured, svm_comparison, variants
from goodsim.report.render import Table, count, percent
from goodsim.report.results import Results
from goodsim.report.scores import scores
from goodsim.support.files import replacing_folder, write_text

_MAKERS = (
    main_tables.accuracy_tables,
    main_tables.detail_tables,
    main_tables.published_table,
    bounds.bound_table,
    structured.tables,
    svm_comparison.tables,
    certificates.tables,
    good_similarities.tables,
    variants.tables,
    main_tables.diagnostics_table,
)


def all_tables(results: Results) -> list[Table]:
    return [table for make in _MAKERS for table in make(results)]


def write_tables(results: Results, folder: Path) -> None:
    with replacing_folder(folder) as fresh:
        for table in all_tables(results):
            table.write(fresh)
        write_text(fresh / "macros.tex", _macros(results))


def _macros(results: Results) -> str:
    lines = [
        r"% \goodsim{experiment/dataset/method/classifier/accuracy} gives a number; so does .../landmarks.",
        r"\providecommand{\goodsim}[1]{\ifcsname goodsim/#1\endcsname\csname goodsim/#1\endcsname",
        r"  \else\PackageError{goodsim}{No number is named #1}{}\fi}",
    ]
    for score in scores(results):
        key = f"goodsim/{results.manifest['experiment']}/{score.dataset}/{score.method}/{score.classifier}"
        for name, text in (
            ("accuracy", percent(score.mean("accuracy"))),
            ("landmarks", count(score.mean("n_landmarks"))),
        ):
            if text:
                lines.append(rf"\expandafter\def\csname {key}/{name}\endcsname{{{text}}}")
    return "\n".join(lines) + "\n"
