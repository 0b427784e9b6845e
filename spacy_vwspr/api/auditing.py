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
    labelled: Any,
    column: str | None,
    scale: str | None,
    *observers: Callable[[Review], None],
    required: bool,
) -> tuple[Labelled, Auditor | None]:
    """With `labelled`, the corpus needs no labels, and `column` and `scale` may be the sheet's."""
    label_set, auditor = find_textcat(nlp).label_set, None
    if labelled is not None:
        given = read_labels(
            labelled, corpus, label_set.labels, label_set.worst_to_best, column, scale
        )
        logger.info("%s", given.said)
        auditor, required = Auditor(nlp, given), False
        if not (column and corpus.has_column(column)):
            column = scale = None
    return Labelled.read(corpus, label_set, column, scale, *observers, required=required), auditor
