"""The compiled loops of coordinate descent. They release the GIL, so threads can share the data."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..util.compiling import compiled

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# Most columns are so short that a call would cost more than the loop.
_inlined = njit(forceinline=True, error_model="numpy")

_ROUND_SWEEPS = 30
# A coordinate stays in a round while its recent error is this share of the worst.
_FOCUS, _MEMORY = 0.3, 0.7
# Where sharing a word costs the same as not sharing it, it is shared.
_TIE_BREAK = 1 - 1e-9


class Segments(NamedTuple):
    """Segment s holds `rows[bounds[s]:bounds[s + 1]]`. `values` is empty if they are all 1."""

    bounds: NDArray[np.uint64]
    rows: NDArray[np.uint32]
    values: Floats


class Centring(NamedTuple):
    """Intercepts are solved for at every step, which centres X without making it dense.

    slots: Which intercept each segment's rows use.
    sums: Each segment's weighted sum.
    inverse_weights: 1 over the weight of each intercept's rows, or 0 to hold it at zero.
    """

    slots: Ints
    sums: Floats
    inverse_weights: Floats


class Coordinates(NamedTuple):
    """Each coordinate's run of segments, second derivative, penalties and allowed error."""

    first: Ints
    last: Ints
    curvature: Floats
    l1: Floats
    l2: Floats
    slack: Floats


class State(NamedTuple):
    """What a step changes. `residuals` are weighted, and do not include the intercepts."""

    theta: Floats
    intercepts: Floats
    residuals: Floats


@_inlined
def _dot(segments: Segments, first: int, last: int, vector: Floats) -> float:
    bounds, rows, values = segments
    k, stop = bounds[first], bounds[last]
    a = b = c = d = 0.0
    # Four sums, because a single one would wait for each addition to end.
    while len(values) == 0 and k + np.uint64(4) <= stop:
        a += vector[rows[k]]
        b += vector[rows[k + np.uint64(1)]]
        c += vector[rows[k + np.uint64(2)]]
        d += vector[rows[k + np.uint64(3)]]
        k += np.uint64(4)
    while k < stop:
        a += vector[rows[k]] * (values[k] if len(values) else 1.0)
        k += np.uint64(1)
    return a + b + c + d


@_inlined
def _subtract(
    segments: Segments, first: int, last: int, step: float, weights: Floats, residuals: Floats
) -> None:
    bounds, rows, values = segments
    for entry in range(bounds[first], bounds[last]):
        value = values[entry] if len(values) else 1.0
        residuals[rows[entry]] -= step * value * weights[rows[entry]]


@compiled
def segment_dots(segments: Segments, vector: Floats) -> Floats:
    dots = np.empty(len(segments.bounds) - 1)
    for s in range(len(dots)):
        dots[s] = _dot(segments, s, s + 1, vector)
    return dots


@compiled
def weighted_residuals(
    segments: Segments, first: Ints, last: Ints, theta: Floats, weights: Floats, y: Floats
) -> Floats:
    residuals = weights * y
    for k in range(len(theta)):
        if theta[k] != 0:
            _subtract(segments, first[k], last[k], theta[k], weights, residuals)
    return residuals


@compiled
def violations(
    segments: Segments, centring: Centring, coordinates: Coordinates, state: State
) -> Floats:
    """How far each coordinate is from its optimality condition, in units of its slack."""
    first, last, _, l1, l2, slack = coordinates
    pulls = segment_dots(segments, state.residuals)
    for s in range(len(pulls)):
        pulls[s] -= centring.sums[s] * state.intercepts[centring.slots[s]]
    errors = np.empty(len(state.theta))
    for k, value in enumerate(state.theta):
        pull = 0.0
        for s in range(first[k], last[k]):
            pull += pulls[s]
        if value == 0:
            errors[k] = (abs(pull) - l1[k]) / slack[k]
        else:
            errors[k] = abs(pull - l2[k] * value - l1[k] * np.sign(value)) / slack[k]
    return errors


