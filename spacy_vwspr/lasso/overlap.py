"""The paper's subgroup analysis: which words the models have in common, and what they are worth."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from .base import keep_features
from .comparison import Sample
from .cross_validation import DataSharedLassoCV, chosen_model
from .estimator import DataSharedLasso
from .kernel import Ints


@dataclass(frozen=True)
class Overlap:
    """One region of the Venn diagram: the features that are in just these sets.

    is_shared: Whether they have a shared coefficient.
    groups: The groups whose sets hold them.
    mse_change: The relative rise in test error when the model is refitted without them.
    """

    is_shared: bool
    groups: tuple[Any, ...]
    features: Ints
    mse_change: float


def analyse_overlaps(
    model: DataSharedLasso | DataSharedLassoCV,
    train: Sample,
    test: Sample,
    group_coefs: Mapping[Any, ArrayLike] | None = None,
    *,
    limit: int | None = None,
    n_jobs: int | None = None,
) -> list[Overlap]:
    """The regions among the shared words of `model`, fitted on `train`, and each group's words.

    group_coefs: Coefficients that are not zero for a group's words, such as those of its own
        lasso. By default, the model's deviations.
    limit: Keep this many regions, as each costs a fit. The one in most sets comes first, and
        then the largest.
    """
    if group_coefs is None:
        group_coefs = dict(zip(model.groups_, model.deviations_, strict=True))
    membership = np.vstack([model.coef_, *group_coefs.values()]).T != 0
    used = np.flatnonzero(membership.any(axis=1))
    if not len(used):
        return []
    patterns, regions, sizes = np.unique(
        membership[used], axis=0, return_inverse=True, return_counts=True
    )
    core = np.lexsort((sizes, patterns.sum(axis=1)))[-1]
    order = [core, *(region for region in np.argsort(-sizes, kind="stable") if region != core)]
    baseline = max(test.mse(model), np.finfo(float).tiny)

    def measure(region: int) -> Overlap:
        features = used[regions.ravel() == region]
        X = keep_features(train.X, ~np.isin(np.arange(len(membership)), features))
        refit = chosen_model(model).fit(X, train.y, train.groups, train.sample_weight)
        is_shared, *in_group = patterns[region]
        groups = tuple(group for group, held in zip(group_coefs, in_group, strict=True) if held)
        return Overlap(bool(is_shared), groups, features, test.mse(refit) / baseline - 1)

    return list(Parallel(n_jobs, require="sharedmem")(map(delayed(measure), order[:limit])))
