"""Exact steps on the coordinates in use, for problems on which coordinate descent crawls.

That happens when a fit nearly interpolates, or when columns far from zero mean make each group's
deviations almost the same column. While no sign changes, the objective is a quadratic.
"""

import numpy as np
from scipy import sparse

from .kernel import Centring, Coordinates, Floats, Ints, Segments, State

# The cost is cubic in the number of coordinates.
_MAX_COORDINATES = 1000
_MAX_STEPS = 20
# When columns repeat, this keeps the system solvable, and rounding from choosing between them.
_DAMPING = 1e-8


def newton_steps(
    segments: Segments,
    centring: Centring,
    coordinates: Coordinates,
    state: State,
    weights: Floats,
    row_slots: Ints,
) -> Floats:
    """Better coordinates. A step ends where one of them reaches zero, and the next omits it."""
    used = np.flatnonzero(state.theta)
    if not 0 < len(used) <= _MAX_COORDINATES:
        return state.theta
    columns = _columns(segments, coordinates.first[used], coordinates.last[used], len(weights))
    slots = sparse.csr_array(
        (weights, (np.arange(len(weights)), row_slots)), (len(weights), len(state.intercepts))
    )
    sums = (columns @ slots).toarray()
    hessian = (columns.multiply(weights) @ columns.T).toarray()
    hessian[np.diag_indices(len(used))] *= 1 + _DAMPING
    hessian += np.diag(coordinates.l2[used]) - (sums * centring.inverse_weights) @ sums.T

    values = state.theta[used]
    pulls = columns @ state.residuals - sums @ state.intercepts
    pulls -= coordinates.l1[used] * np.sign(values) + coordinates.l2[used] * values
    for _ in range(_MAX_STEPS):
        free = np.flatnonzero(values)
        step = np.linalg.solve(hessian[np.ix_(free, free)], pulls[free])
        overshoots = -step / values[free]
        step /= overshoots.max(initial=1)
        values[free] += step
        if overshoots.max(initial=1) == 1:
            break
        values[free[overshoots.argmax()]] = 0
        pulls -= hessian[:, free] @ step
    theta = state.theta.copy()
    theta[used] = values
    return theta


def _columns(segments: Segments, first: Ints, last: Ints, n_rows: int) -> sparse.csr_array:
    """Those columns of the augmented matrix, each as a row."""
    starts, stops = (segments.bounds[ends].astype(np.int64) for ends in (first, last))
    entries = np.concatenate(list(map(np.arange, starts, stops, strict=True)))
    values = segments.values[entries] if len(segments.values) else np.ones(len(entries))
    offsets = np.append(0, np.cumsum(stops - starts))
    return sparse.csr_array((values, segments.rows[entries], offsets), (len(first), n_rows))
