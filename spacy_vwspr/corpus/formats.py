"""One function for each kind of file, from a path to its rows."""

import csv
import io
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Any

from spacy.vocab import Vocab
lazy from clevercsv import Detector
lazy from openpyxl import load_workbook
lazy from pyarrow.parquet import ParquetFile, read_schema

from ..errors import VwsprError
from .columns import Row, find_header, is_blank, unique_names
from .decoding import damage_named, format_suffix, open_whole, read_lines
from .limits import MAX_FILE_BYTES, MAX_ROW_CHARS, MAX_WHOLE_FILE_BYTES, too_large
from .shards import is_docbin, read_shards

_HEADER_SEARCH_ROWS = 20
_JSON = json.JSONDecoder(strict=False)


@dataclass
class Table:
    """Rows, each with its number as an editor or a spreadsheet shows it.

    header: For a grid of cells, each column's key with its name as typed.
    """

    rows: Iterator[tuple[int, Row]]
    header: dict[str, str] = field(default_factory=dict)


def open_tables(path: Path, wanted: Sequence[str] = ()) -> list[Table]:
    """The tables in a file or folder: one, but for a workbook. `wanted` helps find the header."""
    if not path.exists():
        raise VwsprError(f"{path} does not exist. Check the path.")
    if path.is_dir():
        return [Table(_docbin(path) if is_docbin(path) else _text_files(path))]
    if path.stat().st_size > MAX_FILE_BYTES:
        raise too_large(path)
    suffix = format_suffix(path)
    if suffix in (".csv", ".tsv"):
        return [_grid(_delimited(path), path, wanted)]
    if suffix == ".xlsx":
        return [_grid(sheet, path, wanted) for sheet in _sheets(path)]
    if suffix not in _RECORD_READERS:
        known = ", ".join([".csv", ".tsv", ".xlsx", *_RECORD_READERS])
        raise VwsprError(f"Cannot read {path}: its suffix is none of {known}. Save it as one.")
    return [Table(_RECORD_READERS[suffix](path))]


def _grid(rows: Iterable[Sequence[Any]], path: Path, wanted: Sequence[str]) -> Table:
    filled = ((n, row) for n, row in enumerate(rows, start=1) if not all(map(is_blank, row)))
    head = list(islice(filled, _HEADER_SEARCH_ROWS))
    if not head:
        return Table(iter(()))
    position = find_header([row for _, row in head], wanted)
    typed = ["" if cell is None else str(cell) for cell in head[position][1]]
    while not typed[-1].strip() and all(
        all(map(is_blank, row[len(typed) - 1 :])) for _, row in head[position:]
    ):
        typed.pop()
    names = unique_names(typed)

    def records() -> Iterator[tuple[int, Row]]:
        for number, cells in chain(head[position + 1 :], filled):
            if not all(map(is_blank, cells[len(names) :])):
                raise VwsprError(
                    f"Row {number} of {path} has more cells than the header has names. Name every "
                    "column, and put quotes around text that holds the separator."
                )
            yield number, dict.fromkeys(names) | dict(zip(names, cells, strict=False))

    return Table(records(), dict(zip(names, typed, strict=True)))


def _delimited(path: Path) -> Iterator[list[str]]:

    lines = read_lines(path)
    head = list(islice(lines, 50))
    sample = "".join(head)[:50_000].replace("\0", "")
    dialect = Detector().detect(sample, delimiters=list(",;\t|")) if sample.strip() else None
    separator = (dialect and dialect.delimiter) or ("\t" if format_suffix(path) == ".tsv" else ",")
    # Tab-separated files are often written with no quoting, and their quotes are just text.
    literal = separator == "\t" and '"' in sample and not (dialect and dialect.quotechar == '"')
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))
    quoting: Any = csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL
    reader = csv.reader(chain(head, lines), delimiter=separator, quoting=quoting, strict=True)
    start = 1
    try:
        for cells in reader:
            start = reader.line_num + 1
            yield cells
    except csv.Error as error:
        raise VwsprError(
            f"The row at line {start} of {path} has a stray or unclosed quote ({error}). "
            'Put quotes around the whole cell, and write each quote inside it as "".'
        ) from None


