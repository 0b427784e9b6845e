"""From a grid of cells to named rows, of which none may be shifted."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice

from ..errors import VwsprError
from .cells import has_text, is_blank, is_figure, is_missing
from .header import Cells, count_subheaders, find_header
from .limits import MAX_COLUMNS
from .names import plain_name, unique_names
from .table import NO_LOOKS, Look, Record, Table

_SAMPLE_ROWS = 100

type Line = tuple[int, Cells, Mapping[int, Look]]


def read_grid(
    read: Callable[[], Iterator[Line]], source: object, wanted: Collection[str], *, is_typed: bool
) -> Table:
    """is_typed: Whether a stray separator or line break can move cells, as in a CSV file."""

    def filled() -> Iterator[Line]:
        return (line for line in read() if not all(map(is_blank, line[1])))

    head = list(islice(filled(), _SAMPLE_ROWS))
    if not head:
        return Table(lambda: iter(()))
    numbers, rows = [line[0] for line in head], [line[1] for line in head]
    if max(map(len, rows)) > MAX_COLUMNS:
        raise VwsprError(f"{source} has over {MAX_COLUMNS:,} columns. Keep those that you need.")
    place = find_header(rows, numbers, wanted)
    typed = ["" if cell is None else str(cell) for cell in rows[place]]
    width = max(i + 1 for row in rows[place:] for i, cell in enumerate(row) if not is_blank(cell))
    typed = typed[:width] if is_typed else (typed + [""] * width)[:width]
    names, body = unique_names(typed), rows[place + 1 :]
    usual = _Usual(body, names, source, is_typed)
    start = place + 1 + (count_subheaders(body, usual.figures) if body else 0)
    passed_over = set(numbers[:start]) - {numbers[place]}
    heading = [plain_name(cell) for cell in typed]
    # Files that were joined repeat the header, and may do so in another order.
    first_cells = {*typed, f"\ufeff{typed[0]}", f'\ufeff"{typed[0]}"'} - {""} | {typed[0]}
    first_cells |= {
        spell(cell) for cell in first_cells for spell in (str.lower, str.upper, str.title)
    }

    def records() -> Iterator[Record]:
        for number, cells, looks in islice(filled(), start, None):
            if cells[0] in first_cells and _is_header_again(cells, heading, number, source):
                passed_over.add(number)
                continue
            usual.check(number, cells)
            row = dict(zip(names, cells, strict=False))
            if len(cells) < len(names):
                row = dict.fromkeys(names) | row
            named = (
                {names[i]: look for i, look in looks.items() if i < width} if looks else NO_LOOKS
            )
            yield number, row, named

    return Table(records, dict(zip(names, typed, strict=True)), passed_over=passed_over)


def _is_header_again(cells: Cells, heading: list[str], number: int, source: object) -> bool:
    again = [plain_name(cell or "") for cell in cells[: len(heading)]]
    if again != heading and sorted(again) == sorted(heading):
        raise VwsprError(
            f"Row {number} of {source} is the header again, with its columns in another order. "
            "Put the rows below it in the first order."
        )
    return again == heading


class _Usual:
    """What a grid's first rows are like, by which a shifted row is known."""

    def __init__(
        self, body: Sequence[Cells], names: list[str], source: object, is_typed: bool
    ) -> None:
        self.names, self.source, self.is_typed = names, source, is_typed
        self.length = max(Counter(map(len, body)).most_common(1), default=(0, 0))[0]
        columns = [
            [row[i] for row in body if i < len(row) and not is_missing(row[i])]
            for i in range(len(names))
        ]
        self.figures = [i for i, cells in enumerate(columns) if _mostly(is_figure, cells)]
        self.after_text = [i for i in self.figures if i and i - 1 not in self.figures]
        self.is_spaced = any(_mostly(_starts_with_space, cells) for cells in columns)
        # A row of one cell may be a footer, which only the rows after it can show.
        self.lone_row = 0

    def check(self, number: int, cells: Cells) -> None:
        width = len(self.names)
        if len(cells) > width and not all(map(is_blank, cells[width:])):
            raise self._shifted(number, "has more cells than the header has names")
        if self.is_typed and len(cells) != self.length:
            self._check_odd_length(number, cells)
            return
        if 0 < self.lone_row < number:
            raise self._shifted(self.lone_row, "seems to be the rest of the row above it")
        for i in self.after_text:
            if i < len(cells) and _starts_with_space(cells[i]) and not self.is_spaced:
                self._require_figure(number, cells, i)

    def _check_odd_length(self, number: int, cells: Cells) -> None:
        if len(cells) == 1:
            if 0 in self.figures and not is_figure(cells[0]):
                self.lone_row = self.lone_row or number
            return
        for i in self.figures:
            if i < len(cells):
                self._require_figure(number, cells, i)
        if (
            len(cells) > self.length
            and not self.is_spaced
            and any(map(_starts_with_space, cells[1:]))
        ):
            raise self._shifted(number, "has more cells than the other rows")

    def _require_figure(self, number: int, cells: Cells, i: int) -> None:
        if has_text(cells[i]) and not is_figure(cells[i]):
            found = f"has {cells[i][:40]!r} in {self.names[i][:40]!r}, which holds numbers"
            raise self._shifted(number, found)

    def _shifted(self, number: int, sign: str) -> VwsprError:
        return VwsprError(
            f"Row {number} of {self.source} {sign}. Name every column, and put quotes around "
            "text that holds the separator or a line break."
        )


def _starts_with_space(cell: object) -> bool:
    return isinstance(cell, str) and cell[:1] == " " and not cell.isspace()


def _mostly(test: Callable[[object], bool], cells: Cells) -> bool:
    return 2 * sum(map(test, cells)) > len(cells)
