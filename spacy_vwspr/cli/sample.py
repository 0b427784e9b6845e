from pathlib import Path
from typing import Annotated

from typer import Option

from ..api import SAMPLE_SIZE
from .options import CorpusPath, Encoding, Lang, Model, Sheet, TextColumns
lazy from ..api import sampling as api


def sample(
    model: Model,
    corpus: CorpusPath,
    output: Annotated[Path, Option("--output", "-o", help="The sheet to write: .xlsx or .csv.")],
    n: Annotated[int, Option("-n", help="How many reviews.")] = SAMPLE_SIZE,
    unsure: Annotated[
        bool, Option("--unsure", help="Draw those that teach most. They cannot audit.")
    ] = False,
    labelled: Annotated[Path | None, Option(help="An earlier sheet, not to be repeated.")] = None,
    seed: Annotated[int, Option(help="The random seed.")] = 0,
    text_columns: TextColumns = None,
    lang: Lang = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Write a sheet of reviews to label, for --labelled."""

    rows = api.sample(
        model,
        corpus,
        output,
        n=n,
        unsure=unsure,
        labelled=labelled,
        seed=seed,
        text_column=text_columns,
        lang=lang,
        encoding=encoding,
        sheet=sheet,
    )
    print(f"Wrote {len(rows):,} reviews to {output}. Fill in its column 'label'.")
