"""The label-free classifier in a cache, so that more labels need not train it again."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import Config

from ..corpus.sampling import text_key
from ..textcat import find_textcat
from ..util.files import cache_entry, digest, fingerprint

logger = logging.getLogger(__name__)


def entry_for(cache: Path, texts: Sequence[str], folders: Sequence[Path], *settings: Any) -> Path:
    """Named for all that the classifier depends on, this package's own files too."""
    own = sorted(Path(__file__).parents[1].rglob("*.py")) + sorted(
        Path(__file__).parents[1].glob("data/*")
    )
    code = [(path.stat().st_size, path.stat().st_mtime_ns) for path in own]
    corpus = text_key("\0".join(texts)).hex()
    return cache / f"{digest(code, corpus, [*map(fingerprint, folders)], settings)}.classifier"


def keep(trained: Language, entry: Path) -> None:
    with cache_entry(entry) as path:
        path.write_bytes(find_textcat(trained).to_bytes(exclude=["vocab"]))


def recall(config: Config, entry: Path) -> Language | None:
    # Damage shows in all sorts of errors. The classifier is then trained again.
    with suppress(Exception):
        stored = entry.read_bytes()
        nlp = spacy.util.load_model_from_config(config, auto_fill=True)
        find_textcat(nlp).from_bytes(stored, exclude=["vocab"])
        logger.info("The label-free model was in the cache.")
        return nlp
    return None
