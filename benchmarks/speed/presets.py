"""Accuracy against speed for the presets and their peers, and the time that training takes."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import spacy
from spacy.language import Language
lazy from matplotlib.figure import Figure

from spacy_vwspr.textcat import find_textcat
from spacy_vwspr.textcat.scorer import top_label

from .. import peers
from ..corpora import PAPER_CORPORA, Labelled, print_table
from .bench import Bench

PRESETS = ("efficiency", "accuracy")
CASCADES = (0.0, 0.05, 0.15, 0.4, 1.0)


@dataclass(frozen=True)
class Point:
    name: str
    f1: float
    speed: float


def print_presets(bench: Bench) -> None:
    """Score and time each classifier on reviews that no model was trained on."""
    trained = {
        name: [bench.train(bench.large(name), preset) for preset in PRESETS]
        for name in PAPER_CORPORA
    }
    costs = ([name, *(str(cost) for cost, _ in runs)] for name, runs in trained.items())
    print_table(["vwspr train", *PRESETS], costs)
    results = {}
    for name, runs in trained.items():
        source = bench.read(f"{name}_dev").head(1000 // bench.shrink)
        classifiers = _classifiers(source, [model for _, model in runs])
        results[name] = points = [_measure(source, *item) for item in classifiers]
        rows = ((point.name, point.f1, f"{point.speed:,.1f}") for point in points)
        print_table([source.name, "Macro-F1", "Reviews a second"], rows)
    if bench.plot:
        _draw(results, bench.plot)


def _classifiers(source: Labelled, models: list[Path]) -> Iterator[tuple[str, peers.Classifier]]:
    default, accuracy = (spacy.load(model, enable=["vwspr_textcat"]) for model in models)
    yield "efficiency", partial(_pipe, default)
    for share in CASCADES:
        find_textcat(accuracy).set_cascade(share)
        yield f"accuracy, cascade {share:g}", partial(_pipe, accuracy)
    yield "VADER", peers.vader()
    yield "TextBlob", peers.textblob()
    # Sorted, so that its batches are as even as those of the whole run.
    by_length = sorted(source.texts, key=len)[len(source.texts) // 2 :][:32]
    candidates = [peers.distilbert(size) for size in (1, 8, 32)]
    yield "DistilBERT", min(candidates, key=lambda peer: _timed(lambda: peer(by_length)))


def _pipe(nlp: Language, texts: Sequence[str]) -> list[str]:
    labels = find_textcat(nlp).labels
    return [top_label(doc.cats, labels) for doc in nlp.pipe(texts)]


def _measure(source: Labelled, name: str, classify: peers.Classifier) -> Point:
    # The first call loads what was put off.
    classify(source.texts[:8])
    start = time.perf_counter()
    labels = classify(source.texts)
    speed = len(labels) / (time.perf_counter() - start)
    return Point(name, source.macro_f1(labels), speed)


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _draw(results: dict[str, list[Point]], path: Path) -> None:

    figure = Figure(figsize=(11, 3.8), layout="constrained")
    panels = figure.subplots(1, len(results), sharex=True, sharey=True)
    markers = {"efficiency": "s", "accuracy, cascade 0.15": "*", "DistilBERT": "D"}
    markers |= {"VADER": "^", "TextBlob": "v"}
    for panel, (name, points) in zip(panels, results.items(), strict=True):
        cascade = [(point.speed, point.f1) for point in points if "cascade" in point.name]
        panel.plot(*zip(*cascade, strict=True), ".-", color="grey", label="cascade from 1 to 0")
        for point in (point for point in points if point.name in markers):
            size = 13 if "cascade" in point.name else 7
            panel.plot(
                point.speed, point.f1, markers[point.name], markersize=size, label=point.name
            )
        panel.set(title=f"{name}_dev", xscale="log", xlabel="Reviews a second")
        panel.grid(alpha=0.3)
    panels[0].set(ylabel="Macro-F1")
    panels[0].legend(loc="lower left", fontsize=8)
    figure.savefig(path, dpi=110)
