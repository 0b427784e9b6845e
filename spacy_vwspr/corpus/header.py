"""Which rows of a grid name its columns, as a person would tell."""

from collections.abc import Collection, Sequence
from typing import Any

from .cells import has_text, is_blank, is_figure
from .names import COMMON_NAMES, TEXT_NAMES, plain_name

SEARCH_ROWS = 20
# What Qualtrics and SurveyMonkey write in the rows below the names.
_SURVEY_MARKS = ('{"ImportId"', "{'ImportId'", "Open-Ended Response")

type Cells = Sequence[Any]


def find_header(rows: Sequence[Cells], numbers: Sequence[int], wanted: Collection[str]) -> int:
    """The place of the header among a grid's first rows, of which none is empty."""
    rows = rows[:SEARCH_ROWS]
    names = COMMON_NAMES | {plain_name(name) for name in wanted}
    widths = [sum(not is_blank(cell) for cell in row) for row in rows]
    known = [sum(plain_name(cell) in names for cell in row) for row in rows]
    wide = next(i for i, width in enumerate(widths) if 2 * width > max(widths))

    def follows_title(i: int) -> bool:
        """If not, a cell that reads "review" is data."""
        is_set_apart = numbers[i] > numbers[i - 1] + 1 or known[i] > 1
        return is_set_apart or all(width < widths[i] or width == 1 for width in widths[:i])

    naming = [i for i in range(len(rows)) if known[i] and (i <= wide or follows_title(i))]
    # A lone name above a wider row of words is a title.
    naming = [i for i in naming if i >= wide or widths[i] > 1 or any(map(is_figure, rows[wide]))]
    if not naming:
        return wide
    best = max(naming, key=lambda i: (not any(map(is_figure, rows[i])), known[i], widths[i], -i))
    if widths[best] == 1 and best + 1 in naming and plain_name(rows[best + 1][0]) in TEXT_NAMES:
        return best + 1
    return best


def count_subheaders(body: Sequence[Cells], figures: Collection[int]) -> int:
    """Surveys repeat their questions below the names, in the columns of numbers and dates too."""
    marked = [
        place + 1
        for place, row in enumerate(body[:2])
        if any(isinstance(cell, str) and cell.startswith(_SURVEY_MARKS) for cell in row)
    ]
    first = [body[0][column] for column in figures if column < len(body[0])]
    is_worded = len(first) > 1 and all(has_text(cell) and not is_figure(cell) for cell in first)
    return max(marked, default=int(is_worded))
