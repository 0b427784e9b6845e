"""JSON Lines and JSON documents. People give either the suffix of the other."""

import json
import re
from collections.abc import Iterator, Sized
from functools import partial
from itertools import islice
from typing import Any

from ..errors import VwsprError
from .decoding import File
from .limits import MAX_JSON_DOCUMENT_CHARS, MAX_ROW_CHARS, too_long
from .table import NO_LOOKS, Record, Row, Table

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")


def read_json(file: File) -> Table:
    filled = (line for line in file.lines(MAX_JSON_DOCUMENT_CHARS) if not line.isspace())
    head = [line.strip() for line in islice(filled, 2)]
    if not head or (len(head) == 2 and head[0][0] != "[" and head[0][-1] in '}"'):
        return Table(partial(_lines, file))
    del head, filled
    values = list(_document(file))
    if len(values) == 1 and isinstance(values[0], dict):
        rows = _transposed(values[0])
        return items_table(rows, file) if rows else items_table(values, file, is_document=True)
    return items_table([*(v if isinstance(v, list) else [v]) for v in values], file)


def items_table(items: list[Any], source: object, is_document: bool = False) -> Table:
    """Objects or strings, numbered from 1."""

    def records() -> Iterator[Record]:
        return ((n, _as_row(item, n, source), NO_LOOKS) for n, item in enumerate(items, start=1))

    return Table(records, is_document=is_document)


def _lines(file: File) -> Iterator[Record]:
    for number, line in enumerate(file.lines(MAX_ROW_CHARS), start=1):
        if not line.isspace():
            try:
                item = _DECODER.decode(line.strip().lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                raise _invalid(error, number, file) from None
            yield number, _as_row(item, number, file), NO_LOOKS


def _document(file: File) -> Iterator[Any]:
    """The one value of a file, or several in a row, as from an API's pages."""
    lines, size = [], 0
    for line in file.lines(MAX_JSON_DOCUMENT_CHARS):
        lines.append(line)
        if (size := size + len(line)) > MAX_JSON_DOCUMENT_CHARS:
            refusal = too_long(f"The JSON document {file}", MAX_JSON_DOCUMENT_CHARS)
            raise VwsprError(f"{refusal} JSON Lines, with one object a line, may be longer.")
    text, end = "".join(lines), 0
    del lines
    while (start := _skip_space(text, end)) < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise _invalid(error, getattr(error, "lineno", 1), file) from None
        yield value


def _skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _transposed(document: Row) -> list[Row]:
    """The rows of a table that is stored by its columns or its index, as data frames write it."""
    parts = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        names = list(map(str, document["columns"]))
        if all(isinstance(row, list) and len(row) == len(names) for row in document["data"]):
            return [dict(zip(names, row, strict=True)) for row in document["data"]]
    if parts and all(isinstance(p, dict) and p and p.keys() == parts[0].keys() for p in parts):
        if all(map(str.isdigit, parts[0])):
            return [{name: part[key] for name, part in document.items()} for key in parts[0]]
        if len(parts) > 1:
            return [{"key": key} | part for key, part in document.items()]
    is_column = [isinstance(p, list) and p and not isinstance(p[0], dict | list) for p in parts]
    if all(is_column) and len(set(map(len, parts))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)]
    return []


def _invalid(error: Exception, line: int, file: File) -> VwsprError:
    return VwsprError(
        f"Line {line} of {file} is not valid JSON ({getattr(error, 'msg', 'too large a value')}). "
        "Write one object a line, or one array of objects."
    )


def _as_row(item: object, number: int, source: object) -> Row:
    if isinstance(item, dict):
        return item
    if isinstance(item, Sized) and not isinstance(item, str):
        raise VwsprError(
            f'Row {number} of {source} is not an object. Write it as {{"text": "..."}}.'
        )
    return {"text": item}
