"""The trainable classifier, and the functions that its configs name."""

from . import extensions, factory, health, logger, reader, scorer, settings  # noqa: F401
from .component import VwsprTextcat, find_textcat

__all__ = ["VwsprTextcat", "find_textcat"]
