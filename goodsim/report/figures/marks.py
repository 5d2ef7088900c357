"""One colour and one marker for each method, in every figure."""

import colorsys
from functools import lru_cache
from typing import Any
from zlib import crc32

from matplotlib.colors import to_hex

from goodsim.report.figures.style import COLOURS, marker
from goodsim.report.results import Results

_BLUE, _RED, _GREEN, _PINK, _ORANGE, _SKY, _BLACK, _INDIGO, _WINE, _OLIVE, _GREY, _TEAL = COLOURS
#: The other colours are from Paul Tol's schemes. So many are not all safe, so no two methods share the marker too.
_SHIPPED = {
    "ki": (_BLUE, "o"), "sllc": (_RED, "s"), "lmnn": (_GREEN, "^"), "itml": (_PINK, "D"),
    "landmarks": ("#EE3377", "o"), "landmarks-tenth": (_BLUE, "P"), "landmarks-100": (_WINE, "P"),
    "landmarks-short": (_ORANGE, "v"), "landmarks-short-20": (_RED, "<"), "landmarks-wide": (_INDIGO, "^"),
    "levenshtein": (_SKY, "v"), "levenshtein-pooled": ("#004488", "P"), "stochastic": (_INDIGO, "s"),
    "gesl": (_ORANGE, "<"), "gesl-mean": (_WINE, "D"), "gesl-ngrams": (_OLIVE, "p"), "gesl-pooled": ("#CC3311", "X"),
    "gesl-mean-pooled": ("#EE99AA", "h"), "ngram-logistic": (_BLACK, ">"), "ngram-sllc": (_GREY, "s"),
    "ngram-cosine": (_TEAL, "o"), "ngram-pruned": ("#117733", "d"),
    "rbf-svm": (_BLACK, "X"), "rbf-svr": (_BLACK, "P"), "nystroem": ("#AA4499", "v"), "nystroem-tenth": (_TEAL, "v"),
    "logistic": ("#555555", "D"), "ridge": ("#555555", "d"), "linear-model": ("#555555", "s"),
    "boosting": ("#997700", "p"), "majority": ("#BBBBBB", "o"), "mean": ("#BBBBBB", "s"),
    "rbf-svm-untuned": (_GREY, "X"), "linear-svm": (_SKY, ">"), "ebm": (_GREEN, "h"), "catboost": (_SKY, "d"),
    "kernel-ridge": (_GREEN, "s"), "kar-jain": (_INDIGO, "D"), "ngram-ridge": (_OLIVE, ">"),
    "gaussian": (_TEAL, "^"), "gaussian-one-se": (_INDIGO, "<"), "gaussians": (_ORANGE, "h"),
    "landmarks-pieces": (_PINK, "p"), "landmarks-whole": ("#004488", "h"), "levenshtein-400": (_SKY, "<"),
    "ngram-tfidf": (_GREY, "d"), "ngram-pruned-100": ("#117733", "X"), "edit-kernel": ("#997700", "s"),
    "alignment": (_RED, "^"), "alignment-plain": (_ORANGE, "^"), "liao-noble": (_INDIGO, "p"),
    "liao-noble-local": ("#AA4499", "D"), "liao-noble-plain": (_BLUE, "D"), "dtw": (_GREEN, "v"),
    "dtw-1nn": (_OLIVE, "s"), "precomputed": (_BLUE, "h"), "svm-clip": (_RED, "v"), "svm-flip": (_GREEN, ">"),
    "svm-shift": (_ORANGE, "s"),
    "ranked-edits": (_RED, "o"), "ranked-edits-plain": (_PINK, "s"), "stochastic-pairs": (_INDIGO, "o"),
    "normalised-levenshtein": (_BLUE, "v"), "swaps": (_GREEN, "D"), "indel": (_OLIVE, "^"),
    "jaro-winkler": (_WINE, "p"), "token-tfidf": (_BLACK, "d"), "euclidean": (_GREY, "o"),
}  # fmt: skip
_GOLDEN_TURN = 0.381966  # of the circle of hues: no later hue meets an earlier one


def mark(results: Results, method: str) -> dict[str, Any]:
    """As keywords for `plot`."""
    return dict(zip(("color", "marker"), _marks(results)[method], strict=True))


@lru_cache(4)
def _marks(results: Results) -> dict[str, tuple[str, str]]:
    """The name of a method that is not listed gives its marker and colour. If the colour is taken, it gets the next."""
    methods = list(dict.fromkeys([*results.manifest["methods"], *results.runs["method"].unique()]))
    marks = {name: _SHIPPED[name] for name in methods if name in _SHIPPED}
    for place, name in enumerate(name for name in methods if name not in _SHIPPED):
        shape, start = divmod(crc32(name.encode()), len(COLOURS))
        taken = {colour for colour, _ in marks.values()}
        spare = to_hex(colorsys.hsv_to_rgb(place * _GOLDEN_TURN % 1, 0.75, 0.5))
        free = (colour for colour in COLOURS[start:] + COLOURS[:start] if colour not in taken)
        marks[name] = next(free, spare), marker(shape)
    return marks
