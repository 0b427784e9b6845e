"""Aspects for a corpus that has none: the things that its reviews judge, gathered by subject."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.cluster.hierarchy import fcluster, linkage

from ..aspects.learning import forms_of, sample_clauses
from ..features.meanings import Meanings, Singles, unit_rows
from ..lang.language import Language
from ..supervision.knowledge import Knowledge
from ..util.tuning import TUNING
from .nouns import judged_nouns

_KEYWORDS, _NOUNS_OF_THEME = 6, 3


@dataclass(frozen=True)
class _Subject:
    name: str
    keywords: list[str]
    size: float


def propose(texts: Sequence[str], count: int, knowledge: Knowledge) -> dict[str, list[str]]:
    """Each aspect with its keywords, the most spoken of first. Empty if no thing is named often."""
    language, split = knowledge.language, knowledge.words
    clauses = [*map(split, sample_clauses(texts, language))]
    content = [*map(split.content, clauses)]
    uses = Counter(word for words in content for word in set(words))
    least = max(2, TUNING.min_aspect_share * len(clauses))
    meanings = knowledge.meanings(content)
    nouns, subjects = judged_nouns(clauses, meanings, knowledge), []
    for name, words in language.themes.items():
        forms = {form for word in words for form in forms_of(word, language)}
        size = TUNING.theme_weight * sum(uses[form] for form in forms)
        if size >= least and len(used := [word for word in words if uses[word]]) > 1:
            near = (
                n for n in nouns if meanings.of(n.split()) @ meanings.of(words) > TUNING.theme_reach
            )
            own = dict.fromkeys([*near, *forms & nouns.keys()])
            more = _distinct([noun for noun in own if noun not in forms], language)[
                :_NOUNS_OF_THEME
            ]
            subjects.append(_Subject(name, used + more, size))
            nouns = {noun: weight for noun, weight in nouns.items() if noun not in own}
    subjects += [
        s for s in _gathered(nouns, _vectors(nouns, content, meanings), language) if s.size >= least
    ]
    chosen = sorted(subjects, key=lambda subject: -subject.size)[:count]
    return {subject.name: subject.keywords for subject in chosen}


def _vectors(nouns: dict[str, float], clauses: list[list[str]], meanings: Meanings) -> Singles:
    """A noun's meaning, and the company that it keeps here: a "window" may be one that serves."""
    holds = meanings.holding(clauses)
    company = unit_rows(holds @ meanings.vectors)
    company = unit_rows(holds.T @ (company - company.mean(axis=0)))
    words = meanings.holding([noun.split() for noun in nouns])
    return unit_rows(words @ (meanings.vectors + TUNING.company_part * company) + 1e-6)


def _gathered(nouns: dict[str, float], vectors: Singles, language: Language) -> list[_Subject]:
    """Each is named for a noun that is both common and central."""
    if len(nouns) < 2:
        return [_Subject(noun, [noun], size) for noun, size in nouns.items()]
    numbers = fcluster(linkage(vectors, "average", "cosine"), TUNING.subject_reach, "distance")
    names, weights, subjects = list(nouns), np.array([*nouns.values()]), []
    # Single nouns scatter, and the centres of their clusters show which belong together after all.
    members = numbers == np.unique(numbers)[:, None]
    if len(members) > 1:
        centres = linkage((members * weights) @ vectors, "complete", "cosine")
        numbers = fcluster(centres, TUNING.centre_gap, "distance")[members.argmax(axis=0)]
    for number in np.unique(numbers):
        rows = np.flatnonzero(numbers == number)
        likeness = vectors @ unit_rows(weights[rows] @ vectors[rows])
        rows = rows[likeness[rows] > TUNING.keyword_reach]
        if own := [names[row] for row in rows]:
            name = own[(weights[rows] * likeness[rows] ** 4).argmax()]
            keywords = _distinct([name, *own], language)[:_KEYWORDS]
            subjects.append(_Subject(name, keywords, weights[rows].sum()))
    return subjects


def _distinct(nouns: list[str], language: Language) -> list[str]:
    """A keyword matches its own plural, and within a longer noun."""
    distinct: list[str] = []
    for noun in nouns:
        if all(forms_of(other, language).isdisjoint([noun, *noun.split()]) for other in distinct):
            distinct.append(noun)
    return distinct
