"""Joining a parser, the extractor and a trained classifier into one saved pipeline."""

import shutil
from pathlib import Path

import spacy
import srsly
from spacy.language import Language

from ..corpus.parsing import UNUSED_COMPONENTS, find_parser
from ..errors import VwsprError
from ..files import atomic_path, require_writable
from ..textcat import find_textcat
from ..textcat.health import check_health

_SPACY_FILES = {"config.cfg", "meta.json", "tokenizer", "vocab"}


def assemble(trained: Language, output: Path, parser: str) -> Language:
    check_health(trained)
    require_pipeline_output(output)
    find_parser(parser)
    nlp = spacy.load(parser, exclude=UNUSED_COMPONENTS)
    nlp.add_pipe("vwspr_opinion_words")
    classifier = find_textcat(trained)
    # Sourcing the component would copy every string of the user's corpus into the model.
    settings = dict(trained.config.interpolate()["components"][classifier.name])
    nlp.add_pipe(settings.pop("factory"), config=settings)
    find_textcat(nlp).from_bytes(classifier.to_bytes(exclude=["vocab"]), exclude=["vocab"])
    # The parser's name, author and scores do not describe this pipeline. Its credits still do.
    for key in ("author", "email", "url", "performance"):
        nlp.meta.pop(key, None)
    nlp.meta.update(
        description=f"Sentiment from spacy-vwspr, with the parser of en_{nlp.meta['name']}.",
        name="vwspr",
        version="0.0.0",
    )
    with atomic_path(output) as folder:
        nlp.to_disk(folder)
        for extra in _users_files(output):
            copy = shutil.copytree if extra.is_dir() else shutil.copy2
            copy(extra, folder / extra.name)
    return nlp


def require_pipeline_output(output: Path) -> None:
    """Only an empty folder, or a pipeline that this package saved, may be replaced."""
    require_writable(output)
    if output.is_file() or (any(output.glob("*")) and "vwspr_textcat" not in _components(output)):
        raise VwsprError(
            f"{output} exists and is not a pipeline from `vwspr train`, so it will not be "
            "replaced. Choose another output folder."
        )


def _components(folder: Path) -> list[str]:
    meta = folder / "meta.json"
    try:
        return list(srsly.read_json(meta)["components"])
    except ValueError, KeyError, TypeError:
        return []


def _users_files(folder: Path) -> list[Path]:
    """What the user put in an earlier pipeline's folder, such as a report."""
    ours = _SPACY_FILES | set(_components(folder))
    return [path for path in folder.glob("*") if path.name not in ours]
