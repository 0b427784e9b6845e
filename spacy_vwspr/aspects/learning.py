"""From a few keywords for each aspect, and unlabelled reviews, to a `Detector`."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.special import softmax

from ..corpus.sampling import count_words, sample_within
from ..features.meanings import Meanings, Singles, unit_rows
from ..features.ngrams import Words
from ..lang.clauses import find_clauses
from ..lang.language import Language
from ..supervision.evidence import centred
from ..supervision.keywords import Keywords
from ..supervision.knowledge import Knowledge
from ..supervision.ridge import Floats, fit_dense_ridge, fit_ridge_closely
from ..supervision.teacher import Teacher
from ..util.tuning import TUNING
from .detector import Detector

SAMPLE_WORDS = 600_000

logger = logging.getLogger(__name__)


def sample_clauses(texts: Sequence[str], language: Language) -> list[str]:
    sample = (texts[row] for row in sample_within(texts, [*map(count_words, texts)], SAMPLE_WORDS))
    return [text[start:end] for text in sample for start, end in find_clauses(text, language.codes)]


def forms_of(word: str, language: Language) -> set[str]:
    """With the usual endings, and a plural also without its own."""
    stems = {word, *(word.removesuffix(plural) for plural in language.endings[:1] if len(word) > 4)}
    return stems | {word + end for end in language.endings if len(word) > 3 or len(end) == 1}


def learn_detector(
    texts: Sequence[str], keywords: Keywords, knowledge: Knowledge, teacher: Teacher | None
) -> Detector:
    language, splitter = knowledge.language, knowledge.words
    clauses = sample_clauses(texts, language)
    split = [*map(splitter, clauses)]
    own = [[*map(splitter, phrases)] for phrases in keywords.by_label.values()]
    single = [
        {f for p in phrases if len(p) == 1 for f in forms_of(p[0], language)} for phrases in own
    ]
    # A keyword counts even if it is a stop word, as "back" and "front" are.
    empty = {word for word in {*chain(*split)} if word in language.stop_words}.difference(*single)
    content = [[word for word in words if word.isalpha() and word not in empty] for words in split]
    meanings = knowledge.meanings(
        content + [[*forms] for forms in single], splitter(" ".join(keywords.named_phrases))
    )
    meanings = meanings.extended([[word] for word in empty])
    kept = {*splitter.content([*meanings.rows])}.union(*single)
    holds, is_content = meanings.holding(content), np.array([w in kept for w in meanings.rows])
    words, is_keyword = (
        Words.from_words(split, splitter),
        meanings.holding([[*s] for s in single]).T,
    )
    hits = (holds @ is_keyword).toarray() > 0
    for phrase, aspect in zip(keywords.phrases, keywords.classes, strict=True):
        hits[words.text_ids[words.find(phrase)[:, 0]], aspect] = True
    if unseen := [a for a, seen in zip(keywords.labels, hits.any(axis=0), strict=True) if not seen]:
        message = f"No review holds a keyword of these aspects: {', '.join(unseen)}."
        warnings.warn(f"{message} Check the spelling.", stacklevel=2)

    names = (splitter(label) for label in keywords.labels)
    centres = [
        unit_rows(np.sum([*map(meanings.of, [*phrases, name])], axis=0))
        for name, phrases in zip(names, own, strict=True)
    ]
    likeness = meanings.vectors @ np.stack(centres).T
    peaks = TUNING.likeness_peak * likeness + TUNING.lead_peak * _leads(likeness)
    peaks = np.maximum(peaks, TUNING.keyword_peak * is_keyword.toarray())
    weights = TUNING.likeness_weight * likeness + TUNING.company_weight * _lifts(holds, hits)
    hashes = Words.from_words([[*meanings.rows]], splitter).hashes
    # Of words that differ only in their accents, the one that tells most is kept.
    ranked = np.argsort(-peaks.max(axis=1) * is_content, kind="stable")
    keys, firsts = np.unique(hashes[ranked], return_index=True)
    order = ranked[firsts]
    phrases = [
        (phrase, int(aspect), TUNING.phrase_peak)
        for phrase, aspect in zip(keywords.phrases, keywords.classes, strict=True)
        if len(splitter(phrase)) > 1
    ]
    tables = ((table * is_content[:, None])[order].astype("f") for table in (peaks, weights))
    biases = np.full(len(centres), -TUNING.aspect_bar, np.float32)
    detector = Detector(
        keys, next(tables), next(tables), is_content[order], biases, phrases, language.codes
    )
    if teacher is not None:
        lengths = np.sqrt(1 + holds.sum(axis=1))
        read = _teachers_sample(teacher, clauses)
        scores = _teachers_scores(
            teacher,
            [clauses[i] for i in read],
            keywords,
            language,
            detector.logits([split[i] for i in read]),
        )
        meanings = replace(meanings, vectors=meanings.vectors * is_content[:, None])
        taught = _as_weights(
            scores, meanings, meanings.holding([split[i] for i in read]), lengths[read]
        )
        detector = replace(
            detector,
            weights=detector.weights + taught[order],
            biases=(biases + scores.mean(axis=0) - TUNING.taught_bar).astype("f"),
        )
    # Where the words leave a doubt, the commoner aspect is the likelier.
    shares = _beliefs(detector.logits(split)).sum(axis=0) + 1
    commonness = TUNING.commonness_weight * np.log(shares / shares.mean())
    return replace(detector, biases=(detector.biases + np.maximum(commonness, -1)).astype("f"))


def _leads(likeness: Singles) -> Singles:
    """How far each aspect is ahead of the best of the others, or of none."""
    ranked = np.sort(np.column_stack([likeness, np.zeros(len(likeness))]), axis=1)
    best, second = ranked[:, -1:], ranked[:, -2:-1]
    return np.asarray(likeness - np.where(likeness == best, second, best))


def _lifts(holds: csr_array, hits: Floats) -> Floats:
    """The log of how much likelier an aspect's keywords are beside each word than elsewhere."""
    shares, smoothing = (hits.sum(axis=0) + 1) / (len(hits) + 1), TUNING.company_smoothing
    beside = holds.T @ hits.astype("f") + smoothing * shares
    return np.asarray(np.log(beside / (holds.sum(axis=0)[:, None] + smoothing) / shares))


