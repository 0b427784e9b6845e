"""One page on what a pipeline finds in some reviews."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..analysis.labelled import Labelled
from ..analysis.overview import find_overview
from ..corpus.reading import Corpus
from ..pages.rendering import Page, require_page_output
from ..pages.report import render_report
from ..textcat import find_textcat
from .loading import Model, name_of, opened
from .notes import job


def report(
    nlp: Model,
    reviews: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    text_column: str | Sequence[str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    label_column: str | None = None,
    label_scale: str | None = None,
    cascade: float | None = None,
    gpu_id: int = -1,
    scheduler: str | None = None,
) -> Page:
    """The shares, what is praised and criticised, and how far to trust the model.

    A notebook shows the page. `page.save(path)` writes it, as does `output`.
    """
    corpus = Corpus(reviews, text_column, encoding=encoding, sheet=sheet)
    with job(scheduler), opened(nlp, parse=True, cascade=cascade, gpu_id=gpu_id) as pipeline:
        label_set = find_textcat(pipeline).label_set
        source = Labelled.read(corpus, label_set, label_column, label_scale, required=False)
        if output is not None:
            require_page_output(Path(output), [corpus.path])
        source.announce()
        page = render_report(find_overview(pipeline, source), name_of(nlp))
    if output is not None:
        page.save(output)
    return page
