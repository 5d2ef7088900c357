"""Plots of a model or a similarity, on matplotlib axes. `goodsim explain --html` puts a model's on a page."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from numbers import Integral
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import Bbox, BboxTransform
from sklearn.decomposition import PCA
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_is_fitted

from goodsim.data.columns.features import Feature
from goodsim.data.formats.table import listed, printable
from goodsim.explanations import strongest
from goodsim.landmarks.base import LandmarkModel
from goodsim.landmarks.pieces.motifs import Motif, written
from goodsim.landmarks.pieces.shapelets import Shapelet
from goodsim.landmarks.pieces.strands import reverse_complement
from goodsim.landmarks.tables import TableFamily
from goodsim.models.model import Finding, Model, Summary
from goodsim.report.figures.maps import draw_map
from goodsim.report.figures.style import COLOURS, plain
from goodsim.support.arrays import Floats, Ints, dense, shuffled
from goodsim.support.errors import InputError
from goodsim.support.figures import figure, signed

_MOST_ROWS, _MOST_DOTS, _MOST_MATCHES, _N_BINS = 2000, 400, 300, 16
_MOST_LINES, _MOST_CATEGORIES, _MOST_CLASSES, _MOST_LANDMARKS = 5, 10, 8, 500
_LINE = 28  # letters
_DOWN, _UP, _GREY = *COLOURS[:2], "0.6"
_BASES = {"A": COLOURS[2], "C": COLOURS[0], "G": COLOURS[4], "T": COLOURS[1]}


class Plots:
    """Each method draws on `ax`, or on a new figure of pyplot's, and returns the axes.

    Parameters
    ----------
    model : a fitted landmark estimator, or what `load_model` returns. Only the latter has held-out results.
    X : rows as the model's `predict` takes them. `effect` and `breakdown` need them, and `landmark` uses them.
    """

    def __init__(self, model: Any, X: Any = None) -> None:
        is_saved = isinstance(model, Model)
        self._summary: Summary | None = model.summary if is_saved else None
        self._estimator: Any = model.classifier if is_saved else model
        self._family: Any = None
        self._rows: Any = None
        if self._summary.classifier == "landmarks" if self._summary else isinstance(model, LandmarkModel):
            check_is_fitted(self._estimator)
            self._family, (self._labels, self._unit) = self._estimator.fitted_, self._estimator._sides()
        if self._family and X is not None:
            X = np.concatenate(list(model.blocks(X))) if is_saved and model._needs_encoding(X) else X
            self._read = self._family.read(self._estimator, X, fitting=False)
            self._rows = self._family.encode(self._read)
            self._family.summarise(self._rows)
            self._sample = np.sort(shuffled(len(self._rows), 0)[:_MOST_ROWS])

    def importance(self, top: int = 10, ax: Axes | None = None) -> Axes:
        """The columns of a table by their mean absolute Shapley value."""
        _require(self.columns, "importance", "a landmark model of a table that uses a column; if it is old, also X")
        effects, ax = self._estimator.mean_effects_, _axes(ax)
        order = strongest(effects, top)
        _bars(ax, [self._family.columns.names[k] for k in order], effects[order], _DOWN, lambda one: figure(one, 3))
        ax.set_xlabel(f"mean effect on the {'prediction' if self._is_number else 'log odds'}")
        return ax

    def effect(self, column: Any, ax: Axes | None = None) -> Axes:
        """A column's Shapley value against its cell: a dot for a row, and their mean for like cells."""
        _require(self.columns and self._rows is not None, "effect", "a landmark model of a table, and X")
        names, ax = self._family.columns.names, _axes(ax)
        _require(column in names, "effect", f"one of the columns {listed(list(map(str, names)))}")
        feature, shares = self._family.columns.features[k := names.index(column)], self._shares[:, k]
        values, sides = self._values(k, self._sample), self._sides
        places, groups, is_curve = _lay_out(ax, feature, values)
        across = (lambda *pair: pair) if feature.categories is None else (lambda *pair: pair[::-1])
        (ax.axhline if feature.categories is None else ax.axvline)(0, color=_GREY, linewidth=0.6)
        dots = shuffled(len(values), 0)[:_MOST_DOTS]
        dots = dots[groups[dots] >= 0]
        spread = np.random.default_rng(0).uniform(-0.25, 0.25, len(dots)) * (feature.categories is not None)
        members = [groups == group for group in np.unique(groups[groups >= 0])]
        at, is_joined = np.array([places[own].mean() for own in members]), [is_curve[own].all() for own in members]
        lines = np.sort(np.argsort(-np.abs(self._shares).mean(axis=(0, 1)))[:_MOST_LINES])  # alike for all columns
        for colour, line in zip(COLOURS, lines, strict=False):
            x, y = across(places[dots] + spread, shares[dots, line])
            ax.scatter(x, y, s=7, color=colour, alpha=0.25, linewidths=0)
            means = np.array([shares[own, line].mean() for own in members])
            label = _short(self._labels[sides[line]], 14)
            ax.plot(*across(at, means), "o", color=colour, ms=4.5, mec="black", mew=0.7, zorder=3, label=label)
            ax.plot(at[is_joined], means[is_joined], color=colour, linewidth=1.6)
        if len(sides) > 1:
            ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, columnspacing=0.6,
                      handletextpad=0, fontsize="small")  # fmt: skip
        score = self._score(sides[0]) if len(sides) == 1 else "log odds of a class"
        ax.set(**dict(zip(across("xlabel", "ylabel"), (_short(column, 30), f"effect on the\n{score}"), strict=True)))
        return ax

    def breakdown(
        self, row: int, top: int = 7, ax: Axes | None = None, *, cell: Callable[[str], str] | None = None
    ) -> Axes:
        """What each column, or else each landmark, adds to a row's score. `cell` gives a column's text in that row."""
        _require(self._rows is not None, "breakdown", "a landmark model, and X")
        _require(isinstance(row, Integral) and 0 <= row < len(self._rows), "breakdown", "the position of a row of X")
        family, rows, ax = self._family, self._rows[[row]], _axes(ax)
        is_table = isinstance(family, TableFamily)
        # The class is that of `effect` if it has just one, and else that of `--why`.
        side = self._sides[0] if is_table and len(self._sides) == 1 else int(family.leanings(rows)[0])
        weights, scores = family.toward(side, self._unit), family.function.scores(rows)[0]
        if is_table:
            shares, opening = family.shapley_values(rows, weights[:, None])[0, :, 0], "expected"

            def named(k: int) -> str:
                one = family.columns.features[k]
                text = cell(one.name) if cell else one.shown(self._values(k, np.array([row])).item())
                return f"{_cut(one.name, 40)} = {_cut(text or '?', 12)}"
        else:
            shares, opening = family.function.similarities(rows)[0] * weights, "with no landmark"

            def named(k: int) -> str:
                return f"landmark {k + 1}"

        order = strongest(np.abs(shares), top)
        labels, sizes = list(map(named, order)), shares[order].tolist()
        if n_others := np.count_nonzero(shares) - len(order):
            labels, sizes = [*labels, f"{n_others} more"], [*sizes, shares.sum() - sum(sizes)]
        _bars(ax, labels, sizes, [_UP if size > 0 else _DOWN for size in sizes], signed)
        ax.set_ylim(max(len(sizes), min(top, 5)) - 0.4, -0.6)  # a lone bar would fill the plot
        if self._is_number:
            total = self._estimator.target_mean_ + self._unit * scores[0]
        else:
            total = scores[side] - np.delete(scores, side).mean()
        ax.set_xlabel(f"{self._score(side)}:\n{figure(total - shares.sum(), 3)} {opening}, {figure(total, 3)} here",
                      loc="right")  # fmt: skip
        return ax

    def landmark(self, index: int, ax: Axes | None = None) -> Axes:
        """A motif as a logo of its matches in X, or a shapelet on the series of X nearest to it. The first is 0.

        For a whole series, which is a training row, the nearest series of X stands in.
        """
        _require(index in self.pieces, "landmark", "the position of a motif, a shapelet or, with X, a whole series")
        piece, ax = self._family.landmarks[index], _axes(ax)
        if isinstance(piece, np.ndarray):
            series = self._rows[self._sample[self._nearest[index]]]
            ax.plot(np.arange(len(series)) + 1, series[:, :_MOST_LINES])
            ax.set_xlabel("time point of the nearest series")
            return ax
        items = np.empty(0) if self._rows is None else self._rows[self._sample]
        distances = piece.distances([piece], items)[0] if len(items) else items
        _DRAWINGS[type(piece)](ax, piece, items[distances < piece.reach], distances[distances < piece.reach])
        return ax

    def confusion(self, ax: Axes | None = None) -> Axes:
        """The held-out rows by class and answer, at the model's threshold. A shade is a share of the true class."""
        found, ax = self._finding("confusion").confusion, _axes(ax)
        labels = sorted({*found, *(answer for answers in found.values() for answer in answers)})
        largest = sorted(labels, key=lambda label: -sum(found.get(label, {}).values()))
        kept = labels if len(labels) <= _MOST_CLASSES else sorted(largest[: _MOST_CLASSES - 1])
        places, names = {label: at for at, label in enumerate(kept)}, [*kept, *["(others)"] * (kept != labels)]
        counts = np.zeros((len(names), len(names)))
        for label, answers in found.items():
            for answer, count in answers.items():
                counts[places.get(label, -1), places.get(answer, -1)] += count
        shades = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
        ax.pcolormesh(*[np.arange(len(names))] * 2, shades, cmap="Blues", vmin=0, vmax=1.1, edgecolors="white")
        for (i, j), count in np.ndenumerate(counts):
            text, colour = f"{count:.{int(0 < count < 1)}f}", "white" if shades[i, j] > 0.6 else "black"
            ax.text(j, i, text, ha="center", va="center", color=colour, size="large" if len(names) < 5 else "small")
        slant: Any = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if len("".join(names)) > 20 else {}
        ax.set_xticks(range(len(names)), [_short(name, 14) for name in names], **slant)
        ax.set_yticks(range(len(names)), [_short(name, 14) for name in names])
        ax.set(xlabel="predicted", ylabel="true class", ylim=(len(names) - 0.5, -0.5), frame_on=False)
        ax.tick_params(length=0)
        return ax

    def calibration(self, ax: Axes | None = None) -> Axes:
        """The held-out rows by their probability, against how often it came true. A larger dot has more rows."""
        bins, ax = self._finding("calibration").calibration, _axes(ax)
        sizes, expected, found = np.array([(one.n_rows, one.n_expected, one.n_found) for one in bins]).T
        ax.plot([0, 1], [0, 1], "--", color=_GREY, linewidth=0.8)
        ax.scatter(expected / sizes, found / sizes, 8 + 300 * sizes / sizes.sum(), _DOWN, clip_on=False, zorder=3)
        positive = self._summary and self._summary.positive
        about = f'"{_short(positive, 16)}"' if positive else "the likeliest class"
        ax.set(xlabel=f"predicted probability of {about}", ylabel="share that came true")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(PercentFormatter(1))
        return ax

    def errors(self, ax: Axes | None = None) -> Axes:
        """A regressor's held-out error, beside that of always predicting the mean."""
        errors = self._summary and self._summary.errors
        _require(errors and errors.rmse is not None, "errors", "a regressor that `goodsim fit` tested on held-out rows")
        assert errors
        _bars(ax := _axes(ax), ["this model", "the mean"], [errors.rmse, errors.rmse_of_mean], [_DOWN, _GREY], figure)
        ax.set_xlabel("root mean squared error")
        return ax

    @property
    def columns(self) -> list[Any]:
        """The columns that have an effect, the largest first."""
        if not (isinstance(self._family, TableFamily) and self._family.knows_effects):
            return []
        return [self._family.columns.names[k] for k in strongest(self._family.effects, len(self._family.effects))]

    @property
    def pieces(self) -> list[int]:
        """The landmarks that `landmark` can draw."""
        drawn = {*_DRAWINGS, *[np.ndarray] * (self._rows is not None and self._family.kind == "series")}
        return [j for j, one in enumerate(self._family.landmarks if self._family else ()) if type(one) in drawn]

    @cached_property
    def _nearest(self) -> list[int]:
        return self._family.nearest(self._rows[self._sample[:_MOST_MATCHES]])

    @property
    def _is_number(self) -> bool:
        return len(self._family.function.bias) == 1

    @property
    def _sides(self) -> list[int]:
        """What is plotted: a number, the positive of two classes, or each of more."""
        if len(self._labels) > 2:
            return list(range(len(self._labels)))
        return [int(not self._is_number and str(self._labels[0]) != (self._summary and self._summary.positive))]

    def _score(self, side: int) -> str:
        return "prediction" if self._is_number else f'log odds of "{_short(self._labels[side], 14)}"'

    @cached_property
    def _shares(self) -> Floats:
        weights = np.column_stack([self._family.toward(side, self._unit) for side in self._sides])
        return self._family.shapley_values(self._rows[self._sample], weights)

    @cached_property
    def _matrix(self) -> Floats:
        return self._family.columns.encode(self._read)

    def _values(self, column: int, rows: Ints) -> Floats:
        return self._family.columns.features[column].values(self._matrix[rows, self._family.columns.spans[column]])

    def _finding(self, name: str) -> Finding:
        worse: Any = self._summary and self._summary.worse
        _require(worse and getattr(worse, name), name, f"a saved model for which `goodsim fit` kept the {name}")
        return worse


