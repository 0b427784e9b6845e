"""What a cell holds: something, nothing, or a stand-in for nothing."""

import re

_STAND_INS = (
    r"n\W?a|nan|nat|nil|null|none|nothing|undefined|empty|blank|unknown|deleted|removed|x+|\\n"
    r"|not (applicable|available|provided|specified|given|rated)|nothing( else)? to (add|say)"
    r"|no (further )?(comments?|review|text|feedback|answer|response|content|data|rating)"
    r"( (provided|given|available|left))?"
    # Booking.com's and Google's words for a box that was left empty.
    r"|no (positive|negative)|there are no comments available for this review"
    r"|the user didn.t write a review,? and has left just a rating"
    # A spreadsheet's errors.
    r"|#(name|ref|value|num|div/0|error)"
)
_MARKS = r"[\s.,_?!*#/\\~'\"`+=|\[\]()<>…–—−-]"
_MISSING = re.compile(rf"{_MARKS}*({_STAND_INS})?{_MARKS}*", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"\s*[#+−-]?\.?\d[\d.,\s-]*([eE][+-]?\d+)?%?\s*")
_LONGEST_STAND_IN = 70


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_missing(cell: object) -> bool:
    """Whether a cell is blank, or says so: "N/A", "-", "No comment"."""
    text = "" if cell is None else str(cell).strip()
    return len(text) < _LONGEST_STAND_IN and bool(_MISSING.fullmatch(text))


def has_text(cell: object) -> bool:
    """Whether a cell could be a review. A bare number or a date is none, though an emoji is."""
    if not isinstance(cell, str):
        return False
    text = cell if len(cell) < _LONGEST_STAND_IN else cell.strip()
    return len(text) >= _LONGEST_STAND_IN or not (
        _MISSING.fullmatch(text) or _BARE_NUMBER.fullmatch(text)
    )


def is_figure(cell: object) -> bool:
    """Whether a cell is a number or a date, or starts as one, as "4 stars" does."""
    if isinstance(cell, str):
        return cell.lstrip(" +-−$€£")[:1].isdigit() and len(cell) < 40
    return cell is not None
