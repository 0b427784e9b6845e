"""Words without their accents, as people also type them. Saved models depend on these rules."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_LIGATURES = str.maketrans({"ß": "ss", "œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE"})


def fold(text: str) -> str:
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).translate(_LIGATURES)
