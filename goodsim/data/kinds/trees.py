"""Ordered trees with labels."""

from typing import Any, ClassVar

import numpy as np

from goodsim.data.formats.table import Column, Table, quoted
from goodsim.data.kinds.base import Kind, Methods, first_item, items_in, median_length, unseen
from goodsim.data.kinds.layout import CELLS_TO_JUDGE, Layout, Offer
from goodsim.data.spec import Dataset, Notation
from goodsim.edit.iupac import LONE_RESIDUE
from goodsim.edit.notation import looks_like_tree, parse_tree, parse_with_remarks
from goodsim.edit.trees import Tree
from goodsim.support.arrays import Ints
from goodsim.support.errors import InputError
from goodsim.support.validation import as_items

_TREE_FORMATS = ("newick", "nexus")
_COMPARED = ("landmarks", "levenshtein", "gesl", "ngram-logistic", "ngram-pruned", "majority")


class Trees(Kind):
    """Each item is a `Tree`. Text is parsed."""

    item_type = Tree
    methods: ClassVar = {
        "classes": Methods("landmarks", "gesl", _COMPARED, "ngram-logistic"),
        "numbers": Methods(
            "landmarks", "levenshtein", ("landmarks", "levenshtein", "ngram-ridge", "mean"), "ngram-ridge"
        ),
    }
    for_clusters = ("levenshtein", "ngram-cosine")

    def recognises(self, X: Any) -> bool:
        return isinstance(first_item(X), Tree)

    def check(self, owner: Any, X: Any, *, fitting: bool = False, sparse: bool = False) -> Any:
        return _parsed(as_items(owner, X), "auto")

    def validate(self, X: Any, dataset: Dataset) -> np.ndarray:
        return _parsed(as_items(dataset, X), dataset.notation)

    def made_up(self, X: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        labels, size = [label for tree in X for label in tree.labels], median_length(tree.labels for tree in X)

        def make() -> Tree:
            roots: list[Tree] = []
            for number, at in enumerate(rng.integers(len(labels), size=size), 1):
                first = 0 if number == size else max(0, len(roots) - int(rng.integers(3)))
                roots[first:] = [Tree.node(labels[at], roots[first:])]
            return roots[0]

        return unseen(make, X, count)

    def sample(self, sides: Ints, rng: np.random.Generator) -> np.ndarray:
        leaves = [rng.choice(list("abcd"[side : side + 3]), rng.integers(2, 7)).tolist() for side in sides]
        leaves[-2:] = [[], list("xyé")]
        return np.fromiter((Tree.node("r", list(map(Tree.node, labels))) for labels in leaves), dtype=object)

    def finds(self, offer: Offer) -> bool:
        if offer.chosen is None:
            return _repeated_trees(offer) is not None
        if offer.dataset.notation != "auto" or offer.table.format in _TREE_FORMATS:
            return True
        if 0.1 < (share := _share_of_trees(offer.chosen)) <= 0.5:
            offer.table.notify(
                f"column {quoted(offer.chosen.name)} is read as strings, though some look like trees. "
                "Set kind if wrong."
            )
        return share > 0.5

    def layout(self, offer: Offer) -> Layout:
        offer.chosen = offer.chosen or _repeated_trees(offer)
        return super().layout(offer).changed(details={"notation": offer.dataset.notation})

    def read(self, table: Table, layout: Layout) -> np.ndarray:
        return np.fromiter(_trees(table, items_in(table, layout), **layout.details), dtype=object)


def _repeated_trees(offer: Offer) -> Column | None:
    """Trees are no categories, however often they repeat."""
    return lone if (lone := offer.lone) and _share_of_trees(lone) > 0.5 else None


def _share_of_trees(column: Column) -> float:
    # A lone residue, such as Man, is as much a word as a glycan.
    texts = [text for text in column.texts() if text and not LONE_RESIDUE.fullmatch(text)][:CELLS_TO_JUDGE]
    return sum(map(looks_like_tree, texts)) / max(len(texts), 1)


def _trees(table: Table, column: Column, notation: Notation = "auto", verbatim: bool = False) -> list[Tree]:
    """With `verbatim`, labels stay as they are written. Models of format 1 were fitted on such trees."""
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


def _parsed(items: np.ndarray, notation: Notation) -> np.ndarray:
    for index, item in enumerate(items):
        try:
            items[index] = item if isinstance(item, Tree) else parse_tree(item, notation)
        except InputError as error:
            raise InputError(f"Item {index}: {error}") from None
    return items
