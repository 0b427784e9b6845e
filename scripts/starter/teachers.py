"""Two teachers that never saw a sentiment label.

A sentence encoder reads every text. An entailment model, which is far slower, reads a few
thousand, and a linear head on the encoder's vectors carries its judgement to the rest.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from spacy_vwspr.supervision.embedding import frozen_dtype
from spacy_vwspr.supervision.ridge import Floats, fit_dense_ridge

from .symbols import MEANINGS

ENTAILER = "facebook/bart-large-mnli"
HYPOTHESES = ("This is a negative review.", "This is a positive review.")
_BATCH, _PENALTY, _FLOOR = 25, 0.01, 0.01
_SPELT_OUT = str.maketrans({emoji: f" ({meaning}) " for emoji, meaning in MEANINGS.items()})


def as_written(text: str) -> str:
    """Denoised text with its emoji spelt out and its capitals restored."""
    text = re.sub(r"([^\w\s.])\1+", r"\1", text).translate(_SPELT_OUT)
    return re.sub(r"^\w|(?<=[.!?] )\w|\bi\b", lambda match: match[0].upper(), text.strip())


@torch.inference_mode()
def entail(texts: Sequence[str]) -> Floats:
    """For each text, the probability that it entails each hypothesis."""
    tokenizer = AutoTokenizer.from_pretrained(ENTAILER)
    model = AutoModelForSequenceClassification.from_pretrained(ENTAILER, dtype=frozen_dtype())
    entailed = np.zeros((len(texts), len(HYPOTHESES)))
    order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
    for rows in batched(order, _BATCH, strict=False):
        premises = [as_written(texts[row]) for row in rows for _ in HYPOTHESES]
        inputs = tokenizer(premises, [*HYPOTHESES] * len(rows), padding=True, return_tensors="pt")
        probabilities = model(**inputs, use_cache=False).logits.float().softmax(1)
        entailed[[*rows]] = probabilities[:, model.config.label2id["entailment"]].view(
            len(rows), -1
        )
    return entailed


def log_odds(entailed: Floats) -> Floats:
    return np.diff(np.log(entailed + _FLOOR), axis=1)[:, 0]


@dataclass(frozen=True)
class Head:
    """From the encoder's vectors to the entailer's log-odds, and to its surer answer."""

    weights: Floats
    biases: Floats

    @classmethod
    def fit(cls, vectors: Floats, entailed: Floats, direction: Floats) -> Head:
        """direction: From the negative keywords to the positive, where the fit starts."""
        odds = log_odds(entailed)
        targets, centre = np.c_[odds, entailed.max(axis=1)], vectors.mean(axis=0, dtype=float)
        centred, nearness = vectors - centre, (vectors - centre) @ direction
        start = np.outer(direction, [nearness @ odds / (nearness @ nearness), 0])
        weights = start + fit_dense_ridge(centred, targets - centred @ start, _PENALTY)
        return cls(weights, targets.mean(axis=0) - centre @ weights)

    def __call__(self, vectors: Floats) -> Floats:
        return np.asarray(vectors @ self.weights.astype(np.float32) + self.biases)


def components(vectors: Floats, count: int) -> Floats:
    """The vectors on their first principal axes, each of unit variance."""
    centred = vectors - vectors.mean(axis=0, dtype=float).astype(np.float32)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    whitening = (axes / np.sqrt(np.abs(variances)))[:, : -count - 1 : -1]
    return np.asarray(centred @ whitening.copy(), np.float16)
