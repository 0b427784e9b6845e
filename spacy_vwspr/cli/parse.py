from pathlib import Path
from typing import Annotated

from typer import Option

from ..defaults import DEFAULT_PARSER, DEFAULT_PRESET
from .options import (
    Cache,
    CorpusPath,
    Encoding,
    KeywordsFile,
    MaxWords,
    Parser,
    PresetName,
    Scheduler,
    Sheet,
    Teacher,
    TextColumns,
)
lazy from ..corpus.reading import Corpus
lazy from ..workers import use_scheduler
lazy from ..workflow.training import prepare_corpus


def parse(
    corpus: CorpusPath,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the parsed corpus.")],
    keywords: KeywordsFile = None,
    text_columns: TextColumns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    preset: PresetName = DEFAULT_PRESET,
    teacher: Teacher = None,
    parser: Parser = DEFAULT_PARSER,
    cache: Cache = None,
    max_words: MaxWords = None,
    scheduler: Scheduler = None,
) -> None:
    """Check and parse a corpus, for `spacy train`."""

    source = Corpus(corpus, text_columns or [], encoding=encoding, sheet=sheet)
    with use_scheduler(scheduler):
        prepare_corpus(
            source,
            output,
            keywords=keywords,
            preset=preset,
            teacher=teacher,
            parser=parser,
            cache=cache,
            max_words=max_words,
        )
    print(f"Saved the parsed corpus to {output}.")
