from pathlib import Path
from typing import Annotated

from typer import Option

from ..api import ASPECT_COUNT
from .console import say
from .options import CorpusPath, Encoding, Lang, Sheet, TextColumns
lazy from ..analysis.coverage import as_yaml
lazy from ..api.proposing import describe_proposal
lazy from ..corpus.reading import Corpus


def aspects(
    corpus: CorpusPath,
    output: Annotated[Path | None, Option("--output", "-o", help="The file to write.")] = None,
    count: Annotated[int, Option("--count", "-n", min=1, help="How many, at most.")] = ASPECT_COUNT,
    text_columns: TextColumns = None,
    lang: Lang = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Propose aspects, with their keywords, coverage and examples, as a file to edit."""

    reviews = Corpus(corpus, text_columns or [], encoding=encoding, sheet=sheet)
    say(*as_yaml(describe_proposal(reviews, output, count, lang)).splitlines())
    if output is not None:
        say("", f"Wrote the aspects file {output}.")
