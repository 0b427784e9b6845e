"""A sheet of reviews to label: writing it, and reading it as people leave it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

lazy from xlsxwriter import Workbook

from ..errors import VwsprError
from ..util.files import atomic_path, require_file_output
from .decoding import format_suffix
from .gold import GoldFinder
from .reading import Corpus, Review
from .sampling import text_key
from .table import NO_LOOKS, Row
from .writing import Layout, require_table_name, write_cell, write_rows

AT_RANDOM, AS_UNSURE = "at random", "as unsure"
_DRAWN = "drawn"
_MAX_ROWS, _MAX_CHARS, _KEY_CHARS = 200_000, 30_000, 600
_UNSTABLE = re.compile(r"[^a-z0-9]+")
_TEXT_WIDTH, _LINE_POINTS, _MAX_POINTS = 100, 15, 400


@dataclass(frozen=True)
class Labels:
    """draws: How each row was drawn, or "" if the file does not say.
    said: How the file was read.
    """

    source: str
    texts: list[str]
    labels: list[str]
    draws: list[str]
    said: str


def match_key(text: str) -> str:
    """The same after a spreadsheet has changed a review's spaces, quotes, accents and emoji."""
    text = unicodedata.normalize("NFC", text[: 4 * _KEY_CHARS])
    stable = _UNSTABLE.sub("", text.lower())[:_KEY_CHARS]
    return text_key(stable if 3 * len(stable) > len(text[:_KEY_CHARS]) else text.strip()).hex()


def sheet_row(review: Review, drawn: str) -> Row:
    return {"row": review.number, "text": review.text[:_MAX_CHARS], "label": None, _DRAWN: drawn}


def require_sheet_output(path: Path, inputs: Sequence[Path | None]) -> None:
    require_table_name(path)
    if require_file_output(path, inputs):
        raise VwsprError(
            f"{path} exists, and may hold labels. Delete it, or choose another output."
        )


def write_sheet(rows: Sequence[Row], labels: Sequence[str], path: Path) -> None:
    if format_suffix(path) != ".xlsx":
        layout = Layout()
        for row in rows:
            layout.observe(row)
        write_rows(((row, NO_LOOKS) for row in rows), layout, path)
        return
    with atomic_path(path) as scratch, Workbook(scratch) as book:
        sheet, choices = book.add_worksheet("Reviews"), book.add_worksheet("Legend")
        # A list that is written into the rule itself may have only 255 characters, and no comma.
        for y, label in enumerate(labels):
            write_cell(choices, y, 0, label, None)
        choices.hide()
        rule = {"validate": "list", "source": f"=Legend!$A$1:$A${len(labels)}"}
        sheet.data_validation(1, 2, len(rows), 2, rule | {"error_type": "warning"})
        style = book.add_format({"text_wrap": True, "valign": "top"})
        for x, width in enumerate((8, _TEXT_WIDTH, 24, 12)):
            sheet.set_column(x, x, width, style)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, list(rows[0]), book.add_format({"bold": True}))
        for y, row in enumerate(rows, start=1):
            lines = sum(1 + len(line) // _TEXT_WIDTH for line in row["text"].splitlines())
            sheet.set_row(y, min(_MAX_POINTS, _LINE_POINTS * lines + 4))
            for x, value in enumerate(row.values()):
                write_cell(sheet, y, x, value, style)


def read_labels(
    labelled: Any,
    beside: Corpus,
    labels: Sequence[str],
    order: Sequence[str],
    column: str | None = None,
    scale: str | None = None,
) -> Labels:
    """beside: The corpus, whose columns of text the sheet may have too.
    order: Those of the labels that are degrees of sentiment, from worst to best.
    """
    sheet = _open(labelled, beside)
    column = column if column and sheet.has_column(column) else None
    is_ours = sheet.has_column(_DRAWN) and sheet.has_column("label")
    finder = GoldFinder(sheet, labels, order, column or ("label" if is_ours else None), scale)
    reviews = []
    for review in sheet.with_text():
        finder.observe(review)
        reviews.append(review)
        if len(reviews) > _MAX_ROWS:
            raise VwsprError(f"{sheet} has over {_MAX_ROWS:,} rows. Give `labelled=` a part of it.")
    gold = finder.find()
    if gold is None or not (filled := [(r, x) for r in reviews if (x := gold.label_of(r))]):
        raise VwsprError(
            f"No row of {sheet} has a label. Fill in a column 'label' with {', '.join(labels[:5])}"
            f"{' and so on' * (len(labels) > 5)}, or name another with `label_column=`."
        )
    drawn = sheet.column(_DRAWN) if is_ours else None
    draws = [str(drawn.cell(r.row) or "").strip().casefold() if drawn else "" for r, _ in filled]
    counts = Counter(label for _, label in filled).most_common()
    said = f"Read {len(filled):,} labels from {sheet.name}"
    said += f" ({', '.join(f'{count:,} {label}' for label, count in counts)})" * (len(counts) < 8)
    if left := sheet.rows - len(filled):
        said += f"; {left:,} rows have no text, or none of the model's labels"
    texts, given = [review.text for review, _ in filled], [label for _, label in filled]
    return Labels(sheet.name, texts, given, draws, f"{said}. {sheet.decisions()} {gold.describe()}")


def _open(labelled: Any, beside: Corpus) -> Corpus:
    if isinstance(labelled, Iterator):
        labelled = list(labelled)
    for columns in (beside.text_columns, ["text"]):
        with suppress(VwsprError):
            return Corpus(labelled, columns)
    return Corpus(labelled)
