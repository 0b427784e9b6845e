"""Topics, a few labels and the audit: `python -m benchmarks.labels DATA [TABLE ...]`."""

import pickle
import random
import time
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from spacy.language import Language

import spacy_vwspr as vwspr
from spacy_vwspr.analysis.audit import powered_mean
from spacy_vwspr.analysis.breakdown.shares import wilson
from spacy_vwspr.api import DEFAULT_PRESET
from spacy_vwspr.api.presets import Preset
from spacy_vwspr.cli.console import run
from spacy_vwspr.corpus.label_sheet import Labels
from spacy_vwspr.textcat import VwsprTextcat, find_textcat
from spacy_vwspr.textcat.correction import learn_labels

from . import peers
from .corpora import Labelled, chosen_tables, print_table

type Rows = Iterator[tuple[str | float, ...]]

_DRAWS, _AUDITS, _LONG_REVIEWS, _PEER_ROWS = 5, 500, 2000, 600
_TABLES = "labels", "banking", "setfit", "audit", "planted"
_TAUGHT = "topics/agnews", "topics/app_sentences", "sentences/tweets", "yelp", "imdb"
_PLANTED = {
    "handle": ("@AcmeHelp {}", "@BoltCare {}"),
    "name": ("Zenith, {}", "Kestrel, {}"),
    "footer": ("{} Sent from my iPhone", "{}\nThanks, the team at Northwind Traders."),
}


