"""Seeded random problems, and the model written out in full as an independent reference."""

from dataclasses import dataclass

import numpy as np
import pytest


@dataclass
class Problem:
    X: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    weights: np.ndarray

    @property
    def data(self):
        return self.X, self.y, self.groups

    def augmented(self, model):
        """[X, X_1 / r_1, ..., X_G / r_G], and the model's coefficients for those columns."""
        pairs = zip(model.groups_, model.weights_, strict=True)
        blocks = [self.X * (self.groups == group)[:, None] / r for group, r in pairs]
        scaled = model.deviations_ * model.weights_[:, None]
        return np.hstack([self.X, *blocks]), np.append(model.coef_, scaled)


def random_problem(seed):
    """Tall or wide, binary or real, with a repeated, a constant and an empty column."""
    random = np.random.default_rng(seed)
    rows, columns, n_groups = random.integers([30, 5, 2], [120, 70, 5])
    X = 1.0 * (random.random((rows, columns)) < random.uniform(0.02, 0.7, columns))
    if seed % 2:
        X *= random.normal(1, 1, X.shape)
    X[:, -3:] = np.column_stack([X[:, 0], np.ones(rows), np.zeros(rows)])
    codes = random.permutation(np.arange(rows) ** 2 * n_groups // rows**2)
    coefs = random.normal(size=(n_groups + 1, columns)) * (
        random.random((n_groups + 1, columns)) < 0.3
    )
    y = 3 + codes + (X * (coefs[-1] + coefs[codes])).sum(axis=1) + random.normal(size=rows)
    return Problem(X, y, np.array(list("abcd"))[codes], random.uniform(0.2, 3, rows))


@pytest.fixture(params=range(6))
def problem(request):
    return random_problem(request.param)


@pytest.fixture(scope="session")
def planted():
    """Features 0 and 1 count everywhere, 2 only in "b", and the other 37 nowhere."""
    random = np.random.default_rng(0)
    X = 1.0 * (random.random((600, 40)) < 0.3)
    groups = random.choice(["a", "b", "c"], 600)
    y = 2 * X[:, 0] - 2 * X[:, 1] + 3 * X[:, 2] * (groups == "b") + random.normal(0, 0.5, 600)
    return Problem(X, y, groups, np.ones(600))
