"""Glycans in the IUPAC notations, condensed and extended, and the names of the other notations.

The field's parsers build molecules from a fixed list of residues. Here any residue is a label.
"""

import re

from goodsim.edit.trees import TreeBuilder

_SUGAR = "(?:Glc|Gal|Man|Fuc|Neu|Sia|Xyl|Rha|Ara|Rib|Fru|Ido|Gul|All|Alt|Tal|Qui|Lyx|Api|Kd[no]|Mur|Hex|Hep)"
_DASH = "[-‐‑–—−→↔]"
_ANOMER = "(?:alpha|beta|[abαβß?ξ])"
_PLAIN_ANOMERS = {"alpha": "a", "α": "a", "beta": "b", "β": "b", "ß": "b", "ξ": "?"}
# The condensed form leaves out a residue's usual configuration, which is D but for these.
_USUALLY_L = ("Fuc", "Rha", "Ido", "Ara", "Alt", "Api", "Sor", "Col")

#: A residue and the start of its linkage. With no anomer, only a known residue tells it from "pages(1-4)".
LINKED_RESIDUE = re.compile(
    rf"[\w\]] ?\({_ANOMER}[ -]?[\d?] ?(?:{_DASH}|,\d\)[A-Z\[\]])|{_SUGAR}[\w,-]{{0,20}}\(\w?[\d?]{_DASH}"
)
LONE_RESIDUE = re.compile(rf"(?:{_ANOMER}-)?(?:[DL]-)?{_SUGAR}\w{{0,10}}")
_LINK = r"\((?P<link>[^()\[\]]*)(?:\)|$)"
_TOKEN = re.compile(r"\s+|(?P<mark>[\[\]{}])|(?P<residue>[^()\[\]{}]+)|" + _LINK)
_VERBATIM_TOKEN = re.compile(r"\s+|(?P<mark>[\[\]])|(?P<residue>[^()\[\]]+)|" + _LINK)
_LINKAGE = re.compile(rf"({_ANOMER}?)[ -]?([\d?]) ?(?:<?->|{_DASH}|,(?=\d$)) ?(.*)")
_IS_EXTENDED = re.compile(rf"(?:{_DASH}|[αβ])\([\d?](?:<?->|{_DASH})|{_ANOMER}-[DL]-{_SUGAR}")
_EXTENDED_RESIDUE = re.compile(rf"(?:({_ANOMER})-)?(?:([DL])-)?(.+?)(?:-?([αβ]))?", re.DOTALL)

_LINEAR_CODE = r"(?:[AG]N|N[NJ]|[ABEFGHIKLMNOPQRUWX])[\^'~]?(?:\[\w{1,9}\])?"
_OTHER_NOTATIONS = {
    "WURCS": r"WURCS=",
    "GlycoCT": r"RES(?:\s|\\n)+1b:",
    "KCF": r"ENTRY\s.{0,40}Glycan",
    "LINUCS": r"\[\w*\]\[[^\]]+\]\{",
    "GlycoWorkbench": r"(?:freeEnd|redEnd)--",
    "LinearCode": rf"\(?(?:{_LINEAR_CODE}[ab?][\d?][\d/]*+[()]*+)++{_LINEAR_CODE}[ab?]?(?:[;:#].*)?$",
    "GLYCAM": rf"\[?[DL]{_SUGAR}[\w\[\],]{{0,20}}[ab]\d-",
    "IUPAC-short or CFG": rf"\S{{0,20}}?{_SUGAR}\w{{0,10}}[abαβ?][\d?](?:(?:{_DASH}|,)[\d?]|[()\[\]]*+{_SUGAR})",
}


def other_glycan_notation(text: str) -> str | None:
    if LINKED_RESIDUE.search(text) and not text.startswith("[]"):
        return None
    return next((name for name, pattern in _OTHER_NOTATIONS.items() if re.match(pattern, text)), None)


def read_iupac(tree: TreeBuilder) -> None:
    """Residues and linkages are both nodes. The root is written last, so the text is already in postorder."""
    starts = [0]  # where each open chain began
    closers: list[str] = []
    is_extended, anomer = bool(_IS_EXTENDED.search(tree.text)), ""
    for kind, text in tree.tokens(_VERBATIM_TOKEN if tree.verbatim else _TOKEN):
        if tree.verbatim and kind != "mark":
            tree.add(text.strip(), starts[-1])
        elif kind == "link":
            if anomer:  # the extended form writes it on the residue
                tree.labels[-1] = tree.labels[-1].removeprefix(f"{anomer}-")
            tree.add(_plain_linkage(anomer + text.strip()), starts[-1])
            anomer = ""
        elif kind == "residue":
            anomer, residue = _condensed(text) if is_extended else ("", text.strip())
            if residue:
                tree.add(f"{anomer}-{residue}" if anomer else residue, starts[-1])
        elif text in "[{":
            if text == "{" and (closers or starts[0] != tree.count):
                raise tree.fault("a floating part, in { }, must come before the rest")
            starts.append(tree.count)
            closers.append("]" if text == "[" else "}")
        elif not closers or closers.pop() != text or starts.pop() == tree.count:
            raise tree.fault(f"a {text} closes no branch")
        elif text == "}":
            tree.add("floating", starts[0])
            starts[0] = tree.count
    if closers:
        raise tree.fault("a [ is never closed" if closers[-1] == "]" else "a floating part's { is never closed")
    if 0 < starts[0] < tree.count == starts[0] + tree.sizes[-1]:
        tree.sizes[-1] = tree.count
        tree.remarks.add('each floating part, in { }, hangs from the root by a node named "floating"')
    elif starts[0]:
        raise tree.fault("no whole glycan follows the floating part")


def _plain_linkage(text: str) -> str:
    """b1-4 for β1→4."""
    if not (match := _LINKAGE.fullmatch(text)) or (not match[1] and "," in text):
        return _PLAIN_ANOMERS.get(text[:1], text[:1]) + text[1:]
    return f"{_PLAIN_ANOMERS.get(match[1], match[1])}{match[2]}-{match[3]}"


def _condensed(residue: str) -> tuple[str, str]:
    """The anomer and the name: b and GlcNAc for -β-D-GlcpNAc-."""
    if not (match := _EXTENDED_RESIDUE.fullmatch(re.sub(_DASH, "-", residue).strip().strip("- "))):
        return "", ""
    anomer, configuration = match[1] or match[4] or "", match[2]
    name = re.sub(r"([A-Z][a-z]{2})p", r"\1", match[3], count=1)  # a ring is a pyranose unless it is marked
    if configuration and (configuration == "L") != name.startswith(_USUALLY_L):
        name = f"{configuration}-{name}"
    return _PLAIN_ANOMERS.get(anomer, anomer), name
