"""The n-gram encoder as a thinc model from Docs to class logits."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import log_softmax
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ..model.ngram_encoder import NgramLinear
from ..ngrams import BIAS_KEY, BIAS_VALUE, Keys, WeightTable, Words, bag_texts, find_keys
from ..supervision.calibration import fit_slope_and_biases
from ..supervision.ridge import Floats, common_keys, feature_scales, fit_ridge, to_matrix
from ..supervision.starter import load_starter
from ..token_words import words_of
from .doc_cache import DocCache
from .ngram_shim import NgramShim, wrap_linear

NAME = "vwspr_ngram_encoder"
_USUAL_BATCH = 256
# Of the loss in one logit, averaged over documents, most of which the model is sure of.
_CURVATURE = 0.1
# Low, since the weak labels were predicted out of fold and hold little noise to memorise.
_START_PENALTY = 0.2
# A smaller corpus knows less than the starter does, and its noise must not undo that.
_REVIEWS_TO_MATCH_STARTER = 1000
_RARE_CLASS_REVIEWS = 10
# On average. Classes that lie far apart give far more, and a fit to that gives any word a side.
_MAX_LOG_ODDS = 10
# A stronger pull would overshoot on a tiny corpus, and undo each step towards a keyword.
_MAX_DECAY = 0.3 / _USUAL_BATCH
Encoder = Model[list[Doc], Floats2d]
Features = tuple[NDArray[np.int64], NDArray[np.float32]]

if hasattr(os, "register_at_fork"):
    # OpenMP's threads do not survive a fork, and a child that waits for them hangs.
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


@registry.architectures("spacy-vwspr.NgramEncoder.v1")
def build_ngram_encoder(l2: float = 0.1) -> Model[list[Doc], Floats2d]:
    """Class logits that are linear in a text's unigrams and bigrams.

    l2 (float): How strongly the weights are drawn back to where they started.
    """
    attrs = {"l2": l2, "keys": np.zeros(1, np.uint32), "cache": DocCache()}
    # The component sets these before it initialises the model.
    attrs |= {"polarities": None, "keywords": []}
    return Model(NAME, _forward, init=_initialize, layers=[wrap_linear()], attrs=attrs)


def load_starter_weights(model: Encoder) -> None:
    starter = load_starter()
    weights = np.outer(starter.weights, [-starter.slope / 2, starter.slope / 2])
    _replace_weights(model, starter.keys, NgramLinear(torch.tensor(weights, dtype=torch.float32)))


def predict_logits(model: Encoder, words: Words) -> NDArray[np.float32]:
    """Without PyTorch, whose overhead would be most of the cost of a short text."""
    shim = _shim(model)
    if shim.table is None:
        shim.table = WeightTable(model.attrs["keys"], shim.module.weights().cpu().numpy())
    return shim.table.sums(words.bags())


def weights_of(model: Encoder, keys: Keys) -> NDArray[np.float32]:
    """Each n-gram's weight for each class: zero for one that the model does not know."""
    rows, known = find_keys(model.attrs["keys"], keys)
    weights = _shim(model).module.weights(torch.from_numpy(rows))
    return np.asarray(weights.cpu().numpy() * known[:, None])


def _shim(model: Encoder) -> NgramShim:
    return cast(NgramShim, model.layers[0].shims[0])


def _replace_weights(model: Encoder, keys: Keys, module: NgramLinear) -> None:
    _shim(model).replace(module)
    model.attrs.update(keys=keys, cache=DocCache())


def _initialize(model: Encoder, X: list[Doc] | None = None, Y: Floats2d | None = None) -> None:
    """Take the vocabulary from the corpus X, and start from a fit to its weak labels Y."""
    if X is None or Y is None:
        return
    bags, starter = words_of(X).bags(), load_starter()
    polarities = np.array(model.attrs["polarities"] or [0.0] * Y.shape[1])
    keys = common_keys(bags)
    salience = np.ones(len(keys), np.float32)
    if polarities.any():
        keys = np.union1d(keys, starter.keys)
        salience = starter.salience(keys)
    matrix = to_matrix(bags, keys)
    weights = np.outer(starter.weights_for(keys), polarities)
    logits = model.ops.to_numpy(Y)
    logits = log_softmax(logits / max(1, np.ptp(logits, axis=1).mean() / _MAX_LOG_ODDS), axis=1)
    slope, biases = fit_slope_and_biases(matrix @ weights, logits)
    caution, contrast = np.ones(len(keys), np.float32), 1.0
    if len(polarities) == 2 and polarities.any():
        phrases = model.attrs["keywords"]
        is_keyword = np.isin(keys, bag_texts(phrases).keys) & (keys != BIAS_KEY)
        caution[~is_keyword] += min(_REVIEWS_TO_MATCH_STARTER / len(X), 3.5) ** 2
        contrast = _contrast(logits[[doc.text not in phrases for doc in X]])
    weights *= contrast * slope + (1 - contrast) * starter.slope / 2
    weights[BIAS_KEY] += contrast * biases / BIAS_VALUE
    freedom = feature_scales(matrix, salience)
    # Least squares learns from the sure documents too, which give the objective no gradient.
    residuals = contrast * (logits - matrix @ weights)
    residuals -= residuals.mean(axis=1, keepdims=True)
    room = freedom / np.sqrt(caution)
    features = csr_array(matrix.multiply(room))
    weights += room[:, None] * fit_ridge(features, residuals, _START_PENALTY)
    decay = np.minimum(caution * model.attrs["l2"] / len(X), _MAX_DECAY) / freedom**2
    arrays = weights, _stable_scales(matrix, freedom), decay
    tensors = (torch.tensor(array, dtype=torch.float32) for array in arrays)
    _replace_weights(model, keys, NgramLinear(*tensors))


def _contrast(log_labels: Floats) -> float:
    """From 0 to 1, how far a corpus shows what parts its classes. One class alone does not:
    a fit to it would give that class to any text at all."""
    rarest = np.exp(log_labels).sum(axis=0).min()
    return float(rarest**2 / (rarest**2 + _RARE_CLASS_REVIEWS**2))


def _stable_scales(matrix: csr_array, freedom: Floats) -> Floats:
    """Shorter steps for common n-grams, whose gradients add up over a batch and would overshoot.

    The divisor bounds the curvature of the loss, by Gershgorin's theorem, on any corpus.
    """
    mean_overlap = freedom * (matrix.T @ (matrix @ freedom)) / matrix.shape[0]
    return np.asarray(freedom / np.sqrt(1 + _CURVATURE * _USUAL_BATCH * mean_overlap))


def _forward(
    model: Encoder, docs: list[Doc], is_train: bool
) -> tuple[Floats2d, Callable[..., Any]]:
    if not is_train:
        logits = cast(Floats2d, predict_logits(model, words_of(docs)))
        return model.ops.asarray2f(logits), lambda gradient: []
    features = model.attrs["cache"].get(docs, partial(_features, model.attrs["keys"]))
    rows, values = zip(*features, strict=True)
    inputs = np.concatenate(rows), np.concatenate(values), np.cumsum([0, *map(len, rows)])
    return model.layers[0](inputs, is_train)


def _features(keys: Keys, docs: list[Doc]) -> list[Features]:
    bags = words_of(docs).bags()
    (rows, values), cuts = bags.look_up(keys), bags.offsets[1:-1]
    return list(zip(np.split(rows, cuts), np.split(values, cuts), strict=True))
