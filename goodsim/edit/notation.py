"""Read trees in bracket, Newick and IUPAC-condensed notation, without recursion."""

import re
import unicodedata
from collections.abc import Iterator

from goodsim.edit.trees import Tree
from goodsim.support.errors import InputError, TooLargeError

MAX_NODES = 5_000
NOTATIONS = ("auto", "bracket", "newick", "iupac")


def parse_tree(text: str, notation: str = "auto") -> Tree:
    """`{a{b}{c}}` (bracket), `(b,c)a;` (Newick) or `Gal(b1-4)[Fuc(a1-3)]GlcNAc` (IUPAC-condensed).

    "auto" takes text that starts with `{` as bracket notation, text that starts with `(` or ends with `;` as Newick,
    and any other as IUPAC.
    """
    if notation not in NOTATIONS:
        raise InputError(f'The tree notation "{notation}" is unknown. Choose from {", ".join(NOTATIONS)}.')
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"{text!r} is not a tree. Write at least one node.")
    text = unicodedata.normalize("NFC", text.strip())
    if notation == "auto":
        notation = "bracket" if text[0] == "{" else "newick" if text[0] == "(" or text[-1] == ";" else "iupac"
    builder = _Builder(text, notation)
    {"bracket": _read_bracket, "newick": _read_newick, "iupac": _read_iupac}[notation](builder)
    if not builder.sizes or builder.sizes[-1] != len(builder.sizes):
        raise builder.fault("it does not have exactly one root")
    return Tree(tuple(builder.labels), tuple(builder.sizes))


class _Builder:
    """Collects nodes in postorder."""

    def __init__(self, text: str, notation: str) -> None:
        self.text, self.notation, self.position = text, notation, 0
        self.labels: list[str] = []
        self.sizes: list[int] = []

    @property
    def count(self) -> int:
        return len(self.sizes)

    def add(self, label: str, first_descendant: int) -> None:
        if self.count == MAX_NODES:
            raise TooLargeError(f"The tree {self.text[:40]!r} has over {MAX_NODES} nodes. Prune or split it.")
        self.labels.append(label)
        self.sizes.append(self.count - first_descendant + 1)

    def tokens(self, pattern: str) -> Iterator[tuple[str, str]]:
        """Each token's kind (its group's name) and text."""
        reader = re.compile(pattern, re.DOTALL)
        while self.position < len(self.text):
            if not (match := reader.match(self.text, self.position)):
                raise self.fault(f"{self.text[self.position]!r} is out of place")
            if match.lastgroup:
                yield match.lastgroup, match[match.lastgroup]
            self.position = match.end()

    def fault(self, cause: str) -> InputError:
        place = f"{self.text[:60]!r}, character {min(self.position + 1, len(self.text))}"
        return InputError(f"The tree {place}: {cause}. Mend it, or name another notation than {self.notation}.")


def _read_bracket(tree: _Builder) -> None:
    opened: list[tuple[str, int]] = []
    for kind, text in tree.tokens(r"\{(?P<open>(?:\\.|[^{}\\])*)|(?P<close>\})|\s+"):
        if kind == "open":
            opened.append((re.sub(r"\\(.)", r"\1", text.strip(), flags=re.DOTALL), tree.count))
        elif opened:
            tree.add(*opened.pop())
        else:
            raise tree.fault("a } closes nothing")
    if opened:
        raise tree.fault("a { is never closed")


def _read_newick(tree: _Builder) -> None:
    """Branch lengths and comments are not labels, and are passed over."""
    pattern = r"\s+|\[[^\]]*\]|:\s*[-+\d.eE]+|(?P<mark>[(),;])|'(?P<quoted>(?:[^']|'')*)'|(?P<name>[^(),;:'\[\]]+)"
    opened: list[int] = []
    label, start = None, 0
    for kind, text in tree.tokens(pattern):
        if kind != "mark":
            if label is not None:
                raise tree.fault("a node has two labels")
            label = text.replace("''", "'") if kind == "quoted" else text.strip()
        elif text == "(":
            if label is not None or start != tree.count:
                raise tree.fault("a comma is missing before (")
            opened.append(start)
        elif text == ";":
            if tree.position + 1 < len(tree.text):
                raise tree.fault("text follows the ;")
        elif opened:
            tree.add(label or "", start)
            label, start = None, opened.pop() if text == ")" else tree.count
        else:
            raise tree.fault(f"a {text} stands outside all parentheses")
    if opened:
        raise tree.fault("a ( is never closed")
    tree.add(label or "", start)


def _read_iupac(tree: _Builder) -> None:
    """Residues and linkages are both nodes. The root is written last, so the text is already in postorder."""
    starts = [0]  # where each open chain began
    pattern = r"\s+|(?P<open>\[)|(?P<close>\])|\((?P<link>[^()\[\]]*)(?:\)|$)|(?P<residue>[^()\[\]]+)"
    for kind, text in tree.tokens(pattern):
        if kind == "open":
            starts.append(tree.count)
        elif kind != "close":
            tree.add(text.strip(), starts[-1])
        elif len(starts) == 1 or starts.pop() == tree.count:
            raise tree.fault("a ] closes no branch")
    if len(starts) > 1:
        raise tree.fault("a [ is never closed")
