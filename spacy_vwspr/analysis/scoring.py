"""Scoring many texts, a shard at a time on all workers."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice, tee

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from ..aspects import VwsprAspects
from ..aspects.mentions import Spoken
from ..corpus.reading import Corpus, Review
from ..corpus.sampling import REVIEW_OVERHEAD, count_words, split_shards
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


@dataclass(frozen=True)
class Judged:
    """is_known: Whether the model knows any of a text's words."""

    scores: NDArray[np.float64]
    is_known: NDArray[np.bool_]
    spoken: list[Spoken]

    def __len__(self) -> int:
        return len(self.scores)


def judge_corpus(
    nlp: Language, corpus: Corpus, total: int, aspects: VwsprAspects | None = None
) -> Iterator[tuple[list[Review], Judged]]:
    """The reviews that have text, a shard at a time."""
    reviews, ahead = tee(corpus.with_text())
    texts = (review.text for review in ahead)
    for judged in map_texts(nlp, partial(judge_shard, nlp, aspects), texts, total, parse=False):
        yield list(islice(reviews, len(judged))), judged


def judge_shard(nlp: Language, aspects: VwsprAspects | None, texts: list[str]) -> Judged:
    textcat, scores = find_textcat(nlp), score_shard(nlp, texts)
    is_known = np.array([*map(textcat.encoder.knows, texts)], bool)
    if aspects is None:
        return Judged(scores, is_known, [Spoken()] * len(texts))
    known = [text if is_so else "" for text, is_so in zip(texts, is_known, strict=True)]
    return Judged(
        scores, is_known, aspects.find(known, scores if aspects.reader is textcat else None)
    )


def score_shard(nlp: Language, texts: list[str]) -> NDArray[np.float64]:
    return np.asarray(find_textcat(nlp).predict_texts(texts), np.float64)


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
