"""Where the n-gram encoder starts: the starter's weights, and a fit to the corpus's weak labels."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.sparse import csr_array
from scipy.special import log_softmax

from ...features.codes import BIAS_KEY, BIAS_VALUE, Keys
from ...features.meanings import load_english
from ...features.ngrams import Words, bag_texts
from ...features.splitting import PLAIN
from ...model.ngram_encoder import NgramLinear
from ...supervision.calibration import fit_slope_and_biases
from ...supervision.ridge import (
    Floats,
    common_keys,
    feature_scales,
    fit_dense_ridge,
    fit_ridge,
    to_matrix,
)
from ...supervision.starter import load_starter
from ...util.tuning import TUNING


def fit_start(
    texts: Sequence[str],
    words: Words,
    log_prior: Floats,
    polarities: Floats,
    keywords: list[str],
    l2: float,
    calibrate_only: bool = False,
) -> tuple[Keys, NgramLinear]:
    """The vocabulary, and its weights.

    calibrate_only: Leave the corpus's own n-grams to the objective, whose steps are then longer.
    """
    starter, bags = load_starter(), words.bags()
    keys = common_keys(bags)
    salience = np.ones(len(keys), np.float32)
    has_starter = polarities.any() and words.splitter.has_starter
    has_meanings = words.splitter.is_english and not words.splitter.negates
    if has_starter:
        keys = np.union1d(keys, starter.keys)
        salience = starter.salience(keys)
    elif has_meanings:
        keys = np.union1d(keys, _meanings()[0])
        salience = np.ones(len(keys), np.float32)
    matrix = to_matrix(bags, keys)
    weights = np.outer(starter.weights_for(keys), has_starter * polarities)
    logits = tempered(log_prior)
    slope, biases = fit_slope_and_biases(matrix @ weights, logits)
    caution, contrast = np.ones(len(keys), np.float32), 1.0
    if len(polarities) == 2 and has_starter:
        is_keyword = np.isin(keys, bag_texts(keywords, words.splitter).keys) & (keys != BIAS_KEY)
        shortfall = TUNING.reviews_to_match_starter / len(texts)
        caution[~is_keyword] += min(shortfall, TUNING.max_caution) ** 2
        contrast = contrast_of(logits[[text not in keywords for text in texts]])
    weights *= contrast * slope + (1 - contrast) * starter.slope / 2
    weights[BIAS_KEY] += contrast * biases / BIAS_VALUE
    if has_meanings:
        weights += _by_meaning(keys, matrix, logits - matrix @ weights)
    freedom = feature_scales(matrix, salience)
    scales, gain = _stable_scales(matrix, freedom), 1.0
    if calibrate_only:
        gain = 1 + (TUNING.step_gain - 1) * contrast / float(caution.max())
    else:
        residuals = contrast * (logits - matrix @ weights)
        residuals -= residuals.mean(axis=1, keepdims=True)
        room = freedom / np.sqrt(caution)
        features = csr_array(matrix.multiply(room))
        weights += room[:, None] * fit_ridge(features, residuals, TUNING.start_penalty)
    max_decay = TUNING.max_decay / TUNING.usual_batch
    decay = np.minimum(caution * l2 / len(texts), max_decay) / freedom**2 / gain
    arrays = weights, scales * gain**0.5, decay
    return keys, NgramLinear(*(torch.tensor(array, dtype=torch.float32) for array in arrays))


def _meanings() -> tuple[Keys, Floats]:
    meanings = load_english()
    words = PLAIN.content([*meanings.rows])
    return Words.from_words([words]).hashes, meanings.vectors[[meanings.rows[w] for w in words]]


def _by_meaning(keys: Keys, matrix: csr_array, logits: Floats) -> Floats:
    """Weights by what words are about, so that those which the corpus lacks have one too."""
    hashes, vectors = _meanings()
    rows, weights = keys.searchsorted(hashes), np.zeros((len(keys), logits.shape[1]))
    fit = fit_dense_ridge(
        matrix[:, rows] @ vectors, logits - logits.mean(axis=0), TUNING.meaning_penalty
    )
    weights[rows] = TUNING.meaning_part * vectors @ fit
    return weights


def tempered(log_prior: Floats) -> Floats:
    logits = log_prior.astype(np.float32)
    excess = float(np.ptp(logits, axis=1).mean()) / TUNING.max_log_odds
    return np.asarray(log_softmax(logits / max(1, excess), axis=1))


def contrast_of(log_labels: Floats) -> float:
    """From 0 to 1, how far a corpus shows what parts its classes. One class alone does not:
    a fit to it would give that class to any text at all."""
    rarest = np.exp(log_labels).sum(axis=0).min()
    return float(rarest**2 / (rarest**2 + TUNING.rare_class_reviews**2))


def _stable_scales(matrix: csr_array, freedom: Floats) -> Floats:
    """Shorter steps for common n-grams, whose gradients add up over a batch and would overshoot.

    The divisor bounds the curvature of the loss, by Gershgorin's theorem, on any corpus.
    """
    mean_overlap = freedom * (matrix.T @ (matrix @ freedom)) / matrix.shape[0]
    return np.asarray(freedom / np.sqrt(1 + TUNING.curvature * TUNING.usual_batch * mean_overlap))
