"""Reviews as a binary bag of words, or of opinion words alone."""

import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer
from spacy.language import Language
from spacy.vocab import Vocab

from ...corpus.parsing import parse_corpus
from ...corpus.shards import read_shards
from ...errors import VwsprError
from ...lang.language import Language as Tongue
from ...lang.spelling import clean, split_clean
from ...opinions import Rules, get_opinions, phrase_of, set_rules
from ...textcat import find_textcat

MIN_WORD_REVIEWS = 5

# Split off, these would stand in the report as the words "s" and "ve".
_CLITIC = re.compile(r"(?<=\w)'(?:s|m|d|ve|re|ll)\b", re.IGNORECASE)
_PUNCTUATION = frozenset(".,!?;:$*\ufffd")


def plain_words(text: str, language: Tongue) -> list[str]:
    words = split_clean(_CLITIC.sub("", clean(text)), is_english=language.is_english)
    return [word for word in words if word not in _PUNCTUATION]


def opinion_words(
    texts: Sequence[str], parser: str, cache: Path | None, nlp: Language | None, code: str
) -> Iterator[list[str]]:
    """Each text's opinion words, by the rules of `nlp` if given. "not good" is one word."""
    with tempfile.TemporaryDirectory() as scratch:
        parsed = Path(scratch) / "parsed"
        cache = cache or Path(scratch)
        parse_corpus(texts, parsed, parser=parser, cache=cache, max_words=sys.maxsize)
        for doc in read_shards(parsed, Vocab()):
            set_rules(doc, replace(find_textcat(nlp).rules if nlp else Rules(), language=code))
            yield list(map(phrase_of, get_opinions(doc)))


@dataclass(frozen=True)
class Bag:
    """Which review holds which word.

    negators: For a word that mostly follows one, that negator. It explains why "complaints"
        raises a rating.
    """

    X: Any
    words: list[str]
    negators: dict[str, str]
    stop_words: frozenset[str]


def bag_of(reviews: Iterable[list[str]], language: Tongue) -> Bag:
    denying = set(language.negators)
    negated: Counter[tuple[str, str]] = Counter()

    def noting_negation(words: list[str]) -> list[str]:
        negated.update(dict.fromkeys((pair for pair in pairwise(words) if pair[0] in denying), 1))
        return words

    vectorizer = CountVectorizer(analyzer=noting_negation, binary=True, min_df=MIN_WORD_REVIEWS)
    try:
        X = vectorizer.fit_transform(reviews)
    except VwsprError:
        raise
    except ValueError:
        raise VwsprError(
            f"No word occurs in {MIN_WORD_REVIEWS} reviews or more. Check `text_column=`, or give "
            "more reviews."
        ) from None
    words = vectorizer.get_feature_names_out().tolist()
    counts = dict(zip(words, X.getnnz(axis=0), strict=True))
    negators = {word: by for (by, word), n in negated.items() if 0 < counts.get(word, 0) < 2 * n}
    return Bag(X.astype(bool), words, negators, language.stop_words)
