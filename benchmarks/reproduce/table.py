"""Table 4: every method on every corpus, beside the published figures."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import mean, stdev

from spacy_vwspr.model.regularizer import CASES

from .experiment import Experiment
from .store import Result

# The mean and standard deviation of F1 in Table 4 of Zeng & Song (2021).
PUBLISHED = {
    "Lexicon": {"yelp": (0.5982, 0.0006), "imdb": (0.5998, 0.0013), "amazon": (0.5754, 0.0014)},
    "Keyword Pretrain": {
        "yelp": (0.7441, 0.0060),
        "imdb": (0.7496, 0.0050),
        "amazon": (0.6375, 0.0171),
    },
    "WeSTClass": {"yelp": (0.8061, 0.0105), "imdb": (0.7354, 0.0096), "amazon": (0.7374, 0.0082)},
    "VWS": {"yelp": (0.8014, 0.0179), "imdb": (0.7825, 0.0045), "amazon": (0.7530, 0.0025)},
    "VWS-PR": {"yelp": (0.8431, 0.0013), "imdb": (0.8025, 0.0041), "amazon": (0.7644, 0.0020)},
}

# Each method's runs on one corpus, by seed.
Runs = Mapping[str, Sequence[Result]]


def run_methods(experiment: Experiment, seeds: int, lexicon: Mapping[str, int] | None) -> Runs:
    runs = defaultdict(list)
    for seed in range(seeds):
        if lexicon is not None:
            runs["Lexicon"].append(experiment.lexicon(seed, lexicon))
        runs["Keyword Pretrain"].append(experiment.keyword_pretrain(seed))
        runs["WeSTClass"].append(experiment.westclass(seed))
        runs["VWS"].append(experiment.vws_pr(seed, beta=0.0))
        runs["VWS-PR"].append(experiment.vws_pr(seed))
    return dict(runs)


def mean_and_spread(results: Iterable[Result]) -> tuple[float, float]:
    """Of F1 over the seeds. The spread is the sample standard deviation."""
    scores = [result["f1"] for result in results]
    return mean(scores), stdev(scores)


def render_tables(by_corpus: Mapping[str, Runs]) -> str:
    """Markdown: the methods' F1, and then what the regulariser did."""
    scores = [["Method", *(title for name in by_corpus for title in (name, "published"))]]
    for method, published in PUBLISHED.items():
        scores.append([method])
        for name, runs in by_corpus.items():
            ours = _plus_minus(*mean_and_spread(runs[method])) if method in runs else "not run"
            scores[-1] += [ours, _plus_minus(*published[name])]
    effects = [["Corpus", "Gain over VWS, by seed", "Spread, VWS-PR over VWS", *CASES]]
    effects += [[name, *_regularizer_effect(runs)] for name, runs in by_corpus.items()]
    return f"{_markdown(scores)}\n{_markdown(effects)}"


def _regularizer_effect(runs: Runs) -> list[str]:
    without, with_it = runs["VWS"], runs["VWS-PR"]
    gains = [after["f1"] - before["f1"] for before, after in zip(without, with_it, strict=True)]
    spread = mean_and_spread(without)[1]
    return [
        ", ".join(f"{gain:+.4f}" for gain in gains),
        f"{mean_and_spread(with_it)[1] / spread:.2f}" if spread else "-",
        *(f"{mean(result[case] for result in with_it):.1%}" for case in CASES),
    ]


def _plus_minus(centre: float, spread: float) -> str:
    return f"{centre:.4f} ± {spread:.4f}"


def _markdown(rows: Sequence[Sequence[str]]) -> str:
    header, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))
