"""Gold labels as people write them: in any letter case, or as star ratings."""

import re
from collections.abc import Sequence

from ..errors import VwsprError
from .columns import is_blank

_RATING = re.compile(
    r"(\d+(?:[.,]\d+)?)\s*(?:(?:/|out of|of)\s*(\d+)(?:[.,]0)?)?\s*(?:stars?|[★⭐*])?",
    re.IGNORECASE,
)
_MISSING = frozenset({"nan", "na", "n/a", "#n/a", "null", "none", "-"})
_SHORT_FORMS = {"pos": "positive", "neg": "negative", "neu": "neutral"}


def parse_rating(value: object) -> tuple[float, int | None] | None:
    """The number in 4, "4 stars", "8,5", "4/5" or "★★★★☆", and the top of its scale if stated."""
    text = str(value).strip().replace("\ufe0f", "")
    if re.fullmatch("[★⭐]+☆*", text):
        return len(text.rstrip("☆")), 5
    if (match := _RATING.fullmatch(text)) is None:
        return None
    return float(match[1].replace(",", ".")), int(match[2]) if match[2] else None


def resolve_gold(cells: Sequence[tuple[int, object]], labels: Sequence[str]) -> list[str | None]:
    """A model's label for each numbered cell: None if it is blank, or a middle rating that the
    model has no label for."""
    names = {label.casefold(): label for label in labels}
    names = {short: names[full] for short, full in _SHORT_FORMS.items() if full in names} | names
    rated = {rating[0]: label for label in labels if (rating := parse_rating(label))}
    resolved: dict[str, str | None] = {}
    ratings: dict[str, tuple[float, int | None]] = {}
    for number, cell in cells:
        text = str(cell)
        if is_blank(cell) or text in resolved or text in ratings:
            continue
        rating = parse_rating(cell)
        name = names.get(text.strip().casefold()) or (rating and rated.get(rating[0]))
        if name:
            resolved[text] = name
        elif text.strip().casefold() in _MISSING:
            resolved[text] = None
        elif rating and {"positive", "negative"} <= names.keys():
            ratings[text] = rating
        else:
            raise VwsprError(
                f"Row {number} has the label '{text[:40]}', but the model's labels are "
                f"{list(labels)}. Correct the row, or name another column with --label-column."
            )
    for text, polarity in _polarities(ratings).items():
        resolved[text] = names.get(polarity)
    return [None if is_blank(cell) else resolved[str(cell)] for _, cell in cells]


def _polarities(ratings: dict[str, tuple[float, int | None]]) -> dict[str, str]:
    """One or two stars of five are negative, and four or five positive."""
    bare = {value for text, (value, _) in ratings.items() if text.strip()[-1].isdigit()}
    highest = max((value for value, top in ratings.values() if top is None), default=5)
    if bare and bare <= {0, 1} and highest <= 1:
        return {text: "positive" if value else "negative" for text, (value, _) in ratings.items()}
    if (bare == {1, 2} and highest == 2) or highest > 10:
        raise VwsprError(
            f"The labels run up to {highest:g}, so they are not plainly stars out of 5 or 10. "
            "Write them as 'positive' and 'negative', or with their scale, as in '2/5'."
        )
    polarities = {}
    for text, (value, top) in ratings.items():
        share = value / (top or (5 if highest <= 5 else 10))
        polarities[text] = "positive" if share >= 0.7 else "negative" if share <= 0.4 else "neutral"
    return polarities
