from pathlib import Path
from typing import Annotated

from typer import Option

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
lazy from ..api import reporting as api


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

    api.report(
        model,
        corpus,
        output,
        text_column=text_columns,
        encoding=encoding,
        sheet=sheet,
        label_column=label_column,
        label_scale=label_scale,
        cascade=cascade,
        gpu_id=gpu_id,
        scheduler=scheduler,
    )
    print(f"Wrote the report to {output}.")
