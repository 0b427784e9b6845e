import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from ..api import AUTO, DEFAULT_PRESET
from ..errors import VwsprError
from .options import (
    AspectsFile,
    Cache,
    CorpusPath,
    Encoding,
    GpuId,
    KeywordsFile,
    Kind,
    LabelColumn,
    LabelledSheet,
    LabelScale,
    Lang,
    MaxWords,
    Parser,
    PipelineOutput,
    PresetName,
    Scheduler,
    Sheet,
    Teacher,
    TextColumns,
)
lazy from ..api import training as api


def train(
    corpus: CorpusPath,
    output: PipelineOutput,
    keywords: KeywordsFile = None,
    aspects: AspectsFile = None,
    kind: Kind = None,
    labelled: LabelledSheet = None,
    text_columns: TextColumns = None,
    lang: Lang = None,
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
    parser: Parser = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="The random seed.")] = 0,
    cache: Cache = None,
    gpu_id: GpuId = -1,
    max_words: MaxWords = None,
    scheduler: Scheduler = None,
) -> None:
    """Train a pipeline on unlabelled reviews."""
    if no_teacher and teacher:
        raise VwsprError("--teacher and --no-teacher contradict each other. Give one of them.")
    api.train(
        corpus,
        output,
        keywords=keywords,
        aspects=aspects,
        kind=kind,
        labelled=labelled or None,
        text_column=text_columns,
        lang=lang,
        encoding=encoding,
        sheet=sheet,
        preset=preset,
        teacher=None if no_teacher else teacher or AUTO,
        class_share=dict(map(_parse_share, class_share or [])),
        dev=dev,
        label_column=label_column,
        label_scale=label_scale,
        parser=parser,
        seed=seed,
        cache=cache,
        max_words=max_words,
        gpu_id=gpu_id,
        scheduler=scheduler,
        log=sys.stdout,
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
