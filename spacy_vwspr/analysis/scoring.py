"""Scoring many texts, a shard at a time on all workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import nullcontext
from functools import partial
from itertools import islice, tee

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from ..corpus.parsing import parse_texts, tidy
from ..corpus.reading import Corpus, Review
from ..corpus.sampling import REVIEW_OVERHEAD, count_words, split_shards
from ..opinions import get_opinions, phrase_of, set_rules
from ..textcat import find_textcat
from ..workers import map_shards, progress

# Either is a fraction of a second's work: for the n-grams alone, or with a parser or a network.
_QUICK_SHARD_WORDS, _SLOW_SHARD_WORDS = 100_000, 8_000
# Past this many, new words are forgotten after their shard, so that memory stays level.
_MAX_LEXEMES = 50_000


def score_texts(nlp: Language, texts: Sequence[str]) -> NDArray[np.float64]:
    """The probability of each label for each text."""
    score = partial(score_shard, nlp)
    return np.vstack(list(map_texts(nlp, score, texts, len(texts), parse=False)))


def score_corpus(
    nlp: Language, corpus: Corpus, total: int
) -> Iterator[tuple[list[Review], NDArray[np.float64], NDArray[np.bool_]]]:
    """The reviews that have text, their scores, and whether the model knows any of each one's
    words, a shard at a time."""
    reviews, ahead = tee(corpus.with_text())
    texts = (review.text for review in ahead)
    for rows in map_texts(nlp, partial(_score_and_know, nlp), texts, total, parse=False):
        yield list(islice(reviews, len(rows))), rows[:, :-1], rows[:, -1] > 0


def _score_and_know(nlp: Language, texts: list[str]) -> NDArray[np.float64]:
    return np.column_stack(
        [score_shard(nlp, texts), [*map(find_textcat(nlp).encoder.knows, texts)]]
    )


def score_shard(nlp: Language, texts: list[str]) -> NDArray[np.float64]:
    return np.asarray(find_textcat(nlp).predict_texts(texts, nlp.make_doc), np.float64)


def map_texts[Results: Sized](
    nlp: Language,
    function: Callable[[list[str]], Results],
    texts: Iterable[str],
    total: int,
    *,
    parse: bool,
) -> Iterator[Results]:
    """Run a function that uses `nlp` on all workers. It gives a result for each text of a shard."""
    encoder = find_textcat(nlp).encoder
    limit = _QUICK_SHARD_WORDS if encoder.is_quick and not parse else _SLOW_SHARD_WORDS
    shards = split_shards(texts, lambda text: count_words(text) + REVIEW_OVERHEAD, limit)
    with progress("Parsing" if parse else "Scoring", total) as bar:
        for results in map_shards(partial(_forgetting, nlp, function), shards):
            bar.update(len(results))
            yield results


def _forgetting[Results](
    nlp: Language, function: Callable[[list[str]], Results], texts: list[str]
) -> Results:
    with nlp.memory_zone() if len(nlp.vocab) > _MAX_LEXEMES else nullcontext():
        return function(texts)


def predict_shard(nlp: Language, opinions: bool, texts: list[str]) -> list[list[object]]:
    """Each text's label, scores, rating and opinion words, or nothing for an empty text.

    A text with no word that the model knows has neither a label nor a rating.
    """
    textcat, filled = find_textcat(nlp), [text for text in texts if text]
    labels, scores = textcat.labels, score_shard(nlp, filled).tolist()
    rows = [
        [labels[row.index(max(row))] if is_known else None, *row]
        for row, is_known in zip(scores, map(textcat.encoder.knows, filled), strict=True)
    ]
    if (label_set := textcat.label_set).ratings:
        for values, row in zip(rows, scores, strict=True):
            values.append(None if values[0] is None else label_set.expected_rating(row))
    if opinions:
        docs = parse_texts(nlp, map(tidy, filled), disable=[textcat.name])
        for values, doc in zip(rows, docs, strict=True):
            set_rules(doc, textcat.rules)
            values.append(", ".join(map(phrase_of, get_opinions(doc))))
    predicted = iter(rows)
    return [next(predicted) if text else [] for text in texts]
