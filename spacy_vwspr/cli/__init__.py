"""The `vwspr` command. What the subcommands need is imported lazily, so `--help` is quick."""

import typer

from .aspects import aspects
from .assemble import assemble
from .console import run
from .evaluate import evaluate
from .get_parser import get_parser
from .keywords import keywords
from .parse import parse
from .predict import predict
from .report import report
from .sample import sample
from .train import train
from .words import words

app = typer.Typer(
    help="Sentiment classifiers from a few keywords and unlabelled reviews.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    keywords,
    aspects,
    train,
    predict,
    evaluate,
    report,
    sample,
    words,
    get_parser,
    parse,
    assemble,
):
    app.command()(command)


def main() -> None:
    run(app)
