"""What a pipeline notes on a Doc for the getters, which are global to the process.

A note is a span with a name as its label and a value as its `kb_id`. Every serialiser keeps spans,
whereas most drop `user_data`, and `to_json` drops a group's `attrs`. It lies on the first token,
the only one whose index no retokenising moves.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from spacy.tokens import Doc, Span

RULES, POLARITIES, LABELS = "vwspr_rules", "vwspr_polarities", "vwspr_labels"
# In format 1, a group was empty, and its name ended in this and its notes as JSON.
_FORMAT_1 = ".v1:"

type Notes = Iterable[tuple[str, str]]


def write_notes(doc: Doc, group: str, notes: Notes) -> None:
    _migrate(doc)
    _write(doc, group, notes)


def read_notes(doc: Doc, group: str) -> list[tuple[str, str]] | None:
    """None if the group was never written. A Doc joined from several has the notes of each."""
    _migrate(doc)
    if group not in doc.spans:
        return None
    spans = list(doc.spans[group])
    notes = [(span.label_, span.kb_id_) for span in spans]
    # Retokenising updates no span, and spaCy cannot copy one whose characters are out of date.
    if spans and spans[0].end_char != len(doc[0]):
        _write(doc, group, notes)
    return notes


def as_notes(values: Mapping[str, Any]) -> Notes:
    """A list takes a note for each item, or one with no value if it is empty."""
    for name, value in values.items():
        items = (value or [""]) if isinstance(value, list | tuple) else [value]
        yield from ((name, str(item)) for item in items)


def _write(doc: Doc, group: str, notes: Notes) -> None:
    doc.spans[group] = [Span(doc, 0, 1, label=name, kb_id=value) for name, value in notes if doc]


def _migrate(doc: Doc) -> None:
    found: dict[str, dict[str, Any]] = {}
    for name in [name for name in doc.spans if _FORMAT_1 in name]:
        group, _, values = name.partition(_FORMAT_1)
        if group in (RULES, POLARITIES):
            found.setdefault(group, {}).update(json.loads(values))
            del doc.spans[name]
    for group, settings in found.items():
        _write(doc, group, as_notes(settings))
