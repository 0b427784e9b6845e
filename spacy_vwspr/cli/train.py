from pathlib import Path
from typing import Annotated

from typer import Option

from ..defaults import DEFAULT_PARSER, DEFAULT_PRESET
from ..errors import VwsprError
from .options import (
    Cache,
    CorpusPath,
    Encoding,
    GpuId,
    KeywordsFile,
    LabelColumn,
    LabelScale,
    MaxWords,
    Parser,
    PipelineOutput,
    PresetName,
    Scheduler,
    Sheet,
    Teacher,
    TextColumns,
)
lazy from ..corpus.reading import Corpus
lazy from ..workers import use_scheduler
lazy from ..workflow.training import train_pipeline


def train(
    corpus: CorpusPath,
    output: PipelineOutput,
    keywords: KeywordsFile = None,
    text_columns: TextColumns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    label_column: LabelColumn = None,
    label_scale: LabelScale = None,
    preset: PresetName = DEFAULT_PRESET,
    teacher: Teacher = None,
    no_teacher: Annotated[bool, Option("--no-teacher", help="Download no transformer.")] = False,
    class_share: Annotated[
        list[str] | None,
        Option(metavar="LABEL=SHARE", help="A known share, such as positive=0.8. May be repeated."),
    ] = None,
    dev: Annotated[Path | None, Option(help="Labelled reviews, only ever reported on.")] = None,
    parser: Parser = DEFAULT_PARSER,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="The random seed.")] = 0,
    cache: Cache = None,
    gpu_id: GpuId = -1,
    max_words: MaxWords = None,
    scheduler: Scheduler = None,
) -> None:
    """Train a pipeline on unlabelled reviews."""
    if no_teacher and teacher:
        raise VwsprError("--teacher and --no-teacher contradict each other. Give one of them.")
    shares = dict(map(_parse_share, class_share or []))

    with use_scheduler(scheduler):
        train_pipeline(
            Corpus(corpus, text_columns or [], encoding=encoding, sheet=sheet),
            output,
            keywords=keywords,
            preset=preset,
            teacher="none" if no_teacher else teacher,
            class_shares=shares,
            dev=dev,
            label_column=label_column,
            label_scale=label_scale,
            parser=parser,
            seed=seed,
            cache=cache,
            max_words=max_words,
            gpu_id=gpu_id,
        )
    print(f"Saved the pipeline to {output}.")


def _parse_share(text: str) -> tuple[str, float]:
    label, _, share = text.rpartition("=")
    try:
        number = float(share.removesuffix("%").replace(",", "."))
    except ValueError:
        label = ""
    if not label:
        raise VwsprError(f"Cannot read the class share '{text}'. Write it as positive=0.8.")
    return label.strip(), number / 100 if share.endswith("%") else number
