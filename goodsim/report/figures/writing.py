"""All figures that an experiment's records give, as PDF and PNG."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path

from matplotlib.figure import Figure

from goodsim.report.figures import across, maps, roc, score_panels
from goodsim.report.figures.style import Look, save
from goodsim.report.results import Results
from goodsim.report.sweep import sweep_figures
from goodsim.report.tables.render import file_name
from goodsim.support.imports import resolve

_MAKERS = (
    across.cost_figure,
    across.critical_difference_figures,
    score_panels.sparsity_figure,
    score_panels.scores_figure,
    roc.roc_figures,
    maps.map_figures,
    maps.edit_cost_figures,
    sweep_figures,
    *resolve("goodsim.papers.report:FIGURES"),
)


def all_figures(results: Results) -> Iterator[tuple[str, Figure]]:
    for (suffix, part), make in product(results.by_task.items(), _MAKERS):
        for name, figure in make(part):
            yield file_name(name + suffix), figure


def write_figures(
    results: Results, folder: Path, look: Look | None = None, only: Sequence[str] = (), prefix: str = ""
) -> list[str]:
    """Those whose names match a pattern of `only`, or else all. Returns the names of all that the records give."""
    folder.mkdir(parents=True, exist_ok=True)
    names = []
    with (look or Look()).applied():
        for name, figure in all_figures(results):
            names.append(name)
            if any(fnmatchcase(name, pattern) for pattern in only or ["*"]):
                save(figure, folder, prefix + name)
    return names
