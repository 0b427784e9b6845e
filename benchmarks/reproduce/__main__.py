"""`python -m benchmarks.reproduce table|figure|speed`. An interrupted run resumes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from spacy_vwspr.cli.console import run
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.util.files import require_writable, write_text

from ..corpora import PAPER_CORPORA, print_table
from .data import read_corpus
from .experiment import Experiment
from .figure import draw_sweeps, run_sweeps
from .lexicon import read_lexicon
from .speed import compare
from .table import render_tables, run_methods

# Folders are strings, since the project passes an unset variable as an empty one.
Data = Annotated[str, Option(help="A folder of NAME.jsonl.gz. By default they are downloaded.")]
Corpora = Annotated[str, Option(help="Names, with commas between them.")]
Seeds = Annotated[int, Option(min=2, help="How many seeds to run.")]
Work = Annotated[Path, Option(help="Keeps the finished runs.")]
Cache = Annotated[Path, Option(help="Keeps the parses.")]
Vectors = Annotated[str, Option(help="A spaCy pipeline whose word vectors the preset is to use.")]

ALL = ",".join(PAPER_CORPORA)
WORK, CACHE = Path("training/reproduce"), Path("training/cache")

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def table(
    output: Path = Path("metrics/paper-table.md"),
    data: Data = "",
    lexicons: Annotated[str, Option(help="The lexicons' folder. By default DATA/lexicons.")] = "",
    corpora: Corpora = ALL,
    seeds: Seeds = 3,
    vectors: Vectors = "",
    work: Work = WORK,
    cache: Cache = CACHE,
) -> None:
    """Run every method of Table 4, and write their scores beside the published ones."""
    require_writable(output)
    folder = Path(lexicons) if lexicons else Path(data) / "lexicons"
    lexicon = read_lexicon(folder) if lexicons or (data and folder.is_dir()) else None
    if lexicon is None:
        print("The Lexicon row is left out. To fill it, give the lexicons' folder with --lexicons.")
    experiments = _experiments(corpora, data, work, cache, vectors)
    runs = {item.corpus.name: run_methods(item, seeds, lexicon) for item in experiments}
    write_text(output, tables := render_tables(runs))
    print(f"\n{tables}\nSaved to {output}.")


@app.command()
def figure(
    output: Path = Path("metrics/paper-figure.png"),
    data: Data = "",
    corpora: Corpora = ALL,
    seeds: Seeds = 3,
    work: Work = WORK,
    cache: Cache = CACHE,
) -> None:
    """Draw Figure 1, the sweeps over beta, gamma1 and gamma2."""
    if output.suffix not in (".png", ".svg", ".pdf"):
        raise VwsprError(f"Cannot draw {output}. Give a name that ends in .png, .svg or .pdf.")
    require_writable(output)
    experiments = _experiments(corpora, data, work, cache)
    draw_sweeps({item.corpus.name: run_sweeps(item, seeds) for item in experiments}, output)
    print(f"Saved to {output}.")


@app.command()
def speed(
    data: Data = "",
    corpora: Corpora = ALL,
    repeats: Annotated[int, Option(min=1, help="Epochs to take the median of.")] = 3,
    work: Work = WORK,
) -> None:
    """Time a training epoch of the fast CNN and of the textbook form."""

    def row(name: str) -> list[str]:
        slow, fast, *gaps = compare(read_corpus(name, data, work).texts, repeats)
        return [
            name,
            f"{slow:.1f}",
            f"{fast:.1f}",
            f"{slow / fast:.1f}",
            *map("{:.0e}".format, gaps),
        ]

    header = ["Corpus", "Textbook, s", "Fast, s", "Ratio", "Gap in logits", "Gap in gradients"]
    print_table(header, map(row, corpora.split(",")))


def _experiments(
    names: str, data: str, work: Path, cache: Path, vectors: str = ""
) -> Iterator[Experiment]:
    # All are read first, so that a missing corpus shows before the slow steps.
    corpora = [read_corpus(name, data, work) for name in names.split(",")]
    overrides = {"paths.vectors": vectors} if vectors else {}
    return (Experiment(corpus, work, cache, overrides) for corpus in corpora)


if __name__ == "__main__":
    run(app)
