"""A 50-point path and 100 bootstrap fits, against R's glmnet on the augmented matrix.

python -m benchmarks.lasso_speed DATA_FOLDER --rscript PATH
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from scipy import sparse

from spacy_vwspr.cli.console import print_table, run
from spacy_vwspr.lasso import BootstrappedLasso, DataSharedLasso, Sample
from spacy_vwspr.lasso.base import predict_rows
from spacy_vwspr.lasso.bootstrap import draw_resamples
from spacy_vwspr.lasso.kernel import Floats

from .lasso_data import load_genres

RESAMPLES = 100
# Seconds, and the objective of each fit.
Timing = tuple[float, Floats]


def main(
    folder: Path,
    rscript: str = "Rscript",
    alpha: float = 0.00244,
    weighting: str = "universal",
    repeats: int = 3,
    approach: int = 4,
) -> None:
    """The defaults are what cross-validation chooses. glmnet is quickest if each bootstrap fit
    comes down to alpha in a few steps: `approach` is their number."""
    train, _ = load_genres(folder)
    model = DataSharedLasso(alpha, weighting).fit(train.X, train.y, train.groups)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        write_problem(model, train, approach, Path(scratch))
        glmnet = partial(time_glmnet, rscript, Path(scratch))
        tasks: list[tuple[str, int, Callable[[], Timing]]] = [
            ("path", 1, partial(time_path, model, train)),
            *(("bootstrap", n, partial(time_bootstrap, model, train, n)) for n in (1, 2)),
        ]
        for task, cores, own in tasks:
            ours, theirs = zip(*[(own(), glmnet(task, cores)) for _ in range(repeats)], strict=True)
            seconds = [median(timing[0] for timing in side) for side in (ours, theirs)]
            gaps = ours[0][1] / theirs[0][1] - 1
            figures = [f"{value:.2f}" for value in (*seconds, seconds[1] / seconds[0])]
            rows.append([task, cores, *figures, f"{gaps.min():+.1e} to {gaps.max():+.1e}"])
    print_table(
        ("task", "cores", "ours, s", "glmnet, s", "ratio", "objective / glmnet's - 1"), rows
    )
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB")


def write_problem(model: DataSharedLasso, train: Sample, approach: int, folder: Path) -> None:
    X, codes = train.X.astype(np.float64), np.unique(train.groups, return_inverse=True)[1]
    blocks = [sparse.diags((codes == g) / weight) @ X for g, weight in enumerate(model.weights_)]
    augmented = sparse.hstack([X, *blocks]).tocsc()
    augmented.eliminate_zeros()
    arrays = {
        "y": train.y,
        "data": augmented.data,
        "indices": augmented.indices.astype(np.int32),
        "indptr": augmented.indptr.astype(np.int32),
        "path": model.path(train.X, train.y, train.groups).alphas,
        "approach": model.alpha * 2.0 ** np.arange(approach - 1, -1, -1),
        "counts": np.array(list(draw_resamples(codes, RESAMPLES, 0)), dtype=np.int32),
    }
    for name, array in arrays.items():
        array.tofile(folder / name)


def time_glmnet(rscript: str, folder: Path, task: str, cores: int) -> Timing:
    script = Path(__file__).with_name("lasso_glmnet.R")
    subprocess.run([rscript, script, folder, task, str(cores)], check=True)
    result = np.fromfile(folder / "result")
    return result[0], result[1:]


def time_path(model: DataSharedLasso, train: Sample) -> Timing:
    start = time.perf_counter()
    path = model.path(train.X, train.y, train.groups)
    seconds = time.perf_counter() - start
    codes = np.unique(train.groups, return_inverse=True)[1]
    objectives = [
        np.mean((train.y - predict_rows(train.X, codes, shared + deviations, intercepts)) ** 2) / 2
        + alpha * (np.abs(shared).sum() + model.weights_ @ np.abs(deviations).sum(axis=1))
        for alpha, shared, deviations, intercepts in zip(
            path.alphas, path.coefs, path.deviations, path.group_intercepts, strict=True
        )
    ]
    return seconds, np.array(objectives)


def time_bootstrap(model: DataSharedLasso, train: Sample, cores: int) -> Timing:
    """This includes the fit on all rows and the refit, which glmnet is spared."""
    start = time.perf_counter()
    bootstrap = BootstrappedLasso(model, RESAMPLES, n_jobs=cores, random_state=0)
    bootstrap.fit(train.X, train.y, train.groups)
    return time.perf_counter() - start, bootstrap.objectives_


if __name__ == "__main__":
    run(main)
