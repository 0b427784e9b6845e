"""`doc._.opinions` and `doc._.opinion_words`, computed from the parse when they are read.

Getters survive DocBin, JSON, pickling and retokenising, where stored values are lost or go stale.
"""

import json
from dataclasses import asdict
from functools import lru_cache

from spacy.tokens import Doc

from .rules import Opinion, Rules

# A getter is global to the process, so a pipeline's own settings must travel on the Doc. They
# go in the name of an empty span group, which every serialiser keeps; `user_data` is dropped.
_SETTINGS_PREFIX = "vwspr_rules.v1:"


def set_rules(doc: Doc, rules: Rules) -> None:
    for key in _settings_keys(doc):
        del doc.spans[key]
    if rules != Rules():
        doc.spans[_SETTINGS_PREFIX + json.dumps(asdict(rules))] = []


def get_opinions(doc: Doc) -> list[Opinion]:
    keys = _settings_keys(doc)
    return _rules_from_json(keys[0].removeprefix(_SETTINGS_PREFIX) if keys else "{}")(doc)


def get_opinion_words(doc: Doc) -> list[str]:
    return [opinion["word"] for opinion in get_opinions(doc)]


def install_extensions() -> None:
    for name, getter in (("opinions", get_opinions), ("opinion_words", get_opinion_words)):
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter)


def _settings_keys(doc: Doc) -> list[str]:
    return [key for key in doc.spans if key.startswith(_SETTINGS_PREFIX)]


@lru_cache(maxsize=32)
def _rules_from_json(settings: str) -> Rules:
    values = json.loads(settings)
    for name, value in values.items():
        if isinstance(value, list):
            values[name] = tuple(value)
    return Rules(**values)
