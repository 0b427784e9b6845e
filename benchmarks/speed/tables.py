"""Every interface on short and long reviews, few and many, and the ratios that we aim at."""

import math
from collections.abc import Iterator
from pathlib import Path

from spacy_vwspr.lang import en

from ..corpora import print_table
from .bench import Bench, Cost, Sample
from .calls import CALLS, WHOLE

SHORT, LONG = "amazon_short_skewed", "imdb"
# These are rated on the reviews that they do in this time.
_MAX_SECONDS = {"DistilBERT": 10, en.PARSER: 10, "nlp.pipe, with opinion words": 10}
# In the ratios, only the stock pipeline on long reviews takes this long.
_RATIO_MAX_SECONDS = 200


def _columns(bench: Bench) -> dict[str, Sample]:
    return {
        f"{sample.size:,} {length}": sample
        for length, name in (("short", SHORT), ("long", LONG))
        for sample in (bench.sample(name, 100), bench.large(name))
    }


def print_python(bench: Bench) -> None:
    columns = _columns(bench)
    runs = [(sample, bench.train(sample)[1]) for sample in columns.values()]
    rows = (
        [call, *(str(bench.rate(call, *run, _MAX_SECONDS.get(call, math.inf))) for run in runs)]
        for call in CALLS
    )
    print_table(["Reviews a second, and memory", *columns], rows)


def print_commands(bench: Bench) -> None:
    columns = _columns(bench)
    costs = [_commands(bench, sample) for sample in columns.values()]
    rows = ([name, *(str(column[name]) for column in costs)] for name in costs[0])
    print_table(["From a cold start", *columns], rows)
    print(f"\n`vwspr --help`: {bench.vwspr('--help')}")


def _commands(bench: Bench, sample: Sample) -> dict[str, Cost]:
    corpus, keywords, out = sample.path, ("--keywords", sample.keywords), bench.work
    (training, model), (project, classifier) = bench.train(sample), bench.project(sample)
    return {
        "keywords": bench.vwspr("keywords", corpus, *keywords),
        "train": training,
        "predict": bench.predict(model, sample),
        "predict --opinion-words": bench.predict(model, sample, "--opinion-words"),
        "evaluate": bench.vwspr("evaluate", model, corpus),
        "report": bench.vwspr("report", model, corpus, "-o", out / "report.html"),
        "words": bench.vwspr("words", corpus, "--model", model, "-o", out / "words.html"),
        "parse": bench.vwspr("parse", corpus, *keywords, "-o", out / "parsed"),
        "assemble": bench.vwspr("assemble", classifier, "-o", out / "assembled"),
        "spacy project run all": project,
    }


def print_one_core(bench: Bench) -> None:
    def rows() -> Iterator[list[str]]:
        for name in (SHORT, LONG):
            sample = bench.large(name)
            run = sample, bench.train(sample)[1], _MAX_SECONDS["DistilBERT"]
            ours, *theirs = (bench.rate(call, *run, 3, True).per_second for call in calls)
            others = (f"{rate:,.1f} ({ours / rate:,.1f} times)" for rate in theirs)
            yield [name, f"{ours:,.0f}", *others]

    calls = WHOLE, "VADER", "DistilBERT"
    print_table(["Reviews a second on one core", *calls], rows())


def print_ratios(bench: Bench) -> None:
    samples = {name: bench.large(name) for name in (LONG, "yelp", SHORT)}
    columns = [dict(_ratios(bench, sample, *bench.train(sample))) for sample in samples.values()]
    rows = ([name, *(f"{column[name]:.2f}" for column in columns)] for name in columns[0])
    print_table(["Times as fast", *samples], rows)


def _ratios(bench: Bench, sample: Sample, train: Cost, model: Path) -> Iterator[tuple[str, float]]:
    def rate(call: str) -> float:
        return bench.rate(call, sample, model, _RATIO_MAX_SECONDS, runs=3).per_second

    for ours, peer in (
        (WHOLE, "VADER"),
        ("nlp.pipe", "VADER"),
        ("nlp.pipe", "The tokenizer"),
        ("nlp(text)", "VADER"),
    ):
        yield f"{ours} / {peer}", rate(ours) / rate(peer)
    stock = sample.size / rate(en.PARSER)
    predict = bench.predict(model, sample, "--opinion-words")
    yield f"predict --opinion-words / {en.PARSER}", stock / predict.seconds
    yield f"train / {en.PARSER}", stock / train.seconds
