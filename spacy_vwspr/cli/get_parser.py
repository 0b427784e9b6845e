from typing import Annotated

from typer import Argument

from ..defaults import DEFAULT_PARSER
lazy from ..workflow.parser_download import install_parser


def get_parser(
    name: Annotated[str, Argument(help="One of spaCy's English pipelines.")] = DEFAULT_PARSER,
) -> None:
    """Install a spaCy pipeline if it is missing, from GitHub or else from conda-forge."""

    install_parser(name)
    print(f"{name} is installed.")