def _sheets(path: Path) -> list[list[tuple[Any, ...]]]:

    with damage_named(path, "an Excel workbook"), open_whole(path) as file:
        if sum(item.file_size for item in zipfile.ZipFile(file).infolist()) > MAX_WHOLE_FILE_BYTES:
            raise too_large(path, MAX_WHOLE_FILE_BYTES)
        sheets: list[Any] = load_workbook(file, read_only=True, data_only=True).worksheets
        for sheet in sheets:
            # Some programs record a wrong size, which would cut rows off.
            sheet.reset_dimensions()
        return [list(sheet.iter_rows(values_only=True)) for sheet in sheets]


def _json(path: Path) -> Iterator[tuple[int, Row]]:
    """A JSON array or JSON Lines: people give both the suffix .json."""
    may_be_array = format_suffix(path) == ".json"
    max_line = MAX_WHOLE_FILE_BYTES if may_be_array else MAX_ROW_CHARS
    lines = dropwhile(lambda item: item[1].isspace(), enumerate(read_lines(path, max_line), 1))
    for number, line in lines:
        if may_be_array and line.lstrip().startswith("["):
            whole = io.StringIO()
            for _, part in chain([(number, line)], lines):
                whole.write(part)
                if whole.tell() > MAX_WHOLE_FILE_BYTES:
                    raise too_large(path, MAX_WHOLE_FILE_BYTES)
            for position, item in enumerate(_parse_json(whole.getvalue(), number, path), start=1):
                yield position, _as_row(item, position, path)
        elif not line.isspace():
            yield (
                number,
                _as_row(_parse_json(line.strip().lstrip("\ufeff"), number, path), number, path),
            )


def _parse_json(text: str, first_line: int, path: Path) -> Any:
    try:
        return _JSON.decode(text)
    except (ValueError, RecursionError) as error:
        raise VwsprError(
            f"Line {first_line + getattr(error, 'lineno', 1) - 1} of {path} is not valid JSON "
            f"({getattr(error, 'msg', 'too large a value')}). Write one object a line, or in a "
            ".json file one array of objects."
        ) from None


def _as_row(item: object, number: int, path: Path) -> Row:
    if isinstance(item, str):
        return {"text": item}
    if not isinstance(item, dict):
        raise VwsprError(f'Row {number} of {path} is not an object. Write it as {{"text": "..."}}.')
    return item


def _parquet(path: Path) -> Iterator[tuple[int, Row]]:

    with damage_named(path, "a Parquet file"), open_whole(path) as file:
        batches = ParquetFile(file).iter_batches(batch_size=2000)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), start=1)


def arrow_schema(path: Path) -> Any:
    """The column types of a Parquet file, or None for any other."""
    if path.is_dir() or format_suffix(path) != ".parquet":
        return None

    with open_whole(path) as file:
        return read_schema(file)


def _text_lines(path: Path) -> Iterator[tuple[int, Row]]:
    for number, line in enumerate(read_lines(path), start=1):
        if not line.isspace():
            yield number, {"text": line.rstrip("\r\n")}


def _text_files(folder: Path) -> Iterator[tuple[int, Row]]:
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    visible = (name for name in names if not any(part.startswith(".") for part in name.parts))
    for number, name in enumerate((n for n in visible if format_suffix(n) == ".txt"), start=1):
        yield number, {"file": name.as_posix(), "text": "".join(read_lines(folder / name))}


def _docbin(path: Path) -> Iterator[tuple[int, Row]]:
    for number, doc in enumerate(read_shards(path, Vocab()), start=1):
        gold = {"label": max(doc.cats, key=doc.cats.__getitem__)} if any(doc.cats.values()) else {}
        yield number, {"text": doc.text, **gold}


_RECORD_READERS: dict[str, Callable[[Path], Iterator[tuple[int, Row]]]] = {
    ".jsonl": _json,
    ".ndjson": _json,
    ".json": _json,
    ".parquet": _parquet,
    ".txt": _text_lines,
    ".spacy": _docbin,
}
