"""The names of columns, as people and exports spell them."""

import re
from collections.abc import Iterable, Sequence

from ..errors import VwsprError
from ..lang import words_elsewhere

TEXT_NAMES = words_elsewhere("review_columns") | frozenset(
    "text texts review reviews reviewtext reviewbody reviewcontent body content comment comments "
    "feedback message sentence tweet response".split()
)
# Enough to know most header rows by.
COMMON_NAMES = TEXT_NAMES | frozenset(
    "id reviewid date time timestamp name author reviewer title description summary tags label "
    "sentiment rating stars score overall pros cons".split()
)

_SPACING = re.compile(r"[\s_.\"\-\ufeff]")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")


def plain_name(name: object) -> str:
    return _SPACING.sub("", str(name)).casefold()


def name_words(name: str) -> frozenset[str]:
    """The same two words from "reviewText", "review_text" and "Review Text"."""
    return frozenset(word.casefold() for word in _WORD.findall(name))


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
    """The column that the user means, in any letter case, and with or without its parents."""
    if name in columns:
        return name
    alike = [column for column in columns if plain_name(column) == plain_name(name)] or [
        column for column in columns if f".{column}".casefold().endswith(f".{name}".casefold())
    ]
    if len(alike) == 1:
        return alike[0]
    raise VwsprError(f"{source} has no column {name!r}. Its columns are {listed(columns)}.")


def listed(names: Iterable[str], joint: str = ", ") -> str:
    names = list(names)
    shown = joint.join(repr(name[:60]) for name in names[:30])
    return shown + (f" and {len(names) - 30} more" if len(names) > 30 else "")
