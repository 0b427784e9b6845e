"""Which of a file's tables holds the reviews, and in which of its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..errors import VwsprError
from .cells import has_text
from .columns import Column, sample_columns, spread
from .json_rows import items_table
from .names import listed, match_column, name_words, plain_name
from .table import Record, Row, Table
from .text_column import Role, find_text_column

_SAMPLE_ROWS, _SAMPLE_CHARS = 300, 2_000_000
_SIDE_SHEETS = frozenset(
    "notes note about readme read info instructions dictionary legend key codebook metadata "
    "summary cover glossary fields changelog".split()
)


@dataclass(frozen=True)
class Choice:
    """A table with one review a row. `is_spread` if lists were taken apart to make it so."""

    table: Table
    columns: dict[str, Column]
    text: list[Column]
    role: Role
    is_spread: bool = False

    @property
    def size(self) -> int:
        return sum(map(has_text, self.text[0].values))


def choose(tables: list[Table], source: object, wanted: Sequence[str], sheet: str | None) -> Choice:
    if sheet is not None:
        tables = [_named_sheet(tables, sheet, source)]
    choices, errors = [], []
    for table in tables:
        try:
            choices.append(_choose_columns(table, source, wanted))
        except VwsprError as error:
            errors.append((table, error))
    # A sheet of notes must not win because the sheet of reviews has a fault.
    faults = [error for table, error in errors if table.header and not _is_side_sheet(table)]
    if not choices or (faults and all(_is_side_sheet(choice.table) for choice in choices)):
        raise (faults or [error for _, error in errors] or [_no_reviews(source)])[0]
    if len(choices) == 1:
        return choices[0]
    names = {plain_name(name) for table in tables for name in table.header}
    main = [c for c in choices if not (_is_side_sheet(c.table) or _explains(c, names))]
    first, *rivals = sorted(main or choices, key=lambda choice: -choice.size)
    rivals = [
        rival
        for rival in rivals
        if rival.size
        and (
            2 * rival.size > first.size
            or rival.role > first.role
            or rival.text[0].name == first.text[0].name
        )
    ]
    if rivals:
        sheets = [str(choice.table.sheet) for choice in (first, *rivals)]
        raise VwsprError(
            f"The sheets {listed(sheets, ' and ')} of {source} all hold text. Name one, as in "
            f"`sheet={sheets[0]!r}`."
        )
    return first


def _named_sheet(tables: list[Table], name: str, source: object) -> Table:
    sheets = {table.sheet: table for table in tables if table.sheet is not None}
    if not sheets:
        raise VwsprError(f"{source} is not a workbook, so it has no sheets. Leave out `sheet=`.")
    alike = [sheet for sheet in sheets if plain_name(sheet) == plain_name(name)]
    if name not in sheets and len(alike) != 1:
        raise VwsprError(f"{source} has no sheet {name!r}. Its sheets are {listed(sheets)}.")
    return sheets[name if name in sheets else alike[0]]


def _is_side_sheet(table: Table) -> bool:
    return table.is_hidden or bool(name_words(table.sheet or "") & _SIDE_SHEETS)


def _explains(choice: Choice, names: set[str]) -> bool:
    """Whether a sheet is a data dictionary: one of its columns lists the names of columns."""
    return any(
        2 * len({plain_name(value) for value in column.values} & names) > len(column.values)
        for column in choice.columns.values()
    )


def _choose_columns(table: Table, source: object, wanted: Sequence[str]) -> Choice:
    columns = sample_columns(_sample(table))
    if not columns:
        raise _no_reviews(source)
    if wanted:
        text = [columns[match_column(name, list(columns), source)] for name in wanted]
        role = Role.REVIEW
    else:
        found = find_text_column(list(columns.values()), source, is_grid=bool(table.header))
        text, role = [found.column], found.role
    path, depth = max(((column.path, column.list_depth) for column in text), key=lambda p: p[1])
    if not depth:
        return Choice(table, columns, text, role)
    if table.is_document and depth < len(path) and all(c.list_depth for c in text):
        [(_, document, _)] = table.read()
        inner = items_table(Column(path[:depth]).cell(document), source)
        return _choose_columns(inner, source, [".".join(column.path[depth:]) for column in text])

    def records() -> Iterator[Record]:
        for number, row, looks in table.read():
            yield from ((number, each, looks) for each in spread(row, path))

    return Choice(replace(table, read=records), columns, text, role, is_spread=True)


def _sample(table: Table) -> Iterator[Row]:
    size = 0
    for _, row, _ in islice(table.read(), _SAMPLE_ROWS):
        yield row
        size += sum(len(cell) for cell in row.values() if isinstance(cell, str))
        if size > _SAMPLE_CHARS:
            break


def _no_reviews(source: object) -> VwsprError:
    return VwsprError(f"{source} holds no reviews.")
