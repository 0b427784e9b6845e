from pathlib import Path
from typing import Annotated

from typer import Option

from ..api import DEFAULT_PRESET
from .options import (
    Cache,
    CorpusPath,
    Encoding,
    KeywordsFile,
    Kind,
    Lang,
    MaxWords,
    Parser,
    PresetName,
    Scheduler,
    Sheet,
    Teacher,
    TextColumns,
)
lazy from ..api.training import prepare_corpus
lazy from ..corpus.reading import Corpus
lazy from ..workers import use_scheduler


def parse(
    corpus: CorpusPath,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the parsed corpus.")],
    keywords: KeywordsFile = None,
    kind: Kind = None,
    text_columns: TextColumns = None,
    lang: Lang = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    preset: PresetName = DEFAULT_PRESET,
    teacher: Teacher = None,
    parser: Parser = None,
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
            kind=kind,
            lang=lang,
            preset=preset,
            teacher=teacher,
            parser=parser,
            cache=cache,
            max_words=max_words,
        )
    print(f"Saved the parsed corpus to {output}.")
