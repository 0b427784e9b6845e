"""`doc._.opinions` and `doc._.opinion_words`, computed from the parse when they are read.

Getters survive DocBin, JSON, pickling and retokenising, where stored values are lost or go stale.
But a getter is global to the process, so what belongs to one pipeline (its rules, its words'
polarities) must travel on the Doc. It goes in the name of an empty span group, which every
serialiser keeps, whereas most drop `user_data`.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache

from spacy.tokens import Doc

from .rules import Opinion, Rules

_RULES = "vwspr_rules.v1:"
_POLARITIES = "vwspr_polarities.v1:"


def set_rules(doc: Doc, rules: Rules) -> None:
    _store(doc, _RULES, {} if rules == Rules() else asdict(rules))


def set_polarities(doc: Doc, polarities: Mapping[str, float]) -> None:
    _store(doc, _POLARITIES, polarities)


def get_opinions(doc: Doc) -> list[Opinion]:
    opinions = _rules_from_json(next(iter(_stored(doc, _RULES)), "{}"))(doc)
    # A Doc joined from several holds the polarities of each.
    polarities = dict(
        item for part in _stored(doc, _POLARITIES) for item in json.loads(part).items()
    )
    for opinion in opinions:
        opinion["polarity"] = polarities.get(opinion["word"])
    return opinions


def get_opinion_words(doc: Doc) -> list[str]:
    return [opinion["word"] for opinion in get_opinions(doc)]


def install_extensions() -> None:
    for name, getter in (("opinions", get_opinions), ("opinion_words", get_opinion_words)):
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter)


def _store(doc: Doc, prefix: str, values: Mapping[str, object]) -> None:
    for earlier in _stored(doc, prefix):
        del doc.spans[prefix + earlier]
    if values:
        doc.spans[prefix + json.dumps(values)] = []


def _stored(doc: Doc, prefix: str) -> list[str]:
    return [name.removeprefix(prefix) for name in doc.spans if name.startswith(prefix)]


@lru_cache(maxsize=32)
def _rules_from_json(settings: str) -> Rules:
    values = json.loads(settings)
    for name, value in values.items():
        if isinstance(value, list):
            values[name] = tuple(value)
    return Rules(**values)
