"""The labelled corpora that the benchmarks score on, and the tables that they print."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score

from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.errors import VwsprError

PAPER_CORPORA = ("yelp", "imdb", "amazon")
_KEYWORDS = Path(__file__).parents[1] / "assets" / "keywords"


def read_rows(data: Path, name: str) -> list[dict[str, Any]]:
    return [review.row for review in Corpus(data / f"{name}.jsonl.gz", ["text"])]


@dataclass(frozen=True)
class Labelled:
    name: str
    texts: list[str]
    labels: list[str]
    ratings: list[float | None]

    @classmethod
    def read(cls, data: Path, name: str) -> Labelled:
        rows = read_rows(data, name)
        texts, labels = ([row[column] for row in rows] for column in ("text", "label"))
        return cls(name, texts, labels, [row.get("rating") for row in rows])

    def head(self, size: int) -> Labelled:
        """A random sample, since the files are shuffled."""
        return Labelled(self.name, self.texts[:size], self.labels[:size], self.ratings[:size])

    def two_sided(self) -> Labelled:
        return self.rows([i for i, x in enumerate(self.labels) if x in {"negative", "positive"}])

    def rows(self, rows: Sequence[int]) -> Labelled:
        texts, labels = ([column[row] for row in rows] for column in (self.texts, self.labels))
        return Labelled(self.name, texts, labels, [self.ratings[row] for row in rows])

    @property
    def keywords(self) -> str | None:
        """The paper's keywords for its corpora, and bundled ones for the rest."""
        if self.name in PAPER_CORPORA:
            return str(_KEYWORDS / f"{self.name}.yml")
        return "three-classes" if "neutral" in self.labels else None

    def macro_f1(self, predicted: Sequence[str]) -> float:
        return float(f1_score(self.labels, predicted, average="macro"))


def chosen_tables(asked: list[str] | None, known: Collection[str]) -> list[str]:
    if unknown := set(asked or []) - set(known):
        raise VwsprError(f"There is no table '{min(unknown)}'. Choose from {', '.join(known)}.")
    return asked or list(known)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    """Markdown, a row at a time, since each may take minutes."""
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        cells = (f"{cell:.4f}" if isinstance(cell, float | np.floating) else cell for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
