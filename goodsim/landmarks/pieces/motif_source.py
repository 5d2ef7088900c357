"""Propose pieces of strings and token lists: exact n-grams that fit the residuals, and mutants of good pieces.

A key is a string with a letter for each symbol or choice of symbols, and a mark at either end for an anchor.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from goodsim.landmarks.pieces.motifs import Motif
from goodsim.landmarks.pieces.myers import piece_distances
from goodsim.landmarks.pieces.source import edit_reaches
from goodsim.landmarks.pieces.strands import COMPLEMENTS
from goodsim.landmarks.weights import WeightFit
from goodsim.support.arrays import Floats, Ints
from goodsim.support.memory import require_memory

_START, _END = _MARKS = "\0\1"
_LONGEST, _LONGEST_GRAM, _LEAST_SUPPORT, _BYTES_A_SYMBOL = 16, 8, 3, 150
_N_GRAMS, _N_MUTANTS, _N_PARTNERS, _N_MERGED, _MOST_CHOICES = 128, 256, 600, 128, 4


class MotifSource:
    def __init__(self, items: Sequence[Any], both_strands: bool, rng: np.random.Generator) -> None:
        self.rng, self.both_strands = rng, both_strands
        self.are_strings = all(isinstance(item, str) for item in items)
        self.alphabet = list(dict.fromkeys(chain(chain.from_iterable(items), COMPLEMENTS if both_strands else ())))
        letters = {symbol: chr(number) for number, symbol in enumerate(self.alphabet, len(_MARKS))}
        pairs = COMPLEMENTS.items() if both_strands else ()
        self.turning = str.maketrans({_START: _END, _END: _START} | {letters[a]: letters[b] for a, b in pairs})
        #: The symbols' letters for each letter of a choice, and the reverse.
        self.members: dict[int, str] = {}
        self.choices: dict[str, str] = {}
        rows = ["".join(map(letters.__getitem__, item)) for item in items]
        self.symbols, self.starts = _numbers("".join(rows)), np.cumsum([0, *map(len, rows)])
        marked = [_START + row + _END for row in rows]
        marked = [row + self._turned(row) for row in marked] if both_strands else marked
        self.text = "".join(marked)
        self.presence, self.places = _grams(_numbers(self.text), np.repeat(range(len(rows)), list(map(len, marked))))

    def propose(self, fit: WeightFit, parents: Sequence[str]) -> list[str]:
        # What each n-gram would gain, if it resembled no piece of the model.
        mass = self.presence @ fit.curvatures
        spread = np.maximum(mass - mass**2 / fit.curvatures.sum(), 0)
        gains = ((self.presence @ fit.residuals) ** 2).sum(axis=1) / (spread + fit.penalty)
        best = np.argsort(-gains, kind="stable")[:_N_PARTNERS]
        grams = [self.text[start:end] for start, end in self.places[best].tolist()]
        keys = grams[: _N_GRAMS * (1 + self.both_strands)] + self._merged(parents, grams)
        if parents:
            draws = self.rng.random((_N_MUTANTS, 4)).tolist()
            keys += [self._mutant(parents[int(u * len(parents))], *v) for u, *v in draws]
        keys = [key for key in keys if 0 < len(key.strip(_MARKS)) <= _LONGEST]
        return [min(key, self._turned(key)) for key in keys] if self.both_strands else keys

    def _merged(self, parents: Sequence[str], grams: list[str]) -> list[str]:
        """Parents that also accept the symbol of a partner, which differs from them in that one place."""
        open_places = defaultdict(list)
        for key in parents:
            for at in range(key[0] == _START, len(key) - (key[-1] == _END)):
                open_places[key[:at], key[at + 1 :]].append(key[at])
        merged = [
            (key[:at], letter + key[at], key[at + 1 :])
            for key in chain(parents, grams)
            for at in range(key[0] == _START, len(key) - (key[-1] == _END))
            for letter in open_places.get((key[:at], key[at + 1 :]), ())
            if letter != key[at]
        ]
        drawn = (merged[at] for at in self.rng.permutation(len(merged))[:_N_MERGED])
        return [before + self._either(letters) + after for before, letters, after in drawn]

    def _either(self, letters: str) -> str:
        """The letter that accepts all of these, or the first if they are too many."""
        members = "".join(sorted(set(letters.translate(self.members))))
        if not 1 < len(members) <= _MOST_CHOICES:
            return letters[0]
        if members not in self.choices:
            letter = self.choices[members] = chr(len(_MARKS) + len(self.alphabet) + len(self.choices))
            self.members[ord(letter)] = members
            self.turning[ord(letter)] = self._either(self._turned(members))
        return self.choices[members]

    def _mutant(self, key: str, move: float, where: float, what: float) -> str:
        """The three numbers are uniform between 0 and 1."""
        body = key.strip(_MARKS)
        head, tail = key[0] * (key[0] == _START), key[-1] * (key[-1] == _END)
        at, symbol = int(where * len(body)), chr(self.symbols[int(what * len(self.symbols))])
        if move < 0.25:
            return self._in_context(key, where, int(what * 5))
        if move < 0.5:
            return head + (symbol + body if where < 0.5 else body + symbol) + tail
        if move < 0.62:
            return head + body[:at] + self._either(body[at] + symbol) + body[at + 1 :] + tail
        if move < 0.75:
            return head + body[:at] + symbol + body[at + 1 :] + tail
        if move < 0.85:
            return key[1:] if where < 0.5 else key[:-1]
        if move < 0.9:
            return head + body[:at] + body[at + 1 :] + tail
        if move < 0.95:
            return head + body[:at] + symbol + body[at:] + tail
        return _START + body + tail if where < 0.5 else head + body + _END

    def _in_context(self, key: str, where: float, before: int) -> str:
        """The piece with four more symbols of some item that holds it."""
        at = self.text.find(key, int(where * len(self.text)))
        if at < 0:
            return key
        start = max(at - before, self.text.rfind(_START, 0, at + 1))
        return self.text[start : min(at + len(key) + 4 - before, self.text.find(_END, at) + 1)]

    def _turned(self, key: str) -> str:
        return key.translate(self.turning)[::-1]

    def distances(self, keys: Sequence[str]) -> Ints:
        sought = [*keys, *map(self._turned, keys)] if self.both_strands else keys
        bodies = [key.strip(_MARKS) for key in sought]
        anchors = np.array([(key[0] == _START, key[-1] == _END) for key in sought]).T
        lengths = np.array(list(map(len, bodies)))
        letters = "".join(bodies)
        sizes = np.array([1] * (len(_MARKS) + len(self.alphabet)) + list(map(len, self.choices)))
        accepted, n_choices = _numbers(letters.translate(self.members)), sizes[_numbers(letters)]
        found = piece_distances(accepted, lengths, self.symbols, self.starts, anchors[0], anchors[1], n_choices)
        return np.ascontiguousarray(np.minimum(found[: len(keys)], found[-len(keys) :]))

    def reaches(self, keys: Sequence[str], distances: Ints) -> tuple[Ints, Floats]:
        return edit_reaches([len(key.strip(_MARKS)) for key in keys], distances)

    def cost(self, key: str) -> float:
        """One for each further symbol that a place accepts. Among so many choices, some fit by chance."""
        return len(key.translate(self.members)) - len(key)

    def piece(self, key: str, reach: float) -> Motif:
        places = (_numbers(letter.translate(self.members)) - len(_MARKS) for letter in key.strip(_MARKS))
        choices = tuple(tuple(sorted((self.alphabet[at] for at in place), key=str)) for place in places)
        symbols = [place[0] for place in choices]
        content = "".join(symbols) if self.are_strings else tuple(symbols)
        return Motif(content, reach, key[0] == _START, key[-1] == _END, choices, self.both_strands)


def _numbers(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _grams(text: Ints, owners: Ints) -> tuple[Any, Ints]:
    """A 0/1 matrix of the n-grams that several items hold × the items, and a start and an end in `text` for each."""
    require_memory(_BYTES_A_SYMBOL * len(text), f"Indexing {len(text)} symbols", "Use shorter sequences.")
    base, places, ids = int(text.max()) + 1, np.arange(len(text)), np.zeros(len(text), np.int64)
    blocks, spans = [], []
    for length in range(1, _LONGEST_GRAM + 1):
        grams = ids * base + text[places + length - 1]
        _, first, ids = np.unique(grams, return_index=True, return_inverse=True)
        holds = sparse.csr_array((np.ones(len(ids), bool), (ids, owners[places])), (len(first), owners[-1] + 1))
        is_common = np.diff(holds.indptr) >= min(_LEAST_SUPPORT, 1 + owners[-1] // 4)
        blocks.append(holds[is_common])
        spans.append(places[first[is_common], None] + [0, length])
        goes_on = is_common[ids] & (text[places + length - 1] != ord(_END))
        places, ids = places[goes_on], ids[goes_on]
    return sparse.vstack(blocks, format="csr", dtype=np.float32), np.vstack(spans)
