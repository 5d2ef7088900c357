"""The picture of a clustering's tree."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from scipy.cluster import hierarchy

from goodsim.clustering.trees import children, rows_under
from goodsim.report.figures.style import COLOURS, COLUMN_WIDTH, Look, plain, save, scaled
from goodsim.support.arrays import Floats, Ints

_MOST_LEAVES = 50
_LONGEST_NAME = 30


def draw_tree(tree: Floats, clusters: Ints, names: Sequence[str], classes: Sequence[str] | None, folder: Path) -> None:
    """The top of the tree as tree.png and tree.pdf. Each cluster has a colour, and the merges above them are grey."""
    n = len(names)
    of_node = np.append(clusters, np.zeros(n - 1, int))
    for merge, (left, right) in enumerate(children(tree)):
        of_node[n + merge] = of_node[left] if of_node[left] == of_node[right] else -1

    def label(node: int) -> str:
        rows = np.flatnonzero(rows_under(tree, np.array([node])) == 0)
        text = _short(names[node]) if node < n else f"{len(rows)} rows"
        if classes is not None:
            ((commonest, count),) = Counter(classes[row] for row in rows.tolist()).most_common(1)
            text += f" ({f'{count} ' * (node >= n)}{_short(commonest)})"
        return plain(f"{of_node[node] + 1}: {text}" if of_node[node] >= 0 else text)

    with Look().applied():
        figure = Figure((1.6 * COLUMN_WIDTH, scaled(1 + 0.12 * min(n, _MOST_LEAVES))), layout="constrained")
        axis = figure.subplots()
        hierarchy.dendrogram(
            # With no height at all, there would be no axis to draw.
            tree if tree[:, 2].any() else tree + np.array([0, 0, 1e-9, 0]),
            _MOST_LEAVES,
            "lastp",
            orientation="right",
            leaf_font_size=mpl.rcParams["font.size"],
            leaf_label_func=label,
            link_color_func=lambda node: "#BBBBBB" if of_node[node] < 0 else COLOURS[of_node[node] % len(COLOURS)],
            ax=axis,
        )
        axis.set(xlabel="largest similarity − similarity at the merge", ylabel="cluster: rows")
        save(figure, folder, "tree")


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_NAME else line[: _LONGEST_NAME - 1] + "…"
