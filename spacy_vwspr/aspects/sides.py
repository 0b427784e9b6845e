"""The side of a clause or a term, as the classifier's encoder reads it."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import spacy
from scipy.special import softmax
from spacy.language import Language
from spacy.tokens import Span

from ..errors import VwsprError
from ..lang import get_language
from ..lang.clauses import Codes, Place, find_clauses, find_parts
from ..supervision.ridge import Floats
from ..textcat import VwsprTextcat, find_textcat
from ..util.tuning import TUNING

_WORDS_BEFORE, _WORDS_AFTER = 3, 5


def side_reader(nlp: Language | None) -> VwsprTextcat:
    """The pipeline's classifier if it has one for sentiment, and otherwise the starter."""
    for _, pipe in nlp.components if nlp else ():
        if isinstance(pipe, VwsprTextcat) and pipe.label_set.is_sentiment:
            return pipe
    if nlp and (languages := languages_of(nlp)) != ("en",):
        raise VwsprError(
            f"In {get_language(*languages).name}, aspects take their sides from a classifier of "
            "sentiment, and this pipeline has none. Train one with the default keywords."
        )
    return _starter()


def languages_of(nlp: Language | None) -> Codes:
    for _, pipe in nlp.components if nlp else ():
        if isinstance(pipe, VwsprTextcat):
            return pipe.languages
    return (nlp.lang,) if nlp and nlp.lang and nlp.lang != "xx" else ("en",)


@cache
def _starter() -> VwsprTextcat:
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_textcat")
    return find_textcat(nlp)


def side_of(nlp: Language, review: Span | str, term: str | None = None) -> dict[str, float]:
    """What a review thinks of one thing: a Span of it, or the `term` wherever it stands.

    Unlike the classifier's `score_spans`, this reads the words around the span.
    """
    if term is None:
        if not isinstance(review, Span):
            raise VwsprError("Give a Span, or a review and the term to look for in it.")
        return score_terms(side_reader(nlp), [review])[0]
    doc = nlp.make_doc(review if isinstance(review, str) else review.text)
    wanted, words = [token.lower_ for token in nlp.make_doc(term.strip())], [t.lower_ for t in doc]
    starts = [i for i in range(len(doc)) if wanted and words[i : i + len(wanted)] == wanted]
    if not starts:
        raise VwsprError(
            f"The review does not hold the term {term!r}. Spell it as the review does."
        )
    found = score_terms(side_reader(nlp), [doc[i : i + len(wanted)] for i in starts])
    return {label: float(np.mean([scores[label] for scores in found])) for label in found[0]}


def score_terms(reader: VwsprTextcat, spans: Iterable[Span]) -> list[dict[str, float]]:
    views, doc, text, clauses = list[str](), None, "", list[Place]()
    for span in spans:
        if span.doc is not doc:
            doc, text = span.doc, span.doc.text
            clauses = find_clauses(text, reader.languages)
        views += _views(text, clauses, (span.start_char, span.end_char), reader.languages)
    if not views:
        return []
    logits: Floats = reader.logits_of(views).reshape(
        -1, len(TUNING.view_weights), len(reader.labels)
    )
    scores = softmax(np.average(logits, axis=1, weights=TUNING.view_weights), axis=1)
    return [dict(zip(reader.labels, row, strict=True)) for row in scores.tolist()]


def _views(text: str, clauses: Sequence[Place], term: Place, languages: Codes) -> list[str]:
    """The nearest words, the part of the clause, the clause, and that with its neighbours."""
    start, end = _covering(clauses, term)
    before, after = text[start : term[0]].split(), text[term[1] : end].split()
    near = [*before[-_WORDS_BEFORE:], text[slice(*term)], *after[:_WORDS_AFTER]]
    part = _covering(find_parts(text, (start, end), languages), term)
    earlier, later = [a for a, _ in clauses if a < start], [b for _, b in clauses if b > end]
    around = text[max(earlier, default=start) : min(later, default=end)]
    return [" ".join(near), text[slice(*part)], text[start:end], around]


def _covering(places: Sequence[Place], term: Place) -> Place:
    edges = [edge for a, b in places if a < term[1] and b > term[0] for edge in (a, b)]
    return min(*edges, *term), max(*edges, *term)
