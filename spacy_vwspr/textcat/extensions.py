"""`doc._.expected_rating`, computed from `doc.cats` when it is read."""

from spacy.tokens import Doc

from ..opinions.notes import LABELS, read_notes, write_notes
from ..supervision.label_set import Kind, mean_rating, ratings_by_name


def note_topics(doc: Doc, labels: tuple[str, ...]) -> None:
    """For topics that are named like ratings, as "1", "2" and "3" are."""
    write_notes(doc, LABELS, ((label, Kind.TOPICS.value) for label in labels))


def get_expected_rating(doc: Doc) -> float | None:
    topics = dict(read_notes(doc, LABELS) or ())
    return mean_rating(ratings_by_name(x for x in doc.cats if x not in topics), doc.cats)


# Docs may be read back, or unpickled, in a process that never builds a pipeline.
if not Doc.has_extension("expected_rating"):
    Doc.set_extension("expected_rating", getter=get_expected_rating)
