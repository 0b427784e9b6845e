"""The groups of a fit, and the columns that cannot serve as groups."""

import logging
from collections import Counter
from collections.abc import Sequence

from ...corpus.groups import BLANK, OTHER, require_no_id, tidy_names
from ...errors import VwsprError

MIN_GROUP_REVIEWS = 20
MAX_GROUPS = 100

logger = logging.getLogger(__name__)


def read_groups(cells: Sequence[object], column: str, merge_small: bool) -> list[str | None]:
    """Each review's group. None marks the few blank or merged ones that cannot form a group."""
    names = [name or BLANK for name in tidy_names(cells)]
    sizes = Counter(name for name in names if name != BLANK)
    require_no_id(sizes, column)
    large = [name for name, size in sizes.most_common() if size >= MIN_GROUP_REVIEWS]
    small = [name for name, size in sizes.most_common() if size < MIN_GROUP_REVIEWS]
    merged = {*small, *large[MAX_GROUPS:]}
    groups = [OTHER if name in merged else name for name in names]
    usable = {name for name, size in Counter(groups).items() if size >= MIN_GROUP_REVIEWS}
    if len(usable) < 2:
        raise VwsprError(
            f"'{column}' does not hold two groups of {MIN_GROUP_REVIEWS} reviews or more: it has "
            f"{_listed(list(sizes), sizes) or 'no values'}. Choose another, or leave out `group=`."
        )
    if len(large) > MAX_GROUPS and not merge_small:
        raise VwsprError(
            f"'{column}' has {len(sizes):,} groups, and the limit is {MAX_GROUPS}. Choose a "
            "broader column, or add `merge_small=True` to join all but the largest."
        )
    if small and not merge_small:
        raise VwsprError(
            f"Too small to fit, with under {MIN_GROUP_REVIEWS} reviews in '{column}': "
            f"{_listed(small, sizes)}. Check the spelling, or add `merge_small=True` to join them."
        )
    if merged and OTHER in usable:
        logger.info("Joined as %s: %s.", OTHER, _listed(large[MAX_GROUPS:] + small, sizes))
    return [group if group in usable else None for group in groups]


def _listed(names: Sequence[str], sizes: Counter[str]) -> str:
    shown = ", ".join(f"{name[:40]!r} ({sizes[name]:,})" for name in names[:4])
    return shown + (f" and {len(names) - 4:,} more" if len(names) > 4 else "")
