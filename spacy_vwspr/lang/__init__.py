"""What is particular to a language. To add one, add a module named by its code."""

import pkgutil
from functools import cache
from importlib import import_module

from .accents import fold
from .language import Language

# Those that the multilingual teacher was taught, and whose words stand between spaces.
TEACHABLE = frozendict(
    (pair[:2], pair[3:])
    for pair in """ar:Arabic bg:Bulgarian ca:Catalan cs:Czech da:Danish el:Greek et:Estonian
    fa:Persian fi:Finnish gu:Gujarati he:Hebrew hi:Hindi hr:Croatian hu:Hungarian hy:Armenian
    id:Indonesian lt:Lithuanian lv:Latvian mk:Macedonian mr:Marathi ms:Malay nb:Norwegian pl:Polish
    ro:Romanian ru:Russian sk:Slovak sl:Slovenian sq:Albanian sr:Serbian sv:Swedish tr:Turkish
    uk:Ukrainian ur:Urdu""".split()
)
# The teacher knows these too, but their tokenizers need libraries or dictionaries of their own.
UNSPLIT = frozendict(ja="Japanese", ko="Korean", th="Thai", vi="Vietnamese", zh="Chinese")


@cache
def bundled_codes() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(__path__) if len(module.name) == 2)


@cache
def get_language(code: str, *others: str) -> Language:
    if others:
        return get_language(code).joined(map(get_language, others))
    if code in bundled_codes():
        language: Language = import_module(f".{code}", __name__).LANGUAGE
        return language
    return Language(code, (TEACHABLE | UNSPLIT).get(code, code))


def words_elsewhere(*lists: str) -> frozenset[str]:
    """Those word lists of every language but English, with their accents and without."""
    others = (get_language(code) for code in bundled_codes() if code != "en")
    found = {word for language in others for name in lists for word in getattr(language, name)}
    return frozenset(found | set(map(fold, found)))
