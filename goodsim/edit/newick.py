"""Trees in Newick notation.

The field's parsers do not fit. DendroPy and `newick` recurse, and so fail on deep trees. Biopython misreads in silence:
it takes `(a,b)(c);` for three leaves, and the leaf `x y` for `y`.
"""

import re

from goodsim.edit.trees import TreeBuilder

#: Comments may nest; three levels are followed.
COMMENT = r"\[(?:[^\[\]]++|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])*+\]"
QUOTED = r"'(?:[^']++|'')*+'"
#: Blanks, comments and branch lengths are tokens of no kind.
TOKEN = re.compile(
    rf"\s+|{COMMENT}|:(?:\s|{COMMENT})*+[-+\d.eE]+|(?P<mark>[(),;])|(?P<quoted>{QUOTED})|(?P<name>[^(),;:'\[\]\n]+)"
)
_NUMBER = r"-?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?%?"
# Programs that run several tests write 95.2/0.99/100, with a gap where a test has no value. ASTRAL writes '[q1=0.9]'.
_SUPPORT = re.compile(rf"(?=.*\d)(?:{_NUMBER}|[-*]|NA)?(?:/(?:{_NUMBER}|[-*]|NA)?)*+|'\[\w+=.*\]'")


def read_newick(tree: TreeBuilder) -> None:
    """Branch lengths, comments and support values are not labels, and are passed over."""
    opened: list[int] = []
    label, start, has_ended = None, 0, False
    for kind, text in tree.tokens(TOKEN):
        if has_ended:
            raise tree.fault("text follows the ;")
        if kind != "mark":
            if label is not None:
                raise tree.fault("a node has two labels")
            label = text.strip()
            if label.startswith('"') and label.count('"') == 1 and not tree.verbatim:
                raise tree.fault("double quotes do not enclose a label in Newick; single ones do")
        elif text == "(":
            if label is not None or start != tree.count:
                raise tree.fault("a comma is missing before (")
            opened.append(start)
        elif text == ";":
            has_ended = True
        elif opened:
            tree.add(label or "", start)
            label, start = None, opened.pop() if text == ")" else tree.count
        else:
            raise tree.fault(f"a {text} stands outside all parentheses")
    if opened:
        raise tree.fault("a ( is never closed")
    tree.add(label or "", start)
    if not tree.verbatim:
        _drop_support_values(tree)
    tree.labels = [unquoted(label) for label in tree.labels]


def unquoted(label: str) -> str:
    return label[1:-1].replace("''", "'") if label.startswith("'") else label


def _drop_support_values(tree: TreeBuilder) -> None:
    if all(map(str.isdecimal, tree.labels)):  # leaves and root too, so numbers are this tree's names
        return
    for node, (label, size) in enumerate(zip(tree.labels, tree.sizes, strict=True)):
        if size > 1 and _SUPPORT.fullmatch(label):
            tree.labels[node] = ""
            tree.remarks.add(
                "numbers on inner nodes were taken for support values, and left out. To keep one, quote it: '95'"
            )
