"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

CorpusPath = Annotated[
    Path,
    Argument(
        metavar="CORPUS",
        help="Reviews: CSV, TSV, xlsx, xls, ods, JSON, JSON Lines, Parquet, text or DocBin, a "
        "folder, or - for standard input.",
    ),
]
Model = Annotated[str, Argument(help="A folder from `vwspr train`, a package, or 'starter'.")]
TextColumns = Annotated[
    list[str] | None,
    Option("--text-column", help="The column of reviews. Repeat it to join a title and a body."),
]
Encoding = Annotated[str | None, Option(help="The file's encoding, such as cp1252.")]
Lang = Annotated[
    str | None,
    Option(
        metavar="CODE", help="The language of every row, such as fr. By default it is detected."
    ),
]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook that holds the reviews.")]
LabelScale = Annotated[
    str | None,
    Option(metavar="LOW-HIGH", help="The scale of the ratings, such as 0-2 or 1-10; or nps."),
]
LabelColumn = Annotated[str | None, Option(help="The column of gold labels or star ratings.")]
KeywordsFile = Annotated[
    Path | None,
    Option(
        "--keywords",
        help="A YAML file of labels and their words, or a bundled set: two-classes (the default), "
        "three-classes or five-stars.",
    ),
]
AspectsFile = Annotated[
    str | None,
    Option(metavar="FILE", help="A YAML file of aspects and their words, as from `vwspr aspects`."),
]
LabelledSheet = Annotated[
    str | None,
    Option(metavar="SHEET", help="Some reviews with labels, such as a sheet from `vwspr sample`."),
]
Kind = Annotated[
    str | None,
    Option(metavar="sentiment|topics", help="What the labels are. By default it is inferred."),
]
PresetName = Annotated[str, Option("--preset", help="efficiency, accuracy or paper.")]
Teacher = Annotated[
    str | None, Option(help="A Hugging Face encoder or a folder. By default, the preset's own.")
]
Cascade = Annotated[
    float | None,
    Option(help="For the accuracy preset: the share that the transformer reads, from 0 to 1."),
]
GpuId = Annotated[int, Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]
Parser = Annotated[
    str | None, Option(help="The spaCy pipeline that parses. By default, the language's.")
]
Cache = Annotated[Path | None, Option(help="A folder that keeps slow work for later runs.")]
MaxWords = Annotated[
    int | None,
    Option(min=0, help="Sample a corpus past this size, or with 0 never. The preset has its own."),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Send the slow steps to this Dask scheduler.")
]
PipelineOutput = Annotated[Path, Option("--output", "-o", help="The folder for the pipeline.")]
