from pathlib import Path

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer
from sklearn.utils.estimator_checks import parametrize_with_checks

from spacy_vwspr.lasso import WEIGHTINGS, BootstrappedLasso, DataSharedLasso, DataSharedLassoCV


def expected_failures(estimator):
    names = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
    is_random = isinstance(estimator, BootstrappedLasso)
    return dict.fromkeys(names * is_random, "Repeated rows are drawn one by one.")


@parametrize_with_checks(
    [DataSharedLasso(), DataSharedLassoCV(), BootstrappedLasso(DataSharedLasso(), 3)],
    expected_failed_checks=expected_failures,
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "convert",
    [
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.coo_array,
        np.ndarray.tolist,
        lambda X: X.astype(bool),
        lambda X: X.astype(np.float16),
        lambda X: sparse.csr_array(X.astype(np.uint8)),
    ],
)
def test_the_type_of_the_input_does_not_matter(planted, convert):
    y = planted.y.round()
    expected = DataSharedLasso().fit(planted.X, y, planted.groups)
    model = DataSharedLasso().fit(convert(planted.X), y.astype(int), list(planted.groups))
    assert_allclose(model.group_coef_, expected.group_coef_, atol=1e-12)
    predicted = model.predict(convert(planted.X), planted.groups)
    assert_allclose(predicted, expected.predict(planted.X, planted.groups), atol=1e-12)


def test_stored_zeros_and_split_entries_are_read_as_their_sum():
    X = sparse.csr_array(([0.5, 0.5, 0.0, 1.0], [0, 0, 0, 1], [0, 2, 3, 4]), shape=(3, 2))
    model = DataSharedLasso().fit(X, [1, 2, 4])
    assert_allclose(model.coef_, DataSharedLasso().fit(X.toarray(), [1, 2, 4]).coef_)
    assert X.nnz == 4


@pytest.mark.parametrize("weighting", [*WEIGHTINGS, "separate"])
def test_sample_weights_are_repeated_rows(problem, weighting):
    counts = np.floor(problem.weights).astype(int)
    weighted = DataSharedLasso(0.05, weighting).fit(*problem.data, counts)
    repeated = DataSharedLasso(0.05, weighting)
    repeated.fit(*(np.repeat(part, counts, axis=0) for part in problem.data))
    assert_allclose(weighted.coef_, repeated.coef_, atol=1e-6)
    assert_allclose(weighted.deviations_, repeated.deviations_, atol=1e-6)


def test_weights_that_sum_to_one_are_not_taken_for_counts(planted):
    model = DataSharedLasso().fit(*planted.data, planted.weights / 600)
    assert_allclose(model.weights_, DataSharedLasso().fit(*planted.data).weights_)


@pytest.mark.parametrize("group_intercepts", [False, True])
def test_an_unseen_group_gets_the_shared_coefficients(planted, group_intercepts):
    model = DataSharedLasso(group_intercepts=group_intercepts).fit(*planted.data)
    shared = planted.X @ model.coef_ + model.intercept_
    assert_allclose(model.predict(planted.X, ["new"] * 600), shared)
    assert_allclose(model.predict(planted.X), shared)
    assert_allclose(model.predict(planted.X, ["b"] * 600) - shared, 3 * planted.X[:, 2], atol=0.8)


def test_the_seven_weightings():
    # With N = 1,000 and n = 100 or 900, worked out from the paper's formulas.
    expected = [
        [0.70711, 0.70711],
        [0.31623, 0.94868],
        [2.58199, 1.04602],
        [0.81650, 0.99234],
        [1.22474, 1.00771],
        [0.66667, 0.98475],
        [1.50000, 1.01549],
    ]
    data = np.ones((1000, 1)), np.arange(1000), np.repeat([0, 1], [100, 900])
    found = [DataSharedLasso(1, name).fit(*data).weights_ for name in WEIGHTINGS]
    assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_groups_may_be_of_mixed_types_and_of_one_row(planted, weighting):
    groups = [7, *planted.groups[1:].tolist()]
    model = DataSharedLasso(0.02, weighting).fit(planted.X, planted.y, groups)
    assert model.groups_.tolist() == [7, "a", "b", "c"]
    assert model.score(planted.X, planted.y, groups=groups) > 0.85


def test_a_tie_goes_to_the_shared_coefficient(planted):
    model = DataSharedLasso(0.02, {"all": 1.0}).fit(planted.X, planted.y, ["all"] * 600)
    assert model.coef_[0] > 1
    assert_allclose(model.deviations_, 0, atol=1e-6)


def test_searches_and_pipelines_pass_the_groups_on(planted):
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(Binarizer(), DataSharedLasso())
        grid = {"datasharedlasso__group_weights": ["pooled", "log_share"]}
        search = GridSearchCV(pipeline, grid).fit(planted.X, planted.y, groups=planted.groups)
    pooled, shared = search.cv_results_["mean_test_score"]
    assert pooled + 0.1 < shared


def test_stopping_early_is_not_silent(problem):
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        DataSharedLasso(1e-3, max_iter=1).fit(*problem.data)


@pytest.mark.parametrize(
    ("settings", "arguments", "message"),
    [
        ({"group_weights": "best"}, {}, "one of equal, sqrt_share"),
        ({"group_weights": {"a": 1, "b": 1}}, {}, "no weight for the group 'c'"),
        ({"group_weights": {"a": 1, "b": 0, "c": 1}}, {}, "Give a number above 0"),
        ({"alpha": -1}, {}, "'alpha' parameter"),
        ({"l1_ratio": 2}, {}, "'l1_ratio' parameter"),
        ({}, {"groups": ["a", "b"]}, "one value a row"),
        ({}, {"groups": ["a"] * 599 + [None]}, "no value for row 599"),
        ({}, {"groups": np.append(np.nan, np.ones(599))}, "no value for row 0"),
        ({}, {"sample_weight": -np.ones(600)}, "Negative values"),
    ],
)
def test_bad_arguments(planted, settings, arguments, message):
    with pytest.raises(ValueError, match=message):
        DataSharedLasso(**settings).fit(
            planted.X, planted.y, **{"groups": planted.groups} | arguments
        )


def test_the_example_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "words.md").read_text("utf8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert names["stable"].tolist() == [0, 1]
