"""Joining a parser, the extractor and a trained classifier into one pipeline."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import cast

import spacy
import srsly
from spacy.language import Language

from ..aspects import VwsprAspects
from ..corpus.parsing import UNUSED_COMPONENTS, find_parser
from ..errors import VwsprError
from ..supervision.keywords import Keywords
from ..supervision.teacher import Teacher
from ..textcat import find_textcat
from ..textcat.health import check_health
from ..util.files import atomic_path, keep_other_files, require_writable

_NAME = "vwspr"
_ASPECTS = "vwspr_aspects"


def assemble(trained: Language, parser: str | None) -> Language:
    check_health(trained)
    nlp, classifier = spacy.blank(trained.lang or "xx"), find_textcat(trained)
    if parser:
        find_parser(parser)
        nlp = spacy.load(parser, exclude=UNUSED_COMPONENTS)
        rules = {name: x for name, x in asdict(classifier.rules).items() if name != "language"}
        nlp.add_pipe("vwspr_opinion_words", config=json.loads(json.dumps(rules)))
    # Sourcing the component would copy every string of the user's corpus into the model.
    settings = dict(trained.config.interpolate()["components"][classifier.name])
    nlp.add_pipe(settings.pop("factory"), config=settings)
    find_textcat(nlp).from_bytes(classifier.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    # The parser's name, author and scores do not describe this pipeline. Its credits still do.
    for key in ("author", "email", "url", "performance"):
        nlp.meta.pop(key, None)
    credit = f", with the parser of {nlp.lang}_{nlp.meta['name']}"
    nlp.meta.update(
        description=f"Sentiment from spacy-vwspr{credit if parser else ''}.",
        name=_NAME,
        version="0.0.0",
    )
    return nlp


def add_aspects(
    nlp: Language, keywords: Keywords, texts: Sequence[str], teacher: Teacher | None
) -> None:
    pipe = nlp.add_pipe(_ASPECTS, config={"keywords": keywords.by_label})
    cast(VwsprAspects, pipe).fit(texts, teacher)


def save_pipeline(nlp: Language, output: Path) -> None:
    require_pipeline_output(output)
    with atomic_path(output) as folder:
        nlp.to_disk(folder)
        keep_other_files(output, folder)


def require_pipeline_output(output: Path) -> None:
    """Only an empty folder, or a pipeline that this package saved, may be replaced."""
    require_writable(output)
    if output.is_file() or (any(output.glob("*")) and not _is_assembled(output)):
        raise VwsprError(
            f"{output} exists and is not a pipeline from `vwspr train`, so it will not be "
            "replaced. Choose another output folder."
        )


def _is_assembled(folder: Path) -> bool:
    """Not one that a user has since added to, and saved in its place."""
    try:
        meta = srsly.read_json(folder / "meta.json")
        names = [name for name in meta["components"] if name != _ASPECTS]
        return bool(meta["name"] == _NAME and names[-1] == "vwspr_textcat")
    except ValueError, LookupError, TypeError:
        return False
