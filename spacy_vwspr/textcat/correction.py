"""Teaching a trained classifier some labels."""

import logging
from collections.abc import Sequence

import numpy as np

from ..corpus.label_sheet import Labels, match_key
from ..corpus.sampling import count_words, sample_within
from ..errors import VwsprError
from ..features.ngrams import Words
from ..supervision.gists import Gists
from ..supervision.ridge import common_keys, feature_scales, to_matrix
from ..supervision.sources.labels import from_labels
from ..supervision.teacher import Teacher
from ..util.tuning import TUNING
from .component import VwsprTextcat

MAX_LABELS = 3000

logger = logging.getLogger(__name__)


def require_few_labels(given: Labels) -> None:
    if len(given.texts) > MAX_LABELS:
        raise VwsprError(
            f"{given.source} has {len(given.texts):,} labels, and `labelled=` learns from at most "
            f"{MAX_LABELS:,}. Give a part of them. With so many, spaCy's own textcat may do better."
        )


def learn_labels(
    textcat: VwsprTextcat, corpus: Sequence[str], given: Labels, teacher: Teacher | None
) -> None:
    """The correction is found among the teacher's vectors, and reaches the encoder by `corpus`."""
    encoder = textcat.encoder
    corpus = corpus if textcat.label_set.is_sentiment else textcat.as_read(corpus)
    costs = [teacher.cost(count_words(text)) if teacher else 1 for text in corpus]
    budget = teacher.budget if teacher else TUNING.max_gists
    if teacher and textcat.label_set.is_sentiment and sum(costs) > budget:
        # Training read this much at random, so the cache has it.
        budget = round(TUNING.fair_part * budget)
    texts = textcat.as_read(given.texts) + [corpus[i] for i in sample_within(corpus, costs, budget)]
    bags = Words.from_texts(texts, encoder.splitter).bags()
    ngrams = to_matrix(bags, common_keys(bags))
    ngrams.data *= feature_scales(ngrams, np.ones(ngrams.shape[1]))[ngrams.indices]
    labels, logits = (
        np.array([*map(textcat.labels.index, given.labels)]),
        textcat.logits_of(given.texts),
    )
    vectors = teacher.embed(texts) if teacher else Gists(texts).vectors
    correction = from_labels(logits, labels, vectors, ngrams)
    encoder.adjust(texts, correction.shifts, correction.biases)
    held_out = correction.held_out.round(4).tolist()
    textcat.cfg["held_out"] = dict(zip(map(match_key, given.texts), held_out, strict=True))
    logger.info(
        "Learned from %d labels. The model agreed with %.0f%% of them before, and does with %.0f%% "
        "when each is held out.",
        len(labels),
        *(100 * np.mean(each.argmax(axis=1) == labels) for each in (logits, correction.held_out)),
    )
