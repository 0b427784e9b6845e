"""The one reader of users' reviews, behind every command."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import VwsprError
from .cells import has_text
from .choosing import choose
from .columns import Column
from .decoding import format_suffix
from .formats import open_file, open_tables
from .frames import is_frame, memory_table
from .limits import MAX_TEXT_CHARS, too_long
from .names import listed, match_column
from .parquet import arrow_schema
from .sampling import training_sample
from .table import Look, Row

logger = logging.getLogger(__name__)


class Review(NamedTuple):
    """A row of the user's file, untouched. `text` is empty if the row has none."""

    number: int
    row: Row
    text: str
    looks: Mapping[str, Look]


class Corpus:
    """The reviews in a file, a folder or memory. Each iteration streams them afresh.

    reviews: A path or "-" for standard input, an iterable of strings or dicts, or a frame.
    text_columns: The column or columns to read, joined in this order. By default, the plain one.
    encoding, sheet: Settle what the reader cannot tell.
    """

    def __init__(
        self,
        reviews: Any,
        text_columns: str | Sequence[str] | None = None,
        *,
        encoding: str | None = None,
        sheet: str | None = None,
    ) -> None:
        names = text_columns if isinstance(text_columns, list | tuple) else [text_columns]
        # The project passes its unset variables as empty names.
        self.named_columns = [str(name) for name in names if name not in (None, "")]
        self.path = Path(reviews) if isinstance(reviews, str | os.PathLike) else None
        self._file = self.path and open_file(self.path, encoding or None)
        self._label = (
            self._file.name if self._file else "the frame" if is_frame(reviews) else "the list"
        )
        if self._file:
            tables = open_tables(self._file, self.named_columns)
        else:
            tables = [memory_table(reviews, self._label)]
        self._choice = choose(tables, self, self.named_columns, sheet or None)
        self._table = self._choice.table
        self.columns = self._choice.columns
        self.text_columns = [column.name for column in self._choice.text]
        self.is_spread = self._choice.is_spread
        self.header = self._table.header
        self.sheets_left = [t.sheet for t in tables if t.header and t.sheet != self._table.sheet]
        # Known once the whole file has been read.
        self.rows = self.rows_without_text = 0

    def __str__(self) -> str:
        return self._label

    def __iter__(self) -> Iterator[Review]:
        rows = without_text = 0
        [first, *others] = self._choice.text
        key = first.path[0] if len(first.path) == 1 and not others else None
        for number, row, looks in self._table.read():
            text = row.get(key)  # type: ignore[arg-type]
            if not (type(text) is str and text.isascii() and has_text(text)):
                text = self._text(number, row)
                without_text += not text
            if len(text) > MAX_TEXT_CHARS:
                raise too_long(f"The text in row {number} of {self}", MAX_TEXT_CHARS)
            rows += 1
            yield Review(number, row, text, looks)
        self.rows, self.rows_without_text = rows, without_text

    def with_text(self) -> Iterator[Review]:
        yield from (review for review in self if review.text)
        self.require_text()

    def require_text(self) -> None:
        if self.rows == self.rows_without_text:
            raise VwsprError(
                f"No row of {self} has text in {listed(self.text_columns)}. Name another column "
                "with `text_column=`."
            )

    def texts(self, max_words: int = 0) -> list[str]:
        """Every text or, given `max_words`, a sample to train on."""
        return training_sample((review.text for review in self.with_text()), max_words)

    def column(self, name: str) -> Column:
        """The column that the user means. In JSON, only later rows may have it."""
        if not self.header and name not in self.columns:
            later = (key for _, row, _ in self._table.read() for key in row)
            try:
                return self.columns[match_column(name, list(self.columns), self)]
            except VwsprError:
                if name in later:
                    return Column((name,))
        return self.columns[match_column(name, list(self.columns), self)]

    def has_column(self, name: str) -> bool:
        try:
            return bool(self.column(name))
        except VwsprError:
            return False

    @property
    def arrow_schema(self) -> Any:
        """The column types of a Parquet file, or None for any other."""
        file = self._file
        if file and file.path.is_file() and format_suffix(file.path) == ".parquet":
            return None if self.is_spread else arrow_schema(file)
        return None

    def account(self) -> dict[str, Any]:
        """What was decided, and what was read."""
        return {
            "source": self.name,
            "sheet": self._table.sheet,
            "sheets_left_out": self.sheets_left,
            "encoding": self._encoding,
            "text_columns": self.text_columns,
            "rows": self.rows,
            "rows_without_text": self.rows_without_text,
            "title_and_header_rows": len(self._table.passed_over),
        }

    @property
    def name(self) -> str:
        """Without its folder, for what may be sent to others."""
        is_named = self._file and self._file.path == self.path
        return self.path.resolve().name if self.path and is_named else str(self)

    @property
    def _encoding(self) -> str | None:
        return self._file.encoding if self._file else None

    def decisions(self) -> str:
        """The rest of the account in words: everything but the number of rows."""
        said = [f"Text from {listed(self.text_columns, ' and ')}"]
        if self._table.sheet is not None:
            said[0] += f" in the sheet {self._table.sheet!r}"
        if self.sheets_left:
            said.append(f"sheets left out: {listed(map(str, self.sheets_left))}")
        if self._encoding not in (None, "ascii", "utf-8"):
            said.append(f"encoding {self._encoding}")
        if rows := sorted(self._table.passed_over):
            shown = ", ".join(map(str, rows[:5])) + (f" and {len(rows) - 5} more" * (len(rows) > 5))
            said.append(f"rows passed over as titles or headers: {shown}")
        return "; ".join(said) + "."

    def announce(self, *more: str | None) -> None:
        rows = "1 row" if self.rows == 1 else f"{self.rows:,} rows"
        counts = f"Read {rows} of {self}, {self.rows_without_text:,} with no text."
        logger.info("%s", " ".join(filter(None, (counts, self.decisions(), *more))))

    def _text(self, number: int, row: Row) -> str:
        parts = []
        for column in self._choice.text:
            cell = column.cell(row)
            if isinstance(cell, list | dict | bytes) and cell:
                raise VwsprError(
                    f"In row {number} of {self}, {column.name!r} is a {type(cell).__name__}, "
                    "not text. Correct the row, or choose another column with `text_column=`."
                )
            if has_text(cell):
                # JSON can hold half an emoji, which spaCy cannot store.
                parts.append(cell.encode(errors="replace").decode())
        # A full stop keeps a title's negation out of the body.
        ended = [part if part.rstrip()[-1] in ".!?" else f"{part.rstrip()}." for part in parts[:-1]]
        return "\n".join(ended + parts[-1:])
