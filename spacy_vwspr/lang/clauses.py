"""Cutting a text into clauses, with no parser."""

import re
from itertools import pairwise

from .en import ABBREVIATIONS, CONTRASTS, JOINERS

type Place = tuple[int, int]

_GAP = r"[\n\r\u2028\u2029•–—]|<(?:br|/?p|/?li|/?div)\s{0,5}/?>|\\\\?n| -++ |--++"
_NOT_SHORT = "".join(rf"(?<!\b{short}\.)" for short in (*ABBREVIATIONS, r"[^\W\d_]"))
_STOP = rf"(?:\.{_NOT_SHORT}|[!?…]|(?<!&amp)(?<!&quot);)[.!?…]{{0,20}}+[\"”')]{{0,3}}+"
_CLAUSE_END = re.compile(
    # The first test turns most places down at once.
    rf"(?=[^\w,])(?:{_STOP}(?:(?=\s)|(?-i:(?=[A-Z][a-z ])))|\.\.++|!(?=\w)"
    rf"|(?P<gap>{_GAP}| (?=(?:{'|'.join(CONTRASTS)}),? \w)))",
    re.IGNORECASE,
)
_PART_END = re.compile(rf"[,:] |,(?=[^\W\d])| (?=(?:{'|'.join(JOINERS)}|&) )", re.IGNORECASE)
# With no punctuation at all, a clause is cut at about this many characters.
_LONGEST = 400
_PIECE = re.compile(rf".{{1,{_LONGEST}}}(?: |$)|.{{1,{_LONGEST}}}", re.DOTALL)


def find_clauses(text: str) -> list[Place]:
    """Sentences and lines, each cut again before "but" and its like."""
    places, start = [], 0
    for end in _CLAUSE_END.finditer(text):
        places += _trimmed(text, start, end.start() if end.lastgroup else end.end())
        start = end.end()
    return places + _trimmed(text, start, len(text))


def find_parts(text: str, clause: Place) -> list[Place]:
    """A clause cut at its commas, and before "and"."""
    start, end = clause
    cuts = [start, *(match.end() for match in _PART_END.finditer(text, start, end)), end]
    return [place for edges in pairwise(cuts) for place in _trimmed(text, *edges)]


def _trimmed(text: str, start: int, end: int) -> list[Place]:
    if end - start > _LONGEST + 1:
        pieces = _PIECE.finditer(text, start, end)
        return [place for piece in pieces for place in _trimmed(text, *piece.span())]
    opened = text[start:end].lstrip()
    start, length = end - len(opened), len(opened.rstrip().rstrip(","))
    return [(start, start + length)] if length else []
