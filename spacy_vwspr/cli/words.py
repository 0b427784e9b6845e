from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import VwsprError
from ..util.files import require_text_output
from .console import one_line, print_table
from .options import (
    Cache,
    CorpusPath,
    Encoding,
    LabelScale,
    Lang,
    Parser,
    Scheduler,
    Sheet,
    TextColumns,
)
lazy from ..analysis.words.findings import Findings, find_words
lazy from ..analysis.words.reading import read_word_data
lazy from ..analysis.words.writing import write_keywords, write_table
lazy from ..api.loading import load_pipeline
lazy from ..corpus.reading import Corpus
lazy from ..corpus.writing import require_table_output
lazy from ..pages.rendering import require_page_output
lazy from ..pages.words import render_words
lazy from ..supervision.keywords import KEYWORDS_ADVICE
lazy from ..workers import use_scheduler

_PAGE = Path("words.html")
_SHOWN = 6


def words(
    corpus: CorpusPath,
    group: Annotated[str | None, Option(help="The column of groups, such as a category.")] = None,
    target: Annotated[str | None, Option(help="The column of ratings to explain.")] = None,
    model: Annotated[
        str | None, Option(help="Or explain a model's verdicts: a folder, a package or 'starter'.")
    ] = None,
    output: Annotated[
        Path, Option("--output", "-o", help="The page to write, or a folder for it.")
    ] = _PAGE,
    table: Annotated[
        Path | None, Option(help="The table to write. By default, a CSV file beside the page.")
    ] = None,
    keywords_output: Annotated[
        Path | None, Option(help="Also write the stable words as keywords for `vwspr train`.")
    ] = None,
    text_columns: TextColumns = None,
    lang: Lang = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    label_scale: LabelScale = None,
    opinion_words: Annotated[
        bool, Option("--opinion-words", help="Use opinion words only. This parses every review.")
    ] = False,
    label: Annotated[str | None, Option(help="With --model, explain this label's score.")] = None,
    related: Annotated[
        str | None, Option(help="A column, such as a product id, whose rows share a fold.")
    ] = None,
    merge_small: Annotated[
        bool, Option("--merge-small", help="Join the groups that are too small to fit.")
    ] = False,
    resamples: Annotated[int, Option(min=10, max=10_000, help="How many bootstrap fits.")] = 100,
    min_stability: Annotated[
        float, Option(min=0, max=1, help="The share of them that must select a word.")
    ] = 0.7,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="For folds and resamples.")] = 0,
    parser: Parser = None,
    cache: Cache = None,
    scheduler: Scheduler = None,
) -> None:
    """Find the words that drive ratings everywhere, and those specific to one group."""

    page, table = _check_outputs(corpus, output, table, keywords_output)
    with use_scheduler(scheduler):
        data = read_word_data(
            Corpus(corpus, text_columns or [], encoding=encoding, sheet=sheet),
            group=group,
            target=target,
            model=model,
            nlp=load_pipeline(model, parse=False) if model else None,
            label=label,
            lang=lang,
            label_scale=label_scale,
            related=related,
            merge_small=merge_small,
            opinions_only=opinion_words,
            parser=parser,
            cache=cache,
            seed=seed,
        )
        findings = find_words(data, resamples=resamples, min_stability=min_stability, seed=seed)
    write_table(findings, table)
    render_words(findings).save(page)
    _print_summary(findings)
    print(f"Wrote the page to {page} and the table to {table}.")
    if keywords_output is not None:
        write_keywords(findings, keywords_output)
        print(f"Wrote the keywords file {keywords_output}.")


def _check_outputs(
    corpus: Path, output: Path, table: Path | None, keywords: Path | None
) -> tuple[Path, Path]:

    page = output / _PAGE if output.is_dir() or not output.suffix else output
    if page.suffix.lower() not in (".html", ".htm"):
        raise VwsprError(f"End the name of the page {page} in .html. The table's name is --table.")
    table = table or page.with_name(f"{page.stem}_table.csv")
    require_page_output(page, [corpus])
    require_table_output(table, [corpus], "mostly_after")
    if keywords is not None:
        require_text_output(keywords, [corpus], KEYWORDS_ADVICE)
        if keywords.resolve() in (page.resolve(), table.resolve()):
            raise VwsprError(f"{keywords} is named for two outputs. Give the keywords another.")
    return page, table


def _print_summary(findings: Findings) -> None:
    data = findings.data
    lists = {"(all reviews)": findings.shared()}
    lists |= {name: findings.specific(name) for name in findings.groups}
    rows = []
    for name, effects in lists.items():
        sides = ([e.name for e in effects if e.total * sign > 0][:_SHOWN] for sign in (1, -1))
        rows.append([one_line(name, 24), *(one_line(", ".join(s), 60) or "-" for s in sides)])
    print_table(("group", "words that raise it", "words that lower it"), rows)
    if data.measure.model:
        print("These words describe the model's verdicts, not ratings that people gave.")
    errors = (f"{name} {values.mean():.4g}" for name, values in findings.errors.items())
    print(f"Held-out MSE: {', '.join(errors)}.")