@compiled
def descend(
    segments: Segments,
    centring: Centring,
    coordinates: Coordinates,
    state: State,
    weights: Floats,
    working: Ints,
    features: Ints,
    target: float,
    max_rounds: int,
) -> int:
    """Step through `working` until no error is above `target`. Return the rounds that it took.

    A round is one sweep, and then sweeps over those coordinates that still move. The slow ones
    are few: "the" and "a" within one group, say, which are almost the same column.
    """
    first, last, curvature, l1, l2, slack = coordinates
    slots, sums, inverse_weights = centring
    theta, intercepts, residuals = state
    queue, recent = working.copy(), np.zeros(len(theta))
    seed = np.uint64(len(working))
    for rounds in range(1, max_rounds + 1):
        _rebalance(coordinates, features, len(theta) - len(sums), theta)
        size = len(working)
        for i in range(size):
            queue[i], recent[working[i]] = working[i], 0.0
        for sweep in range(_ROUND_SWEEPS):
            worst = 0.0
            for i in range(size):
                # Long reviews make all words correlated, which slows a fixed order badly.
                seed = seed * np.uint64(6364136223846793005) + np.uint64(1)
                drawn = i + np.int64((seed >> np.uint64(33)) % np.uint64(size - i))
                k = queue[drawn]
                queue[drawn], queue[i] = queue[i], k

                pull = _dot(segments, first[k], last[k], residuals) + curvature[k] * theta[k]
                for s in range(first[k], last[k]):
                    pull -= sums[s] * intercepts[slots[s]]
                excess, stiffness = abs(pull) - l1[k], curvature[k] + l2[k]
                best = np.sign(pull) * excess / stiffness if excess > 0 < curvature[k] else 0.0
                step = best - theta[k]
                error = abs(step) * stiffness / slack[k]
                recent[k], worst = max(error, _MEMORY * recent[k]), max(worst, error)
                if step == 0 or (best != 0 and error < _FOCUS * target):
                    continue
                theta[k] = best
                _subtract(segments, first[k], last[k], step, weights, residuals)
                for s in range(first[k], last[k]):
                    intercepts[slots[s]] -= step * sums[s] * inverse_weights[slots[s]]
            if worst <= target:
                if sweep == 0:
                    return rounds
                break
            moving = 0
            for i in range(size):
                queue[moving] = queue[i]
                moving += recent[queue[i]] > _FOCUS * worst
            size = moving
    return max_rounds


@compiled
def _rebalance(coordinates: Coordinates, features: Ints, n_features: int, theta: Floats) -> None:
    """Move each word's shared coefficient against its deviations, while the penalty falls.

    No prediction changes along that line, so steps of one coordinate would only crawl along it.
    """
    first, last, curvature, l1, l2, _ = coordinates
    for j in features:
        own = range(n_features + first[j], n_features + last[j])
        for direction in (1.0, -1.0):
            value = direction * theta[j]
            slope = _TIE_BREAK * l1[j] * (1.0 if value >= 0 else -1.0) + l2[j] * value
            bend, reach = l2[j], -value if value < 0 else np.inf
            for k in own:
                if curvature[k] > 0:
                    value = -direction * theta[k]
                    slope += l1[k] * (1.0 if value >= 0 else -1.0) + l2[k] * value
                    bend, reach = bend + l2[k], min(reach, -value if value < 0 else np.inf)
            if slope < 0:
                shift = direction * min(reach, -slope / bend)
                theta[j] += shift
                for k in own:
                    theta[k] -= shift if curvature[k] > 0 else 0.0
                break


@compiled
def keep_rows(
    segments: Segments, kept: NDArray[np.bool_], numbers: NDArray[np.uint32]
) -> tuple[NDArray[np.uint64], NDArray[np.uint32], Floats]:
    """The same segments with only the kept rows, under their new `numbers`."""
    bounds, rows = np.zeros_like(segments.bounds), np.empty_like(segments.rows)
    values = np.empty_like(segments.values)
    end = np.uint64(0)
    for s in range(len(bounds) - 1):
        for entry in range(segments.bounds[s], segments.bounds[s + 1]):
            # Write first and advance if kept: a branch on a random sample cannot be predicted.
            rows[end] = numbers[segments.rows[entry]]
            if len(values):
                values[end] = segments.values[entry]
            end += np.uint64(kept[segments.rows[entry]])
        bounds[s + 1] = end
    return bounds, rows[:end], values[:end]
