import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from .options import (
    Cascade,
    CorpusPath,
    Encoding,
    GpuId,
    Lang,
    Model,
    Scheduler,
    Sheet,
    TextColumns,
)
lazy from ..api.loading import opened
lazy from ..api.notes import job
lazy from ..api.prediction import Predictions
lazy from ..corpus.reading import Corpus
lazy from ..corpus.writing import require_table_name


def predict(
    model: Model,
    corpus: CorpusPath,
    output: Annotated[
        Path,
        Option(
            "--output", "-o", help=".csv, .tsv, .xlsx, .jsonl, .parquet, or - for standard output."
        ),
    ] = Path("-"),
    text_columns: TextColumns = None,
    lang: Lang = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    opinion_words: Annotated[
        bool, Option("--opinion-words", help="Add the opinion words. Parsing is far slower.")
    ] = False,
    clauses: Annotated[
        bool, Option("--clauses", help="Write a row for each clause that speaks of an aspect.")
    ] = False,
    prefix: Annotated[str, Option(help="Goes before the name of each new column.")] = "",
    cascade: Cascade = None,
    gpu_id: GpuId = -1,
    scheduler: Scheduler = None,
) -> None:
    """Write each row with its own columns, its label, its scores and its aspects."""

    target = None if output == Path("-") else output
    if target is not None:
        require_table_name(target)
    reviews = Corpus(corpus, text_columns or [], encoding=encoding, sheet=sheet)
    with job(scheduler), opened(model, parse=opinion_words, cascade=cascade, gpu_id=gpu_id) as nlp:
        predictions = Predictions(nlp, reviews, target, opinion_words, clauses, prefix, lang)
        predictions.write()
    if target is not None:
        print(f"Wrote {predictions.written:,} rows to {target}.", file=sys.stderr)
