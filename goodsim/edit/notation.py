"""Read a tree in bracket, Newick or IUPAC notation, without recursion."""

import re
import unicodedata

from goodsim.edit.iupac import LINKED_RESIDUE, other_glycan_notation, read_iupac
from goodsim.edit.newick import COMMENT, read_newick
from goodsim.edit.trees import Tree, TreeBuilder
from goodsim.support.errors import InputError

NOTATIONS = ("auto", "bracket", "newick", "iupac")
_BRACKET_TOKEN = re.compile(r"\{(?P<open>(?:\\.|[^{}\\])*+)|(?P<close>\})|\s+", re.DOTALL)
_BRACKET = re.compile(r"\{.*\}", re.DOTALL)
_OPENS_AS_NEWICK = rf"(?:\s|{COMMENT})*+\("
# With no ; at the end, a dash marks a chemical name, such as (2R,3S)-tartrate.
_NEWICK = re.compile(rf"{_OPENS_AS_NEWICK}(?:.*;(?:\s*\[[^;]*\])?|(?=.*,).*\)(?!-)[^()\s]*)", re.DOTALL)
_NAMED_NEWICK = re.compile(r"[\w.-]++\s++\((?=.*,).*\)[^();]*+;")
_LISP = re.compile(r"\(\s*+\(?[\w-]++\s*+\(.*\)", re.DOTALL)


def parse_tree(text: str, notation: str = "auto") -> Tree:
    """`{a{b}{c}}` (bracket), `(b,c)a;` (Newick) or `Gal(b1-4)[Fuc(a1-3)]GlcNAc` (IUPAC, condensed or extended).

    "auto" takes text that starts with `{` as bracket notation, and text that starts with `(` or ends with `;` as
    Newick, unless it is plainly a glycan. Any other text is IUPAC.
    """
    return parse_with_remarks(text, notation)[0]


def parse_with_remarks(text: str, notation: str, *, verbatim: bool = False) -> tuple[Tree, set[str]]:
    """The tree, and the choices that reading it made.

    With `verbatim`, no dialect is known: each label stays as it is written, support values too.
    """
    if notation not in NOTATIONS:
        raise InputError(f'The tree notation "{notation}" is unknown. Choose from {", ".join(NOTATIONS)}.')
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"{text!r} is not a tree. Write at least one node.")
    text = unicodedata.normalize("NFC", text.strip())
    if verbatim and notation == "auto":
        notation = "bracket" if text[0] == "{" else "newick" if text[0] == "(" or text[-1] == ";" else "iupac"
    if not verbatim and notation in ("auto", "iupac") and (other := _other_notation(text)):
        raise InputError(
            f"The tree {text[:60]!r} is in {other} notation, which is not read. Convert it to IUPAC-condensed, Newick "
            "or bracket notation."
        )
    builder = TreeBuilder(text, _notation_of(text) if notation == "auto" else notation, verbatim)
    {"bracket": _read_bracket, "newick": read_newick, "iupac": read_iupac}[builder.notation](builder)
    return builder.finished(), builder.remarks


def looks_like_tree(text: str) -> bool:
    """In any known notation, whether or not that is read."""
    is_bracketed = any(shape.fullmatch(text) for shape in (_BRACKET, _NEWICK, _NAMED_NEWICK))
    return is_bracketed or bool(LINKED_RESIDUE.search(text) or _other_notation(text))


def _notation_of(text: str) -> str:
    if _BRACKET.fullmatch(text):
        return "bracket"
    if text[-1] == ";":
        return "bracket" if text[0] == "{" else "newick"
    # A glycan may open with a floating part, {Fuc(a1-?)}, or with a substituent, (6S).
    if LINKED_RESIDUE.search(text) and not _NEWICK.fullmatch(text):
        return "iupac"
    return "bracket" if text[0] == "{" else "newick" if re.match(_OPENS_AS_NEWICK, text) else "iupac"


def _other_notation(text: str) -> str | None:
    if _LISP.fullmatch(text):
        return "Lisp-style (Penn Treebank or pGlyco)"
    return None if _BRACKET.fullmatch(text) or _NEWICK.fullmatch(text) else other_glycan_notation(text)


def _read_bracket(tree: TreeBuilder) -> None:
    opened: list[tuple[str, int]] = []
    for kind, text in tree.tokens(_BRACKET_TOKEN):
        if kind == "open":
            opened.append((re.sub(r"\\(.)", r"\1", text.strip(), flags=re.DOTALL), tree.count))
        elif opened:
            tree.add(*opened.pop())
        else:
            raise tree.fault("a } closes nothing")
    if opened:
        raise tree.fault("a { is never closed")
