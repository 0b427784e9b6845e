"""The things that a corpus's reviews judge, found with no parser."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from ..aspects.learning import forms_of
from ..features.meanings import Meanings
from ..lang import en
from ..supervision.starter import load_reader
from ..util.tuning import TUNING

_CANDIDATES = 150


def judged_nouns(clauses: Sequence[list[str]], meanings: Meanings) -> dict[str, float]:
    """Nouns such as "staff" and "drive thru", each with how much it is judged, the most first.

    Left out are the thing reviewed as a whole, names, and words that stand for anything.
    """
    uses = Counter(chain.from_iterable(clauses))
    pairs = Counter(pair for words in clauses for pair in pairwise(words))
    polar = _polar([word for word, count in uses.items() if count > 1 and _is_noun(word)])
    compounds = {
        (first, second)
        for (first, second), count in pairs.items()
        if count >= max(5, TUNING.compound_share * uses[first]) and _is_noun(first)
        if first not in polar and (_is_noun(second) or 2 * count > max(40, uses[second]))
    }
    named, wholes, judged = Counter[str](), Counter[str](), Counter[str]()
    for words in clauses:
        for place, (mark, noun) in enumerate(pairwise(words), start=2):
            after, beyond = [*words[place : place + 2], ".", "."][:2]
            if (noun, after) in compounds:
                noun, after = f"{noun} {after}", beyond
            # Before another noun, a word only describes.
            if not _is_noun(after):
                named[noun] += mark in en.PART_MARKS
                wholes[noun] += mark in en.WHOLE_MARKS
                judged[noun] += mark in polar or (mark in en.PART_MARKS and after in en.COPULAS)
    vague = {form for word in en.VAGUE for form in forms_of(word)} | polar
    names = {word for word, row in load_reader().vocabulary.rows.items() if not row}
    nouns = [noun for noun, count in named.most_common() if count > 1 and len(noun) > 2]
    whole = [
        noun
        for noun in nouns
        if wholes[noun] > max(1, TUNING.whole_share * (named[noun] + judged[noun]))
    ]
    # The thing reviewed goes by other names too.
    likeness = np.stack([meanings.of(n.split()) for n in [*whole[:3], ""] if n not in vague])
    barred = vague | names | {form for noun in whole for form in forms_of(noun)}
    weights = {
        noun: judged[noun] + TUNING.naming_weight * named[noun]
        for noun in nouns
        if _is_noun(noun.split()[0]) and noun not in barred and noun.split()[-1] not in whole
        if named[noun] >= TUNING.min_noun_share * uses[noun]
        if (likeness @ meanings.of(noun.split())).max() < TUNING.synonym_likeness
    }
    return dict(sorted(weights.items(), key=lambda item: -item[1])[:_CANDIDATES])


def _is_noun(word: str) -> bool:
    """Or at least no function word, and no mark."""
    return word.isalpha() and len(word) > 1 and word not in en.STOP_WORDS


def _polar(words: list[str]) -> set[str]:
    polarity, opinion = load_reader().read([[word] for word in words]).T
    is_polar = (np.abs(polarity) > TUNING.polar_word) & (opinion > 0)
    return {word for word, is_so in zip(words, is_polar, strict=True) if is_so}
