"""The findings of `vwspr words` as a table, and as a keywords file."""

from pathlib import Path

import yaml

from ...corpus.table import NO_LOOKS
from ...corpus.writing import Layout, write_rows
from ...errors import VwsprError
from ...supervision.keywords import KEYWORDS_ADVICE
from ...util.files import write_text
from .findings import Findings

_COLUMNS = {
    "word": str,
    "group": str,
    "kind": str,
    "shared": float,
    "deviation": float,
    "total": float,
    "stability": float,
    "reviews": int,
    "mostly_after": str,
}
_KEYWORDS_A_SIDE = 15


def write_table(findings: Findings, path: Path) -> None:
    rows = (
        ({column: _shortened(getattr(effect, column)) for column in _COLUMNS}, NO_LOOKS)
        for effect in findings.effects
    )
    write_rows(rows, Layout({column: {kind} for column, kind in _COLUMNS.items()}), path)


def _shortened(value: object) -> object:
    return float(f"{value:.4g}") if isinstance(value, float) else value


def write_keywords(findings: Findings, path: Path) -> None:
    """The strongest stable shared words, but none that some group turns round."""
    turned = {effect.word for effect in findings.effects if effect.total * effect.shared < 0}
    usable = [
        effect
        for effect in findings.shared()
        if effect.word not in turned and not effect.word.isdigit() and not effect.mostly_after
    ]
    # A keyword must also be common enough to label some reviews.
    usable.sort(key=lambda effect: -abs(effect.size) * effect.reviews**0.25)
    by_label = {
        label: [effect.word for effect in usable if effect.size * sign > 0][:_KEYWORDS_A_SIDE]
        for label, sign in zip(findings.data.measure.sides, (1, -1), strict=True)
    }
    if empty := [label for label, words in by_label.items() if not words]:
        raise VwsprError(
            f"No shared word for '{empty[0]}' is stable, so {path} was not written. Lower "
            "`min_stability=`, or give more reviews."
        )
    advice = f"# Delete the words {KEYWORDS_ADVICE}\n"
    write_text(path, advice + yaml.safe_dump(by_label, allow_unicode=True, sort_keys=False))
