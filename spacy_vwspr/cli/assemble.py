from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..api import DEFAULT_PRESET
from ..errors import VwsprError
from ..lang import get_language
from ..util.files import work_folder
from .options import AspectsFile, Cache, Parser, PipelineOutput, Teacher
lazy from ..api import assembly
lazy from ..api.languages import choose_parser
lazy from ..api.loading import load_pipeline
lazy from ..api.presets import Preset
lazy from ..corpus.reading import Corpus
lazy from ..supervision.keywords import Keywords
lazy from ..textcat import find_textcat


def assemble(
    classifier: Annotated[str, Argument(help="The model-last folder of `spacy train`.")],
    output: PipelineOutput,
    parser: Parser = None,
    aspects: AspectsFile = None,
    corpus: Annotated[Path | None, Option(help="The reviews that the aspects learn from.")] = None,
    teacher: Teacher = None,
    cache: Cache = None,
) -> None:
    """Join a parser, the extractor and any aspects to a classifier from `spacy train`."""

    assembly.require_pipeline_output(output)
    if aspects and corpus is None:
        raise VwsprError("Aspects learn from reviews. Name them with --corpus.")
    trained = load_pipeline(classifier, parse=False)
    language = get_language(*find_textcat(trained).languages)
    nlp = assembly.assemble(trained, choose_parser(language, parser))
    if aspects:
        preset, keywords = Preset.named(DEFAULT_PRESET), Keywords.of_aspects(aspects)
        texts = Corpus(corpus).texts(preset.train_words)
        assembly.add_aspects(nlp, keywords, texts, preset.teacher(teacher, cache, language))
    with work_folder(output):
        assembly.save_pipeline(nlp, output)
    print(f"Saved the pipeline to {output}.")
