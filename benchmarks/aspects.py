"""Aspects, terms and call-outs: `python -m benchmarks.aspects DATA [TABLE ...]`."""

import os
import random
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
import typer
from scipy.stats import spearmanr
from sklearn.metrics import f1_score
from spacy.language import Language
from threadpoolctl import threadpool_limits

import spacy_vwspr as vwspr
from spacy_vwspr.aspects import VwsprAspects, find_aspects
from spacy_vwspr.cli.console import run
from spacy_vwspr.lang.clauses import find_clauses
from spacy_vwspr.lang.noise import split_denoised

from .corpora import chosen_tables, print_table, read_rows

type Rows = Iterator[tuple[str | float, ...]]

_SIDES = ("negative", "positive")
_SEATS = {
    "legroom": ["legroom", "leg room", "pitch", "knees"],
    "width": ["width", "wide", "narrow"],
    "recline": ["recline"],
    "screen": ["screen", "tv", "entertainment"],
}
_MIN_AIRLINE_REVIEWS, _SHUFFLES = 15, 40


class Bench:
    def __init__(self, data: Path, cache_folder: Path) -> None:
        self.data, self.cache = data / "aspects", cache_folder
        self.model = cache(self._train)

    def rows(self, name: str) -> list[dict[str, Any]]:
        return read_rows(self.data, name)

    def texts(self, name: str) -> list[str]:
        return [row["text"] for row in self.rows(name)]

    def _train(self, name: str) -> Language:
        """The sentence sets train on their domain's other sentences, and on no test sentence."""
        if name == "airline_seats":
            return vwspr.train(self.texts(name), aspects=_SEATS, cache=self.cache)
        corpus = name if name == "hotels" else f"{name.removeprefix('jasen_')}_unlabelled"
        return vwspr.train(self.texts(corpus), aspects=self.data / f"{name}.yml", cache=self.cache)

    def pipe(self, name: str) -> VwsprAspects:
        pipe = find_aspects(self.model(name))
        assert pipe is not None
        return pipe

    def accuracy(self) -> Rows:
        rows, names = self.rows("hotels"), self.pipe("hotels").labels
        found = vwspr.predict(self.model("hotels"), self.texts("hotels"))
        gold = np.array([[row["aspects"].get(name, "") for name in names] for row in rows])
        own = np.array([[row[f"aspect_{name}"] or "" for name in names] for row in found])
        is_judged = np.isin(gold, _SIDES) & (own != "")
        yield "hotels", "Which aspects: macro-F1", f1_score(gold != "", own != "", average="macro")
        yield "hotels", "Side: macro-F1", f1_score(gold[is_judged], own[is_judged], average="macro")
        for name in ("jasen_restaurant", "jasen_laptop"):
            yield from self._sentences(name)
        for name in ("semeval_restaurant", "semeval_laptop", "mams"):
            domain = "jasen_laptop" if "laptop" in name else "jasen_restaurant"
            terms: list[tuple[Any, str]] = [
                (doc.char_span(term["start"], term["end"], alignment_mode="expand"), term["label"])
                for row in self.rows(name)
                for doc in [self.model(domain).make_doc(row["text"])]
                for term in row["terms"]
                if term["label"] in _SIDES
            ]
            scores = self.pipe(domain).score_spans(span for span, _ in terms)
            right = [own[label] > 0.5 for own, (_, label) in zip(scores, terms, strict=True)]
            yield name, "Side of a term: accuracy", float(np.mean(right))
        yield "airline_seats", *self._legroom()

    def _sentences(self, name: str) -> Rows:
        rows, pipe, texts = self.rows(name), self.pipe(name), self.texts(name)
        assert pipe.detector is not None
        gold = np.array([pipe.labels.index(row["aspect"]) for row in rows])
        clauses = ([split_denoised(text[a:b]) for a, b in find_clauses(text)] for text in texts)
        likeliest = [pipe.detector.logits(own).max(axis=0).argmax() for own in clauses]
        spoken, wholes = pipe.find(texts), pipe.reader.predict_texts(texts)
        firsts = [next(iter(s.sides.items()), (-1, w)) for s, w in zip(spoken, wholes, strict=True)]
        sides = [_SIDES[int(np.argmax(scores))] for _, scores in firsts]
        yield name, "Side: macro-F1", f1_score([r["label"] for r in rows], sides, average="macro")
        yield name, "Likeliest aspect: accuracy", np.mean(gold == likeliest)
        yield name, "First of `doc._.aspects`: accuracy", np.mean(gold == [a for a, _ in firsts])

    def _legroom(self) -> tuple[str, float]:
        by_airline: dict[str, list[tuple[float, float]]] = {}
        for row in vwspr.predict(self.model("airline_seats"), self.rows("airline_seats")):
            side = row["aspect_legroom"]
            pair = float(row["legroom"] or "nan"), _SIDES.index(side) if side else np.nan
            by_airline.setdefault(row["airline"], []).append(pair)
        means = [
            np.nanmean(x, axis=0) for x in by_airline.values() if len(x) >= _MIN_AIRLINE_REVIEWS
        ]
        return f"Legroom of {len(means)} airlines: Spearman", spearmanr(*np.transpose(means))[0]

    def shuffles(self) -> Rows:
        rows, draws, alarms = self.rows("airline_seats"), random.Random(0), 0
        for _ in range(_SHUFFLES):
            for column in ("airline", "date"):
                cells = draws.sample([row[column] for row in rows], len(rows))
                rows = [row | {column: cell} for row, cell in zip(rows, cells, strict=True)]
            page = vwspr.report(self.model("airline_seats"), rows, group="airline", date="date")
            alarms += 'class="callouts"' in page.html
        yield "airline_seats", f"Shuffled reports with a call-out, of {_SHUFFLES}", str(alarms)

    def speed(self) -> Rows:
        parser = spacy.load("en_core_web_sm")
        for name, corpus in (("hotels", "hotels"), ("jasen_restaurant", "semeval_restaurant")):
            nlp, texts = self.model(name), self.texts(corpus)
            os.environ["LOKY_MAX_CPU_COUNT"] = "1"
            with threadpool_limits(1):
                vwspr.predict(nlp, ["To warm up."]), parser("To warm up.")
                start = time.perf_counter()
                vwspr.predict(nlp, texts)
                middle = time.perf_counter()
                list(parser.pipe(texts))
                ratio = (time.perf_counter() - middle) / (middle - start)
            del os.environ["LOKY_MAX_CPU_COUNT"]
            yield corpus, "`predict`, times as fast as en_core_web_sm", f"{ratio:.1f}"


def main(
    data: Path,
    tables: Annotated[list[str] | None, typer.Argument(help="accuracy, shuffles, speed")] = None,
    cache: Path = Path("training/cache"),
) -> None:
    bench = Bench(data, cache)
    for table in chosen_tables(tables, ("accuracy", "shuffles", "speed")):
        print_table(("Data", "Measure", "Figure"), getattr(bench, table)())


if __name__ == "__main__":
    run(main)
