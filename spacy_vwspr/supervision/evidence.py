"""What every source of evidence takes, and what it gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import log_softmax

from ..features.ngrams import Words
from ..features.splitting import Splitter
from ..util.tuning import TUNING
from .keywords import Keywords
from .knowledge import ENGLISH, Knowledge
from .label_set import LabelSet
from .ridge import Floats, common_keys, feature_scales, predict_out_of_fold, to_matrix
from .starter import Reading, load_starter


@dataclass(frozen=True)
class Evidence:
    """For each text, a score for each class, and how much that counts.

    log_prior: Log-probabilities after the last source. Earlier ones may give any logits.
    weights: 0 for a text of which nothing is known.
    """

    log_prior: Floats
    weights: Floats

    @classmethod
    def of(cls, log_prior: Floats) -> Evidence:
        return cls(log_prior, np.ones(len(log_prior)))


@dataclass(frozen=True)
class Reviews:
    """The texts to be given labels, with what several sources need of them."""

    texts: Sequence[str]
    keywords: Keywords
    label_set: LabelSet
    knowledge: Knowledge = ENGLISH

    @property
    def splitter(self) -> Splitter:
        return self.knowledge.splitter(is_sentiment=self.label_set.is_sentiment)

    @cached_property
    def words(self) -> Words:
        return Words.from_texts(self.texts, self.splitter)

    @cached_property
    def ngrams(self) -> Ngrams:
        polarity = self.reading.polarity if self.splitter.has_starter else None
        return Ngrams.of(self.words, self.label_set, polarity)

    @cached_property
    def reading(self) -> Reading:
        return Reading.of(self.texts)

    def ngrams_without_keywords(self) -> Ngrams:
        return Ngrams.of(self.words.hiding(self.keywords.phrases), self.label_set)


# A source revises what the sources before it have found.
type Source = Callable[[Reviews, Evidence], Evidence]


@dataclass(frozen=True)
class Ngrams:
    """A corpus's n-grams, and the class scores that the starter model gives it."""

    matrix: csr_array
    base: Floats

    @classmethod
    def of(cls, words: Words, label_set: LabelSet, polarity: Floats | None = None) -> Ngrams:
        """polarity: By default, that of the starter's n-grams alone."""
        bags = words.bags()
        keys = common_keys(bags)
        matrix = to_matrix(bags, keys)
        salience = np.ones(len(keys), np.float32)
        if not words.splitter.has_starter:
            polarity = np.zeros(len(bags))
        else:
            salience[:] = load_starter().salience(keys)
            polarity = load_starter().polarity(bags) if polarity is None else polarity
        matrix.data *= feature_scales(matrix, salience)[matrix.indices]
        return cls(matrix, starter_scores(polarity, label_set))

    def spread(self, targets: Floats, rows: NDArray[np.integer] | None = None) -> Floats:
        """Out-of-fold scores for all texts, from what `targets` add to the starter's scores."""
        rows = np.arange(len(self.base)) if rows is None else rows
        start = TUNING.starter_weight * self.base
        return start + predict_out_of_fold(self.matrix, rows, targets - start[rows])


def starter_scores(polarity: Floats, label_set: LabelSet) -> Floats:
    """The class that lies nearest a text on the polarity axis scores highest. Zeros for topics."""
    axis = label_set.polarities
    return centred(np.outer(polarity, axis) - TUNING.extremity_cost * axis**2)


def centred(scores: Floats) -> Floats:
    return np.asarray(scores - scores.mean(axis=1, keepdims=True))


def unit(scores: Floats, count: int | None = None) -> Floats:
    """Scaled so that the first `count` rows, by default all, have a root mean square of 1."""
    return np.asarray(scores / (np.sqrt(np.mean(scores[:count] ** 2)) + 1e-9))


def squashed(scores: Floats) -> Floats:
    """Draws in the emphatic texts, whose long tail would be taken for a class of its own."""
    return centred(np.tanh(scores))


def soft_labels(log_probabilities: Floats) -> Floats:
    """Ridge targets between -1 and 1, softer than the probabilities themselves."""
    softened = log_softmax(log_probabilities / TUNING.soft_label_temperature, axis=1)
    return centred(2 * np.exp(softened))
