"""Each row with its label and its scores."""

import itertools
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..analysis.language import Languages, describe_foreign
from ..analysis.predictions import LABEL_COLUMN, Cells, Predictor
from ..analysis.scoring import Judge, map_texts
from ..corpus.decoding import format_suffix
from ..corpus.frames import is_frame, with_columns
from ..corpus.reading import Corpus, Review
from ..corpus.survey import survey
from ..corpus.writing import Layout, Shown, require_table_output, require_xlsx_fit, write_rows
from ..errors import VwsprError
from ..textcat import find_textcat
from .loading import Model, opened
from .notes import job

logger = logging.getLogger(__name__)


def predict(
    nlp: Model,
    reviews: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    text_column: str | Sequence[str] | None = None,
    lang: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    opinion_words: bool = False,
    clauses: bool = False,
    prefix: str = "",
    cascade: float | None = None,
    gpu_id: int = -1,
    scheduler: str | None = None,
) -> Any:
    """The rows with the columns of `vwspr predict`: a frame for a frame, and otherwise dicts.

    nlp: A pipeline, its folder, or "starter".
    reviews: A path, strings, dicts, or a pandas or Polars frame.
    output: A table to write as well.
    clauses: Repeat a row for each of its clauses that speaks of an aspect.
    """
    corpus = Corpus(reviews, text_column, encoding=encoding, sheet=sheet)
    if corpus.is_spread and is_frame(reviews):
        raise VwsprError(
            f"{corpus.text_columns[0]!r} holds several reviews a row. Explode that column first."
        )
    target = None if output is None else Path(output)
    with job(scheduler), opened(nlp, parse=opinion_words, cascade=cascade, gpu_id=gpu_id) as nlp:
        predictions = Predictions(nlp, corpus, target, opinion_words, clauses, prefix, lang)
        values = list(predictions.values(review.text for review in corpus))
    if target is not None:
        write_rows(predictions.rows(values), predictions.layout, target)
    if not is_frame(reviews):
        return [row for row, _ in predictions.rows(values)]
    columns = {
        name: [cells[place] if place < len(cells) else None for own in values for cells in own]
        for place, name in enumerate(predictions.added)
    }
    return with_columns(
        reviews, columns, predictions.added, [*map(len, values)] if clauses else None
    )


class Predictions:
    """Making one reads the whole corpus, so that a bad row is found before any work is spent."""

    def __init__(
        self,
        nlp: Language,
        corpus: Corpus,
        output: Path | None,
        opinions: bool,
        clauses: bool,
        prefix: str,
        lang: str | None,
    ) -> None:
        self.corpus, self.output, self.written = corpus, output, 0
        self.layout, sample = _layout_of(corpus, output)
        languages = Languages.find(sample, lang, find_textcat(nlp).languages)
        self.predictor = Predictor(nlp, opinions, clauses, languages)
        self.added = {prefix + name: kind for name, kind in self.predictor.columns.items()}
        self._is_xlsx = output is not None and format_suffix(output) == ".xlsx"
        taken = {str(column).strip().casefold() for column in self.layout.types}
        if clashes := [column for column in self.added if column.casefold() in taken]:
            raise VwsprError(
                f"There is already a column {clashes[0]!r} in {corpus}. Give the new columns "
                "other names, as with `prefix='new_'`."
            )
        self.layout.types |= {column: {kind} for column, kind in self.added.items()}
        if output is not None:
            require_table_output(output, [corpus.path], LABEL_COLUMN)
        corpus.announce(languages.describe())
        if languages.codes[0] not in find_textcat(nlp).languages:
            logger.warning("Most rows get no prediction. %s", Judge(nlp, languages).mismatch())

    def write(self) -> None:
        """In flat memory, to the table or to standard output."""
        # Only texts go to the workers. Their rows wait here, a few shards' worth at a time.
        reviews, ahead = itertools.tee(self.corpus)
        values = self.values(review.text for review in ahead)
        write_rows(self.rows(values, reviews), self.layout, self.output)

    def values(self, texts: Iterable[str]) -> Iterator[list[Cells]]:
        own, unknown, foreign = self.predictor, 0, Counter[str]()
        for shard in map_texts(own.nlp, own, texts, self.corpus.rows, parse=own.opinions):
            unknown, foreign = unknown + shard.unknown, foreign + shard.foreign
            yield from shard.rows
        if unknown:
            logger.info("Rows with no word that the model knows, and so no label: %d.", unknown)
        if foreign:
            logger.info(
                "Rows that the model cannot read, and so no label: %s.", describe_foreign(foreign)
            )

    def rows(
        self, values: Iterable[list[Cells]], reviews: Iterable[Review] | None = None
    ) -> Iterator[Shown]:
        self.written = 0
        for own, review in zip(values, reviews or self.corpus, strict=True):
            self.written += len(own)
            if self._is_xlsx:
                # Only now is it known how many rows the clauses take.
                require_xlsx_fit({}, self.written, review.number)
            for cells in own:
                yield review.row | dict(itertools.zip_longest(self.added, cells)), review.looks


def _layout_of(corpus: Corpus, output: Path | None) -> tuple[Layout, list[str]]:
    """And a sample of the texts."""
    layout = Layout(titles=corpus.header, schema=corpus.arrow_schema)
    observers = [lambda review: layout.observe(review.row)]
    if output is not None and format_suffix(output) == ".xlsx":
        counter = itertools.count(1)
        observers.append(lambda review: require_xlsx_fit(review.row, next(counter), review.number))
    return layout, survey(corpus, *observers).sample
