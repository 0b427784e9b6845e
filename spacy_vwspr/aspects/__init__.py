"""The pipe that finds what a review speaks of, and on which side."""

from . import extensions  # noqa: F401
from .component import VwsprAspects, find_aspects

__all__ = ["VwsprAspects", "find_aspects"]
