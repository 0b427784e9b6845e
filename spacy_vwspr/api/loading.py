"""The pipeline that a user names, or hands over."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import spacy
from spacy.language import Language

from ..aspects import find_aspects
from ..corpus.decoding import damage_named
from ..corpus.parsing import UNUSED_COMPONENTS, find_parser, streamlined
from ..errors import VwsprError
from ..lang import en
from ..textcat import find_textcat
from .device import use_device

STARTER = "starter"

type Model = Language | str | os.PathLike[str]


def load_pipeline(model: str, *, parse: bool) -> Language:
    """A folder, an installed package or "starter". Without `parse`, only our own pipes run."""
    path = Path(model)
    if (path / "config.cfg").is_file() or (not path.exists() and _is_pipeline_package(model)):
        with damage_named(path, "a spaCy pipeline"):
            nlp = spacy.load(path if path.exists() else model)
    elif model == STARTER:
        nlp = spacy.blank("en")
        if parse:
            find_parser(en.PARSER)
            nlp = spacy.load(en.PARSER, exclude=UNUSED_COMPONENTS)
        nlp.add_pipe("vwspr_textcat")
    else:
        raise VwsprError(
            f"'{model}' is not a pipeline. Give the folder that `vwspr train` wrote, or "
            f"'{STARTER}' for the bundled model."
        )
    if not parse:
        nlp.select_pipes(
            enable=[pipe.name for pipe in (find_textcat(nlp), find_aspects(nlp)) if pipe]
        )
    return nlp


@contextmanager
def opened(
    model: Model, *, parse: bool, cascade: float | None = None, gpu_id: int = -1
) -> Iterator[Language]:
    """A pipeline set up for one job. One that was handed over is then left as it was found."""
    if isinstance(model, Language):
        if gpu_id >= 0:
            raise VwsprError("`gpu_id=` applies only in loading. Give the pipeline's folder.")
        nlp = model
    elif isinstance(model, str | os.PathLike):
        use_device(gpu_id)
        nlp = load_pipeline(os.fspath(model), parse=parse)
    else:
        raise VwsprError(
            f"The first argument must be a pipeline or its folder, not a {type(model).__name__}."
        )
    textcat = find_textcat(nlp)
    textcat.require_trained()
    with ExitStack() as stack:
        if cascade is not None:
            stack.callback(textcat.set_cascade, textcat.encoder.cascade)
            textcat.set_cascade(cascade)
        if parse:
            if "parser" not in nlp.pipe_names or textcat.name not in nlp.pipe_names:
                raise VwsprError(
                    f"'{name_of(model)}' has no parser, or has it or its classifier disabled. "
                    "Enable both, or add a parser with `vwspr assemble`."
                )
            stack.enter_context(streamlined(nlp))
        yield nlp


def name_of(model: Model) -> str:
    """Without its folder, for what may be sent to others."""
    if isinstance(model, Language):
        return f"{model.lang}_{model.meta['name']}"
    return Path(model).name


def _is_pipeline_package(name: str) -> bool:
    return name in spacy.util.get_installed_models()
