"""Other languages: `python -m benchmarks.languages DATA [TABLE ...]`."""

import random
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from spacy.language import Language

import spacy_vwspr as vwspr
from spacy_vwspr.cli.console import run
from spacy_vwspr.lang.language import MULTILINGUAL_TEACHER
from spacy_vwspr.supervision.teacher import Teacher

from .corpora import Labelled, chosen_tables, print_table

type Rows = Iterator[tuple[str | float, ...]]

_LARGE = "languages/fr_restaurants", "languages/es_hotels", "languages/pt_shop"
_SMALL, _TIMED = 350, 200
_TABLES = "whole", "small", "german", "mixed", "unscored", "speed"


class Bench:
    """Models train on every text, neutral ones too, and are scored on the two sides."""

    def __init__(self, data: Path, cache_folder: Path) -> None:
        self.cache = cache_folder
        self.read = cache(lambda name: Labelled.read(data, name))
        self.model = cache(lambda name: vwspr.train(self.read(name).texts, cache=cache_folder))

    def whole(self) -> Rows:
        for name in _LARGE:
            yield name, "Macro-F1", _macro_f1(self.model(name), self.read(name).two_sided())

    def small(self) -> Rows:
        for name in _LARGE:
            source = self.read(name)
            nlp = vwspr.train(source.texts[:_SMALL], cache=self.cache)
            yield name, f"Macro-F1 on its {_SMALL}", _macro_f1(nlp, source.head(_SMALL).two_sided())
            others = source.rows(range(_SMALL, 2 * _SMALL)).two_sided()
            yield name, f"On {_SMALL} others", _macro_f1(nlp, others)

    def german(self) -> Rows:
        coffee, tweets = "languages/de_coffee", "languages/de_tweets"
        labels = _labels(self.model(coffee), self.read(coffee))
        yield coffee, "Share called positive", np.mean(np.equal(labels, "positive"))
        yield (
            tweets,
            "Macro-F1, two classes",
            _macro_f1(self.model(tweets), self.read(tweets).two_sided()),
        )
        nlp = vwspr.train(self.read(tweets).texts, keywords="three-classes", cache=self.cache)
        yield tweets, "Three classes", _macro_f1(nlp, self.read(tweets))

    def mixed(self) -> Rows:
        names = *_LARGE, "yelp_dev"
        texts = [text for name in names for text in self.read(name).texts]
        nlp = vwspr.train(random.Random(0).sample(texts, len(texts)), cache=self.cache)
        for name in names:
            yield (
                name,
                "Macro-F1 of one model of all four",
                _macro_f1(nlp, self.read(name).two_sided()),
            )
        yield (
            "yelp_dev",
            "Of its own model",
            _macro_f1(self.model("yelp_dev"), self.read("yelp_dev")),
        )

    def unscored(self) -> Rows:
        """Each foreign corpus is hidden among more English rows, which is the harder case."""
        english = self.read("sentences/tweets").texts
        for name in _LARGE:
            texts = [text for text in self.read(name).texts if len(text.split()) >= 10][:1000]
            rows = vwspr.predict("starter", texts + english)[: len(texts)]
            yield (
                name,
                "Unscored by the starter",
                np.mean([r["score_positive"] is None for r in rows]),
            )
        for name in ("amazon_short_skewed", "sentences/tweets"):
            rows = vwspr.predict("starter", self.read(name).texts)
            yield (
                name,
                "Unscored by the starter",
                np.mean([r["predicted_label"] is None for r in rows]),
            )

    def speed(self) -> Rows:
        for name in _LARGE:
            nlp, texts = self.model(name), self.read(name).texts
            teacher = Teacher(MULTILINGUAL_TEACHER, max_tokens=0)
            teacher.embed(["To warm up."])
            start = time.perf_counter()
            vwspr.predict(nlp, texts)
            middle = time.perf_counter()
            teacher.embed(texts[:_TIMED])
            ratio = (time.perf_counter() - middle) / _TIMED * len(texts) / (middle - start)
            yield name, "`predict`, times as fast as the teacher", f"{ratio:.0f}"


def _labels(nlp: Language, source: Labelled) -> list[str]:
    """A row with no prediction is wrong, and is given the other side."""
    other = {"positive": "negative"}
    rows = zip(vwspr.predict(nlp, source.texts), source.labels, strict=True)
    return [row["predicted_label"] or other.get(gold, "positive") for row, gold in rows]


def _macro_f1(nlp: Language, source: Labelled) -> float:
    return source.macro_f1(_labels(nlp, source))


def main(
    data: Path,
    tables: Annotated[list[str] | None, typer.Argument(help=", ".join(_TABLES))] = None,
    cache: Path = Path("training/cache"),
) -> None:
    bench = Bench(data, cache)
    for table in chosen_tables(tables, _TABLES):
        print_table(("Data", "Measure", "Figure"), getattr(bench, table)())


if __name__ == "__main__":
    run(main)
