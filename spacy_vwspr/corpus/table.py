"""What every format is read into."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

type Row = dict[str, Any]


class Look(NamedTuple):
    """How a spreadsheet shows a cell, beyond its value."""

    number_format: str | None = None
    link: str | None = None


# A row's number as an editor or a spreadsheet shows it, its cells, and the looks of some of them.
type Record = tuple[int, Row, Mapping[str, Look]]
NO_LOOKS: Mapping[Any, Look] = frozendict()


@dataclass
class Table:
    """Rows that can be read again and again.

    header: For a grid of cells, each column's key with its name as typed.
    is_document: Whether the only row is a whole JSON document, which may wrap the real rows.
    passed_over: The numbers of the rows that are titles or headers again, as far as it was read.
    """

    read: Callable[[], Iterator[Record]]
    header: dict[str, str] = field(default_factory=dict)
    sheet: str | None = None
    is_hidden: bool = False
    is_document: bool = False
    passed_over: set[int] = field(default_factory=set)
