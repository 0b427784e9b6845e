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
from ..errors import VwsprError
from ..lang import get_language
from ..textcat import find_textcat
from ..workers import map_shards, progress
from .language import Languages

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
    """is_foreign: Whether a text is in a language that the model cannot read.
    is_known: Whether it can, and knows any of the text's words.
    """

    scores: NDArray[np.float64]
    languages: list[str]
    is_foreign: NDArray[np.bool_]
    is_known: NDArray[np.bool_]
    spoken: list[Spoken]

    def __len__(self) -> int:
        return len(self.scores)


@dataclass(frozen=True)
class Judge:
    """All that a pipeline finds in a shard of texts."""

    nlp: Language
    languages: Languages
    aspects: VwsprAspects | None = None

    def __call__(self, texts: list[str]) -> Judged:
        textcat, aspects, codes = (
            find_textcat(self.nlp),
            self.aspects,
            [*map(self.languages.of, texts)],
        )
        is_foreign = np.isin(codes, textcat.languages, invert=True)
        texts = ["" if is_so else text for text, is_so in zip(texts, is_foreign, strict=True)]
        scores, is_known = (
            score_shard(self.nlp, texts),
            np.array([*map(textcat.encoder.knows, texts)], bool),
        )
        spoken = [Spoken()] * len(texts)
        if aspects:
            known = [text if is_so else "" for text, is_so in zip(texts, is_known, strict=True)]
            spoken = aspects.find(known, scores if aspects.reader is textcat else None)
        return Judged(scores, codes, is_foreign, is_known, spoken)

    def over(self, corpus: Corpus, total: int) -> Iterator[tuple[list[Review], Judged]]:
        """The reviews that have text, a shard at a time."""
        reviews, ahead = tee(corpus.with_text())
        texts, has_read = (review.text for review in ahead), False
        for judged in map_texts(self.nlp, self, texts, total, parse=False):
            has_read |= not judged.is_foreign.all()
            yield list(islice(reviews, len(judged))), judged
        if not has_read:
            raise VwsprError(f"No row of {corpus} can be scored. {self.mismatch()}")

    def mismatch(self) -> str:
        own, theirs = (
            get_language(*x).name for x in (find_textcat(self.nlp).languages, self.languages.codes)
        )
        return (
            f"The model reads {own}, and the reviews are in {theirs}. Train one on them, or check "
            "`text_column=`, or name their language with `lang=`."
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