def _beliefs(logits: Floats) -> Floats:
    """Each clause shared out among the aspects and none of them."""
    return np.asarray(softmax(np.column_stack([logits, np.full(len(logits), -1)]), axis=1)[:, :-1])


def _teachers_sample(teacher: Teacher, clauses: Sequence[str]) -> list[int]:
    costs = [teacher.cost(count_words(clause)) for clause in clauses]
    read = sample_within(clauses, costs, round(TUNING.clause_budget * teacher.budget))
    logger.info("The teacher reads %d clauses for the aspects.", len(read))
    return read


def _teachers_scores(
    teacher: Teacher, clauses: Sequence[str], keywords: Keywords, language: Language, logits: Floats
) -> Floats:
    """How near each clause lies to an aspect's keywords, and to the clauses found for it."""
    vectors = teacher.embed(clauses)
    prototypes = unit_rows(
        teacher.prototypes(Keywords(keywords.with_names), language.aspect_templates)
    )
    offsets = vectors - vectors.mean(axis=0)
    spread = np.sqrt((offsets**2).sum(axis=1).mean()) + 1e-9
    # Encoders differ in how widely they scatter texts.
    direct = TUNING.prototype_weight * centred(vectors @ prototypes.T) / spread**2
    centres = unit_rows(_beliefs(logits + direct).T @ offsets)
    return np.asarray(direct + TUNING.centre_weight * offsets @ centres.T / spread)


def _as_weights(scores: Floats, meanings: Meanings, holds: csr_array, lengths: Floats) -> Singles:
    """Each word's part in the scores. By its meaning, even a word of no clause has one."""
    holds = csr_array(diags_array(1 / lengths) @ holds)
    gist, targets = holds @ meanings.vectors, scores - scores.mean(axis=0)
    shared = fit_dense_ridge(gist, targets, TUNING.meaning_penalty)
    own = fit_ridge_closely(holds, targets - gist @ shared, TUNING.clause_penalty)
    return np.asarray(own + meanings.vectors @ shared, np.float32)
