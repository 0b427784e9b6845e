"""Ridge regression on n-grams, which spreads weak labels from some documents to the rest."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg, lsqr

from ..features.codes import BIAS_KEY, Keys
from ..features.ngrams import Bags
from ..util.tuning import TUNING

Floats = NDArray[np.floating]


def to_matrix(bags: Bags, vocabulary: Keys) -> csr_array:
    rows, values = bags.look_up(vocabulary)
    shape = (len(bags), len(vocabulary))
    matrix = csr_array((values, rows.astype(np.int32), bags.offsets.astype(np.int32)), shape=shape)
    matrix.eliminate_zeros()
    return matrix


def common_keys(bags: Bags) -> Keys:
    """The n-grams of two or more texts. The rest could only memorise their one text."""
    keys, counts = np.unique(bags.keys, return_counts=True)
    return np.union1d(keys[counts > 1], np.array([BIAS_KEY], np.uint32))


def feature_scales(matrix: csr_array, salience: Floats) -> NDArray[np.float32]:
    """How freely each n-gram's weight may move: more if it is rare or thought to be polar."""
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    rarity = (matrix.shape[0] + TUNING.rarity_smoothing) / (counts + TUNING.rarity_smoothing)
    scales = (1 + np.log(rarity)) * (TUNING.base_salience + salience)
    scales /= np.sqrt(np.average(scales**2, weights=counts + 1e-9))
    scales[BIAS_KEY] = 1
    return np.asarray(scales, np.float32)


def fit_ridge(
    features: csr_array, targets: Floats, penalty: float = TUNING.ridge_penalty
) -> Floats:
    """Weights for each column of `targets`, by conjugate gradients in the dual."""
    transposed, size = features.T, features.shape[0]
    kernel = LinearOperator(
        (size, size), lambda dual: features @ (transposed @ dual) + penalty * dual, dtype=np.float32
    )
    duals = [cg(kernel, column, rtol=0.01, maxiter=50)[0] for column in targets.astype("f").T]
    return np.asarray(transposed @ np.stack(duals, axis=1))


def fit_ridge_closely(features: csr_array, targets: Floats, penalty: float) -> Floats:
    """For a small penalty, at which conjugate gradients in the dual would stop far from the end."""
    fits = (lsqr(features, column, penalty**0.5, iter_lim=50)[0] for column in targets.T)
    return np.column_stack([*fits])


def fit_dense_ridge(centred: Floats, targets: Floats, penalty: float) -> Floats:
    """Weights for embeddings, with a penalty that is relative to their total variance."""
    centred = centred.astype(np.float64)
    gram = centred.T @ centred
    gram += (penalty * np.trace(gram) + 1e-9) * np.eye(len(gram))
    return np.linalg.solve(gram, centred.T @ targets)


def predict_out_of_fold(
    features: csr_array,
    rows: NDArray[np.integer],
    targets: Floats,
    penalty: float = TUNING.ridge_penalty,
) -> Floats:
    """Scores for every row, from fits on `rows` that never saw that row's own target.

    Each row of `targets` must sum to zero, which saves fitting the last class.
    """
    sums = np.zeros((features.shape[0], targets.shape[1] - 1))
    fits = np.zeros((features.shape[0], 1))
    folds = np.arange(len(rows)) % TUNING.ridge_folds
    for fold in range(TUNING.ridge_folds):
        used = folds != fold
        if used.any():
            weights = fit_ridge(features[rows[used]], targets[used, :-1], penalty)
            unseen = np.ones_like(fits)
            unseen[rows[used]] = 0
            sums += unseen * (features @ weights)
            fits += unseen
    scores = sums / np.maximum(fits, 1)
    return np.hstack([scores, -scores.sum(axis=1, keepdims=True)])
