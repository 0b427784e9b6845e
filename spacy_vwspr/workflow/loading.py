"""Opening the pipeline that a user names."""

from pathlib import Path

import spacy
from spacy.language import Language

from ..corpus.decoding import damage_named
from ..corpus.parsing import UNUSED_COMPONENTS, find_parser, streamline
from ..defaults import DEFAULT_PARSER
from ..errors import VwsprError
from ..textcat import find_textcat
from .device import use_device

STARTER = "starter"


def load_pipeline(
    model: str, *, parse: bool, cascade: float | None = None, gpu_id: int = -1
) -> Language:
    """A folder, an installed package or "starter". Without `parse`, only the classifier runs."""
    use_device(gpu_id)
    path = Path(model)
    if (path / "config.cfg").is_file() or (not path.exists() and _is_pipeline_package(model)):
        with damage_named(path, "a spaCy pipeline"):
            nlp = spacy.load(path if path.exists() else model)
    elif model == STARTER:
        nlp = spacy.blank("en")
        if parse:
            find_parser(DEFAULT_PARSER)
            nlp = spacy.load(DEFAULT_PARSER, exclude=UNUSED_COMPONENTS)
        nlp.add_pipe("vwspr_textcat")
    else:
        raise VwsprError(
            f"'{model}' is not a pipeline. Give the folder that `vwspr train` wrote, or "
            f"'{STARTER}' for the bundled model."
        )
    textcat = find_textcat(nlp)
    if cascade is not None:
        textcat.set_cascade(cascade)
    if not parse:
        nlp.select_pipes(enable=[textcat.name])
        return nlp
    if "parser" not in nlp.pipe_names:
        raise VwsprError(f"'{model}' has no parser. Add one with `vwspr assemble`.")
    return streamline(nlp)


def _is_pipeline_package(name: str) -> bool:
    return name in spacy.util.get_installed_models()
