"""One page on what a pipeline finds in some reviews."""

import logging
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..analysis.breakdown.axes import AxesFinder
from ..analysis.language import Languages
from ..analysis.overview import find_overview
from ..analysis.proposal import propose
from ..aspects import VwsprAspects, find_aspects
from ..aspects.learning import SAMPLE_WORDS
from ..corpus.reading import Corpus
from ..corpus.survey import EvenSample
from ..pages.rendering import require_page_output
from ..pages.report import Report, render_report
from ..pages.workbook import require_workbook_output
from ..supervision.keywords import Keywords
from ..textcat import find_textcat
from . import ASPECT_COUNT
from .auditing import read_for_audit
from .loading import Model, name_of, opened
from .notes import job
from .proposing import fit_aspects, usual_knowledge

logger = logging.getLogger(__name__)


def report(
    nlp: Model,
    reviews: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    group: str | None = None,
    date: str | None = None,
    date_order: str | None = None,
    title: str | None = None,
    aspects: Mapping[Any, Any] | str | os.PathLike[str] | None = None,
    tables: str | os.PathLike[str] | None = None,
    labelled: Any = None,
    text_column: str | Sequence[str] | None = None,
    lang: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    label_column: str | None = None,
    label_scale: str | None = None,
    cascade: float | None = None,
    gpu_id: int = -1,
    scheduler: str | None = None,
) -> Report:
    """How many are unhappy, about what, where and since when, and how far to trust the model.

    A notebook shows the page. `page.save(path)` writes it, as does `output`.

    group, date: Columns by which to compare and to follow the reviews.
    date_order: "DMY", "MDY" or "YMD", if the dates do not show it.
    aspects: In place of the model's own. If it has none either, some are proposed.
    tables: An xlsx file to write the page's tables to.
    labelled: Some reviews with labels, best from `sample`, with which to audit the shares.
    """
    corpus = Corpus(reviews, text_column, encoding=encoding, sheet=sheet)
    finder = AxesFinder(corpus, group, date, date_order)
    given = None if aspects in (None, "") else Keywords.of_aspects(aspects).by_label
    with job(scheduler), opened(nlp, parse=False, cascade=cascade, gpu_id=gpu_id) as pipeline:
        sample = EvenSample(SAMPLE_WORDS)
        reading = lang, labelled, label_column, label_scale, finder.observe, sample.observe
        source, auditor = read_for_audit(pipeline, corpus, *reading, required=False)
        axes = finder.find(find_textcat(pipeline).languages)
        if output is not None:
            require_page_output(Path(output), [corpus.path])
        if tables is not None:
            require_workbook_output(Path(tables), [corpus.path], output)
        source.announce(axes.decisions)
        pipe, is_proposed = _aspects_for(pipeline, given, sample.texts, source.languages)
        found = find_overview(pipeline, source, axes, pipe, auditor)
        page = render_report(found, name_of(nlp), title, is_proposed=is_proposed)
    if output is not None:
        page.save(output)
    if tables is not None:
        page.save_tables(tables)
    return page


def _aspects_for(
    nlp: Language, given: dict[str, list[str]] | None, texts: Sequence[str], languages: Languages
) -> tuple[VwsprAspects | None, bool]:
    """And whether they are only a proposal."""
    textcat, own = find_textcat(nlp), find_aspects(nlp)
    if not given and (own or not textcat.label_set.is_sentiment):
        return own, False
    if not (texts := [text for text in texts if languages.of(text) in textcat.languages]):
        return None, False
    knowledge = usual_knowledge(textcat.languages)
    if given:
        return fit_aspects(nlp, given, texts, knowledge), False
    if not (proposed := propose(texts, ASPECT_COUNT, knowledge)):
        return None, False
    logger.info("The model has no aspects, so these are proposed: %s.", ", ".join(proposed))
    return fit_aspects(nlp, proposed, texts, knowledge), True
