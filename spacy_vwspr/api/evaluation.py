"""A pipeline's scores against gold labels."""

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from ..analysis.evaluation import evaluate_corpus
from ..analysis.scoring import score_texts
from ..corpus.reading import Corpus
from ..corpus.writing import as_json
from ..textcat import find_textcat
from ..util.files import require_text_output, write_text
from .auditing import read_for_audit
from .loading import Model, opened
from .notes import job


def evaluate(
    nlp: Model,
    reviews: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    labelled: Any = None,
    text_column: str | Sequence[str] | None = None,
    lang: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    label_column: str | None = None,
    label_scale: str | None = None,
    allow_unlabelled: bool = False,
    examples: int = 0,
    cascade: float | None = None,
    gpu_id: int = -1,
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Macro-F1, each class, the confusion matrix, the predicted shares, and what was read.

    output: A JSON file to write them to.
    labelled: Some reviews with labels, best from `sample`. They give the "audit".
    allow_unlabelled: With no gold labels, give the predicted shares alone.
    examples: Also return this many predictions. They are not written.
    """
    corpus = Corpus(reviews, text_column, encoding=encoding, sheet=sheet)
    with job(scheduler), opened(nlp, parse=False, cascade=cascade, gpu_id=gpu_id) as nlp:
        label_set, required = find_textcat(nlp).label_set, not allow_unlabelled
        source, auditor = read_for_audit(
            nlp, corpus, lang, labelled, label_column, label_scale, required=required
        )
        if output is not None:
            require_text_output(Path(output), [corpus.path], '"predicted_shares"')
        source.announce()
        scores = evaluate_corpus(nlp, source, auditor).to_dict() | {"input": source.account()}
        scores |= auditor.finish().to_dict() if auditor else {}
        if output is not None:
            write_text(Path(output), as_json(scores, indent=2) + "\n")
        every = (review.text for review in corpus.with_text())
        readable = (x for x in every if source.languages.of(x) in find_textcat(nlp).languages)
        if texts := [*islice(readable, examples)]:
            scores["examples"] = [
                {"text": text, "label": label_set.labels[row.argmax()], "score": float(row.max())}
                for text, row in zip(texts, score_texts(nlp, texts), strict=True)
            ]
    return scores
