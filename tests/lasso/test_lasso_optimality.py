import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression

from spacy_vwspr.lasso import WEIGHTINGS, DataSharedLasso

EXACT = {"tol": 1e-12, "max_iter": 1_000_000}


def objective(residuals, coefs, weights, alpha, l1_ratio):
    penalty = l1_ratio * np.abs(coefs).sum() + (1 - l1_ratio) / 2 * coefs @ coefs
    return np.average(residuals**2, weights=weights) / 2 + alpha * penalty


@pytest.mark.parametrize("weighting", WEIGHTINGS)
@pytest.mark.parametrize(("alpha", "l1_ratio"), [(0.1, 1), (0.01, 1), (0.03, 0.5)])
def test_objective_matches_scikit_learn(problem, weighting, alpha, l1_ratio):
    model = DataSharedLasso(alpha, weighting, l1_ratio=l1_ratio)
    model.fit(*problem.data, sample_weight=problem.weights)
    Z, coefs = problem.augmented(model)
    reference = ElasticNet(alpha, l1_ratio=l1_ratio, tol=1e-9, max_iter=1_000_000)
    reference.fit(Z, problem.y, problem.weights)
    ours, theirs = (
        objective(problem.y - predicted, values, problem.weights, alpha, l1_ratio)
        for predicted, values in (
            (model.predict(problem.X, problem.groups), coefs),
            (reference.predict(Z), reference.coef_),
        )
    )
    assert ours == pytest.approx(theirs, abs=1e-7)


@pytest.mark.parametrize("weighting", ["equal", "universal", "log_share"])
@pytest.mark.parametrize("l1_ratio", [1, 0.9, 0])
@pytest.mark.parametrize("intercepts", ["none", "one", "each"])
def test_optimality_conditions_hold(problem, weighting, l1_ratio, intercepts):
    alpha = 0.02
    model = DataSharedLasso(
        alpha,
        weighting,
        l1_ratio=l1_ratio,
        fit_intercept=intercepts != "none",
        group_intercepts=intercepts == "each",
    ).fit(sparse.csr_array(problem.X), problem.y, problem.groups, problem.weights)
    Z, coefs = problem.augmented(model)
    residuals = problem.y - model.predict(problem.X, problem.groups)
    residuals *= problem.weights / problem.weights.sum()
    pulls = Z.T @ residuals / alpha - (1 - l1_ratio) * coefs
    assert_allclose(pulls[coefs != 0], l1_ratio * np.sign(coefs[coefs != 0]), atol=1e-6)
    assert np.abs(pulls).max() <= l1_ratio + 1e-6
    sums = np.array([residuals[problem.groups == group].sum() for group in model.groups_])
    if intercepts == "none":
        assert not model.group_intercept_.any()
    else:
        assert_allclose(sums if intercepts == "each" else sums.sum(), 0, atol=1e-10)


def assert_is_separate(model, problem, alpha_of):
    assert not model.coef_.any()
    for group, coefs in zip(model.groups_, model.group_coef_, strict=True):
        rows = problem.groups == group
        own = Lasso(alpha_of(rows), **EXACT).fit(problem.X[rows], problem.y[rows])
        predicted = model.predict(problem.X[rows], problem.groups[rows])
        assert_allclose(predicted, own.predict(problem.X[rows]), atol=1e-5)
        assert np.abs(coefs).sum() == pytest.approx(np.abs(own.coef_).sum(), abs=1e-5)


def test_weights_that_sum_to_less_than_one_give_the_separate_fits(problem):
    model = DataSharedLasso(0.1, dict.fromkeys("abcd", 0.24), group_intercepts=True)
    assert_is_separate(model.fit(*problem.data), problem, lambda rows: 0.1 * 0.24 / rows.mean())


def test_separate_is_a_lasso_for_each_group(problem):
    model = DataSharedLasso(0.1, "separate").fit(*problem.data)
    assert_is_separate(model, problem, lambda rows: 0.1)


@pytest.mark.parametrize("weights", ["pooled", dict.fromkeys("abcd", 1e4), None])
def test_large_weights_or_no_groups_give_the_pooled_fit(problem, weights):
    model = DataSharedLasso(0.05, weights or "equal")
    model.fit(problem.X, problem.y, problem.groups if weights else None)
    pooled = Lasso(0.05, **EXACT).fit(problem.X, problem.y)
    assert not model.deviations_.any()
    assert_allclose(model.predict(problem.X), pooled.predict(problem.X), atol=1e-5)


def test_alpha_zero_is_least_squares(planted):
    model = DataSharedLasso(0, "pooled").fit(*planted.data)
    assert_allclose(model.coef_, LinearRegression().fit(planted.X, planted.y).coef_, atol=1e-8)


@pytest.mark.parametrize("scale", [1e-8, 1e8])
def test_the_units_of_y_do_not_matter(planted, scale):
    plain = DataSharedLasso(0.02).fit(*planted.data)
    scaled = DataSharedLasso(0.02 * scale).fit(planted.X, (planted.y + 1e3) * scale, planted.groups)
    assert_allclose(scaled.group_coef_ / scale, plain.group_coef_, atol=1e-6)


def test_the_path_starts_at_zero_and_matches_single_fits(problem):
    model = DataSharedLasso(group_weights="log_share")
    path = model.path(*problem.data, alphas=8, tol=1e-7)
    sizes = np.abs(path.coefs).sum(axis=1) + np.abs(path.deviations).sum(axis=(1, 2))
    assert sizes[0] == 0 < sizes[1]
    codes = np.searchsorted(path.groups, problem.groups)
    for i, alpha in enumerate(path.alphas):
        coefs = (path.coefs[i] + path.deviations[i])[codes]
        predicted = (problem.X * coefs).sum(axis=1) + path.group_intercepts[i][codes]
        model.set_params(alpha=alpha).fit(*problem.data)
        assert_allclose(predicted, model.predict(problem.X, problem.groups), atol=1e-4)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("shape", "mean", "alpha"), [((40, 200), 0, 1e-4), ((200, 30), 2000, 0.05)]
)
def test_ill_conditioned_problems_converge(shape, mean, alpha):
    random = np.random.default_rng(0)
    X, groups = random.normal(mean, 1, shape), random.integers(3, size=shape[0])
    y = X[:, :5].sum(axis=1) + groups + random.normal(size=shape[0])
    model = DataSharedLasso(alpha, "log_share").fit(X, y, groups)
    pulls = X.T @ (y - model.predict(X, groups)) / len(y)
    assert np.abs(pulls).max() == pytest.approx(alpha, rel=1e-3)
