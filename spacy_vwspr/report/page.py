"""The report: one HTML page that needs nothing outside itself."""

from collections.abc import Sequence
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from ..corpus.reading import Corpus, Review
from ..corpus.sampling import count_words
from ..supervision.language import looks_foreign, require_english
from ..supervision.lexicon import Lexicon, Term
from ..supervision.ridge import Floats
from ..textcat import VwsprTextcat, find_textcat
from ..textcat.ngram_layer import weights_of
from ..workflow.evaluation import Evaluation, optional_gold
from ..workflow.prediction import score_texts
from .explanation import explain
from .health import health_signs
from .rendering import render_page
from .targets import find_targets

_POSITIVE, _NEGATIVE = "#2575d6", "#e66101"
_OTHER_COLOURS = ("#7a7f87", "#1b9e77", "#7570b3", "#e7298a", "#a6761d", "#66a61e", "#1f78b4")
_SAMPLE_WORDS = 3_000_000
_BINS = 20
_TERMS = 20
_UNSURE_SHOWN = 10


def render_report(
    nlp: Language, corpus: Corpus, model_name: str, label_column: str | None = None
) -> str:
    textcat = find_textcat(nlp)
    rows = list(corpus)
    reviews = list(corpus.with_text(rows))
    texts = [review.text for review in reviews]
    require_english(texts, corpus.path)
    gold, gold_column, gold_problem = optional_gold(corpus, reviews, textcat.labels, label_column)
    scores = score_texts(nlp, texts)
    # Every k-th row, repeats and all, so that shares in the sample are shares of the corpus.
    stride = 1 + sum(map(count_words, texts)) // _SAMPLE_WORDS
    sample, sample_scores = texts[::stride], scores[::stride]
    lexicon = Lexicon(sample)
    polarities = textcat.cfg["polarities"]
    counts = np.bincount(scores.argmax(axis=1), minlength=len(textcat.labels))
    classes = [
        {
            "label": label,
            "colour": colour,
            "count": count,
            "share": count / len(texts),
            "keywords": textcat.keywords.by_label[label],
            "terms": _telling_terms(textcat, lexicon, sample_scores, number),
        }
        for number, (label, colour, count) in enumerate(
            zip(textcat.labels, _colours(polarities), counts, strict=True)
        )
    ]
    return render_page(
        "report.html",
        source=corpus.path.resolve().name,
        model=Path(model_name).name,
        text_columns=corpus.text_columns,
        rows=len(rows),
        scored=len(texts),
        sampled=len(sample),
        classes=[classes[i] for i in np.argsort(-np.array(polarities), kind="stable")],
        histogram=_histogram(scores, classes, polarities),
        targets=find_targets(nlp, texts) if any(polarities) and textcat.ngrams else None,
        signs=health_signs(sample, lexicon.words, sample_scores, textcat.keywords),
        evaluation=Evaluation.of(textcat.labels, gold, scores) if any(gold) else None,
        gold_column=gold_column,
        gold_problem=gold_problem,
        unsure=_least_certain(nlp, reviews, scores),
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
    scores: Floats, classes: list[dict[str, Any]], polarities: Sequence[float]
) -> dict[str, Any]:
    """With two labels, the score of one of them. With more, that of each review's own label."""
    shown = int(np.argmax(polarities))
    values = scores[:, shown] if len(classes) == 2 else scores.max(axis=1)
    counts, edges = np.histogram(values, _BINS, (0, 1))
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


def _least_certain(
    nlp: Language, reviews: Sequence[Review], scores: Floats
) -> list[dict[str, Any]]:
    textcat = find_textcat(nlp)
    ranked = np.sort(scores, axis=1)
    chosen: dict[str, int] = {}
    for row in np.argsort(ranked[:, -1] - ranked[:, -2], kind="stable"):
        text = reviews[row].text
        # "Ok" and foreign texts are uncertain too, but teach the reader nothing.
        if len(text.split()) >= 3 and not looks_foreign([text])[0]:
            chosen.setdefault(text, row)
        if len(chosen) == _UNSURE_SHOWN:
            break
    return [
        {
            "number": reviews[row].number,
            "label": textcat.labels[scores[row].argmax()],
            "score": scores[row].max(),
            "text": explain(nlp, text).highlighted() if textcat.ngrams else text,
        }
        for text, row in chosen.items()
    ]
