"""A table's columns, nested ones too, each with a sample of its values."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .table import Row

_MAX_DEPTH = 8
_SAMPLE_VALUES = 300

type KeyPath = tuple[str, ...]


@dataclass
class Column:
    """list_depth: How many of its keys lead to the first list on its path. 0 if there is none."""

    path: KeyPath
    list_depth: int = 0
    values: list[Any] = field(default_factory=list)

    @property
    def name(self) -> str:
        return ".".join(map(str, self.path))

    def cell(self, row: Row) -> Any:
        value: Any = row
        for key in self.path:
            if not isinstance(value, dict):
                return value if isinstance(value, list) else None
            value = value.get(key)
        return value


def sample_columns(rows: Iterable[Row]) -> dict[str, Column]:
    columns: dict[KeyPath, Column] = {}

    def visit(value: object, path: KeyPath, list_depth: int) -> None:
        if isinstance(value, dict) and value and len(path) < _MAX_DEPTH:
            for key, inner in value.items():
                visit(inner, (*path, key), list_depth)
        elif isinstance(value, list) and value and _holds_rows(value, path[-1]):
            for item in value[:_SAMPLE_VALUES]:
                visit(item, path, list_depth or len(path))
        elif path:
            column = columns.get(path) or columns.setdefault(path, Column(path))
            column.list_depth = column.list_depth or list_depth
            if len(column.values) < _SAMPLE_VALUES:
                column.values.append(value)

    for row in rows:
        visit(row, (), 0)
    # A place with no reviews shows `reviews` as a column, beside the others' `reviews.text`.
    parents = {path[:depth] for path in columns for depth in range(1, len(path))}
    return {column.name: column for path, column in columns.items() if path not in parents}


def _holds_rows(items: list[Any], key: str) -> bool:
    """The strings under "text" may be one review's sentences. Those under "texts" are reviews."""
    return isinstance(items[0], dict) or (isinstance(items[0], str) and key.lower().endswith("s"))


def spread(value: Any, path: KeyPath) -> Iterator[Any]:
    """A copy of `value` for each item of the lists on `path`, with the item in their place."""
    if isinstance(value, list):
        for item in value or [None]:
            yield from spread(item, path)
    elif path and isinstance(value, dict) and path[0] in value:
        for inner in spread(value[path[0]], path[1:]):
            yield value | {path[0]: inner}
    else:
        yield value
