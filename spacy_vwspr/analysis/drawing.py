"""Which reviews to label: a random draw, or the unsure ones that teach most."""

import heapq
import random
from collections.abc import Container, Iterator

import numpy as np
lazy from sklearn.preprocessing import normalize

from ..corpus.label_sheet import match_key
from ..corpus.reading import Corpus, Review
from ..features.ngrams import Words
from ..supervision.ridge import common_keys, feature_scales, to_matrix
from ..textcat import find_textcat
from .scoring import Judge

# For each row of the sheet, so many of the most unsure are weighed for their variety.
_POOL = 5
_MIN_WORDS = 3


def draw_at_random(
    judge: Judge, corpus: Corpus, count: int, done: Container[str], seed: int
) -> list[Review]:
    """From the rows that count in the shares, repeats and all, in random order."""
    draws, textcat = random.Random(seed), find_textcat(judge.nlp)
    reviews = (
        review
        for review in corpus.with_text()
        if textcat.encoder.knows(review.text) and match_key(review.text) not in done
        if judge.languages.of(review.text) in textcat.languages
    )
    return heapq.nsmallest(count, reviews, key=lambda _: draws.random())


def draw_unsure(
    judge: Judge, corpus: Corpus, count: int, done: Container[str], total: int
) -> list[Review]:
    """The most useful first, so that a sheet that is left half done has the better half."""
    pool = heapq.nsmallest(
        2 * _POOL * count, _margins(judge, corpus, total), key=lambda pair: pair[0]
    )
    distinct = {match_key(review.text): review for _, review in pool}
    reviews = [review for key, review in distinct.items() if key not in done][: _POOL * count]
    if len(reviews) <= count:
        return reviews
    bags = Words.from_texts(
        [r.text for r in reviews], find_textcat(judge.nlp).encoder.splitter
    ).bags()
    matrix = to_matrix(bags, common_keys(bags))
    matrix = normalize(matrix * feature_scales(matrix, np.ones(matrix.shape[1])))
    # Doubt falls from 1 to a half down the pool, and likeness to a chosen review takes from it.
    doubt, likeness, chosen = np.linspace(1, 0.5, len(reviews)), np.zeros(len(reviews)), []
    for _ in range(count):
        chosen.append(row := int((doubt - likeness).argmax()))
        likeness = np.maximum(likeness, (matrix @ matrix[[row]].T).toarray()[:, 0])
        doubt[row] = -np.inf
    return [reviews[row] for row in chosen]


def _margins(judge: Judge, corpus: Corpus, total: int) -> Iterator[tuple[float, Review]]:
    for reviews, judged in judge.over(corpus, total):
        ranked = np.sort(judged.scores, axis=1)
        for review, margin, is_known in zip(
            reviews, ranked[:, -1] - ranked[:, -2], judged.is_known, strict=True
        ):
            if is_known:
                # "Ok" is uncertain too, but teaches nothing.
                yield margin + (len(review.text.split()) < _MIN_WORDS), review
