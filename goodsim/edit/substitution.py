"""Substitution matrices: the standard ones from Biopython, the user's own, and those made from learned costs."""

import numbers
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from Bio.Align import substitution_matrices

from goodsim.edit.corpus import Corpus, Symbol, normalised
from goodsim.edit.costs import require_room_for_costs
from goodsim.support.arrays import Floats, Ints
from goodsim.support.errors import InputError

_NUCLEOTIDES = set("ACGTRYSWKMBDHVN")
_MEAN, _SPREAD = -1, 2  # about those of BLOSUM62, so that the usual gap costs suit learned scores too


class Scheme(NamedTuple):
    """A matrix, and the costs of a gap's first and further symbols that usually go with it."""

    matrix: Any
    gaps: tuple[float, float]


FOR_BASES = Scheme("NUC.4.4", (16, 4))
FOR_PROTEINS = Scheme("BLOSUM62", (11, 1))
FOR_TEXT = Scheme((2, -1), (2, 1))


def scheme_for(corpus: Corpus) -> Scheme:
    """By the shares of the letters. In prose, a tenth are J, O or U, which proteins hardly ever hold."""
    counts: Counter[str] = Counter()
    for symbol, count in zip(corpus.alphabet, np.bincount(corpus.symbols, minlength=corpus.width)[1:], strict=True):
        if (letter := str(symbol).upper()) not in ("-", ".", "*", "X", "B", "Z"):  # gaps, stops and ambiguous residues
            counts[letter] += int(count)
    if sum(counts[base] for base in "ACGTUN") > 0.9 * counts.total():
        return FOR_BASES
    residues = [counts[residue] for residue in "ACDEFGHIKLMNPQRSTVWY" if counts[residue]]
    # A code of a few letters, such as L and R for moves, is no protein.
    return FOR_PROTEINS if len(residues) >= 8 and sum(residues) > 0.97 * counts.total() else FOR_TEXT


def read_matrix(given: Any) -> tuple[list[Symbol], Floats]:
    """The alphabet and scores of a standard matrix's name, a Biopython matrix, or a dict from pairs of symbols."""
    if isinstance(given, str):
        names = substitution_matrices.load()
        if given.upper() not in names:
            raise InputError(f"Alignment: matrix={given!r} is unknown. Give your own, or one of {', '.join(names)}.")
        given = substitution_matrices.load(given.upper())
    if isinstance(given, substitution_matrices.Array):
        given = dict(given.items())
    if not (isinstance(given, Mapping) and given):
        raise InputError(
            f"Alignment: matrix={given!r:.60} is not allowed. Give a name such as 'BLOSUM62', two scores "
            "(match, mismatch), a Biopython matrix, a dict such as {('A', 'C'): -1, …}, or goodsim.GESL()."
        )
    pairs = dict(_entry(pair, score) for pair, score in given.items())
    alphabet = list(dict.fromkeys(symbol for pair in pairs for symbol in pair))
    scores = np.array([[pairs.get((a, b), pairs.get((b, a), np.nan)) for b in alphabet] for a in alphabet])
    for a, b in np.argwhere(np.isnan(scores))[:1]:
        raise InputError(f"Alignment: the matrix has no score for {(alphabet[a], alphabet[b])}. Add it.")
    return alphabet, scores


def scores_from_costs(costs: Floats) -> Floats:
    """Whole scores that fall as the costs of substitution rise. `costs` is laid out like GESL's."""
    inner = costs[1:, 1:]
    return np.rint(_MEAN - _SPREAD * (inner - inner.mean()) / (inner.std() or 1)) if inner.size else inner


def match_or_mismatch(width: int, match: float, mismatch: float) -> Floats:
    require_room_for_costs(width)
    return np.where(np.eye(width, dtype=bool), float(match), float(mismatch))


def places_in(alphabet: Sequence[Symbol], symbols: Sequence[Symbol]) -> Ints:
    """Each symbol's index, or −1. One that the alphabet lacks is tried in the other case, and RNA's U as T."""
    places: dict[Symbol, int] = {symbol: place for place, symbol in enumerate(alphabet)}
    if "T" in places and places.keys() <= _NUCLEOTIDES:
        places["U"] = places["T"]
    places = {symbol.swapcase(): place for symbol, place in places.items() if isinstance(symbol, str)} | places
    return np.array([places.get(symbol, -1) for symbol in symbols], dtype=np.intp)


def scores_among(symbols: Sequence[Symbol], alphabet: Sequence[Symbol], scores: Floats) -> Floats:
    """The matrix of these symbols. One outside the alphabet stands for any: it gets mean scores, rounded down."""
    require_room_for_costs(len(symbols))
    wider = np.pad(scores, (0, 1), mode="mean")
    if not (scores % 1).any():
        wider = np.floor(wider + 1e-9)
    places = places_in(alphabet, symbols)
    return wider[np.ix_(places, places)]


def is_score(value: Any) -> bool:
    return isinstance(value, numbers.Real) and bool(np.isfinite(float(value)))


def _entry(pair: Any, score: Any) -> tuple[tuple[Symbol, Symbol], float]:
    is_pair = isinstance(pair, str | tuple) and len(pair) == 2
    if not (is_pair and all(isinstance(symbol, str | numbers.Integral) for symbol in pair) and is_score(score)):
        raise InputError(
            f"Alignment: the matrix holds {pair!r}: {score!r:.40}. "
            "Give two symbols and a finite number, such as ('A', 'C'): -1 or 'AC': -1."
        )
    return (normalised(pair[0]), normalised(pair[1])), float(score)
