from typing import Annotated

from typer import Argument

from ..lang import en
from ..util.files import work_folder
from .options import Parser, PipelineOutput
lazy from ..api import assembly
lazy from ..api.loading import load_pipeline


def assemble(
    classifier: Annotated[str, Argument(help="The model-last folder of `spacy train`.")],
    output: PipelineOutput,
    parser: Parser = en.PARSER,
) -> None:
    """Join a parser and the extractor to a classifier from `spacy train`."""

    assembly.require_pipeline_output(output)
    nlp = assembly.assemble(load_pipeline(classifier, parse=False), parser)
    with work_folder(output):
        assembly.save_pipeline(nlp, output)
    print(f"Saved the pipeline to {output}.")
