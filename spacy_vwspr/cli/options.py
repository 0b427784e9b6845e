"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

CorpusPath = Annotated[
    Path,
    Argument(
        metavar="CORPUS",
        help="Reviews: CSV, TSV, xlsx, JSON, JSON Lines, Parquet, text or DocBin, or a folder.",
    ),
]
Model = Annotated[str, Argument(help="A folder from `vwspr train`, a package, or 'starter'.")]
TextColumns = Annotated[
    list[str] | None,
    Option("--text-column", help="The column of reviews. Repeat it to join a title and a body."),
]
LabelColumn = Annotated[str | None, Option(help="The column of gold labels or star ratings.")]
KeywordsFile = Annotated[
    Path | None,
    Option(
        "--keywords", help="YAML: each label with its words. By default, positive and negative."
    ),
]
PresetName = Annotated[str, Option("--preset", help="efficiency, accuracy or paper.")]
Teacher = Annotated[
    str | None, Option(help="A Hugging Face encoder or a folder. By default, the preset's own.")
]
Parser = Annotated[str, Option(help="The spaCy pipeline that parses.")]
Cache = Annotated[Path | None, Option(help="A folder that keeps slow work for later runs.")]
PipelineOutput = Annotated[Path, Option("--output", "-o", help="The folder for the pipeline.")]
