"""How well a set of keywords fits a corpus, and which words to add."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import lil_array

from ..corpus.sampling import count_words, sample_within, split_shards
from ..supervision.evidence import Reviews
from ..supervision.keywords import KEYWORDS_ADVICE, Keywords
from ..supervision.knowledge import Knowledge
from ..supervision.label_set import LabelSet
from ..supervision.prior import quick_prior
from ..supervision.ridge import Floats
from ..supervision.starter import load_starter
from ..util.tuning import TUNING
from .lexicon import Lexicon, Term

# Coverage is counted on every text. Suggestions come from a sample, to stay quick.
_SAMPLE_WORDS = 1_000_000
_SHARD_WORDS = 200_000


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
        lines = [f"# Delete the suggestions {KEYWORDS_ADVICE}"]
        for label, terms in self.suggestions.items():
            entries = [
                (item.phrase, f"yours, in {item.count} reviews")
                for item in self.coverage
                if item.label == label
            ]
            entries += [(term.text, f"suggested, in {term.count} reviews") for term in terms]
            lines.append(f"{yaml_text(label)}:{'' if entries else ' []'}")
            lines += [f"  - {yaml_text(phrase):24} # {note}" for phrase, note in entries]
        return "\n".join(lines) + "\n"


def advise(
    texts: Iterable[str],
    word_count: int,
    keywords: Keywords,
    label_set: LabelSet,
    knowledge: Knowledge,
    suggestions: int,
) -> Advice:
    """The texts stream past once. `word_count` is about how many words they have in all."""
    stride, thinned = 1 + word_count // (2 * _SAMPLE_WORDS), list[str]()
    classes, total, covered, conflicted = keywords.classes, 0, 0, 0
    # How many reviews hold each pair of keywords, and how many of each one's are in conflict.
    together = np.zeros((len(classes), len(classes)), np.int64)
    conflicts = np.zeros(len(classes), np.int64)
    for shard in split_shards(texts, count_words, _SHARD_WORDS):
        words = Reviews(shard, keywords, label_set, knowledge).words
        holds = lil_array((len(classes), len(shard)), dtype=np.int64)
        for number, phrase in enumerate(keywords.phrases):
            holds[number, words.texts_asserting(phrase)] = 1
        holds, votes = holds.tocsr(), (keywords.votes(words) > 0).sum(axis=1)
        together += (holds @ holds.T).toarray()
        conflicts += holds @ (votes > 1)
        thinned += shard[-total % stride :: stride]
        total, covered = total + len(shard), covered + int((votes > 0).sum())
        conflicted += int((votes > 1).sum())

    sample = sample_within(thinned, [*map(count_words, thinned)], _SAMPLE_WORDS)
    reviews = Reviews([thinned[i] for i in sample], keywords, label_set, knowledge)
    lexicon = Lexicon(reviews.texts, reviews.splitter)
    belief = np.exp(quick_prior(reviews))
    coverage = []
    for i, (phrase, number) in enumerate(zip(keywords.phrases, classes, strict=True)):
        judged = belief[lexicon.words.texts_asserting(phrase), number]
        agreement = float(judged.mean()) if len(judged) >= TUNING.min_reviews_to_judge else None
        is_misleading = agreement is not None and agreement < min(0.5, belief[:, number].mean())
        counts = int(together[i, i]), int(conflicts[i])
        coverage.append(
            Coverage(keywords.labels[number], phrase, *counts, agreement, is_misleading)
        )
    clashes = [
        (first, second, int(together[i, j]))
        for (i, first), (j, second) in combinations(enumerate(keywords.phrases), 2)
        if classes[i] != classes[j] and together[i, j]
    ]
    return Advice(
        total=total,
        covered=covered,
        conflicted=conflicted,
        coverage=coverage,
        clashes=sorted(clashes, key=lambda clash: -clash[2]),
        suggestions=_suggest(lexicon, reviews, belief, suggestions),
    )


def _suggest(
    lexicon: Lexicon, reviews: Reviews, belief: Floats, limit: int
) -> dict[str, list[Term]]:
    """Common n-grams that keep to one class. For sentiment they must also be polar in themselves,
    or the names of liked and disliked things would lead the list."""
    known_polarity = load_starter().weights_for(lexicon.keys)
    taken = reviews.keywords.phrases
    suggestions: dict[str, list[Term]] = {}
    for label, membership, side in zip(
        reviews.label_set.labels, belief.T, reviews.label_set.positions, strict=True
    ):
        purity, share = lexicon.purity(membership), membership.mean()
        lift = (
            np.maximum(purity - share, 0)
            / (1 - share + 1e-9)
            * lexicon.counts
            / (lexicon.counts + TUNING.suggestion_smoothing)
        )
        merit = lift**3 * np.log(lexicon.counts) * (lift > TUNING.min_suggestion_lift)
        if abs(side) > TUNING.plain_side and reviews.splitter.has_starter:
            strength = known_polarity * np.sign(side)
            merit *= np.sqrt(np.abs(strength)) * (strength > TUNING.min_suggestion_weight)
        terms = lexicon.best(merit, purity, 3 * limit, known=taken) if limit else []
        terms = [] if label == reviews.keywords.catch_all else terms
        suggestions[label] = [term for term in terms if _works_as_keyword(term, lexicon)][:limit]
        taken = taken + [term.text for term in suggestions[label]]
    return suggestions


def _works_as_keyword(term: Term, lexicon: Lexicon) -> bool:
    """A keyword matches word for word, which "not again" in "not stay again" does not."""
    matches = len(lexicon.words.texts_asserting(term.text))
    return term.text not in lexicon.words.splitter.language.stop_words and 2 * matches >= term.count


def yaml_text(text: str) -> str:
    return text if text.replace(" ", "").isalpha() else json.dumps(text, ensure_ascii=False)
