"""How well a set of keywords fits a corpus, and which words to add."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS

from ..corpus.sampling import count_words, sample_within
from ..ngrams import Words
from .keywords import Keywords
from .lexicon import Lexicon, Term
from .prior import quick_prior
from .ridge import Floats
from .starter import load_starter

# Coverage is counted on every text. Suggestions come from a sample, to stay quick.
_SAMPLE_WORDS = 1_000_000
_MIN_JUDGED = 10
_MIN_STARTER_WEIGHT = 0.5


@dataclass(frozen=True)
class Coverage:
    """One keyword. `agreement` is how much the other words of its reviews point to its label."""

    label: str
    phrase: str
    count: int
    conflicts: int
    agreement: float | None
    is_misleading: bool


@dataclass(frozen=True)
class Advice:
    total: int
    covered: int
    conflicted: int
    coverage: list[Coverage]
    clashes: list[tuple[str, str, int]]
    suggestions: dict[str, list[Term]]

    def to_yaml(self) -> str:
        """A keywords file: the user's own words, then the suggestions, best first."""
        lines = ["# Delete the suggestions that do not fit, then pass this file to --keywords."]
        for label, terms in self.suggestions.items():
            entries = [
                (item.phrase, f"yours, in {item.count} reviews")
                for item in self.coverage
                if item.label == label
            ]
            entries += [(term.text, f"suggested, in {term.count} reviews") for term in terms]
            lines.append(f"{_quoted(label)}:")
            lines += [f"  - {_quoted(phrase):24} # {note}" for phrase, note in entries]
        return "\n".join(lines) + "\n"


def advise(texts: Sequence[str], keywords: Keywords, suggestions: int) -> Advice:
    sample = sample_within(texts, [*map(count_words, texts)], _SAMPLE_WORDS)
    lexicon = Lexicon([texts[i] for i in sample])
    belief = np.exp(quick_prior(lexicon.words, keywords))
    words = Words.from_texts(texts)
    voted = keywords.votes(words) > 0
    is_conflicted = voted.sum(axis=1) > 1
    holders = {phrase: words.texts_asserting(phrase) for phrase in keywords.phrases}
    numbered = list(zip(keywords.phrases, keywords.classes, strict=True))

    coverage = []
    for phrase, number in numbered:
        judged = belief[lexicon.words.texts_asserting(phrase), number]
        agreement = float(judged.mean()) if len(judged) >= _MIN_JUDGED else None
        is_misleading = agreement is not None and agreement < min(0.5, belief[:, number].mean())
        counts = len(holders[phrase]), int(is_conflicted[holders[phrase]].sum())
        coverage.append(
            Coverage(keywords.labels[number], phrase, *counts, agreement, is_misleading)
        )
    clashes = [
        (first, second, len(np.intersect1d(holders[first], holders[second], assume_unique=True)))
        for (first, first_class), (second, second_class) in combinations(numbered, 2)
        if first_class != second_class
    ]
    return Advice(
        total=len(texts),
        covered=int(voted.any(axis=1).sum()),
        conflicted=int(is_conflicted.sum()),
        coverage=coverage,
        clashes=sorted((clash for clash in clashes if clash[2]), key=lambda clash: -clash[2]),
        suggestions=_suggest(lexicon, keywords, belief, suggestions),
    )


def _suggest(
    lexicon: Lexicon, keywords: Keywords, belief: Floats, limit: int
) -> dict[str, list[Term]]:
    """Common n-grams that keep to one class. For sentiment they must also be polar in themselves,
    or the names of liked and disliked things would lead the list."""
    known_polarity = load_starter().weights_for(lexicon.keys)
    taken = keywords.phrases
    suggestions: dict[str, list[Term]] = {}
    for label, membership, side in zip(
        keywords.labels, belief.T, keywords.polarities(), strict=True
    ):
        purity, share = lexicon.purity(membership), membership.mean()
        lift = (
            np.maximum(purity - share, 0)
            / (1 - share + 1e-9)
            * lexicon.counts
            / (lexicon.counts + 5)
        )
        merit = lift**3 * np.log(lexicon.counts) * (lift > 0.3)
        if abs(side) > 0.5:
            strength = known_polarity * np.sign(side)
            merit *= np.sqrt(np.abs(strength)) * (strength > _MIN_STARTER_WEIGHT)
        terms = lexicon.best(merit, purity, 3 * limit, known=taken) if limit else []
        suggestions[label] = [term for term in terms if _works_as_keyword(term, lexicon)][:limit]
        taken = taken + [term.text for term in suggestions[label]]
    return suggestions


def _works_as_keyword(term: Term, lexicon: Lexicon) -> bool:
    """A keyword matches word for word, which "not again" in "not stay again" does not."""
    matches = len(lexicon.words.texts_asserting(term.text))
    return term.text not in STOP_WORDS and 2 * matches >= term.count


def _quoted(text: str) -> str:
    return text if text.replace(" ", "").isalpha() else json.dumps(text, ensure_ascii=False)
