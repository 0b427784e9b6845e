"""Sentiment classifiers for spaCy from a few keywords and unlabelled reviews."""

import sys

lazy from .report.explanation import explain

__all__ = ["explain"]

# Importing spaCy takes seconds, which `vwspr --help` should not pay. A program that has it
# loaded already gets `doc._.opinions` now; any other gets it with its first pipeline.
if "spacy.tokens" in sys.modules:
    from . import opinions  # noqa: F401
