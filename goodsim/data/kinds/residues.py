"""Which strings are biological sequences, and the one spelling that those are read in."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import Any, Literal

Residues = Literal["bases", "amino acids"]
LetterCase = Literal["upper", "lower"]

_NO_GAPS = str.maketrans("", "", "-.~")
_AS_DNA = str.maketrans("Uu", "Tt")
_ITEMS_TO_JUDGE, _LETTERS_TO_JUDGE = 200, 500
#: A few short words, such as CAT and TAG, may be spelt in residues by chance. Long or many ones are not.
_LONG, _MANY_LETTERS, _LONGER_THAN_WORDS = 8, 200, 25
# With selenocysteine, U, and the unknown X. In prose, a tenth of the letters are B, J or O.
_AMINO_ACIDS = "ACDEFGHIKLMNPQRSTUVWXY"


def spelling_of(items: Sequence[Any], *, match_case: bool) -> dict[str, Any]:
    """The arguments of `respelled` that these training items call for. With `match_case`, mixed case stays."""
    if not (residues := residues_in(items)):
        return {"residues": None, "letter_case": None}
    text = "".join(item for item in items if isinstance(item, str))
    case = "lower" if text.islower() else None if match_case and not text.isupper() else "upper"
    return {"residues": residues, "letter_case": case}


def respelled(item: Any, residues: Residues | None = None, letter_case: LetterCase | None = None) -> Any:
    """Gaps and a final stop sign are no residues. Among bases, U is T."""
    if not isinstance(item, str):
        return item
    if letter_case:
        item = item.upper() if letter_case == "upper" else item.lower()
    if residues:
        item = item.translate(_NO_GAPS).rstrip("*")
    return item.translate(_AS_DNA) if residues == "bases" else item


def residues_in(items: Sequence[Any]) -> Residues | None:
    """None for ordinary text."""
    sample = items[:: 1 + len(items) // _ITEMS_TO_JUDGE]
    if not all(isinstance(item, str) for item in sample):
        return None
    if not (texts := {item.translate(_NO_GAPS).replace("*", "")[:_LETTERS_TO_JUDGE] for item in sample} - {""}):
        return None
    joined, length = "".join(texts), median(map(len, texts))
    if length < _LONG and len(joined) < _MANY_LETTERS:
        return None
    counts = Counter(joined.upper())

    def share(letters: str) -> float:
        return sum(counts[letter] for letter in letters) / counts.total()

    if share("ACGTUN") > 0.9 and share("ACGTUNRYSWKMBDHVX") > 0.97:
        n_mixed = sum("T" in text and "U" in text for text in map(str.upper, texts))  # as in "taunt"
        return "bases" if all(map(share, "ACG")) and 10 * n_mixed <= len(texts) else None
    # A code of a few letters, such as H and E for a protein's structure, is no protein.
    if share(_AMINO_ACIDS) <= 0.97 or len(counts) < 8:
        return None
    # Words have more vowels than peptides, and fewer capitals.
    is_peptide = share("AEIOU") < 0.3 and 2 * sum(map(str.isupper, joined)) > len(joined)
    return "amino acids" if is_peptide or length >= _LONGER_THAN_WORDS else None
