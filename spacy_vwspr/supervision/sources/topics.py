"""Each text's topic, by its likeness to the keywords and then to the texts found for them."""

import logging
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ...corpus.sampling import sample_within
from ...features.meanings import unit_rows
from ...util.tuning import TUNING
from ..calibration import calibrate
from ..evidence import Evidence, Reviews, centred, soft_labels, unit
from ..gists import Gists
from ..keywords import Keywords
from ..ridge import Floats
from ..teacher import Teacher

_NEIGHBOURS, _CANDIDATES, _BLOCK = 11, 8000, 1000
_ROUNDS = 5

logger = logging.getLogger(__name__)


def from_topics(teacher: Teacher | None, reviews: Reviews, before: Evidence) -> Evidence:
    texts, keywords, gists = (
        reviews.texts,
        reviews.keywords,
        Gists(reviews.texts, reviews.knowledge, reviews.keywords.named_phrases),
    )
    named = Keywords(keywords.with_names)
    is_named = np.array([label in named.by_label for label in keywords.labels])
    costs = [teacher.cost(length) if teacher else 1 for length in np.diff(reviews.words.offsets)]
    rows = np.array(sample_within(texts, costs, teacher.budget if teacher else TUNING.max_gists))
    vectors = gists.vectors[rows]
    likenesses = [vectors @ np.stack([*map(gists.of_phrases, named.by_label.values())]).T]
    if teacher:
        vectors = teacher.embed([texts[row] for row in rows])
        likenesses.insert(
            0,
            vectors
            @ unit_rows(teacher.prototypes(named, reviews.knowledge.language.topic_templates)).T,
        )
        logger.info("The teacher read %d of the %d reviews.", len(rows), len(texts))
    vectors = vectors - vectors.mean(axis=0)
    vectors /= np.sqrt((vectors**2).sum(axis=1).mean()) + 1e-9
    neighbours, held = _neighbours(vectors), keywords.votes(reviews.words)[rows]
    votes = held[:, is_named]

    first = np.zeros((len(rows), len(is_named)))
    first[:, is_named] = own = _first_guess(likenesses, votes)
    if not is_named.all():
        first[:, is_named.argmin()] = own.max(axis=1) + _misfit(likenesses, votes, neighbours)
    verdicts = _floored(TUNING.topic_logit * _settled(_standard(first), held, vectors, neighbours))
    numbers = {texts[row]: number for number, row in enumerate(rows.tolist())}
    places = np.array([numbers.get(text, -1) for text in texts])
    log_prior = verdicts[places]
    if (is_unread := places < 0).any():
        guesses = reviews.ngrams.spread(soft_labels(verdicts), rows)
        log_prior[is_unread] = _floored(calibrate(guesses, rows, verdicts)[is_unread])
    return replace(before, log_prior=log_prior)


def _standard(scores: Floats) -> Floats:
    return unit(centred(scores))


def _first_guess(likenesses: list[Floats], votes: Floats) -> Floats:
    """Some keywords are like every text, which says little of how common their topic is."""
    main, *others = (_standard(x - TUNING.topic_centring * x.mean(axis=0)) for x in likenesses)
    hints = TUNING.gist_weight * sum(others) + TUNING.topic_vote * np.minimum(
        votes, TUNING.max_votes
    )
    return _standard(main + hints)


def _misfit(likenesses: list[Floats], votes: Floats, neighbours: NDArray[np.intp]) -> Floats:
    """Above 0 where a text and those like it fit every topic worse than most with a keyword do."""
    fits = sum(0.5**i * unit(x - x.mean(axis=0)) for i, x in enumerate(likenesses))
    fit, has_keyword = (
        (fits + np.minimum(votes, 1))[neighbours].mean(axis=1).max(axis=1),
        votes.any(axis=1),
    )
    if has_keyword.sum() > 2 * TUNING.min_reviews_to_judge:
        bar = np.quantile(fit[has_keyword], TUNING.misfits_with_keyword)
    else:
        bar = np.quantile(fit, TUNING.usual_misfits)
    return np.asarray(TUNING.misfit_weight * (bar - fit) / (fit.std() + 1e-9))


def _settled(first: Floats, votes: Floats, vectors: Floats, neighbours: NDArray[np.intp]) -> Floats:
    """Rounds of linear discriminants and of neighbours' votes, each tied to the first guess."""
    spread = vectors.T @ vectors / len(vectors) + TUNING.topic_penalty * np.eye(vectors.shape[1])
    scores = first
    for _ in range(_ROUNDS):
        beliefs = softmax(TUNING.topic_sharpness * scores, axis=1)
        centres = vectors.T @ beliefs / (beliefs.sum(axis=0) + 1e-6)
        axes = np.linalg.solve(spread, centres)
        own = _standard(vectors @ axes / np.sqrt((centres * axes).sum(axis=0) + 1e-12))
        own = _standard(own + TUNING.neighbour_weight * _standard(beliefs[neighbours].mean(axis=1)))
        own += TUNING.topic_share_weight * np.log(beliefs.mean(axis=0) + 1e-6)
        scores = TUNING.topic_anchor * first + (1 - TUNING.topic_anchor) * own
        scores = _standard(scores + TUNING.lasting_vote * (votes > 0))
    return scores


def _neighbours(vectors: Floats) -> NDArray[np.intp]:
    directions = unit_rows(vectors)
    count = int(np.clip(len(vectors) // 30, 1, _NEIGHBOURS))
    blocks = np.array_split(directions, 1 + len(directions) // _BLOCK)
    distances = (-block @ directions[:_CANDIDATES].T for block in blocks)
    return np.vstack([own.argpartition(count - 1, axis=1)[:, :count].copy() for own in distances])


def _floored(logits: Floats) -> Floats:
    """How unlikely the unlikely topics are is noise, which a fit would spend itself on."""
    floor = TUNING.topic_floor
    return np.asarray(np.log((1 - floor) * softmax(logits, axis=1) + floor / logits.shape[1]))
