"""Misspellings, records that name the same thing, and the melodies of tune families."""

import gzip
import json
import re
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from goodsim.edit.trees import Tree

_PLAIN = re.compile(r"[a-z]+")


def misspellings(table: Path, n_common: int = 50_000) -> tuple[list[tuple[str | None, str]], None]:
    """codespell's pairs of plain letters with one right word. wordfreq's commonest English words join the list."""
    from wordfreq import top_n_list

    lines = (line.partition("->")[::2] for line in table.read_text(encoding="utf-8").splitlines())
    right = {wrong: word for wrong, word in lines if _PLAIN.fullmatch(wrong) and _PLAIN.fullmatch(word)}
    common = [word for word in top_n_list("en", n_common) if _PLAIN.fullmatch(word) and word not in right]
    return [*right.items(), *((None, word) for word in common)], None


def keyed_records(table: Path) -> tuple[list[str], list[str]]:
    """The distinct texts of SecondString's lines of a source, a key and a text. Runs of blanks become one."""
    lines = (line.split("\t") for line in table.read_text(encoding="utf-8").splitlines() if line.strip())
    records = dict.fromkeys((" ".join(text.split()), key) for _, key, text in lines)
    return [text for text, _ in records], [key for _, key in records]


def melody_strings(songs: Path) -> tuple[list[str], list[str]]:
    """Each note's degree in the scale, from 1 to 7."""
    found = _songs(songs)
    return ["".join(map(str, notes["scaledegree"])) for notes, _ in found], [family for _, family in found]


def melody_trees(songs: Path) -> tuple[list[Tree], list[str]]:
    """Phrases hold bars, which hold beats, which hold the degrees, in the manner of Rizo's metrical trees (2010)."""
    found = _songs(songs)
    return [_metrical(notes) for notes, _ in found], [family for _, family in found]


def _songs(path: Path) -> list[tuple[dict[str, Any], str]]:
    songs = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    return [(song["features"], song["tunefamily"]) for song in songs]


def _metrical(notes: dict[str, Any]) -> Tree:
    """In free metre a note has no beat, and a phrase is one bar with a beat for each note."""
    beats = np.array(notes["beat"], dtype=float)
    bars = np.append(0, np.cumsum(np.diff(beats) <= 0))
    places = zip(notes["phrase_ix"], bars, np.where(np.isnan(beats), np.arange(len(beats)), beats // 1), strict=True)
    return _nested("song", ["phrase", "bar", "beat"], list(zip(places, notes["scaledegree"], strict=True)))


def _nested(label: str, levels: list[str], notes: list[tuple[tuple[Any, ...], int]]) -> Tree:
    """A part with one note is that note."""
    if len(notes) == 1 or not levels:
        leaves = [Tree.node(str(degree)) for _, degree in notes]
        return leaves[0] if len(leaves) == 1 else Tree.node(label, leaves)
    parts = groupby(notes, key=lambda note: note[0][-len(levels)])
    return Tree.node(label, [_nested(levels[0], levels[1:], list(part)) for _, part in parts])
