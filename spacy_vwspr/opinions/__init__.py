"""Opinion words: the dependency rules, negation, and the extractor component."""

from .component import OpinionExtractor
from .extensions import get_opinions, install_extensions, set_polarities
from .rules import Opinion, Rules

__all__ = [
    "Opinion",
    "OpinionExtractor",
    "Rules",
    "get_opinions",
    "install_extensions",
    "set_polarities",
]

# Docs may be read back in a process that never builds a pipeline.
install_extensions()
