"""Each row with its label and its scores."""

import itertools
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..analysis.language import require_english
from ..analysis.predictions import LABEL_COLUMN, Cells, Predictor
from ..analysis.scoring import map_texts
from ..corpus.decoding import format_suffix
from ..corpus.frames import is_frame, with_columns
from ..corpus.reading import Corpus, Review
from ..corpus.survey import survey
from ..corpus.writing import Layout, Shown, require_table_output, require_xlsx_fit, write_rows
from ..errors import VwsprError
from .loading import Model, opened
from .notes import job

logger = logging.getLogger(__name__)


def predict(
    nlp: Model,
    reviews: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    text_column: str | Sequence[str] | None = None,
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
        predictions = Predictions(Predictor(nlp, opinion_words, clauses), corpus, target, prefix)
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


def write_predictions(
    predictor: Predictor, corpus: Corpus, output: Path | None, prefix: str
) -> int:
    """The same in flat memory, to a table or to standard output. Gives the number of rows."""
    predictions = Predictions(predictor, corpus, output, prefix)
    # Only texts go to the workers. Their rows wait here, a few shards' worth at a time.
    reviews, ahead = itertools.tee(corpus)
    values = predictions.values(review.text for review in ahead)
    write_rows(predictions.rows(values, reviews), predictions.layout, output)
    return predictions.written


class Predictions:
    """Making one reads the whole corpus, so that a bad row is found before any work is spent."""

    def __init__(
        self, predictor: Predictor, corpus: Corpus, output: Path | None, prefix: str
    ) -> None:
        self.predictor, self.corpus, self.written = predictor, corpus, 0
        self.added = {prefix + name: kind for name, kind in predictor.columns.items()}
        self.layout = _layout_of(corpus, output)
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
        corpus.announce()

    def values(self, texts: Iterable[str]) -> Iterator[list[Cells]]:
        predictor, unknown = self.predictor, 0
        for shard in map_texts(
            predictor.nlp, predictor, texts, self.corpus.rows, parse=predictor.opinions
        ):
            unknown += sum(cells[0] is None for cells, *_ in shard if cells)
            yield from shard
        if unknown:
            logger.info("Rows with no word that the model knows, and so no label: %d.", unknown)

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


def _layout_of(corpus: Corpus, output: Path | None) -> Layout:
    layout = Layout(titles=corpus.header, schema=corpus.arrow_schema)
    observers = [lambda review: layout.observe(review.row)]
    if output is not None and format_suffix(output) == ".xlsx":
        counter = itertools.count(1)
        observers.append(lambda review: require_xlsx_fit(review.row, next(counter), review.number))
    require_english(survey(corpus, *observers).sample, corpus)
    return layout
