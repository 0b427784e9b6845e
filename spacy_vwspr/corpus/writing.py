"""Writing rows as CSV, TSV, xlsx, JSON Lines or Parquet, streamed and all or nothing."""

import csv
import datetime
import gzip
import json
import math
import re
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import batched, chain
from pathlib import Path
from typing import IO, Any

lazy import pyarrow as pa
lazy from pyarrow.parquet import ParquetWriter
lazy from xlsxwriter import Workbook

from ..errors import VwsprError
from ..util.files import atomic_path, not_ours, require_file_output
from .decoding import File, format_suffix, is_gzipped
from .formats import open_tables
from .parquet import ArrowCell
from .table import NO_LOOKS, Look, Row

_TEXT_FORMATS = (".csv", ".tsv", ".jsonl", ".ndjson")
_BINARY_FORMATS = (".xlsx", ".parquet")
_XLSX_ROWS, _XLSX_COLUMNS, _XLSX_CELL_CHARS = 1_048_575, 16_384, 32_767
_XLSX_LINKS, _XLSX_LINK_CHARS = 65_530, 2000
# A spreadsheet keeps 15 digits.
_XLSX_MAX_NUMBER = 10**15
_XLSX_TIMES = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)*([eE][+-]?\d+)?%?")
# The control characters that JSON does not escape, and a terminal obeys.
_CONTROLS = re.compile("[\x7f-\x9f]")
_PARQUET_BATCH_ROWS = 2000

type Shown = tuple[Row, Mapping[str, Look]]


@dataclass
class Layout:
    """What a writer must know before the first row.

    types: Each column, with the Python types of its values.
    titles: Names to show in place of a column's key.
    schema: The Arrow schema of a Parquet input, whose types are kept.
    """

    types: dict[str, set[type]] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)
    schema: Any = None

    def observe(self, row: Row) -> None:
        for column, value in row.items():
            # An integer too large for 64 bits can only be kept as text.
            is_huge = type(value) is int and abs(value) >= 2**63
            self.types.setdefault(column, set()).add(str if is_huge else type(value))

    @property
    def header(self) -> list[str]:
        return [self.titles.get(column, column) for column in self.types]


def require_table_name(path: Path) -> None:
    suffix = format_suffix(path)
    if suffix not in _TEXT_FORMATS and (suffix not in _BINARY_FORMATS or is_gzipped(path)):
        raise VwsprError(
            f"Cannot write {path}. End its name in .xlsx or .parquet, or in .csv, .tsv or .jsonl "
            "with or without .gz."
        )


def require_table_output(path: Path, inputs: Iterable[Path | None], own_column: str) -> None:
    """An earlier table is replaced only if it has `own_column`, which shows who wrote it."""
    require_table_name(path)
    if require_file_output(path, inputs) and not _is_own_table(path, own_column):
        raise not_ours(path)


def _is_own_table(path: Path, own_column: str) -> bool:
    try:
        tables = open_tables(File(path))
        columns = tables[0].header or next(tables[0].read(), (0, {own_column: ""}))[1]
    except VwsprError:
        return False
    return len(tables) == 1 and any(column.endswith(own_column) for column in columns)


def require_xlsx_fit(row: Row, count: int, number: int) -> None:
    """Refuse the `count`th row of an xlsx output if a spreadsheet would cut it short."""
    longest = max((len(_as_text(value)) for value in row.values()), default=0)
    if count > _XLSX_ROWS or len(row) > _XLSX_COLUMNS or longest > _XLSX_CELL_CHARS:
        raise VwsprError(
            f"Row {number} does not fit in xlsx, which holds {_XLSX_ROWS:,} rows and "
            f"{_XLSX_CELL_CHARS:,} characters a cell. Write .csv, .jsonl or .parquet instead."
        )


def write_rows(shown: Iterable[Shown], layout: Layout, path: Path | None) -> None:
    """Write to `path` in the format that its suffix names, or as JSON Lines to standard output."""
    rows = (row for row, _ in shown)
    if path is None:
        for row in rows:
            sys.stdout.buffer.write(_json_line(row).encode(errors="backslashreplace"))
        sys.stdout.buffer.flush()
        return
    suffix = format_suffix(path)
    with atomic_path(path) as scratch:
        if suffix == ".xlsx":
            _write_xlsx(shown, layout, scratch)
        elif suffix == ".parquet":
            _write_parquet(rows, layout, scratch)
        else:
            opener: Any = gzip.open if is_gzipped(path) else open
            # Excel needs the byte order mark to read a CSV file as UTF-8.
            encoding = "utf-8-sig" if suffix == ".csv" else "utf-8"
            with opener(
                scratch, "wt", encoding=encoding, errors="backslashreplace", newline=""
            ) as file:
                if suffix in (".csv", ".tsv"):
                    _write_delimited(rows, layout, file, "," if suffix == ".csv" else "\t")
                else:
                    file.writelines(map(_json_line, rows))


