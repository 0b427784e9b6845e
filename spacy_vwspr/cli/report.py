from pathlib import Path
from typing import Annotated

from typer import Option

from ..files import require_text_output, write_text
from .options import (
    Cascade,
    CorpusPath,
    Encoding,
    GpuId,
    LabelColumn,
    LabelScale,
    Model,
    Scheduler,
    Sheet,
    TextColumns,
)
lazy from ..corpus.reading import Corpus
lazy from ..report.page import render_report
lazy from ..report.rendering import PAGE_MARK
lazy from ..workers import use_scheduler
lazy from ..workflow.evaluation import Labelled
lazy from ..workflow.loading import load_pipeline


def report(
    model: Model,
    corpus: CorpusPath,
    output: Annotated[Path, Option("--output", "-o", help="The page to write.")] = Path(
        "report.html"
    ),
    text_columns: TextColumns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    label_scale: LabelScale = None,
    label_column: LabelColumn = None,
    cascade: Cascade = None,
    gpu_id: GpuId = -1,
    scheduler: Scheduler = None,
) -> None:
    """Write one HTML page on what a model finds in a corpus, and how far to trust it."""

    reviews = Corpus(corpus, text_columns or [], encoding=encoding, sheet=sheet)
    nlp = load_pipeline(model, parse=True, cascade=cascade, gpu_id=gpu_id)
    source = Labelled.read(nlp, reviews, label_column, label_scale, required=False)
    require_text_output(output, [corpus], PAGE_MARK)
    source.announce()
    with use_scheduler(scheduler):
        page = render_report(nlp, source, model)
    write_text(output, page)
    print(f"Wrote the report to {output}.")
