"""Reviews as a binary bag of words, or of opinion words alone."""

import re
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer
from spacy.language import Language
from spacy.vocab import Vocab

from ..corpus.parsing import parse_corpus
from ..corpus.shards import read_shards
from ..errors import VwsprError
from ..opinions import OpinionExtractor, get_opinions
from ..text import clean, split_clean
from .prediction import phrase_of

MIN_WORD_REVIEWS = 5

# Split off, these would stand in the report as the words "s" and "ve".
_CLITIC = re.compile(r"(?<=\w)'(?:s|m|d|ve|re|ll)\b", re.IGNORECASE)
_PUNCTUATION = frozenset(".,!?;:$*\ufffd")


def plain_words(text: str) -> list[str]:
    return [word for word in split_clean(_CLITIC.sub("", clean(text))) if word not in _PUNCTUATION]


def opinion_words(
    texts: Sequence[str], parser: str, cache: Path | None, nlp: Language | None
) -> Iterator[list[str]]:
    """Each text's opinion words, by the rules of `nlp` if given. "not good" is one word."""
    extractors = [p for _, p in nlp.components if isinstance(p, OpinionExtractor)] if nlp else []
    with tempfile.TemporaryDirectory() as scratch:
        parsed = Path(scratch) / "parsed"
        cache = cache or Path(scratch)
        parse_corpus(texts, parsed, parser=parser, cache=cache, max_words=sys.maxsize)
        for doc in read_shards(parsed, Vocab()):
            yield list(map(phrase_of, get_opinions(extractors[0](doc) if extractors else doc)))


def bag_of(reviews: Iterable[list[str]]) -> tuple[Any, list[str]]:
    """The matrix of which review holds which word, and the words of its columns."""
    vectorizer = CountVectorizer(analyzer=iter, binary=True, min_df=MIN_WORD_REVIEWS)
    try:
        X = vectorizer.fit_transform(reviews)
    except VwsprError:
        raise
    except ValueError:
        raise VwsprError(
            f"No word occurs in {MIN_WORD_REVIEWS} reviews or more. Check --text-column, or give "
            "more reviews."
        ) from None
    return X.astype(bool), vectorizer.get_feature_names_out().tolist()
