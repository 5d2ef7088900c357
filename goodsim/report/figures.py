"""All figures that an experiment's records give, as PDF and PNG."""

from pathlib import Path

import matplotlib as mpl

from goodsim.report import (
    bounds,
    good_similarities,
    main_figures,
    rank_figures,
    roc,
    structured,
    svm_comparison,
    variants,
)
from goodsim.report.results import Results
from goodsim.report.style import STYLE, save

_MAKERS = (
    rank_figures.cost_figure,
    rank_figures.critical_difference_figures,
    main_figures.sparsity_figure,
    roc.roc_figures,
    main_figures.map_figures,
    bounds.bound_figures,
    structured.figures,
    svm_comparison.figures,
    good_similarities.figures,
    variants.figures,
)


def write_figures(results: Results, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with mpl.rc_context(STYLE):
        for make in _MAKERS:
            for name, figure in make(results):
                save(figure, folder, name)
