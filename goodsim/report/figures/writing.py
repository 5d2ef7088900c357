"""All figures that an experiment's records give, as PDF and PNG."""

from itertools import product
from pathlib import Path

import matplotlib as mpl

from goodsim.report.figures import across, maps, roc, score_panels
from goodsim.report.figures.style import STYLE, save
from goodsim.report.results import Results
from goodsim.report.sweep import sweep_figures
from goodsim.support.imports import resolve

_MAKERS = (
    across.cost_figure,
    across.critical_difference_figures,
    score_panels.sparsity_figure,
    roc.roc_figures,
    maps.map_figures,
    maps.edit_cost_figures,
    sweep_figures,
    *resolve("goodsim.papers.report:FIGURES"),
)


def write_figures(results: Results, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with mpl.rc_context(STYLE):
        for (suffix, part), make in product(results.by_task.items(), _MAKERS):
            for name, figure in make(part):
                save(figure, folder, name + suffix)
