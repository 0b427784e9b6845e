"""The speed tables of docs/benchmarks.md. Run nothing else meanwhile."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from spacy_vwspr.cli.console import run

from ..corpora import chosen_tables
from . import presets, scale, tables
from .bench import Bench

TABLES = {
    "python": tables.print_python,
    "commands": tables.print_commands,
    "ratios": tables.print_ratios,
    "one-core": tables.print_one_core,
    "scale": scale.print_scale,
    "presets": presets.print_presets,
}


def main(
    data: Annotated[Path, typer.Argument(help="The folder of corpora.")],
    tables: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(TABLES)}.")] = None,
    shrink: Annotated[int, typer.Option(min=1, help="Divide the large sizes, for a trial.")] = 1,
    plot: Annotated[Path | None, typer.Option(help="Draw the presets table here.")] = None,
) -> None:
    names = chosen_tables(tables, TABLES)
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(data.resolve(), Path(work), shrink, plot)
        for name in names:
            TABLES[name](bench)


if __name__ == "__main__":
    run(main)
