"""What the words around the keywords say, with the keywords themselves hidden."""

from dataclasses import replace

import numpy as np

from ...util.tuning import TUNING
from ..evidence import Evidence, Reviews, centred, unit
from ..ridge import Floats


def from_keywords(reviews: Reviews, before: Evidence) -> Evidence:
    verdicts = reviews.keywords.verdicts(reviews.words)
    rows = np.flatnonzero(verdicts >= 0)
    hidden = reviews.ngrams_without_keywords()
    targets = centred(2 * np.eye(len(reviews.keywords.labels))[verdicts[rows]])
    learnt: Floats = hidden.spread(targets, rows) - hidden.base
    # Some keywords are far commoner than others, so their mean says nothing of the shares.
    learnt -= learnt.mean(axis=0)
    if reviews.label_set.is_sentiment:
        learnt = TUNING.sentiment_keyword_weight * trust_in_votes(len(rows)) * learnt
    else:
        learnt = TUNING.topic_keyword_weight * unit(learnt)
    return replace(before, log_prior=before.log_prior + learnt)


def trust_in_votes(count: int) -> float:
    return count / (count + TUNING.votes_for_trust)


def vote_logits(reviews: Reviews) -> Floats:
    return TUNING.vote_logit * np.minimum(reviews.keywords.votes(reviews.words), TUNING.max_votes)
