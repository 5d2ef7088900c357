"""A saved model on one page, which needs no network and no script. `page.html` is its template."""

import hashlib
import io
import re
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib import style
from matplotlib.figure import Figure

from goodsim.data.formats.table import Table, printable
from goodsim.landmarks.pieces.piece import Piece
from goodsim.models import explaining
from goodsim.models.model import Model
from goodsim.models.quality import chance_warning
from goodsim.plots import Plots
from goodsim.protocol.parts import PLAIN
from goodsim.report.figures.style import STYLE
from goodsim.support.arrays import shuffled
from goodsim.support.files import require_replaceable, write_text

#: Letters stay text, so that the browser finds a font for any alphabet.
LOOK = ["default", STYLE, {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "goodsim"}]
_WIDTH, _BAR = 3.8, 0.29  # inches
_N_CURVES, _N_ROWS, _MOST_TRIED, _MOST_CHARACTERS = 5, 3, 300, 300
_WITHHELD = "a training row, not shown"


def write_page(target: Path, name: str, model: Model, tables: list[Table], top: int, keep: Sequence[str]) -> None:
    """The page ends with its digest, so that one that was edited is the user's."""
    require_replaceable(target, _is_untouched, "an unedited page of `goodsim explain`")
    with style.context(LOOK), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("goodsim", ""), autoescape=True, undefined=jinja2.StrictUndefined
        )
        templates.filters["printable"] = printable
        text = templates.get_template("page.html").render(name=name, **_contents(model, tables, top, keep)) + "\n"
    write_text(target, text + _seal(text.encode()))


def _seal(text: bytes) -> str:
    return f"<!-- goodsim {hashlib.sha256(text).hexdigest()} -->\n"


def _is_untouched(path: Path) -> bool:
    text, length = path.read_bytes(), len(_seal(b""))
    return text[-length:] == _seal(text[:-length]).encode()


def _contents(model: Model, tables: list[Table], top: int, keep: Sequence[str]) -> dict[str, Any]:
    X = np.concatenate([model.schema.encode(table) for table in tables]) if tables else None
    shown = _without_other_rows(model, tables, X)
    if tables and model.summary.classifier == "landmarks":
        shown = explaining.with_examples(shown, tables, keep)
    summary, plots, warned = shown.summary, Plots(model, X), list(chance_warning(model.summary))
    lines = list(explaining.explain(shown, top))
    end = lines.index(explaining.contents(shown))
    return {
        "summary": summary,
        "warnings": warned,
        "facts": [re.findall(r'^((?:"[^"]*"|[^:"])*): (.*)|(.+)', line)[0] for line in lines[len(warned) : end]],
        "text": _paragraphs(lines[end + 2 :]),
        "files": [table.path.name for table in tables],
        "withholds": any(_WITHHELD in (one.content, one.attends_to) for one in summary.prototypes),
        "withheld": _WITHHELD,
        "plots": plots,
        "top": top,
        "curves": plots.columns[: min(top, _N_CURVES)] * bool(tables),
        "rows": list(_rows(shown, plots, tables, X, keep)) if X is not None else [],
        "drawn": _drawn,
        "bars": lambda count: 0.6 + _BAR * count,
    }


def _without_other_rows(model: Model, tables: list[Table], X: Any) -> Model:
    """A model may hold training rows, and the page shows one only if the tables have it too."""
    kept, rows = list(model.summary.prototypes), range(sum(map(len, tables)))
    described = partial(explaining.described, model.schema)
    if model.summary.classifier == "linear":
        places = {explaining.place_of(tables, row): row for row in rows}
        for j, one in enumerate(kept):
            if one.place not in places or described(X[places[one.place]]) != one.content:
                kept[j] = one.model_copy(update={"place": f"prototype {j + 1}", "label": "-", "content": _WITHHELD})
    elif model.summary.classifier == "landmarks" and not model.schema.reader.has_spaces:
        whole = {j: one for j, one in enumerate(model.classifier.landmarks_) if not isinstance(one, Piece)}
        given = {described(X[row]) for row in rows} if whole else set()
        for j in (j for j, one in whole.items() if described(one) not in given):
            kept[j] = kept[j].model_copy(update={"attends_to": _WITHHELD})
    return replace(model, summary=model.summary.model_copy(update={"prototypes": kept}))


def _rows(model: Model, plots: Plots, tables: list[Table], X: Any, keep: Sequence[str]) -> Iterator[dict[str, Any]]:
    """A few rows whose answers differ: of numbers, a low, a middle and a high one."""
    tried, starts = np.sort(shuffled(len(X), 0)[:_MOST_TRIED]), np.cumsum([0, *map(len, tables)])
    firsts = tried[np.unique(model.predict(X[tried]), return_index=True)[1]]
    picked = [*firsts[np.linspace(0, len(firsts) - 1, _N_ROWS).astype(int)].tolist(), *tried.tolist()]
    for row in list(dict.fromkeys(picked))[:_N_ROWS]:
        file = int(np.searchsorted(starts, row, "right")) - 1
        table, one = tables[file].only(np.array([row - starts[file]])), X[row : row + 1]
        answer, notes = model.predict(one), [f"{name}={table.column(name).texts()[0]}" for name in keep]
        said = str(model.summary.task.shown_target(answer[0]))
        if hasattr(model.classifier, "predict_proba"):
            chance = model.predict_proba(one)[0][model.classes_ == answer[0]][0]
            said += f", with probability {'over ' * bool(chance > 0.999)}{min(chance, 0.999):.1%}"
        elif model.summary.errors and model.summary.bound is not None:
            ends = model.summary.task.interval(answer[0], model.summary.bound)
            said += f", certified from {' to '.join(map(model.summary.task.shown_target, ends))}"
        if not plots.columns:
            text = explaining.described(model.schema, one[0])
            notes.append(text[:_MOST_CHARACTERS] + "…" * (len(text) > _MOST_CHARACTERS))
            if model.summary.classifier != PLAIN:
                notes.append(f"Why: {explaining.why_column(model, one, table)[1]}")
        yield {
            "place": explaining.place_of(tables, row),
            "answer": said,
            "notes": notes,
            "plot": partial(plots.breakdown, row, cell=partial(_first_cell, table)),
        }


def _first_cell(table: Table, name: str) -> str:
    return table.named(name).texts()[0]


def _paragraphs(lines: list[str]) -> list[tuple[bool, str]]:
    """Whether each is a table, and its text. Sentences that were broken for a terminal are joined again."""
    found = []
    for is_table, group in groupby(lines, lambda line: "  " in line.strip()):
        text = "\n".join(group)
        parts = [text] if is_table else re.sub(r"(?<=[^.\n])\n(?=[a-z0-9])", " ", text).split("\n")
        found += [(is_table, part) for part in parts]
    return found


def _drawn(plot: Callable[..., Any], *arguments: Any, height: float = 2.7) -> str:
    """As the address of an image that holds it."""
    figure = Figure((_WIDTH, height), layout="constrained")
    plot(*arguments, ax=figure.add_subplot())
    figure.savefig(svg := io.BytesIO(), format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"
