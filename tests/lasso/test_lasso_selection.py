"""Cross-validation, the bootstrap, and the subgroup analysis."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso, LassoCV
from sklearn.model_selection import GroupKFold, KFold

from spacy_vwspr.lasso import (
    BootstrappedLasso,
    Comparison,
    DataSharedLasso,
    DataSharedLassoCV,
    Sample,
    analyse_overlaps,
)
from spacy_vwspr.lasso.bootstrap import draw_resamples
from spacy_vwspr.lasso.cross_validation import assign_folds


def test_without_groups_the_search_is_scikit_learns(planted):
    settings = {"alphas": np.geomspace(0.3, 0.001, 12), "cv": KFold(4)}
    ours = DataSharedLassoCV(**settings).fit(planted.X, planted.y)
    theirs = LassoCV(**settings, tol=1e-10).fit(planted.X, planted.y)
    assert_allclose(ours.mse_path_[0], theirs.mse_path_, rtol=1e-3)
    assert ours.alpha_ == theirs.alpha_


@pytest.mark.parametrize("weighting", ["pooled", "separate", "log_share"])
def test_fold_errors_are_those_of_plain_fits(planted, weighting):
    # A word that the training rows lack, and weights, must not upset a fold.
    X = np.column_stack([planted.X, np.arange(600) > 590])
    sample = Sample(X, planted.y, planted.groups, np.random.default_rng(0).uniform(1, 2, 600))
    train, test = np.arange(500), np.arange(500, 600)
    search = DataSharedLassoCV([0.02], weighting, cv=[(train, test)], group_intercepts=True)
    model = DataSharedLasso(0.02, weighting, group_intercepts=True)
    model.fit(X[train], sample.y[train], sample.groups[train], sample.sample_weight[train])
    error = search.fit(**vars(sample)).mse_path_.item()
    assert error == pytest.approx(sample[test].mse(model), rel=0.02)


def test_the_search_chooses_the_weighting_that_suits_the_data(planted):
    search = DataSharedLassoCV(group_weights=["pooled", {"a": 9, "b": 1, "c": 9}, "separate"])
    assert search.fit(*planted.data).group_weights_ == {"a": 9, "b": 1, "c": 9}
    plain = DataSharedLasso(search.alpha_, search.group_weights_).fit(*planted.data)
    assert_allclose(search.group_coef_, plain.group_coef_)


def test_leaving_a_grid_early_does_not_change_the_choice(planted):
    early = DataSharedLassoCV(group_weights="universal").fit(*planted.data)
    whole = DataSharedLassoCV(early.alphas_[0], "universal").fit(*planted.data)
    assert np.isnan(early.mse_path_).any()
    assert early.alpha_ == whole.alpha_


@pytest.mark.parametrize("cv", [5, GroupKFold(5)])
def test_related_rows_cannot_predict_each_other(cv):
    films = np.repeat(np.arange(40), 6)
    X, y = np.eye(40)[films], np.random.default_rng(0).normal(size=40)[films]
    leaky = DataSharedLassoCV().fit(X, y)
    honest = DataSharedLassoCV(cv=cv).fit(X, y, related=[f"film {film}" for film in films])
    assert np.nanmin(leaky.mse_path_.mean(axis=2)) < 0.1 * y.var()
    assert np.nanmin(honest.mse_path_.mean(axis=2)) > 0.9 * y.var()


def test_folds_and_resamples_keep_each_groups_share(problem):
    codes = np.unique(problem.groups, return_inverse=True)[1]
    folds = assign_folds(codes, np.arange(len(codes)), 5, 0)
    for code in set(codes):
        assert np.ptp(np.bincount(folds[codes == code], minlength=5)) <= 1
    for counts in draw_resamples(codes, 5, 0):
        assert counts.max() > 1
        assert_array_equal(np.bincount(codes, counts), np.bincount(codes))


@pytest.mark.parametrize(
    ("settings", "related", "message"),
    [
        ({}, np.arange(600) % 3, "5 folds need 5 unrelated rows"),
        ({"alphas": [-1]}, None, "list of numbers from 0 up"),
        ({"group_weights": []}, None, "at least one weighting"),
    ],
)
def test_bad_searches(planted, settings, related, message):
    with pytest.raises(ValueError, match=message):
        DataSharedLassoCV(**settings).fit(*planted.data, related=related)


def test_frequencies_are_those_of_plain_fits_on_the_resamples(planted):
    model = DataSharedLasso(0.008, "log_share")
    bootstrap = BootstrappedLasso(model, 20, random_state=3).fit(*planted.data)
    shared, own = [], []
    for counts in draw_resamples(np.unique(planted.groups, return_inverse=True)[1], 20, 3):
        model.fit(*(np.repeat(part, counts, axis=0) for part in planted.data))
        shared.append([model.coef_ != 0])
        own.append(model.deviations_ != 0)
    shared, own = np.array(shared), np.array(own)
    for found, selected in (
        (bootstrap.shared_frequency_, shared[:, 0]),
        (bootstrap.deviation_frequency_, own),
        (bootstrap.group_frequency_, shared | own),
        (bootstrap.frequency_, (shared | own).any(axis=1)),
    ):
        # A coefficient on the very edge may fall either way within the tolerance.
        assert np.abs(found - selected.mean(axis=0)).sum() <= 0.11


def test_the_bootstrap_finds_the_planted_features_and_refits_on_the_union(planted):
    bootstrap = BootstrappedLasso(DataSharedLasso(0.03, "log_share"), 30).fit(*planted.data)
    assert bootstrap.stable_features(0.9).tolist() == [0, 1, 2]
    assert np.argwhere(bootstrap.deviation_frequency_ > 0.9).tolist() == [[1, 2]]
    kept = bootstrap.vocabulary_
    assert 3 <= len(kept) < 40
    reduced = DataSharedLasso(0.03, "log_share").fit(planted.X[:, kept], planted.y, planted.groups)
    expected = reduced.predict(planted.X[:, kept], planted.groups)
    assert_allclose(bootstrap.predict(planted.X, planted.groups), expected, atol=1e-6)


def test_the_seed_decides_the_result_and_the_threads_do_not(planted):
    first, threaded, other = (
        BootstrappedLasso(n_resamples=10, n_jobs=n_jobs, random_state=seed).fit(*planted.data)
        for seed, n_jobs in ((0, 1), (0, 2), (1, 1))
    )
    assert_array_equal(first.objectives_, threaded.objectives_)
    assert (first.frequency_ != other.frequency_).any()


def test_a_bootstrap_that_selects_nothing_predicts_the_mean(planted):
    bootstrap = BootstrappedLasso(DataSharedLasso(100), 3).fit(planted.X, planted.y)
    assert len(bootstrap.vocabulary_) == 0
    assert_allclose(bootstrap.predict(planted.X), planted.y.mean())


@pytest.fixture(scope="module")
def split(planted):
    sample = Sample(*planted.data)
    return sample[np.arange(300)], sample[np.arange(300, 600)]


def test_sharing_beats_pooled_and_separate_fits(split):
    train, test = split
    comparison = Comparison.fit(train)
    predictions = comparison.predict(test)
    errors = {name: np.mean((values - test.y) ** 2) for name, values in predictions.items()}
    assert errors["shared"] < errors["separate"] < errors["pooled"]
    own, tested = train[train.groups == "b"], test.groups == "b"
    reference = Lasso(comparison.separate["b"].alpha_, tol=1e-10).fit(own.X, own.y)
    assert_allclose(predictions["separate"][tested], reference.predict(test.X[tested]), atol=1e-5)


def test_overlaps_divide_the_words_and_price_each_part(split):
    train, test = split
    model = DataSharedLasso(0.06, "log_share").fit(train.X, train.y, train.groups)
    sets = {"a": np.isin(range(40), [0, 1, 9]), "b": np.isin(range(40), [0, 1, 2])}
    overlaps = analyse_overlaps(model, train, test, sets)
    assert [(o.is_shared, o.groups, o.features.tolist()) for o in overlaps] == [
        (True, ("a", "b"), [0, 1]),
        (False, ("b",), [2]),
        (False, ("a",), [9]),
    ]
    without = DataSharedLasso(0.06, "log_share").fit(train.X[:, 2:], train.y, train.groups)
    error = Sample(test.X[:, 2:], test.y, test.groups).mse(without)
    assert overlaps[0].mse_change == pytest.approx(error / test.mse(model) - 1)
    assert overlaps[2].mse_change == pytest.approx(0, abs=1e-6)
    assert [o.groups for o in analyse_overlaps(model, train, test)] == [(), ("b",)]
