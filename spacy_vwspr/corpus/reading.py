"""The one reader of users' reviews, behind every command."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ..errors import VwsprError
from .columns import Row, find_label_column, find_text_column, is_blank, match_column
from .formats import Table, open_tables
from .gold import resolve_gold
from .limits import MAX_TEXT_CHARS, too_long
from .sampling import training_sample

_SAMPLE_ROWS = 200

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Review:
    """A row of the user's file, untouched. `text` is empty if the row has none."""

    number: int
    row: Row
    text: str


class Corpus:
    """The reviews in a file or folder. Each iteration streams them afresh.

    text_columns: The columns to read, joined in this order. By default, the plain one.
    """

    def __init__(self, path: Path, text_columns: Sequence[str] = ()) -> None:
        self.path = path
        # The project passes its unset variables as empty names.
        self.named_columns = [name for name in text_columns if name]
        usable: dict[int, list[str]] = {}
        errors = []
        tables = open_tables(path, self.named_columns)
        for number, table in enumerate(tables):
            try:
                usable[number] = self._choose_text_columns(table)
            except VwsprError as error:
                errors.append(error)
        if len(usable) > 1:
            sheets = " and ".join(str(number + 1) for number in usable)
            raise VwsprError(f"Sheets {sheets} of {path} all hold text. Save the reviews on one.")
        if not usable:
            raise max(errors, key=lambda error: len(str(error)))
        [(self._sheet, self.text_columns)] = usable.items()
        self.header = tables[self._sheet].header
        self._unread: Table | None = tables[self._sheet]

    def __iter__(self) -> Iterator[Review]:
        table = self._unread or open_tables(self.path, self.named_columns)[self._sheet]
        self._unread = None
        for number, row in table.rows:
            text = self._text(number, row)
            if len(text) > MAX_TEXT_CHARS:
                raise too_long(f"The text in row {number} of {self.path}", MAX_TEXT_CHARS)
            yield Review(number, row, text)

    def reviews_with_text(self) -> list[Review]:
        return list(self.with_text(self))

    def with_text(self, reviews: Iterable[Review]) -> Iterator[Review]:
        rows = kept = 0
        for review in reviews:
            rows += 1
            if review.text:
                kept += 1
                yield review
        if not kept:
            raise VwsprError(f"No row of {self.path} has text in {self.text_columns}.")
        if kept < rows:
            logger.info("%d of the %d rows have no text.", rows - kept, rows)

    def texts(self, max_words: int = 0) -> list[str]:
        """Every text or, given `max_words`, a sample to train on."""
        texts = (review.text for review in self.with_text(self))
        return training_sample(texts, max_words)

    def label_column(self, reviews: Sequence[Review], asked: str | None = None) -> str | None:
        columns = _columns_of(review.row for review in reviews)
        return match_column(asked, columns, self.path) if asked else find_label_column(columns)

    def gold_labels(
        self, reviews: Sequence[Review], labels: Sequence[str], column: str | None = None
    ) -> list[str | None] | None:
        """Each review's gold label, or None if the corpus has no plain column of them."""
        column = self.label_column(reviews, column)
        if column is None:
            return None
        return resolve_gold([(review.number, review.row.get(column)) for review in reviews], labels)

    def _choose_text_columns(self, table: Table) -> list[str]:
        head = list(islice(table.rows, _SAMPLE_ROWS))
        table.rows = chain(head, table.rows)
        if not head:
            raise VwsprError(f"{self.path} holds no reviews.")
        sample = [row for _, row in head]
        columns = _columns_of(sample)
        if self.named_columns:
            return [match_column(name, columns, self.path) for name in self.named_columns]
        return [find_text_column(columns, sample, self.path, header_is_sure=not table.header)]

    def _text(self, number: int, row: Row) -> str:
        parts = []
        for column in self.text_columns:
            cell = row.get(column)
            if isinstance(cell, list | dict | bytes):
                raise VwsprError(
                    f"In row {number} of {self.path}, '{column}' is a {type(cell).__name__}, "
                    "not text. Correct the row, or choose another column with --text-column."
                )
            # Only NaN, which pandas writes for a missing value, differs from itself.
            if not is_blank(cell) and cell == cell:
                # JSON can hold half an emoji, which spaCy cannot store.
                parts.append(str(cell).encode(errors="replace").decode())
        # A full stop keeps a title's negation out of the body.
        ended = [part if part.rstrip()[-1] in ".!?" else f"{part.rstrip()}." for part in parts[:-1]]
        return "\n".join(ended + parts[-1:])


def _columns_of(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row))
