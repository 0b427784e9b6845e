"""Opinion words: the dependency rules, negation, and the extractor component."""

from .component import OpinionExtractor, find_extractor
from .extensions import (
    get_opinions,
    has_rules,
    install_extensions,
    phrase_of,
    set_polarities,
    set_rules,
)
from .rules import Opinion, Rules

__all__ = [
    "Opinion",
    "OpinionExtractor",
    "Rules",
    "find_extractor",
    "get_opinions",
    "has_rules",
    "install_extensions",
    "phrase_of",
    "set_polarities",
    "set_rules",
]

# Docs may be read back in a process that never builds a pipeline.
install_extensions()
