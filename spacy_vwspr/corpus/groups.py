"""Groups as people type them."""

from collections import Counter
from collections.abc import Sequence

from ..errors import VwsprError
from ..lang.spelling import clean

BLANK, OTHER = "(blank)", "(other)"
_FEW = 20


def as_name(cell: object) -> str:
    # "NA" may be North America, so only a true NaN is blank.
    if cell is None or (str(cell) in ("nan", "<NA>", "NaT") and not isinstance(cell, str)):
        return ""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(str(cell).encode(errors="replace").decode().split())


def usual_spellings(names: Counter[str]) -> dict[str, str]:
    """One spelling, the commonest, for "Books", "books " and "BOOKS."."""
    usual: dict[str, str] = {}
    return {
        name: usual.setdefault(" ".join(clean(name).casefold().split()).rstrip(".,;") or name, name)
        for name, _ in names.most_common()
    }


def tidy_names(cells: Sequence[object]) -> list[str]:
    """Each cell in its usual spelling. A blank one gives ""."""
    names = [*map(as_name, cells)]
    spellings = usual_spellings(Counter(names))
    return [spellings[name] for name in names]


def require_no_id(sizes: Counter[str], column: str) -> None:
    if len(sizes) > max(_FEW, sizes.total() / 2):
        raise VwsprError(
            f"'{column}' has {len(sizes):,} different values in {sizes.total():,} reviews, so it "
            "looks like an id. Give `group=` a column of a few values, such as a category."
        )
