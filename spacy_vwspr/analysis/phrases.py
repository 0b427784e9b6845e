"""A text cut into the pieces that an explanation weighs: words as typed, and negated phrases."""

import re
from dataclasses import dataclass

import numpy as np

from ..features.ngrams import Words
from ..features.splitting import Splitter
from ..supervision.starter import load_starter

# A line break or a rating adds a few words that no typed one holds.
_MAX_ADDED = 3


@dataclass(frozen=True)
class Phrase:
    """It stands at `start:end` of the text, and begins with word number `first`."""

    start: int
    end: int
    first: int


def find_phrases(text: str, words: list[str], split: Splitter) -> list[Phrase]:
    """words: What `split` made of the whole text, before its markup was removed."""
    reach, phrases, position = _negated_heads(words, split), list[Phrase](), 0
    open_until = -1
    for match in re.finditer(r"\S+", text):
        own, ahead = split(match[0]), words[position : position + _MAX_ADDED + 1]
        if not own or own[0] not in ahead:
            continue
        first = position + ahead.index(own[0])
        position = min(first + len(own), len(words))
        if first <= open_until:
            phrases[-1] = Phrase(phrases[-1].start, match.end(), phrases[-1].first)
        else:
            phrases.append(Phrase(match.start(), match.end(), first if phrases else 0))
        open_until = max(open_until, *(reach.get(place, -1) for place in range(first, position)))
    return phrases


def _negated_heads(words: list[str], splitter: Splitter) -> dict[int, int]:
    """For the place of each negator, that of the most polar word which it denies."""
    hashed = Words.from_words([words], splitter)
    strengths, is_denied = np.abs(load_starter().weights_for(hashed.hashes)), hashed.negated
    heads, negators = {}, splitter.language.negators
    for place in (place for place, word in enumerate(words) if word in negators):
        end = place + 1
        while end < len(words) and is_denied[end]:
            end += 1
        if end > place + 1:
            heads[place] = place + 1 + int(strengths[place + 1 : end].argmax())
    return heads
