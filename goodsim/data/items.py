"""A column of strings or trees."""

import re
from typing import Literal

import numpy as np

from goodsim.data.formats.table import Column, Table, quoted
from goodsim.data.spec import Kind, Notation
from goodsim.edit.corpus import MAX_LENGTH
from goodsim.edit.iupac import LONE_RESIDUE
from goodsim.edit.notation import looks_like_tree, parse_with_remarks
from goodsim.edit.trees import Tree
from goodsim.support.errors import InputError, TooLargeError

_OWN_COLUMNS = {
    "fasta": "sequence",
    "fastq": "sequence",
    "newick": "item",
    "nexus": "item",
    "lines": "item",
    "ts": "series",
}
_TREE_FORMATS = ("newick", "nexus")
_CELLS_TO_JUDGE = 200
_NUMBERS = re.compile(r"[\[(]? *-?\d+\.\d+([eE][-+]?\d+)?([,; ]+-?\d+\.?\d*([eE][-+]?\d+)?){2,} *[\])]?")
LetterCase = Literal["upper", "lower"]


def own_items(table: Table) -> Column | None:
    """The column of items, in the formats that have just one."""
    return table.find(_OWN_COLUMNS[table.format]) if table.format in _OWN_COLUMNS else None


def kind_of_items(table: Table, column: Column, notation: Notation) -> Kind:
    if notation != "auto" or table.format in _TREE_FORMATS:
        return "trees"
    if (share := share_of_trees(column)) > 0.5:
        return "trees"
    if share > 0.1:
        table.notify(
            f"column {quoted(column.name)} is read as strings, though some look like trees. Set kind if wrong."
        )
    elif np.mean([bool(_NUMBERS.fullmatch(text)) for text in column.texts()[:_CELLS_TO_JUDGE]]) > 0.5:
        return "series"
    return "strings"


def case_of_sequences(table: Table, column: Column, match_case: bool) -> LetterCase | None:
    """The case to read a sequence file in, or a column of DNA or RNA. In other text, case may well mean something."""
    if table.format in ("fasta", "fastq"):
        return "upper"
    text = "".join(column.texts())
    counts = list(map(text.upper().count, "ACGTUN"))
    if sum(counts) <= 0.9 * len(text) or not all(counts[:3]):
        return None
    if text.isupper() or text.islower():
        return "upper" if text.isupper() else "lower"
    return None if match_case else "upper"


def in_case(table: Table, items: np.ndarray, case: LetterCase) -> np.ndarray:
    changed = np.fromiter(map(str.upper if case == "upper" else str.lower, items), dtype=object)
    if count := int((changed != items).sum()):
        table.notify(f"{count} sequence(s) were put in {case} case, in which the model reads them.")
    return changed


def share_of_trees(column: Column) -> float:
    # A lone residue, such as Man, is as much a word as a glycan.
    texts = [text for text in column.texts() if text and not LONE_RESIDUE.fullmatch(text)][:_CELLS_TO_JUDGE]
    return sum(map(looks_like_tree, texts)) / max(len(texts), 1)


def read_items(table: Table, column: Column, kind: Kind, notation: Notation, verbatim: bool = False) -> np.ndarray:
    items = _trees(table, column, notation, verbatim) if kind == "trees" else _strings(table, column)
    return np.fromiter(items, dtype=object)


def _strings(table: Table, column: Column) -> list[str]:
    texts = column.texts()
    for row, text in enumerate(texts):
        if len(text) > MAX_LENGTH:
            raise TooLargeError(
                f"{table.place(row, column)}: {len(text)} symbols are past the limit of {MAX_LENGTH}. Shorten it."
            )
    if empty := [line for line, text in zip(table.lines, texts, strict=True) if not text]:
        table.notify(f"{len(empty)} empty cell(s) were read as empty strings, the first at {table.unit} {empty[0]}.")
    return texts


def _trees(table: Table, column: Column, notation: Notation, verbatim: bool) -> list[Tree]:
    if notation == "auto" and table.format in _TREE_FORMATS:
        notation = "newick"
    trees: list[Tree] = []
    first_lines: dict[str, int] = {}
    for row, text in enumerate(column.texts()):
        try:
            tree, remarks = parse_with_remarks(text, notation, verbatim=verbatim)
        except InputError as error:
            way_out = " To learn from it as text, set kind to strings." * (notation == "auto")
            raise InputError(f"{table.place(row, column)}: {error}{way_out}") from None
        if tree.labels == (text,) and not LONE_RESIDUE.fullmatch(text):
            remarks.add("plain text was read as a tree of one node. Remove it if it is a title or marks a gap")
        for remark in remarks:
            first_lines.setdefault(remark, table.lines[row])
        trees.append(tree)
    for remark, line in first_lines.items():
        table.notify(f"from {table.unit} {line} on, {remark}.")
    # Newick lets an underscore stand for a space, but labels stay as they are written.
    labels = {label for tree in trees for label in tree.labels}
    if twins := sorted(label for label in labels if "_" in label and label.replace("_", " ") in labels):
        spaced = twins[0].replace("_", " ")
        table.notify(f"{quoted(twins[0])} and {quoted(spaced)} count as two labels. Spell them alike if they are one.")
    return trees