def as_json(value: object, indent: int | None = None) -> str:
    """Valid JSON, which has no NaN and no infinity, and is safe to show in a terminal."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, default=str, indent=indent)
    except ValueError:
        finite = json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)
        return as_json(finite, indent)
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _json_line(row: Row) -> str:
    return as_json(row) + "\n"


def _as_text(value: object) -> str:
    if isinstance(value, list | dict):
        return as_json(value)
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else str(value)


def _encodable(text: str) -> str:
    """JSON can hold half an emoji, which UTF-8 cannot."""
    return text.encode(errors="backslashreplace").decode()


def _inert(value: object) -> str:
    """Text that a spreadsheet will show, and not run."""
    text = _as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _write_delimited(rows: Iterable[Row], layout: Layout, file: IO[str], separator: str) -> None:
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(map(_inert, layout.header))
    writer.writerows([_inert(row.get(column)) for column in layout.types] for row in rows)


def _write_xlsx(shown: Iterable[Shown], layout: Layout, path: Path) -> None:
    options = {"constant_memory": True, "remove_timezone": True, "tmpdir": str(path.parent)}
    with Workbook(path, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(layout.types) - 1, 18)
        style = cache(lambda code: book.add_format({"num_format": code}) if code else None)
        header = dict(zip(layout.types, layout.header, strict=True)), NO_LOOKS
        for y, (row, looks) in enumerate(chain([header], shown)):
            for x, column in enumerate(layout.types):
                value, look = row.get(column), looks.get(column, Look())
                link = look.link or ""
                is_web = link.startswith(("http://", "https://", "mailto:"))
                if is_web and len(link) < _XLSX_LINK_CHARS and sheet.hlink_count < _XLSX_LINKS:
                    # The value that follows replaces the link's own text.
                    sheet.write_url(y, x, link)
                write_cell(sheet, y, x, value, style(look.number_format or _time_format(value)))


def _time_format(value: object) -> str | None:
    return next((code for kind, code in _XLSX_TIMES.items() if isinstance(value, kind)), None)


def write_cell(sheet: Any, y: int, x: int, value: object, style: Any) -> None:
    if isinstance(value, int | float) and abs(value) < _XLSX_MAX_NUMBER:
        sheet.write(y, x, value, style)
    elif isinstance(value, tuple(_XLSX_TIMES)) and getattr(value, "year", 1900) >= 1900:
        sheet.write_datetime(y, x, value, style)
    elif text := _encodable(_as_text(value)):
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup, and leave it unescaped.
            sheet.write_rich_string(y, x, text[0], text[1], text[2:])
        else:
            sheet.write_string(y, x, text)


def _write_parquet(rows: Iterable[Row], layout: Layout, path: Path) -> None:
    plain: dict[type, Any] = {
        bool: pa.bool_(),
        int: pa.int64(),
        float: pa.float64(),
        datetime.datetime: pa.timestamp("us"),
    }

    def arrow_type(column: str) -> Any:
        if layout.schema is not None and column in layout.schema.names:
            return layout.schema.field(column).type
        types = layout.types[column] - {type(None)}
        types = {float} if types == {int, float} else types
        return plain.get(types.pop(), pa.string()) if len(types) == 1 else pa.string()

    def array(values: list[Any], kind: Any) -> Any:
        if kind == pa.string():
            values = [None if value is None else _encodable(_as_text(value)) for value in values]
        return pa.array([v.scalar if isinstance(v, ArrowCell) else v for v in values], kind)

    schema = pa.schema([(column, arrow_type(column)) for column in layout.types])
    with ParquetWriter(path, schema) as writer:
        for batch in batched(rows, _PARQUET_BATCH_ROWS, strict=False):
            arrays = [array([row.get(item.name) for row in batch], item.type) for item in schema]
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))