class Bench:
    def __init__(self, data: Path, cache_folder: Path) -> None:
        self.data, self.cache = data, cache_folder
        self.teacher = Preset.named(DEFAULT_PRESET).teacher(None, cache_folder)
        self.read, self.model = cache(self._read), cache(self._train)
        self.label_free = cache(
            lambda name: _predicted(find_textcat(self.model(name)), self.read(name).texts)
        )

    def _read(self, name: str) -> Labelled:
        source = Labelled.read(self.data, name)
        return source.head(_LONG_REVIEWS) if name in ("yelp", "imdb") else source

    def _keywords(self, name: str) -> Any:
        if name == "topics/banking77":
            return sorted(set(self.read(name).labels))
        return self.data / f"{name}.yml" if "topics" in name else self.read(name).keywords

    def _train(self, name: str) -> Language:
        return vwspr.train(self.read(name).texts, keywords=self._keywords(name), cache=self.cache)

    def taught(self, name: str, rows: Sequence[int], wrong: int = 0) -> tuple[float, float]:
        """Macro-F1 on the other rows, before and after these have taught it, some of them wrong."""
        source, before = self.read(name), find_textcat(self.model(name))
        labels = [source.labels[row] for row in rows]
        for i in range(wrong):
            labels[i] = random.Random(rows[i]).choice([x for x in before.labels if x != labels[i]])
        after = pickle.loads(pickle.dumps(before))
        given = Labels(name, [source.texts[row] for row in rows], labels, [""] * len(rows), "")
        learn_labels(after, source.texts, given, self.teacher)
        rest = sorted(set(range(len(source.texts))) - set(rows))
        rest_of = source.rows(rest)
        first = [self.label_free(name)[row] for row in rest]
        return rest_of.macro_f1(first), rest_of.macro_f1(_predicted(after, rest_of.texts))

    def labels(self) -> Rows:
        for name in _TAUGHT:
            size = len(self.read(name).texts)
            for count, slips in ((32, 0), (100, 0), (8, 0.1), (16, 0.1), (32, 0.1), (100, 0.1)):
                draws = (random.Random(seed).sample(range(size), count) for seed in range(_DRAWS))
                scores = np.mean(
                    [self.taught(name, rows, round(slips * count)) for rows in draws], 0
                )
                yield name, f"{count} labels, {slips:.0%} wrong", *scores

    def banking(self) -> Rows:
        name, start = "topics/banking77", time.perf_counter()
        source, _ = self.read(name), self.model(name)
        middle = time.perf_counter()
        rows = [i for i, label in enumerate(source.labels) if source.labels[:i].count(label) < 5]
        scores = self.taught(name, rows)
        times = f"{middle - start:.0f} s, then {time.perf_counter() - middle:.0f} s"
        yield name, f"Names alone, and 5 labels a class ({times})", *scores

    def setfit(self) -> Rows:
        """One draw, scored on other rows, which are also those that are timed."""
        for name in _TAUGHT[:3]:
            source, nlp = self.read(name), self.model(name)
            order = random.Random(0).sample(range(len(source.texts)), 100 + _PEER_ROWS)
            rest = source.rows(order[100:])
            for count in (32, 100):
                own = source.rows(order[:count])
                ours = pickle.loads(pickle.dumps(find_textcat(nlp)))
                given = Labels(name, own.texts, own.labels, [""] * count, "")
                learn_labels(ours, source.texts, given, self.teacher)
                scores, times = [], []
                for classify in (partial(_predicted, ours), peers.setfit(own.texts, own.labels)):
                    classify(["To warm up."])
                    start = time.perf_counter()
                    scores.append(rest.macro_f1(classify(rest.texts)))
                    times.append(time.perf_counter() - start)
                yield (
                    name,
                    f"{count} labels: ours, {times[1] / times[0]:.0f} times as fast, and SetFit",
                    *scores,
                )

    def audit(self) -> Rows:
        """With the starter, which has seen neither corpus."""
        for name in ("yelp", "amazon_short_skewed"):
            source, rng = Labelled.read(self.data, name), np.random.default_rng(0)
            scores = np.array(
                [row["score_positive"] or 0.5 for row in vwspr.predict("starter", source.texts)]
            )
            is_positive = np.equal(source.labels, "positive")
            figures = {"share": (is_positive, scores)}
            figures["accuracy"] = is_positive == (scores > 0.5), np.maximum(scores, 1 - scores)
            for figure, (truth, guesses) in figures.items():
                held, widths = [], []
                for rows in (rng.choice(len(truth), 100, replace=False) for _ in range(_AUDITS)):
                    own = powered_mean(1.0 * truth[rows], guesses[rows], guesses.mean(), len(truth))
                    held.append(float(own.low <= truth.mean() <= own.high))
                    widths.append((own.high - own.low, np.ptp(wilson(truth[rows].mean(), 100))))
                ours, alone = np.mean(widths, axis=0)
                yield (
                    name,
                    f"The {figure}: coverage, and relative width",
                    np.mean(held),
                    ours / alone,
                )

    def planted(self) -> Rows:
        """Nine in ten texts of one topic have one form, and as many of the rest the other."""
        name = "topics/app_sentences"
        source, rng = self.read(name), random.Random(0)
        is_first = [(x == "feature request") == (rng.random() < 0.9) for x in source.labels]
        for kind, forms in _PLANTED.items():
            own, swapped = (
                [
                    forms[first != swap].format(text)
                    for text, first in zip(source.texts, is_first, strict=True)
                ]
                for swap in (True, False)
            )
            textcat = find_textcat(
                vwspr.train(own, keywords=self._keywords(name), cache=self.cache)
            )
            before, after = (
                textcat.predict_texts(texts).argmax(axis=1) for texts in (own, swapped)
            )
            score = source.macro_f1([textcat.labels[best] for best in before])
            yield (
                name,
                f"A {kind}: macro-F1, and labels that a swap changes",
                score,
                np.mean(before != after),
            )


def _predicted(textcat: VwsprTextcat, texts: Sequence[str]) -> list[str]:
    return [textcat.labels[best] for best in textcat.predict_texts(texts).argmax(axis=1)]


def main(
    data: Path,
    tables: Annotated[list[str] | None, typer.Argument(help=", ".join(_TABLES))] = None,
    cache: Path = Path("training/cache"),
) -> None:
    bench = Bench(data, cache)
    for table in chosen_tables(tables, _TABLES):
        print_table(("Data", "Measure", "First", "Second"), getattr(bench, table)())


if __name__ == "__main__":
    run(main)
