from pathlib import Path
from typing import Annotated

from typer import Option

from .options import (
    AspectsFile,
    Cascade,
    CorpusPath,
    Encoding,
    GpuId,
    LabelColumn,
    LabelledSheet,
    LabelScale,
    Lang,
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
    group: Annotated[
        str | None, Option(help="A column of groups to compare, such as shops.")
    ] = None,
    date: Annotated[str | None, Option(help="A column of dates, for trends.")] = None,
    date_order: Annotated[
        str | None, Option(metavar="DMY|MDY|YMD", help="Needed only if the dates do not show it.")
    ] = None,
    title: Annotated[str | None, Option(help="The page's heading.")] = None,
    aspects: AspectsFile = None,
    tables: Annotated[Path | None, Option(help="Also write the tables to this xlsx file.")] = None,
    labelled: LabelledSheet = None,
    text_columns: TextColumns = None,
    lang: Lang = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    label_scale: LabelScale = None,
    label_column: LabelColumn = None,
    cascade: Cascade = None,
    gpu_id: GpuId = -1,
    scheduler: Scheduler = None,
) -> None:
    """Write one HTML page on how many are unhappy, about what, where and since when."""

    api.report(
        model,
        corpus,
        output,
        group=group,
        date=date,
        date_order=date_order,
        title=title,
        aspects=aspects,
        tables=tables,
        labelled=labelled or None,
        text_column=text_columns,
        lang=lang,
        encoding=encoding,
        sheet=sheet,
        label_column=label_column,
        label_scale=label_scale,
        cascade=cascade,
        gpu_id=gpu_id,
        scheduler=scheduler,
    )
    print(f"Wrote the report to {output}" + (f", and its tables to {tables}." if tables else "."))
