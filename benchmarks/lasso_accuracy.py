"""Test error by genre and by weighting, reduced vocabularies, and the subgroup analysis.

python -m benchmarks.lasso_accuracy DATA_FOLDER
"""

from pathlib import Path

import numpy as np

from spacy_vwspr.cli.console import print_table, run
from spacy_vwspr.lasso import (
    WEIGHTINGS,
    BootstrappedLasso,
    Comparison,
    DataSharedLasso,
    DataSharedLassoCV,
    Sample,
    analyse_overlaps,
)
from spacy_vwspr.lasso.cross_validation import chosen_model
from spacy_vwspr.lasso.kernel import Floats

from .lasso_data import load_genres

GENRES = ("drama", "comedy", "horror")


def main(folder: Path, threads: int = -1) -> None:
    train, test = load_genres(folder)
    print(f"{len(train.y):,} training and {len(test.y):,} test reviews, {train.X.shape[1]:,} words")
    comparison = Comparison.fit(train, DataSharedLassoCV(n_jobs=threads))
    print(f"Chosen: {comparison.shared.group_weights_}, alpha {comparison.shared.alpha_:.6g}")
    print_errors(comparison, train, test)
    print_vocabularies(comparison, train, test, threads)
    own_words = {genre: model.coef_ for genre, model in comparison.separate.items()}
    print_table(
        ("shared", "genres", "words", "MSE without them"),
        [
            (item.is_shared, ", ".join(item.groups), len(item.features), f"{item.mse_change:+.1%}")
            for item in analyse_overlaps(comparison.shared, train, test, own_words, n_jobs=threads)
        ],
    )


def print_errors(comparison: Comparison, train: Sample, test: Sample) -> None:
    def by_genre(predicted: Floats) -> list[str]:
        errors = (predicted - test.y) ** 2
        parts = [errors, *(errors[test.groups == genre] for genre in GENRES)]
        return [f"{part.mean():.3f}" for part in parts]

    predictions = {"mean": np.full(len(test.y), train.y.mean())} | comparison.predict(test)
    rows = [[name, "", *by_genre(predicted)] for name, predicted in predictions.items()]
    search = comparison.shared
    for name, alphas, errors in zip(WEIGHTINGS, search.alphas_, search.mse_path_, strict=True):
        best = np.nanargmin(errors.mean(axis=1))
        model = DataSharedLasso(alphas[best], name).fit(train.X, train.y, train.groups)
        predicted = model.predict(test.X, test.groups)
        rows.append([name, f"{errors[best].mean():.3f}", *by_genre(predicted)])
    print_table(("model", "cross-validated", "test", *GENRES), rows)


def print_vocabularies(comparison: Comparison, train: Sample, test: Sample, threads: int) -> None:
    cases = [
        (
            genre,
            comparison.separate[genre],
            train[train.groups == genre],
            test[test.groups == genre],
        )
        for genre in GENRES
    ]
    rows = []
    for name, search, fitted_on, tested_on in [*cases, ("shared", comparison.shared, train, test)]:
        bootstrap = BootstrappedLasso(chosen_model(search), n_jobs=threads)
        bootstrap.fit(fitted_on.X, fitted_on.y, fitted_on.groups)
        errors = (f"{tested_on.mse(model):.3f}" for model in (search, bootstrap))
        rows.append([name, len(bootstrap.vocabulary_), *errors])
    print_table(("bootstrap", "reduced vocabulary", "MSE, all words", "MSE, refit"), rows)


if __name__ == "__main__":
    run(main)
