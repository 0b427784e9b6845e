"""Each row with its label and its scores."""

import itertools
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..analysis.language import require_english
from ..analysis.scoring import map_texts, predict_shard
from ..corpus.decoding import format_suffix
from ..corpus.frames import is_frame, with_columns
from ..corpus.reading import Corpus, Review
from ..corpus.survey import survey
from ..corpus.writing import Layout, Shown, require_table_output, require_xlsx_fit, write_rows
from ..errors import VwsprError
from ..textcat import find_textcat
from .loading import Model, opened
from .notes import job

_LABEL_COLUMN = "predicted_label"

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
    prefix: str = "",
    cascade: float | None = None,
    gpu_id: int = -1,
    scheduler: str | None = None,
) -> Any:
    """The rows with the columns of `vwspr predict`: a frame for a frame, and otherwise dicts.

    nlp: A pipeline, its folder, or "starter".
    reviews: A path, strings, dicts, or a pandas or Polars frame.
    output: A table to write as well.
    """
    corpus = Corpus(reviews, text_column, encoding=encoding, sheet=sheet)
    if corpus.is_spread and is_frame(reviews):
        raise VwsprError(
            f"{corpus.text_columns[0]!r} holds several reviews a row. Explode that column first."
        )
    target = None if output is None else Path(output)
    with job(scheduler), opened(nlp, parse=opinion_words, cascade=cascade, gpu_id=gpu_id) as nlp:
        predictions = Predictions(nlp, corpus, target, opinion_words, prefix)
        values = list(predictions.values(review.text for review in corpus))
    if target is not None:
        write_rows(predictions.rows(values), predictions.layout, target)
    if not is_frame(reviews):
        return [row for row, _ in predictions.rows(values)]
    columns = {
        name: [row[place] if row else None for row in values]
        for place, name in enumerate(predictions.added)
    }
    return with_columns(reviews, columns, predictions.added)


def write_predictions(
    nlp: Language, corpus: Corpus, output: Path | None, *, opinion_words: bool, prefix: str
) -> None:
    """The same in flat memory, to a table or to standard output."""
    predictions = Predictions(nlp, corpus, output, opinion_words, prefix)
    # Only texts go to the workers. Their rows wait here, a few shards' worth at a time.
    reviews, ahead = itertools.tee(corpus)
    values = predictions.values(review.text for review in ahead)
    write_rows(predictions.rows(values, reviews), predictions.layout, output)


class Predictions:
    """Making one reads the whole corpus, so that a bad row is found before any work is spent."""

    def __init__(
        self, nlp: Language, corpus: Corpus, output: Path | None, opinions: bool, prefix: str
    ) -> None:
        self.nlp, self.corpus, self.opinions = nlp, corpus, opinions
        label_set = find_textcat(nlp).label_set
        added: dict[str, type] = {_LABEL_COLUMN: str}
        added |= {f"score_{label}": float for label in label_set.labels}
        if label_set.ratings:
            added["expected_rating"] = float
        if opinions:
            added["opinion_words"] = str
        self.added = {prefix + name: kind for name, kind in added.items()}
        self.layout = _layout_of(corpus, output)
        taken = {str(column).strip().casefold() for column in self.layout.types}
        if clashes := [column for column in self.added if column.casefold() in taken]:
            raise VwsprError(
                f"There is already a column {clashes[0]!r} in {corpus}. Give the new columns "
                "other names, as with `prefix='new_'`."
            )
        self.layout.types |= {column: {kind} for column, kind in self.added.items()}
        if output is not None:
            require_table_output(output, [corpus.path], _LABEL_COLUMN)
        corpus.announce()

    def values(self, texts: Iterable[str]) -> Iterator[list[object]]:
        """The new cells of each row: none for one with no text."""
        function = partial(predict_shard, self.nlp, self.opinions)
        unknown = 0
        for shard in map_texts(self.nlp, function, texts, self.corpus.rows, parse=self.opinions):
            unknown += sum(cells[0] is None for cells in shard if cells)
            yield from shard
        if unknown:
            logger.info("Rows with no word that the model knows, and so no label: %d.", unknown)

    def rows(
        self, values: Iterable[list[object]], reviews: Iterable[Review] | None = None
    ) -> Iterator[Shown]:
        for cells, review in zip(values, reviews or self.corpus, strict=True):
            yield review.row | dict(itertools.zip_longest(self.added, cells)), review.looks


def _layout_of(corpus: Corpus, output: Path | None) -> Layout:
    layout = Layout(titles=corpus.header, schema=corpus.arrow_schema)
    observers = [lambda review: layout.observe(review.row)]
    if output is not None and format_suffix(output) == ".xlsx":
        counter = itertools.count(1)
        observers.append(lambda review: require_xlsx_fit(review.row, next(counter), review.number))
    require_english(survey(corpus, *observers).sample, corpus)
    return layout
