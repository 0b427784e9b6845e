"""Cutting a text into clauses, with no parser."""

import re
from functools import cache
from itertools import pairwise
from unicodedata import normalize

from . import get_language
from .accents import fold

type Place = tuple[int, int]
type Codes = tuple[str, ...]

_GAP = r"[\n\r\u2028\u2029•–—]|<(?:br|/?p|/?li|/?div)\s{0,5}/?>|\\\\?n| -++ |--++"
# With no punctuation at all, a clause is cut at about this many characters.
_LONGEST = 400
_PIECE = re.compile(rf".{{1,{_LONGEST}}}(?: |$)|.{{1,{_LONGEST}}}", re.DOTALL)


def find_clauses(text: str, languages: Codes = ("en",)) -> list[Place]:
    """Sentences and lines, each cut again before "but" and its like."""
    places, start = [], 0
    for end in _clause_end(languages).finditer(text):
        places += _trimmed(text, start, end.start() if end.lastgroup else end.end())
        start = end.end()
    return places + _trimmed(text, start, len(text))


def find_parts(text: str, clause: Place, languages: Codes) -> list[Place]:
    """A clause cut at its commas, and before "and"."""
    start, end = clause
    cuts = [start, *(match.end() for match in _part_end(languages).finditer(text, start, end)), end]
    return [place for edges in pairwise(cuts) for place in _trimmed(text, *edges)]


@cache
def _clause_end(languages: Codes) -> re.Pattern[str]:
    language = get_language(*languages)
    not_short = "".join(rf"(?<!\b{short}\.)" for short in (*language.abbreviations, r"[^\W\d_]"))
    stop = rf"(?:\.{not_short}|[!?…]|(?<!&amp)(?<!&quot);)[.!?…]{{0,20}}+[\"”')]{{0,3}}+"
    return re.compile(
        # The first test turns most places down at once.
        rf"(?=[^\w,])(?:{stop}(?:(?=\s)|(?-i:(?=[A-Z][a-z ])))|\.\.++|!(?=\w)"
        rf"|(?P<gap>{_GAP}| (?={_any_of(language.contrasts)},? \w)))",
        re.IGNORECASE,
    )


@cache
def _part_end(languages: Codes) -> re.Pattern[str]:
    joiner = _any_of((*get_language(*languages).joiners, "&"))
    return re.compile(rf"[,:] |,(?=[^\W\d])| (?={joiner} )", re.IGNORECASE)


def _any_of(words: tuple[str, ...]) -> str:
    """With their accents in either Unicode form, or with none."""
    forms = {form for word in words for form in (word, fold(word), normalize("NFD", word))}
    return f"(?:{'|'.join(sorted(forms)) or '(?!)'})"


def _trimmed(text: str, start: int, end: int) -> list[Place]:
    if end - start > _LONGEST + 1:
        pieces = _PIECE.finditer(text, start, end)
        return [place for piece in pieces for place in _trimmed(text, *piece.span())]
    opened = text[start:end].lstrip()
    start, length = end - len(opened), len(opened.rstrip().rstrip(","))
    return [(start, start + length)] if length else []
