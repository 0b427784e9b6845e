"""A corpus's usual accents, which a text is given before a transformer reads it.

Its scores are then the same however its accents were typed. Words are held only as hashes.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

import murmurhash

from ..lang.accents import fold
from ..lang.spelling import clean

_WORD = re.compile(r"[^\W\d_]+")


def remember_accents(texts: Iterable[str]) -> dict[str, str]:
    """For each word that mostly has some: a dot for each letter, and the accents among them."""
    usual: dict[str, str] = {}
    for word, _ in Counter(
        w for text in texts for w in _WORD.findall(clean(text).lower())
    ).most_common():
        pattern = re.sub("[^\u0300-\u036f]", ".", unicodedata.normalize("NFD", word))
        usual.setdefault(_key(fold(word)), pattern if pattern.count(".") == len(fold(word)) else "")
    return {key: pattern for key, pattern in usual.items() if pattern.strip(".")}


def with_usual_accents(text: str, memory: Mapping[str, str]) -> str:
    def spell(word: re.Match[str]) -> str:
        pattern, letters = memory.get(_key(word[0]), ""), iter(word[0])
        if pattern.count(".") != len(word[0]):
            return word[0]
        return "".join(next(letters) if mark == "." else mark for mark in pattern)

    return unicodedata.normalize("NFC", _WORD.sub(spell, fold(text).lower()))


def _key(word: str) -> str:
    return f"{murmurhash.hash(word):x}"