def learned_space(similarity: Any, X: Any, y: Any, ax: Axes | None = None) -> Axes:
    """X in two dimensions, as a fitted similarity sees it, with a colour for each class of y.

    The points are `similarity.transform(X)`. Without that method, as on strings and trees, they are each row's
    similarities to at most 500 rows of X. More than two dimensions give way to their first two principal components,
    and just one is drawn as a histogram. Pass rows that the similarity has not seen, since it flatters its own.
    """
    labels, n = np.asarray(y), X.shape[0] if hasattr(X, "shape") else len(X)
    if labels.shape != (n,) or n < 3:
        raise InputError(
            f"learned_space: X has {n} rows, and y has shape {labels.shape}. Give 3 or more labelled rows."
        )
    if hasattr(similarity, "transform"):
        points = similarity.transform(X)
    elif hasattr(similarity, "pairwise"):
        points = similarity.pairwise(X, _safe_indexing(X, shuffled(n, 0)[:_MOST_LANDMARKS]))
    else:
        raise InputError(f"learned_space: {type(similarity).__name__} has no transform or pairwise. Give a similarity.")
    points = np.asarray(dense(points), float)
    if not points.std(axis=0).any():
        raise InputError("learned_space: the similarity puts all rows on one point. Check its regularisation, and X.")
    ax = _axes(ax)
    if points.shape[1] == 2:
        keys = draw_map(ax, points, labels, [0.5, 0.5])
        ax.set(xlabel="dimension 1", ylabel="dimension 2")
    else:
        pca = PCA(min(2, points.shape[1]), random_state=0)
        keys = draw_map(ax, pca.fit_transform(points), labels, pca.explained_variance_ratio_)
    if len(keys) <= _MOST_CATEGORIES:
        ax.legend(keys.values(), keys.keys(), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def _require(holds: Any, plot: str, needs: str) -> None:
    if not holds:
        raise InputError(f"Plots.{plot}: it needs {needs}.")


def _axes(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot  # it starts a backend, which the page does without

        ax = pyplot.subplots(layout="constrained")[1]
    return ax


def _cut(text: object, most: int) -> str:
    """It loses its middle, since long names often differ only in their ends. A wide letter counts twice."""
    text = printable(str(text))
    most = most * len(text) // max(1, sum(1 + (east_asian_width(letter) in "WF") for letter in text))
    return text if len(text) <= most else f"{text[: most // 2]}…{text[len(text) - (most - 1) // 2 :]}"


def _short(text: object, most: int) -> str:
    return plain(_cut(text, most))


def _folded(text: object) -> str:
    """On one or two lines, since to cut a name may make it equal another."""
    text = _cut(text, 2 * _LINE - 1)
    if _cut(text, _LINE) == text:
        return plain(text)
    middle = len(text) // 2
    at = min((k for k, letter in enumerate(text) if letter in " _"), key=lambda k: abs(k - middle), default=middle)
    at = at if abs(at - middle) <= 6 else middle
    return f"{plain(text[:at])}\n{plain(text[at:].lstrip())}"


def _bars(ax: Axes, labels: Sequence[Any], sizes: Any, colours: Any, shown: Callable[[float], str]) -> None:
    """The sizes stand in a column at the right, where they cover nothing."""
    ax.barh(places := range(len(labels)), sizes, 0.68, color=colours)
    ax.axvline(0, color=_GREY, linewidth=0.6)
    ax.set_yticks(places, list(map(_folded, labels)), linespacing=1.05)
    for place, size in enumerate(sizes):
        ax.text(1.03, place, shown(size), transform=ax.get_yaxis_transform(), va="center")
    ax.set(xticks=[], ylim=(max(len(labels), 1) - 0.4, -0.6), frame_on=False)
    ax.tick_params(length=0, pad=5)


def _lay_out(ax: Axes, feature: Feature, values: Floats) -> tuple[Floats, Ints, np.ndarray]:
    """Each row's place on the column's axis, its group of like cells or −1 if left out, and whether it is a number."""
    if feature.categories is not None:
        counts = Counter(cells := [feature.shown(value) for value in values])
        kept = sorted(cell for cell, _ in counts.most_common(_MOST_CATEGORIES))
        ax.set_yticks(range(len(kept)), [_short(cell, 20) for cell in kept])
        ax.set_ylim(len(kept) - 0.5, -0.5)
        ax.xaxis.set_major_locator(MaxNLocator(4))
        groups = np.array([kept.index(cell) if cell in kept else -1 for cell in cells])
        return groups.astype(float), groups, np.zeros(len(values), bool)
    is_known = ~np.isnan(values)
    known = values[is_known] if is_known.any() else np.zeros(1)
    # A few far cells would squeeze all the others into a corner.
    low, high = np.quantile(known, [0.01, 0.99], method="nearest")
    room = high - low or np.inf
    low, high = (ends := known[(known >= low - room / 2) & (known <= high + room / 2)]).min(), ends.max()
    edges = np.unique(known)
    edges = edges if len(edges) <= _N_BINS else np.quantile(ends, np.linspace(0, 1, _N_BINS, endpoint=False))
    groups = np.where((values < low) | (values > high), -1, np.searchsorted(edges, values, "right"))
    ticks = MaxNLocator(3 if feature.form != "number" else 4, integer=bool((known % 1 == 0).all()), min_n_ticks=1)
    marks = {at: feature.shown(float(f"{at:.12g}")) for at in ticks.tick_values(low, high) if low <= at <= high}
    gap = high + (high - low or 1) / 4
    marks |= {} if is_known.all() else {gap: "?"}
    ax.set_xticks(list(marks), list(marks.values()))
    return np.where(is_known, values, gap), np.where(is_known, groups, _N_BINS + 1), is_known


def _logo(ax: Axes, motif: Motif, items: np.ndarray, distances: Floats) -> None:
    """Matches with an insertion or deletion are left out. With none, a place's symbols share it equally."""
    matches = [motif.locate(item) for item in items[shuffled(len(items), 0)[:_MOST_MATCHES]]]
    texts = [reverse_complement(one.content) if one.is_reversed else one.content for one in matches]
    texts = [
        text
        for text, match in zip(texts, matches, strict=True)
        if len(text) == len(motif.choices)
        and match.distance == sum(symbol not in place for symbol, place in zip(text, motif.choices, strict=True))
    ]
    for at, symbols in enumerate(zip(*texts, strict=True) if texts else motif.choices, 1):
        top = 1.0
        for symbol, count in Counter(symbols).most_common():
            box = Bbox.from_bounds(at - 0.45, top - (share := count / len(symbols)), 0.9, 0.98 * share)
            top, text = top - share, written(symbol)
            colour = _BASES.get(text.upper(), COLOURS[sum(map(ord, text)) % 6])
            if len(text) == 1 and text.isascii() and text.isalnum():
                glyph = TextPath((0, 0), text, prop=FontProperties(family="DejaVu Sans Mono", weight="bold"))
                ax.add_artist(PathPatch(BboxTransform(glyph.get_extents(), box).transform_path(glyph), fc=colour, lw=0))
            else:  # stretched, it would not be recognised, and the font may lack it
                ax.bar(at, box.height, box.width, box.y0, color=colour, alpha=0.3)
                ax.text(at, box.y0 + share / 2, _short(text, 12) * (share > 0.12), ha="center", va="center")
    ax.set(xlim=(0.4, max(len(motif.choices), 6) + 0.6), ylim=(0, 1), xticks=range(1, len(motif.choices) + 1))
    ax.set(yticks=[0, 0.5, 1] * bool(texts), ylabel=f"share of {len(texts)} matches" if texts else "accepted symbols")


def _shapelet(ax: Axes, shapelet: Shapelet, items: np.ndarray, distances: Floats) -> None:
    points, start = np.array(shapelet.content, float), 0
    if len(items):
        match = shapelet.locate(series := items[distances.argmin()])
        points, start = points + shapelet.any_level * (match.content - points).mean(), match.start
        ax.plot(np.arange(len(series)) + 1, series[:, shapelet.channel], color=_GREY)
    ax.plot(start + 1 + shapelet.step * np.arange(len(points)), points, "o-", color=_UP, linewidth=2, markersize=3)
    ax.set(
        xlabel=f"time point of the {'nearest series' if len(items) else 'shapelet'}",
        ylabel=f"channel {shapelet.channel + 1}",
    )


_DRAWINGS: dict[type, Callable[..., None]] = {Motif: _logo, Shapelet: _shapelet}
