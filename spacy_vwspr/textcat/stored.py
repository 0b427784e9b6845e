"""The classifier's stored settings, and their earlier formats."""

import re
from collections.abc import Callable
from typing import Any

import srsly
from spacy.language import Language

from ..errors import VwsprError
from ..supervision.label_set import Kind, ratings_by_name
from .encoders.base import Layer
from .encoders.contextual import ContextualEncoder
from .encoders.ngram import build_ngram_encoder

FORMAT_VERSION = 3


def require_known_format(version: int, newest: int, name: str) -> None:
    if version > newest:
        raise VwsprError(
            f"'{name}' was saved by a newer spacy-vwspr (format {version}). "
            "Upgrade the package to load it."
        )


def migrated(cfg: dict[str, Any], name: str) -> dict[str, Any]:
    require_known_format(cfg["format"], FORMAT_VERSION, name)
    if cfg["format"] == 1:
        cfg = cfg | {"format": 2, "kind": _kind_in_format_1(cfg), "rules": None}
    if cfg["format"] == 2:
        cfg = cfg | {"format": 3, "languages": ["en"], "held_out": {}}
        cfg |= dict.fromkeys(["boilerplate", "accents"])
    return cfg


def model_to_load(model: Layer, read_weights: Callable[[], bytes]) -> Layer:
    """Weights keep their encoder, though the default that `add_pipe` makes is now another."""
    if model.attrs.get("encoder") is not ContextualEncoder:
        return model
    ngrams = build_ngram_encoder()
    root = srsly.msgpack_loads(read_weights())["nodes"][0]
    return ngrams if root["name"] == ngrams.name else model


def make_storable(nlp: Language | None, name: str) -> None:
    """A config file cannot hold a key such as "service: slow". As pairs, any labels fit.

    spaCy names a pipe again once it has stored its config, and offers no other hook there.
    """
    config = nlp.get_pipe_config(name) if nlp and name in nlp.component_names else {}
    keywords = config.get("keywords")
    if isinstance(keywords, dict) and not all(
        re.fullmatch(r"@?[\w-]+", str(key)) for key in keywords
    ):
        config["keywords"] = [[label, phrases] for label, phrases in keywords.items()]


def _kind_in_format_1(cfg: dict[str, Any]) -> str:
    """It stored none, and gave an expected rating whenever the labels' names had an order."""
    ratings, has_sides = ratings_by_name(cfg["labels"]), any(cfg["polarities"])
    if ratings and (len(ratings) == len(cfg["labels"]) or not has_sides):
        return Kind.ORDERED.value
    return (Kind.SIDES if has_sides else Kind.TOPICS).value
