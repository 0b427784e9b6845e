"""Sentiment classifiers for spaCy from a few keywords and unlabelled reviews."""

import sys

lazy from .analysis.explanation import explain
lazy from .api.estimator import VwsprClassifier
lazy from .api.evaluation import evaluate
lazy from .api.prediction import predict
lazy from .api.proposing import propose_aspects
lazy from .api.reporting import report
lazy from .api.sampling import sample
lazy from .api.training import train
lazy from .aspects.sides import side_of

__all__ = [
    "VwsprClassifier",
    "evaluate",
    "explain",
    "predict",
    "propose_aspects",
    "report",
    "sample",
    "side_of",
    "train",
]

# Importing spaCy takes seconds, which `vwspr --help` should not pay. A program that has it
# loaded already gets `doc._.opinions` now; any other gets it with its first pipeline.
if "spacy.tokens" in sys.modules:
    from . import opinions  # noqa: F401
