"""The English and French word lists of the GESL experiment."""

import unicodedata
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path

import numpy as np

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})


def plain_spellings(words: Iterable[str], count: int) -> list[str]:
    """The first `count` distinct words, lower-cased and without accents, that hold letters only."""
    found: dict[str, None] = {}
    for word in words:
        decomposed = unicodedata.normalize("NFD", word.lower().translate(_LIGATURES))
        plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
        if plain.isalpha():
            found[plain] = None
            if len(found) == count:
                break
    return list(found)


def language_task(by_frequency: Mapping[str, Iterable[str]], per_language: int) -> tuple[np.ndarray, np.ndarray]:
    """The commonest words of each language, less those spelt alike in the top 1.5 × `per_language` of two."""
    pools = {language: plain_spellings(words, per_language * 3 // 2) for language, words in by_frequency.items()}
    words, labels = [], []
    for language, pool in pools.items():
        elsewhere = {word for other, theirs in pools.items() if other != language for word in theirs}
        kept = list(islice((word for word in pool if word not in elsewhere), per_language))
        words += kept
        labels += [language] * len(kept)
    return np.array(words, dtype=object), np.array(labels)


def frequency_lists(per_language: int = 2000, **languages: Path) -> tuple[np.ndarray, np.ndarray]:
    """From files of `word count` lines, commonest first. Each keyword names a language."""
    lines = {language: path.read_text(encoding="utf-8").splitlines() for language, path in languages.items()}
    return language_task(
        {name: [line.rpartition(" ")[0] for line in text] for name, text in lines.items()}, per_language
    )


def wordfreq_lists(per_language: int = 2000) -> tuple[np.ndarray, np.ndarray]:
    """From the lists inside the wordfreq package, which need no download."""
    from wordfreq import iter_wordlist

    return language_task({language: iter_wordlist(language, "small") for language in ("en", "fr")}, per_language)
