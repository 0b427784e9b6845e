"""Fits the starter's n-grams to movie and product reviews.

The teacher reads each review, the short sentences of the product reviews, and the commoner
words and word pairs on their own. Ridge regression then fits the n-grams to its verdicts.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from transformers import AutoTokenizer

from spacy_vwspr.features.codes import Keys
from spacy_vwspr.features.ngrams import Words, bag_texts
from spacy_vwspr.lang.spelling import clean, split_words
from spacy_vwspr.supervision.calibration import fit_slope_and_biases
from spacy_vwspr.supervision.evidence import soft_labels
from spacy_vwspr.supervision.keywords import Keywords
from spacy_vwspr.supervision.ridge import (
    Floats,
    feature_scales,
    fit_ridge,
    predict_out_of_fold,
    to_matrix,
)
from spacy_vwspr.supervision.sources.teacher import teacher_verdicts
from spacy_vwspr.supervision.starter import Starter
from spacy_vwspr.supervision.teacher import Teacher

# The teacher's score for a text that leans one way beyond doubt.
CLEAR_SCORE = 0.03
PENALTY = 1.5
MOVIE_WEIGHT, PRODUCT_WEIGHT, SENTENCE_WEIGHT = 0.7, 1.5, 0.1
EMOJI = [*range(0x2600, 0x27C0), 0x2B50, *range(0x1F300, 0x1F650), *range(0x1F90C, 0x1F980)]
EMOTICONS = {":)": "🙂", ":-)": "🙂", ";)": "🙂", ";-)": "🙂", ":(": "☹", ":-(": "☹", "<3": "😍"}


def fit_ngrams(movie_texts: list[str], product_texts: list[str], teacher: Teacher) -> Starter:
    # Length changes the spread of the teacher's scores, so each group is calibrated apart.
    groups = [
        ([text for text in movie_texts if len(text.split()) > 60], MOVIE_WEIGHT),
        ([text for text in movie_texts if len(text.split()) <= 60], 0.4 * MOVIE_WEIGHT),
        (product_texts, PRODUCT_WEIGHT),
    ]
    groups = [group for group in groups if group[0]]
    reviews = [text for texts, _ in groups for text in texts]
    sentences = short_sentences(product_texts)

    prototypes = teacher.prototypes(Keywords.from_file())
    direction = (prototypes[1] - prototypes[0]) / CLEAR_SCORE
    word_keys, word_scores, pair_keys, pair_scores = read_ngrams(reviews, teacher, direction)

    bags = bag_texts(reviews + sentences)
    keys, counts = np.unique(bags.keys, return_counts=True)
    keys = np.union1d(keys[counts >= 3], word_keys)
    matrix = to_matrix(bags, keys)
    by_word, by_pair = scatter(word_keys, word_scores, keys), scatter(pair_keys, pair_scores, keys)
    scales = feature_scales(matrix, 0.5 * np.abs(by_word + by_pair))
    # Plainly polar words start with a weight, which they keep if no review uses them.
    start = 0.3 * np.sign(by_word) * np.maximum(np.abs(by_word) - 1, 0)

    sizes = [len(texts) for texts, _ in groups]
    weights = np.repeat([w for _, w in groups] + [SENTENCE_WEIGHT], [*sizes, len(sentences)])
    root = np.sqrt(weights, dtype=np.float32)
    features = csr_array(matrix.multiply(scales).multiply(root[:, None]))

    def residuals(targets: Floats) -> Floats:
        return np.asarray(root * (targets - matrix @ start))[:, None]

    def held_out_polarity(targets: Floats) -> Floats:
        both = residuals(targets) * [1, -1]
        learnt = predict_out_of_fold(features, np.arange(len(root)), both, PENALTY)[:, 0]
        return np.asarray(matrix @ start + learnt / root)[: len(reviews)]

    vectors = teacher.embed(reviews + sentences)
    targets = np.tanh(vectors @ direction)
    hints = np.outer(held_out_polarity(targets), [-1, 1])
    verdicts = np.vstack(
        [
            teacher_verdicts(vectors[first:last], prototypes, hints[first:last], last - first)
            for first, last in pairwise(np.cumsum([0, *sizes]))
        ]
    )
    targets[: len(reviews)] = soft_labels(verdicts)[:, 1]
    slope, _ = fit_slope_and_biases(np.outer(held_out_polarity(targets), [-0.5, 0.5]), verdicts)
    fitted = start + scales * fit_ridge(features, residuals(targets), PENALTY)[:, 0]
    kept = (np.abs(fitted) > 0.004) | (keys == 0) | np.isin(keys, word_keys)
    return Starter(keys[kept], fitted[kept].astype(np.float32), slope)


def without_names(starter: Starter, texts: Sequence[str], names: set[str]) -> Starter:
    """With no weight for a name or a group of people, alone or in a pair with another word."""
    listed = Words.from_words([[*names], *(["not", name] for name in names)])
    words = Words.from_texts(texts)
    is_name = np.isin(words.hashes, listed.hashes[: len(names)])
    pairs = words.ngram_keys()[1][is_name | np.roll(is_name, 1)]
    singles = listed.ngram_keys()[0][np.isin(listed.hashes, listed.hashes[: len(names)])]
    kept = ~np.isin(starter.keys, np.concatenate([singles, pairs]))
    return Starter(starter.keys[kept], starter.weights[kept], starter.slope)


def short_sentences(texts: Sequence[str]) -> list[str]:
    parts = (part for text in texts for part in re.split(r"(?<=[.!?])\s+", clean(text)))
    return list(dict.fromkeys(part for part in parts if 1 <= len(part.split()) <= 20))


def read_ngrams(
    texts: Sequence[str], teacher: Teacher, direction: Floats
) -> tuple[Keys, Floats, Keys, Floats]:
    """The teacher's score for words, negated words and word pairs, each with its key."""
    split = [split_words(text) for text in texts]
    word_counts = Counter(word for words in split for word in set(words))
    pair_counts = Counter(pair for words in split for pair in set(pairwise(words)))
    # The teacher's own vocabulary adds words that reviews of other things use.
    general = AutoTokenizer.from_pretrained(teacher.name).get_vocab()
    words = {word for word, count in word_counts.items() if count >= 4}
    words |= {word for word in general if word.isascii() and word.isalpha()}
    words |= {chr(code) for code in EMOJI if unicodedata.category(chr(code)) == "So"}
    singles = sorted(word for word in words | set(EMOTICONS) if split_words(word) == [word])

    def score(phrases: Sequence[str]) -> Floats:
        scores = teacher.embed(phrases) @ direction
        return np.asarray(scores - np.median(scores))

    single_scores = score([f"It was {EMOTICONS.get(word, word)}." for word in singles])
    negated = [
        f"not {word}"
        for word, polarity in zip(singles, single_scores, strict=True)
        if word.isalpha() and word_counts[word] >= (3 if abs(polarity) > 1.5 else 60)
    ]
    negated_scores = score([f"It was {phrase}." for phrase in negated])
    pairs = [" ".join(pair) for pair, count in sorted(pair_counts.items()) if count >= 14]
    return (
        last_keys(singles + negated)[0],
        np.concatenate([single_scores, negated_scores]),
        last_keys(pairs)[1],
        score(pairs),
    )


def last_keys(phrases: Sequence[str]) -> tuple[Keys, Keys]:
    words = Words.from_texts(phrases)
    unigrams, bigrams = words.ngram_keys()
    return unigrams[words.offsets[1:] - 1], bigrams[words.offsets[1:] - 1]


def scatter(keys: Keys, values: Floats, vocabulary: Keys) -> Floats:
    # Reversed, so that the first value of a repeated key is the one that stays.
    known = np.flatnonzero(np.isin(keys, vocabulary))[::-1]
    dense = np.zeros(len(vocabulary), np.float32)
    dense[np.searchsorted(vocabulary, keys[known])] = values[known]
    return dense
