"""Ordered labelled trees, stored flat so that no depth can overflow the stack."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class Tree:
    """Nodes in postorder: each has a label, and the size of the subtree that it roots. `parse_tree` reads one."""

    labels: tuple[str, ...]
    sizes: tuple[int, ...]

    @classmethod
    def node(cls, label: str, children: Iterable["Tree"] = ()) -> "Tree":
        labels: list[str] = []
        sizes: list[int] = []
        for child in children:
            labels += child.labels
            sizes += child.sizes
        return cls((*labels, unicodedata.normalize("NFC", label)), (*sizes, len(sizes) + 1))

    def __str__(self) -> str:
        """Bracket notation, such as {a{b}{c}}."""
        openings: list[list[str]] = [[] for _ in self.labels]
        for node, (label, size) in enumerate(zip(self.labels, self.sizes, strict=True)):
            openings[node - size + 1].append("{" + label.replace("\\", "\\\\").replace("{", "\\{").replace("}", "\\}"))
        return "".join("".join(reversed(opened)) + "}" for opened in openings)

    def __repr__(self) -> str:
        return f"Tree({str(self)!r})"
