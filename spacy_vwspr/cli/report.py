from pathlib import Path
from typing import Annotated

from typer import Option

from ..files import require_file_output, write_text
from .options import Cascade, CorpusPath, GpuId, LabelColumn, Model, Scheduler, TextColumns
lazy from ..corpus.reading import Corpus
lazy from ..report.page import render_report
lazy from ..workers import use_scheduler
lazy from ..workflow.loading import load_pipeline


def report(
    model: Model,
    corpus: CorpusPath,
    output: Annotated[Path, Option("--output", "-o", help="The page to write.")] = Path(
        "report.html"
    ),
    text_columns: TextColumns = None,
    label_column: LabelColumn = None,
    cascade: Cascade = None,
    gpu_id: GpuId = -1,
    scheduler: Scheduler = None,
) -> None:
    """Write one HTML page on what a model finds in a corpus, and how far to trust it."""

    require_file_output(output, corpus)
    source = Corpus(corpus, text_columns or [])
    nlp = load_pipeline(model, parse=True, cascade=cascade, gpu_id=gpu_id)
    with use_scheduler(scheduler):
        page = render_report(nlp, source, model, label_column)
    write_text(output, page)
    print(f"Wrote the report to {output}.")
