"""CSV and its kin."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import dropwhile, islice, pairwise

lazy from clevercsv import Detector

from ..errors import VwsprError
from .decoding import File
from .grid import Line, read_grid
from .header import SEARCH_ROWS
from .limits import MAX_ROW_CHARS
from .names import COMMON_NAMES, TEXT_NAMES, plain_name
from .table import NO_LOOKS, Table

_SEPARATOR = re.compile(r"[,;\t|]")
# Punctuation in a sentence or a title has a space after it, or stands inside a number.
_BETWEEN_CELLS = re.compile(r"\t|[;|](?! )|,(?! |\d{3}\b)")
_QUOTED = re.compile(r'"[^"]*"')
# The sample may end inside one.
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"]|"")*+(?:"(?![^\t\r\n])|(?<=\n)\Z)')
_SAMPLE_LINES, _SAMPLE_CHARS = SEARCH_ROWS, 20_000
_QUOTE_SAMPLE_LINES, _QUOTE_SEARCH_LINES = 500, 20_000
# No text holds it, so each line is one cell.
_NO_SEPARATOR = "\uffff"


def read_delimited(file: File, wanted: Collection[str]) -> Table:
    head = _head(file)
    header = _header_line(head, wanted)
    separators = list(dict.fromkeys(_BETWEEN_CELLS.findall(header) or _SEPARATOR.findall(header)))
    sample = "".join(head)[:_SAMPLE_CHARS].replace("\0", "")
    dialect = Detector().detect(sample, delimiters=separators) if separators else None
    separator = (dialect and dialect.delimiter) or next(iter(separators), _NO_SEPARATOR)
    literal = separator in ("\t", _NO_SEPARATOR) and _quotes_are_text(file)
    return read_grid(partial(_rows, file, separator, literal), file, wanted, is_typed=True)


def looks_like_table(file: File, wanted: Collection[str]) -> bool:
    """For plain text, in which only a header can tell a table from one review a line."""
    head = _head(file)
    if not head:
        return False
    lines = list(map(_unquoted, head[:3]))
    if any(_names_columns(line, wanted) for line in lines) or plain_name(lines[0]) in TEXT_NAMES:
        return True
    rows = [_BETWEEN_CELLS.split(line) for line in lines]
    has_names = not any(re.search(r"^\W*\d|[.!]\s*$", cell) for cell in rows[0])
    return has_names and len(rows) > 1 and 1 < len(rows[0]) == len(rows[1]) == len(rows[-1])


def _head(file: File) -> list[str]:
    filled = (line for line in file.lines() if not line.isspace())
    return [line[:_SAMPLE_CHARS] for line in islice(filled, _SAMPLE_LINES)]


def _quotes_are_text(file: File) -> bool:
    """Tab-separated exports and typed lists are often not quoted at all, so that most of their
    quotes stand inside a cell. A writer that quotes leaves none there."""
    lines = dropwhile(lambda line: '"' not in line, islice(file.lines(), _QUOTE_SEARCH_LINES))
    sample = "".join(line[:_SAMPLE_CHARS] for line in islice(lines, _QUOTE_SAMPLE_LINES))
    rest, quoted = _QUOTED_CELL.subn("", sample)
    return sum('"' in line for line in rest.splitlines()) > quoted


def _header_line(head: Sequence[str], wanted: Collection[str]) -> str:
    """The first line that has cells. Empty for a single column."""
    bare = list(map(_unquoted, head[:SEARCH_ROWS]))
    for line, following in pairwise([*bare, ""]):
        has_like = line is bare[0] or _BETWEEN_CELLS.search(following)
        if _BETWEEN_CELLS.search(line) and (has_like or _names_columns(line, wanted)):
            return line
        if plain_name(line) in TEXT_NAMES and not _BETWEEN_CELLS.search(following):
            return ""
    return next((line for line in bare if _names_columns(line, wanted)), "")


def _unquoted(line: str) -> str:
    return _QUOTED.sub(lambda cell: _SEPARATOR.sub("", cell[0][1:-1]).strip(), line)


def _names_columns(line: str, wanted: Collection[str]) -> bool:
    cells = [plain_name(cell) for cell in _SEPARATOR.split(line)]
    names = COMMON_NAMES | {plain_name(name) for name in wanted}
    # "Text, pictures and price are all fine." is a review.
    needed = 1 if _BETWEEN_CELLS.search(line) else max(2, len(cells) // 2)
    return len(cells) > 1 and sum(cell in names for cell in cells) >= needed


def _rows(file: File, separator: str, literal: bool) -> Iterator[Line]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))
    reader = csv.reader(
        file.lines(),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        strict=True,
    )
    end = 0
    try:
        for number, cells in enumerate(reader, start=1):
            if reader.line_num > end + 1 and _holds_rows(cells, separator):
                raise csv.Error(f"it runs on to line {reader.line_num}, over other rows")
            end = reader.line_num
            yield number, cells, NO_LOOKS
    except csv.Error as error:
        raise VwsprError(
            f"The row at line {end + 1} of {file} has a stray or unclosed quote ({error}). "
            'Put quotes around the whole cell, and write each quote inside it as "".'
        ) from None


def _holds_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines is really several rows, between two stray quotes."""
    lines = [line.split(separator) for line in separator.join(cells).splitlines() if line.strip()]
    if len(cells) < 2 or len(lines) < 2 or any(len(line) < len(cells) for line in lines):
        return False
    # Each line has a cell of the same make beside the text, such as an id.
    beside = -1 if len(cells[0].splitlines()) > 1 else 0
    makes = {re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", line[beside])) for line in lines}
    if separator == "\t":
        return all(len(line) == len(cells) and line[beside].strip() for line in lines)
    is_prose = any(re.match(r" |\d{3}\b", line[beside or 1]) for line in lines)
    return len(makes) == 1 and "9" in makes.pop() and not is_prose
