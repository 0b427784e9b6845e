"""The report: one HTML page that needs nothing outside itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from ..corpus.reading import Review
from ..supervision.language import looks_foreign
from ..supervision.lexicon import Lexicon, Term
from ..supervision.ridge import Floats
from ..textcat import VwsprTextcat, find_textcat
from ..textcat.ngram_layer import weights_of
from ..workflow.evaluation import Evaluation, Labelled
from ..workflow.prediction import score_corpus
from .explanation import explain
from .health import health_signs
from .rendering import render_page
from .targets import find_targets

_POSITIVE, _NEGATIVE = "#2575d6", "#e66101"
_OTHER_COLOURS = ("#7a7f87", "#1b9e77", "#7570b3", "#e7298a", "#a6761d", "#66a61e", "#1f78b4")
_SAMPLE_WORDS = 3_000_000
_REVIEW_WORDS = 10
_BINS = 20
_TERMS = 20
_UNSURE_SHOWN = 10


@dataclass
class _Gathered:
    """What the page needs of a corpus, which streams past once."""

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
            # "Ok" and foreign texts are uncertain too, but teach the reader nothing.
            if text not in self.unsure and len(text.split()) >= 3 and not looks_foreign([text])[0]:
                self.unsure[text] = margins[row], reviews[row].number, scores[row]
                if len(self.unsure) > _UNSURE_SHOWN:
                    del self.unsure[surest]


def _gather(nlp: Language, source: Labelled) -> _Gathered:
    textcat, size = find_textcat(nlp), source.size
    found, seen = _Gathered(Evaluation(textcat.labels, size.texts)), 0
    shown = int(np.argmax(textcat.cfg["polarities"]))
    # Every k-th row, repeats and all, so that shares in the sample are shares of the corpus.
    stride = 1 + (size.words + _REVIEW_WORDS * size.texts) // _SAMPLE_WORDS
    for reviews, scores in score_corpus(nlp, source.corpus, size.texts):
        found.evaluation.add(source.labels_of(reviews), scores)
        # With two labels, the score of one of them. With more, that of each review's own label.
        values = scores[:, shown] if len(textcat.labels) == 2 else scores.max(axis=1)
        found.histogram += np.histogram(values, _BINS, (0, 1))[0]
        sampled = slice(-seen % stride, None, stride)
        found.sample += [review.text for review in reviews[sampled]]
        found.sample_scores.append(scores[sampled].copy())
        found.note_unsure(reviews, scores)
        seen += len(reviews)
    return found


def render_report(nlp: Language, source: Labelled, model_name: str) -> str:
    textcat, found = find_textcat(nlp), _gather(nlp, source)
    sample, sample_scores = found.sample, np.vstack(found.sample_scores)
    lexicon = Lexicon(sample)
    polarities = textcat.cfg["polarities"]
    counts = found.evaluation.predicted
    classes = [
        {
            "label": label,
            "colour": colour,
            "count": count,
            "share": count / counts.sum(),
            "keywords": textcat.keywords.by_label[label],
            "terms": _telling_terms(textcat, lexicon, sample_scores, number),
        }
        for number, (label, colour, count) in enumerate(
            zip(textcat.labels, _colours(polarities), counts, strict=True)
        )
    ]
    return render_page(
        "report.html",
        source=source.corpus.name,
        model=Path(model_name).name,
        decisions=source.corpus.decisions(),
        rows=source.corpus.rows,
        scored=source.size.texts,
        sampled=len(sample),
        classes=[classes[i] for i in np.argsort(-np.array(polarities), kind="stable")],
        histogram=_histogram(found.histogram, classes, polarities),
        targets=find_targets(nlp, sample) if any(polarities) and textcat.ngrams else None,
        signs=health_signs(sample, lexicon.words, sample_scores, textcat.keywords),
        evaluation=found.evaluation if found.evaluation.scored else None,
        gold=source.gold,
        gold_problem=source.problem,
        unsure=_least_certain(nlp, found),
    )


def _colours(polarities: Sequence[float]) -> list[str]:
    others = cycle(_OTHER_COLOURS if any(polarities) else _OTHER_COLOURS[1:])
    ends = {1.0: _POSITIVE, -1.0: _NEGATIVE}
    return [ends.pop(round(polarity, 6), "") or next(others) for polarity in polarities]


def _telling_terms(
    textcat: VwsprTextcat, lexicon: Lexicon, scores: Floats, number: int
) -> list[Term]:
    """The n-grams that weigh most for a class and keep to it, with the common ones first."""
    is_member = scores.argmax(axis=1) == number
    purity = lexicon.purity(is_member.astype(float))
    merit = np.log(lexicon.counts) * np.maximum(purity - is_member.mean(), 0)
    if textcat.ngrams:
        weights = weights_of(textcat.ngrams, lexicon.keys)
        merit *= np.maximum(weights[:, number] - weights.mean(axis=1), 0)
    return lexicon.best(merit, purity, _TERMS)


def _histogram(
    counts: NDArray[np.int64], classes: list[dict[str, Any]], polarities: Sequence[float]
) -> dict[str, Any]:
    shown = int(np.argmax(polarities))
    edges = np.linspace(0, 1, _BINS + 1)
    bars = [
        {
            "start": start,
            "end": end,
            "count": count,
            "height": count / counts.max(),
            "colour": classes[shown if start >= 0.5 else 1 - shown]["colour"]
            if len(classes) == 2
            else _OTHER_COLOURS[0],
        }
        for (start, end), count in zip(pairwise(edges), counts, strict=True)
    ]
    title = f"“{classes[shown]['label']}”" if len(classes) == 2 else "the predicted label"
    return {"bars": bars, "title": title, "tallest": counts.max()}


def _least_certain(nlp: Language, found: _Gathered) -> list[dict[str, Any]]:
    textcat = find_textcat(nlp)
    return [
        {
            "number": number,
            "label": textcat.labels[scores.argmax()],
            "score": scores.max(),
            "text": explain(nlp, text).highlighted() if textcat.ngrams else text,
        }
        for text, (_, number, scores) in sorted(found.unsure.items(), key=lambda item: item[1][:2])
    ]
