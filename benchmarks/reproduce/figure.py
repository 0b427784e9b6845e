"""Figure 1: F1 as one of beta, gamma1 and gamma2 moves, and the other two stay."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from spacy_vwspr.util.files import atomic_path

from .experiment import Experiment
from .store import Result
from .table import mean_and_spread

# Points of the ranges that the paper searched. At gamma1 = 1 only rounding would decide a pair.
GRID = {
    "beta": (0.0, 0.1, 0.3, 0.6, 1.0),
    "gamma1": (0.5, 0.6, 0.7, 0.8, 0.9),
    "gamma2": (-0.5, -0.3, -0.1, 0.0),
}
_SYMBOLS = {"beta": "β", "gamma1": "γ₁", "gamma2": "γ₂"}

# The runs at each setting and value, by seed.
Sweeps = Mapping[tuple[str, float], list[Result]]


def run_sweeps(experiment: Experiment, seeds: int) -> Sweeps:
    sweeps = defaultdict(list)
    for seed in range(seeds):
        for name, values in GRID.items():
            for value in values:
                sweeps[name, value].append(experiment.vws_pr(seed, **{name: value}))
    return dict(sweeps)


def draw_sweeps(by_corpus: Mapping[str, Sweeps], output: Path) -> None:
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    panels = figure.subplots(1, len(GRID), sharey=True)
    for panel, (name, values) in zip(panels, GRID.items(), strict=True):
        for corpus, sweeps in by_corpus.items():
            points = [mean_and_spread(sweeps[name, value]) for value in values]
            means, spreads = zip(*points, strict=True)
            panel.errorbar(values, means, spreads, marker="o", capsize=3, label=corpus)
        panel.set(xlabel=_SYMBOLS[name], xticks=values)
        panel.grid(axis="y", alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("macro-F1 (mean ± s.d. of seeds)")
    panels[0].legend(frameon=False)
    with atomic_path(output) as path:
        figure.savefig(path, dpi=120)
