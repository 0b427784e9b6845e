"""Finding the header row, the text column and the label column, as a person would."""

import re
from collections.abc import Sequence
from typing import Any

from ..errors import VwsprError

Row = dict[str, Any]

_TEXT_NAMES = frozenset(
    "text texts review reviews reviewtext reviewbody reviewcontent body content comment comments "
    "feedback message sentence tweet response".split()
)
_LABEL_NAMES = ("label", "gold", "sentiment", "class", "rating", "stars", "overall", "score")
_PROSE_WORDS = 4


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def find_header(rows: Sequence[Sequence[Any]], wanted: Sequence[str]) -> int:
    """Which of a table's first rows names its columns. A title above it is narrower."""
    widths = [sum(not is_blank(cell) for cell in row) for row in rows]
    names = {_plain(name) for name in wanted} or _TEXT_NAMES
    naming = [i for i, row in enumerate(rows) if any(_plain(cell) in names for cell in row)]
    wide = next(i for i, width in enumerate(widths) if 2 * width > max(widths))
    # A cell that reads "review" below the first wide row is data, unless that row is a title.
    naming = [i for i in naming if i <= wide or all(w < widths[i] or w == 1 for w in widths[:i])]
    return max(naming, key=lambda i: (widths[i], i)) if naming else wide


def unique_names(header: Sequence[str]) -> list[str]:
    """Keys for a header that may have blank or repeated cells."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, start=1):
        name = cell if cell.strip() else f"column_{position}"
        while name in names:
            name = f"{name}_{position}"
        names[name] = None
    return list(names)


def match_column(name: str, columns: Sequence[str], source: object) -> str:
    """The column that the user means, in whatever letter case they typed it."""
    alike = [column for column in columns if _plain(column) == _plain(name)]
    if name in columns or len(alike) == 1:
        return name if name in columns else alike[0]
    raise VwsprError(f"{source} has no column '{name}'. Its columns are {_listed(columns)}.")


def find_text_column(
    columns: Sequence[str], sample: Sequence[Row], source: object, header_is_sure: bool
) -> str:
    """The one column that plainly holds the reviews."""
    texts = {c: [row[c] for row in sample if isinstance(row.get(c), str)] for c in columns}
    prose = [column for column in columns if _is_prose(texts[column])]
    named = [c for c in columns if _plain(re.sub(r"_\d+$", "", c)) in _TEXT_NAMES]
    if len(named) > 1:
        named = [column for column in named if column in prose] or named
    # A column "review" that holds ids or ratings loses to the one that holds the prose.
    if len(named) == 1 and (not prose or any(map(_has_words, texts[named[0]]))):
        return named[0]
    # In a table with no header, the first review would be taken for a name, and lost.
    header_has_names = header_is_sure or (
        len(columns) > 1
        and all(re.fullmatch(r"\s*[^\W\d]+([ _.-]\w+){0,2}\s*", c) for c in columns)
        and not any(column in values for column, values in texts.items())
    )
    if len(prose) == 1 and len(named) < 2 and header_has_names:
        return prose[0]
    raise VwsprError(
        f"Cannot tell which column of {source} holds the reviews. Name it with --text-column, "
        f"or add a header row if there is none. The columns are {_listed(columns)}."
    )


def find_label_column(columns: Sequence[str]) -> str | None:
    by_name = {_plain(column): column for column in columns}
    return next((by_name[name] for name in _LABEL_NAMES if name in by_name), None)


def _has_words(text: str) -> bool:
    return bool(re.search(r"[^\W\d]{2}", text)) and not re.search(r"^\S*\d\S*$", text)


def _is_prose(texts: Sequence[str]) -> bool:
    lengths = [len(text.split()) for text in texts if text.strip()]
    return bool(lengths) and sum(lengths) >= _PROSE_WORDS * len(lengths)


def _plain(name: object) -> str:
    return re.sub(r"[\s_.\-\ufeff]", "", str(name)).casefold()


def _listed(columns: Sequence[str]) -> str:
    shown = ", ".join(repr(column[:40]) for column in columns[:30])
    return shown + (f" and {len(columns) - 30} more" if len(columns) > 30 else "")
