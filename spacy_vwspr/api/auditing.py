"""Reading a corpus together with the labels that audit a model on it."""

import logging
from collections.abc import Callable
from typing import Any

from spacy.language import Language

from ..analysis.audit import Auditor
from ..analysis.labelled import Labelled
from ..corpus.label_sheet import read_labels
from ..corpus.reading import Corpus, Review
from ..textcat import find_textcat

logger = logging.getLogger(__name__)


def read_for_audit(
    nlp: Language,
    corpus: Corpus,
    lang: str | None,
    labelled: Any,
    column: str | None,
    scale: str | None,
    *observers: Callable[[Review], None],
    required: bool,
) -> tuple[Labelled, Auditor | None]:
    """With `labelled`, the corpus needs no labels, and `column` and `scale` may be the sheet's."""
    textcat, given = find_textcat(nlp), None
    if labelled is not None:
        names = textcat.labels, textcat.label_set.worst_to_best
        given, required = read_labels(labelled, corpus, *names, column, scale), False
        logger.info("%s", given.said)
        if not (column and corpus.has_column(column)):
            column = scale = None
    model = textcat.label_set, textcat.languages
    source = Labelled.read(corpus, *model, lang, column, scale, *observers, required=required)
    return source, Auditor(nlp, given, source.languages) if given else None
