"""p(c | x): the sources of evidence, one after another."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import log_softmax

from ..errors import VwsprError
from ..util.tuning import TUNING
from .calibration import fit_mixture
from .evidence import Evidence, Reviews, Source, squashed, starter_scores
from .knowledge import Taught
from .label_set import Kind
from .ridge import Floats
from .sources.across_languages import from_english_head
from .sources.keyword_labels import KeywordLabels
from .sources.keywords import from_keywords, vote_logits
from .sources.no_opinion import from_no_opinion
from .sources.self_training import from_self_training
from .sources.shares import from_shares, resolve_shares
from .sources.starter import from_starter
from .sources.teacher import from_teacher
from .sources.topics import from_topics
from .sources.verdicts import from_verdicts
from .starter import load_starter
from .teacher import Teacher


@dataclass(frozen=True)
class Prior:
    """The evidence on a corpus, and the way to some on texts that turn up only in a later batch."""

    reviews: Reviews
    evidence: Evidence
    of_new_texts: Callable[[Reviews], Evidence]


def estimate_prior(
    reviews: Reviews,
    teacher: Teacher | None = None,
    shares: Mapping[str, float] | None = None,
    *,
    keywords_alone: bool = False,
) -> Prior:
    """keywords_alone: As in the paper, whose objective has a uniform prior."""
    if keywords_alone:
        if teacher or shares:
            warnings.warn("A uniform prior ignores the teacher and class shares.", stacklevel=2)
        label = KeywordLabels(reviews)
        reviews.keywords.warn_of_unseen(reviews.words)
        return Prior(reviews, label(reviews), label)
    sources: list[Source] = [partial(from_topics, teacher)]
    if reviews.label_set.is_sentiment and isinstance(reviews.knowledge, Taught):
        sources = [partial(from_english_head, reviews.knowledge)]
    elif reviews.label_set.is_sentiment:
        judge = partial(from_teacher, teacher) if teacher else from_self_training
        sources = [from_starter, from_keywords, judge, from_verdicts]
        sources += [from_no_opinion] if reviews.label_set.kind is Kind.ORDERED else []
    if shares:
        sources.append(partial(from_shares, resolve_shares(shares, reviews.keywords.labels)))
    require_evidence(reviews)
    reviews.keywords.warn_of_unseen(reviews.words)
    evidence = Evidence.of(np.zeros((len(reviews.texts), len(reviews.keywords.labels))))
    for source in sources:
        evidence = source(reviews, evidence)
    return Prior(reviews, evidence, _in_passing)


def quick_prior(reviews: Reviews) -> Floats:
    """A first estimate with each text's own keywords hidden, for judging the keywords."""
    start = Evidence.of(reviews.ngrams_without_keywords().base)
    return fit_mixture(squashed(from_keywords(reviews, start).log_prior))


def require_evidence(reviews: Reviews) -> None:
    """Refuse a class that nothing is known of, from the corpus or from the bundled models."""
    keywords = reviews.keywords
    if reviews.label_set.is_sentiment:
        is_known = np.abs(reviews.label_set.polarities) > TUNING.plain_side
        # The teacher of another language reads the keywords themselves.
        found = (
            keywords.votes(reviews.words).any(axis=0) | is_known | (not reviews.splitter.is_english)
        )
    else:
        are_few = len(keywords.labels) <= TUNING.max_required_topics
        unseen = set(keywords.unseen(reviews.words) if are_few else ())
        found = np.array([not (own and unseen >= {*own}) for own in keywords.by_label.values()])
    classes = zip(reviews.keywords.by_label.items(), found, strict=True)
    if missing := [
        f"'{label}' ({', '.join(phrases)})" for (label, phrases), ok in classes if not ok
    ]:
        raise VwsprError(
            f"No review holds a keyword of {' or '.join(missing)}. Check the spelling, or add "
            "words that your reviews use."
        )


def _in_passing(reviews: Reviews) -> Evidence:
    """With no corpus to learn from."""
    if reviews.splitter.has_starter:
        scores = starter_scores(reviews.reading.polarity, reviews.label_set)
        logits = load_starter().slope / 2 * scores
    else:
        logits = vote_logits(reviews)
    return Evidence.of(log_softmax(logits, axis=1))
