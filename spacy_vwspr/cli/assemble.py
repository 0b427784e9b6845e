from typing import Annotated

from typer import Argument

from ..defaults import DEFAULT_PARSER
from ..files import work_folder
from .options import Parser, PipelineOutput
lazy from ..workflow import assembly
lazy from ..workflow.loading import load_pipeline


def assemble(
    classifier: Annotated[str, Argument(help="The model-last folder of `spacy train`.")],
    output: PipelineOutput,
    parser: Parser = DEFAULT_PARSER,
) -> None:
    """Join a parser and the extractor to a classifier from `spacy train`."""

    trained = load_pipeline(classifier, parse=False)
    with work_folder(output):
        assembly.assemble(trained, output, parser)
    print(f"Saved the pipeline to {output}.")
