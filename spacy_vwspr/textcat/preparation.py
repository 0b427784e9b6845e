"""What is done to a text before any encoder reads it."""

from collections.abc import Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from ..features.accent_memory import with_usual_accents
from ..features.boilerplate import Boilerplate
from ..features.splitting import Splitter


def changes_texts(cfg: Mapping[str, Any]) -> bool:
    return cfg["boilerplate"] is not None or cfg["accents"] is not None


def prepared(texts: Sequence[str], cfg: Mapping[str, Any]) -> list[str]:
    """Without what a topic model leaves unread, and spelt as the model's corpus was."""
    if cfg["boilerplate"] is not None:
        words = Splitter(denoises=True, negates=False, languages=tuple(cfg["languages"]))
        texts = [*map(Boilerplate(cfg["boilerplate"], words).strip, texts)]
    if cfg["accents"] is not None:
        texts = [with_usual_accents(text, cfg["accents"]) for text in texts]
    return list(texts)


def prepared_docs(cfg: Mapping[str, Any], docs: list[Doc]) -> list[Doc]:
    """Each is one token, since the encoders go by a Doc's text."""
    texts = prepared([doc.text for doc in docs], cfg)
    return [Doc(docs[0].vocab, [text], [False]) if text else Doc(docs[0].vocab) for text in texts]
