"""The CNN's frozen word vectors: learnt from the corpus, or taken from a spaCy pipeline.

A word in the scope of a negation counts as a word of its own, as it does for the n-gram model.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array
from spacy.vocab import Vocab
lazy from sklearn.utils.extmath import randomized_svd

from ..lang.spelling import split_words
from .codes import Keys
from .ngrams import Words, find_keys

Table = NDArray[np.float32]

_MAX_WORDS = 20_000
_MIN_TEXTS = 2
_CONTEXT_WORDS = 2000
# Gives the first layer's inputs about the spread of word2vec's.
_LENGTH = 3.0


@dataclass(frozen=True)
class WordVectors:
    """`table[i + 1]` belongs to `keys[i]`, which are sorted. Row 0 is padding, and holds zeros."""

    keys: Keys
    table: Table

    @classmethod
    def from_corpus(cls, texts: Sequence[str], dimensions: int) -> WordVectors:
        """Words that share reviews get similar vectors.

        Whole reviews set "great" apart from "awful", which stand in the same narrow windows.
        """
        keys, presence = _vocabulary(Words.from_texts(texts))
        return cls(keys, _standardised(_factorise(_associations(presence), dimensions)))

    @classmethod
    def from_vocab(cls, texts: Sequence[str], vocab: Vocab) -> WordVectors:
        """The corpus's words with a pipeline's vectors, turned around where they are negated."""
        spellings = [split_words(text) for text in texts]
        words = Words.from_words(spellings)
        keys, _ = _vocabulary(words)
        distinct, firsts = np.unique(words.ngram_keys()[0], return_index=True)
        places = firsts[distinct.searchsorted(keys)]
        flat = list(chain.from_iterable(spellings))
        vectors = np.stack([vocab.vectors.get_batch([flat[place]]) for place in places])[:, 0]
        table = _standardised(vectors)
        table[1:][words.negated[places]] *= -1
        return cls(keys, table)


def look_up(keys: Keys, texts: Sequence[str], length: int) -> NDArray[np.int32]:
    """(texts, length): The table's row for each known word of each text, and then padding.

    A longer text loses its middle, since the verdict tends to come first or last.
    """
    words = Words.from_texts(texts)
    numbers, known = find_keys(keys, words.ngram_keys()[0])
    rows = np.zeros((len(texts), length), np.int32)
    for row, start, end in zip(rows, words.offsets, words.offsets[1:], strict=False):
        found = numbers[start:end][known[start:end]] + 1
        if len(found) > length:
            found = np.concatenate([found[: length // 4], found[length // 4 - length :]])
        row[: len(found)] = found
    return rows


def _vocabulary(words: Words) -> tuple[Keys, csr_array]:
    """The words that get a vector, and a matrix of the texts in which each stands."""
    keys, columns = np.unique(words.ngram_keys()[0], return_inverse=True)
    ones = np.ones(len(columns), np.float32)
    counts = csr_array((ones, (words.text_ids, columns)), shape=(len(words), len(keys)))
    presence = counts.sign()
    # A word's share of its texts ranks it, so that keywords, which are texts too, always stay.
    rank = (1 / np.maximum(np.diff(words.offsets), 1)) @ counts
    candidates = np.flatnonzero(presence.sum(axis=0) >= _MIN_TEXTS)
    kept = np.sort(candidates[np.argsort(-rank[candidates], kind="stable")[:_MAX_WORDS]])
    return keys[kept], presence[:, kept]


def _associations(presence: csr_array) -> csr_array:
    """A softened pointwise mutual information of each word with the commonest words."""
    contexts = np.argsort(-presence.sum(axis=0), kind="stable")[:_CONTEXT_WORDS]
    # Without this weight, a long review would count by the square of its length.
    weighted = diags_array(1 / np.maximum(presence.sum(axis=1), 1)) @ presence
    pairs = (weighted.T @ presence[:, contexts]).tocoo()
    apart = pairs.row != contexts[pairs.col]
    rows, columns, counts = pairs.row[apart], pairs.col[apart], pairs.data[apart]
    by_word, by_context = np.bincount(rows, counts), np.bincount(columns, counts)
    expected = by_word[rows] * (by_context**0.75 / (by_context**0.75).sum())[columns]
    # The counts of common words are the surer ones, so they weigh more in the factorisation.
    weights = (by_word**0.25)[rows] * (by_context**0.25)[columns]
    values = (np.log1p(counts / (2 * expected)) * weights).astype(np.float32)
    return csr_array((values, (rows, columns)), shape=pairs.shape)


def _factorise(matrix: csr_array, dimensions: int) -> Table:

    left, values, _ = randomized_svd(matrix.toarray(), dimensions, n_iter=4, random_state=0)
    # A tiny corpus has fewer dimensions to give.
    return np.pad(left * np.sqrt(values), ((0, 0), (0, dimensions - len(values))))


def _standardised(vectors: Table) -> Table:
    """Centred, of one length, and below a row of padding."""
    # The noise gives a direction to words that have none, such as a keyword that no review uses.
    vectors = _unit(vectors + np.random.default_rng(0).normal(0, 1e-5, vectors.shape))
    table = _LENGTH * _unit(vectors - vectors.mean(axis=0))
    return np.pad(table, ((1, 0), (0, 0))).astype(np.float32)


def _unit(vectors: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12))
