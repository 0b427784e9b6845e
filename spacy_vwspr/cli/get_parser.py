from typing import Annotated

from typer import Argument

from ..lang import bundled_codes, en, get_language
lazy from ..api.languages import licence_of
lazy from ..api.parser_download import install_parser
lazy from ..corpus.parsing import is_parser_installed


def get_parser(
    name: Annotated[
        str, Argument(help="One of spaCy's pipelines, or a language's code.")
    ] = en.PARSER,
) -> None:
    """Install a spaCy pipeline if it is missing, from GitHub or else from conda-forge."""

    name = (name in bundled_codes() and get_language(name).parser) or name
    for language in map(get_language, bundled_codes()):
        if language.parser == name and not is_parser_installed(name):
            print(f"Fetching {name}, whose licence is {language.parser_licence}.")
    install_parser(name)
    print(f"{name} is installed. Its licence is {licence_of(name)}, and a model holds its parser.")
