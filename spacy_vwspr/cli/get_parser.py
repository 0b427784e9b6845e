from typing import Annotated

from typer import Argument

from ..lang import en
lazy from ..api.parser_download import install_parser


def get_parser(
    name: Annotated[str, Argument(help="One of spaCy's English pipelines.")] = en.PARSER,
) -> None:
    """Install a spaCy pipeline if it is missing, from GitHub or else from conda-forge."""

    install_parser(name)
    print(f"{name} is installed.")
