"""`doc._.opinions` and `doc._.opinion_words`, computed from the parse when they are read.

Getters survive DocBin, JSON, pickling and retokenising, where stored values are lost or go stale.
"""

from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from spacy.tokens import Doc

from .notes import POLARITIES, RULES, as_notes, read_notes, write_notes
from .rules import Opinion, Rules

_DEFAULTS = asdict(Rules())


def set_rules(doc: Doc, rules: Rules) -> None:
    write_notes(doc, RULES, _notes_of(rules))


def has_rules(doc: Doc) -> bool:
    return read_notes(doc, RULES) is not None


def set_polarities(doc: Doc, polarities: Mapping[str, float]) -> None:
    write_notes(doc, POLARITIES, as_notes(polarities))


def get_opinions(doc: Doc) -> list[Opinion]:
    opinions = _rules_of(tuple(read_notes(doc, RULES) or ()))(doc)
    polarities = {word: float(value) for word, value in read_notes(doc, POLARITIES) or ()}
    for opinion in opinions:
        opinion["polarity"] = polarities.get(opinion["word"])
    return opinions


def get_opinion_words(doc: Doc) -> list[str]:
    return [opinion["word"] for opinion in get_opinions(doc)]


def phrase_of(opinion: Opinion) -> str:
    return f"not {opinion['word']}" if opinion["negated"] else opinion["word"]


def install_extensions() -> None:
    for name, getter in (("opinions", get_opinions), ("opinion_words", get_opinion_words)):
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter)


@lru_cache(maxsize=32)
def _notes_of(rules: Rules) -> list[tuple[str, str]]:
    return list(as_notes({k: value for k, value in asdict(rules).items() if value != _DEFAULTS[k]}))


@lru_cache(maxsize=32)
def _rules_of(notes: tuple[tuple[str, str], ...]) -> Rules:
    settings: dict[str, Any] = {}
    for name, value in dict.fromkeys(notes):
        if isinstance(_DEFAULTS[name], bool):
            settings[name] = value == "True"
        elif isinstance(_DEFAULTS[name], str):
            settings[name] = value
        else:
            settings[name] = settings.get(name, ()) + ((value,) if value else ())
    return Rules(**settings)
