"""`doc._.expected_rating`, computed from `doc.cats` when it is read."""

from spacy.tokens import Doc

from ..supervision.ordinal import expected_rating


def get_expected_rating(doc: Doc) -> float | None:
    return expected_rating(doc.cats)


# Docs may be read back, or unpickled, in a process that never builds a pipeline.
if not Doc.has_extension("expected_rating"):
    Doc.set_extension("expected_rating", getter=get_expected_rating)
