"""`doc._.aspects`, which is read from notes on the Doc and so survives every serialiser."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from spacy.tokens import Doc

from ..opinions.notes import read_notes, write_notes

SPANS = "aspects"
_NOTES = "vwspr_aspects"
# spaCy keeps each distinct note for good, so there must be few.
_DECIMALS = 4

type Sides = Mapping[str, Mapping[str, float]]


def set_aspects(doc: Doc, aspects: Sides) -> None:
    notes = (
        (f"{aspect}\n{label}", f"{score:.{_DECIMALS}f}")
        for aspect, scores in aspects.items()
        for label, score in scores.items()
    )
    write_notes(doc, _NOTES, notes)


def get_aspects(doc: Doc) -> Sides | None:
    """None if no pipe has looked for any. A Doc joined from several has their means."""
    if (notes := read_notes(doc, _NOTES)) is None:
        return None
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, score in notes:
        aspect, _, label = name.rpartition("\n")
        found[aspect][label].append(float(score))
    return {name: {x: fmean(own) for x, own in scores.items()} for name, scores in found.items()}


if not Doc.has_extension("aspects"):
    Doc.set_extension("aspects", getter=get_aspects)
