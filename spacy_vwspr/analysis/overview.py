"""What a model finds in a corpus, and how far to trust it: the findings of the report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from ..aspects import VwsprAspects
from ..corpus.reading import Review
from ..errors import VwsprError
from ..supervision.label_set import LabelSet
from ..supervision.ridge import Floats
from ..textcat import VwsprTextcat, find_textcat
from .audit import Audit, Auditor
from .breakdown.axes import Axes
from .breakdown.callouts import Callouts, find_callouts
from .breakdown.measures import Measures
from .breakdown.tally import Tally
from .evaluation import Evaluation
from .explanation import Explanation, explain
from .health import Sign, health_signs
from .labelled import Labelled
from .lexicon import Lexicon, Term
from .scoring import Judge

_SAMPLE_WORDS = 1_000_000
_REVIEW_WORDS = 10
_BINS = 20
_TERMS = 20
_UNSURE_SHOWN = 10


@dataclass(frozen=True)
class Unsure:
    number: int
    label: str
    score: float
    text: str
    explanation: Explanation | None


@dataclass(frozen=True)
class Overview:
    """decisions: How the corpus was read.
    sampled: How many of the reviews are behind the terms and the signs.
    histogram: With two labels, of the positive one's score. With more, of each review's best.
    """

    source: str
    decisions: str
    rows: int
    sampled: int
    label_set: LabelSet
    keywords: dict[str, list[str]]
    terms: list[list[Term]]
    histogram: NDArray[np.int64]
    aspect_keywords: list[list[str]]
    tally: Tally
    callouts: Callouts
    audit: Audit | None
    signs: list[Sign]
    evaluation: Evaluation
    gold_column: str | None
    gold_problem: str | None
    unsure: list[Unsure]


def find_overview(
    nlp: Language,
    source: Labelled,
    axes: Axes,
    aspects: VwsprAspects | None,
    auditor: Auditor | None,
) -> Overview:
    textcat, gold = find_textcat(nlp), source.gold
    sides = (aspects.labels, aspects.reader.label_set) if aspects else ()
    tally = Tally(axes, Measures(textcat.label_set, *sides))
    found = _gather(nlp, source, aspects, tally, auditor)
    said = (
        source.corpus.decisions(),
        gold.describe() if gold else "",
        source.languages.describe(),
        axes.decisions,
    )
    sample, scores = found.sample, np.vstack(found.sample_scores)
    lexicon, label_set, has_ngrams = (
        Lexicon(textcat.as_read(sample), textcat.encoder.splitter),
        textcat.label_set,
        textcat.encoder.has_ngrams,
    )
    unsure = sorted(found.unsure.items(), key=lambda item: item[1][:2])
    return Overview(
        source=source.corpus.name,
        decisions=" ".join(filter(None, said)),
        rows=source.corpus.rows,
        sampled=len(sample),
        label_set=label_set,
        keywords=textcat.keywords.by_label,
        terms=[_telling_terms(textcat, lexicon, scores, i) for i in range(len(label_set.labels))],
        histogram=found.histogram,
        aspect_keywords=[*aspects.keywords.by_label.values()]
        if aspects and aspects.keywords
        else [],
        tally=tally,
        audit=auditor.finish() if auditor else None,
        callouts=find_callouts(tally),
        signs=health_signs(sample, lexicon.words, scores, textcat.keywords, label_set),
        evaluation=found.evaluation,
        gold_column=gold.tally.column.name if gold else None,
        gold_problem=source.problem,
        unsure=[
            Unsure(
                number,
                label_set.labels[own.argmax()],
                float(own.max()),
                text,
                explain(nlp, text) if has_ngrams else None,
            )
            for text, (_, number, own) in unsure
        ],
    )


@dataclass
class _Gathered:
    """What the findings need of a corpus, which streams past once."""

    evaluation: Evaluation
    histogram: NDArray[np.int64] = field(default_factory=lambda: np.zeros(_BINS, np.int64))
    sample: list[str] = field(default_factory=list)
    sample_scores: list[Floats] = field(default_factory=list)
    # By text: the margin between its two best labels, its row and its scores.
    unsure: dict[str, tuple[float, int, Floats]] = field(default_factory=dict)

    def note_unsure(self, reviews: Sequence[Review], scores: Floats) -> None:
        ranked = np.sort(scores, axis=1)
        margins = ranked[:, -1] - ranked[:, -2]
        for row in np.argsort(margins, kind="stable"):
            surest = max(self.unsure, key=lambda text: self.unsure[text][:2], default="")
            if len(self.unsure) == _UNSURE_SHOWN and margins[row] >= self.unsure[surest][0]:
                return
            text = reviews[row].text
            # "Ok" is uncertain too, but teaches the reader nothing.
            if text not in self.unsure and len(text.split()) >= 3:
                self.unsure[text] = margins[row], reviews[row].number, scores[row]
                if len(self.unsure) > _UNSURE_SHOWN:
                    del self.unsure[surest]


def _gather(
    nlp: Language,
    source: Labelled,
    aspects: VwsprAspects | None,
    tally: Tally,
    auditor: Auditor | None,
) -> _Gathered:
    textcat, size = find_textcat(nlp), source.size
    found, seen = _Gathered(Evaluation(textcat.label_set, size.texts)), 0
    shown = textcat.label_set.polarities.argmax()
    # Every k-th row, repeats and all, so that shares in the sample are shares of the corpus.
    stride = 1 + (size.words + _REVIEW_WORDS * size.texts) // _SAMPLE_WORDS
    for reviews, judged in Judge(nlp, source.languages, aspects).over(source.corpus, size.texts):
        scores, is_known = judged.scores, judged.is_known
        found.evaluation.add_judged(source.labels_of(reviews), judged)
        reviews, scores = [*compress(reviews, is_known)], scores[is_known]
        spoken, codes = (
            [*compress(judged.spoken, is_known)],
            [*compress(judged.languages, is_known)],
        )
        tally.add(reviews, scores.argmax(axis=1).tolist(), spoken, codes)
        if auditor:
            auditor.add((review.text for review in reviews), scores)
        # With two labels, the score of one of them. With more, that of each review's own label.
        values = scores[:, shown] if len(textcat.labels) == 2 else scores.max(axis=1)
        found.histogram += np.histogram(values, _BINS, (0, 1))[0]
        sampled = slice(-seen % stride, None, stride)
        found.sample += [review.text for review in reviews[sampled]]
        found.sample_scores.append(scores[sampled].copy())
        found.note_unsure(reviews, scores)
        seen += len(reviews)
    if not seen:
        raise VwsprError(
            f"No text in {source.corpus} holds a word that the model knows. Check `text_column=`."
        )
    return found


def _telling_terms(
    textcat: VwsprTextcat, lexicon: Lexicon, scores: Floats, number: int
) -> list[Term]:
    """The n-grams that weigh most for a class and keep to it, with the common ones first."""
    is_member = scores.argmax(axis=1) == number
    purity = lexicon.purity(is_member.astype(float))
    merit = np.log(lexicon.counts) * np.maximum(purity - is_member.mean(), 0)
    if textcat.encoder.has_ngrams:
        weights = textcat.encoder.ngram_weights(lexicon.keys)
        merit *= np.maximum(weights[:, number] - weights.mean(axis=1), 0)
    return lexicon.best(merit, purity, _TERMS)
