"""Ordered labelled trees, stored flat so that no depth can overflow the stack."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from goodsim.support.errors import InputError, TooLargeError

MAX_NODES = 5_000


@dataclass(frozen=True, repr=False)
class Tree:
    """An ordered tree with labelled nodes. `parse_tree` reads one, and `Tree.node` builds one from its children.

    Attributes
    ----------
    labels : the nodes' labels, in postorder.
    sizes : for each of them, the number of nodes in the subtree that it roots.

    Examples
    --------
    >>> tree = Tree.node("a", [Tree.node("b"), Tree.node("c")])
    >>> tree, tree.labels, tree.sizes
    (Tree('{a{b}{c}}'), ('b', 'c', 'a'), (1, 1, 3))

    References
    ----------
    Zhang and Shasha, "Simple fast algorithms for the editing distance between trees and related problems", 1989.
    """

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


class TreeBuilder:
    """For the readers of all notations: walks through a tree's text, and collects its nodes in postorder."""

    def __init__(self, text: str, notation: str, verbatim: bool) -> None:
        self.text, self.notation, self.verbatim, self.position = text, notation, verbatim, 0
        self.labels: list[str] = []
        self.sizes: list[int] = []
        #: The choices that reading made, for a notice.
        self.remarks: set[str] = set()

    @property
    def count(self) -> int:
        return len(self.sizes)

    def add(self, label: str, first_descendant: int) -> None:
        if self.count == MAX_NODES:
            raise TooLargeError(f"The tree {self.text[:40]!r} has over {MAX_NODES} nodes. Prune or split it.")
        self.labels.append(label)
        self.sizes.append(self.count - first_descendant + 1)

    def tokens(self, pattern: re.Pattern[str]) -> Iterator[tuple[str, str]]:
        """Each token's kind (its group's name) and text."""
        while self.position < len(self.text):
            if not (match := pattern.match(self.text, self.position)):
                raise self.fault(f"{self.text[self.position]!r} is out of place")
            if match.lastgroup:
                yield match.lastgroup, match[match.lastgroup]
            self.position = match.end()

    def fault(self, cause: str) -> InputError:
        place = f"{self.text[:60]!r}, character {min(self.position + 1, len(self.text))}"
        return InputError(f"The tree {place}: {cause}. Mend it, or name another notation than {self.notation}.")

    def finished(self) -> Tree:
        if not self.sizes or self.sizes[-1] != self.count:
            raise self.fault("it does not have exactly one root")
        return Tree(tuple(self.labels), tuple(self.sizes))
