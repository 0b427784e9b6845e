"""The things that a corpus's reviews judge, found with no parser."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress, pairwise

import numpy as np

from ..aspects.learning import forms_of
from ..features.meanings import Meanings
from ..supervision.knowledge import Knowledge
from ..util.tuning import TUNING

_CANDIDATES, _JUDGED_WORDS = 150, 4000


def judged_nouns(
    clauses: Sequence[list[str]], meanings: Meanings, knowledge: Knowledge
) -> dict[str, float]:
    """Nouns such as "staff" and "drive thru", each with how much it is judged, the most first.

    Left out are the thing reviewed as a whole, names, and words that stand for anything.
    """
    language = knowledge.language

    def is_noun(word: str) -> bool:
        """Or at least no function word, and no mark."""
        return word.isalpha() and len(word) > 1 and word not in language.stop_words

    uses = Counter(chain.from_iterable(clauses))
    pairs = Counter(pair for words in clauses for pair in pairwise(words))
    common = [
        word for word, count in uses.most_common(_JUDGED_WORDS) if count > 1 and is_noun(word)
    ]
    polar = {*compress(common, np.abs(knowledge.opinions(common)) > TUNING.polar_word)}
    compounds = {
        (first, second)
        for (first, second), count in pairs.items()
        if count >= max(5, TUNING.compound_share * uses[first]) and is_noun(first)
        if first not in polar
        and second not in language.copulas
        and (is_noun(second) or 2 * count > max(40, uses[second]))
    }
    named, wholes, judged = Counter[str](), Counter[str](), Counter[str]()
    for words in clauses:
        for place, (mark, noun) in enumerate(pairwise(words), start=2):
            after, beyond = [*words[place : place + 2], ".", "."][:2]
            if (noun, after) in compounds:
                noun, after = f"{noun} {after}", beyond
            # Before another noun, a word only describes.
            if not is_noun(after) or after in polar:
                named[noun] += mark in language.part_marks
                wholes[noun] += mark in language.whole_marks
                judged[noun] += not polar.isdisjoint((mark, after)) or (
                    mark in language.part_marks and after in language.copulas
                )
    vague = {form for word in language.vague for form in forms_of(word, language)} | polar
    nouns = [noun for noun, count in named.most_common() if count > 1 and len(noun) > 2]
    whole = [
        noun
        for noun in nouns
        if wholes[noun] > max(1, TUNING.whole_share * (named[noun] + judged[noun]))
    ]
    # The thing reviewed goes by other names too.
    likeness = np.stack([meanings.of(n.split()) for n in [*whole[:3], ""] if n not in vague])
    barred = vague | knowledge.names | {form for noun in whole for form in forms_of(noun, language)}
    weights = {
        noun: judged[noun] + TUNING.naming_weight * named[noun]
        for noun in nouns
        if is_noun(noun.split()[0]) and noun not in barred and noun.split()[-1] not in whole
        if named[noun] >= TUNING.min_noun_share * uses[noun]
        if (likeness @ meanings.of(noun.split())).max() < TUNING.synonym_likeness
    }
    return dict(sorted(weights.items(), key=lambda item: -item[1])[:_CANDIDATES])
