"""Which language a text is in, by py3langid."""

from collections.abc import Sequence
from functools import cache

lazy from py3langid.langid import MODEL_FILE, LanguageIdentifier

from . import TEACHABLE, UNSPLIT, bundled_codes
from .noise import denoise

_GLANCE_CHARS, _MIN_LETTERS, _MIN_WORDS = 400, 16, 4
# A text is in none of the expected languages if they have less than this chance together.
_DOUBT = 0.02
_CODES = {"no": "nb"}


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Given its many small languages too, it takes short texts for their near neighbours.
    known = {*bundled_codes(), *TEACHABLE, *UNSPLIT, *_CODES, *"am bn ka ta te tl sw".split()}
    identifier.set_languages(sorted(known.intersection(identifier.labels)))
    return identifier


def detect(text: str, expected: Sequence[str] = ()) -> str | None:
    """The likeliest of the `expected` languages, unless it is plainly another. None if in doubt."""
    text = denoise(text[:_GLANCE_CHARS])
    letters = [letter for letter in text if letter.isalpha()]
    # In another script, even a short text is telling.
    is_latin = 2 * sum(letter < "\u0370" for letter in letters) >= len(letters)
    if is_latin and (len(letters) < _MIN_LETTERS or len(text.split()) < _MIN_WORDS):
        return None
    chances = {_CODES.get(code, code): chance for code, chance in _identifier().rank(text)}
    own = {code: chances.get(code, 0) for code in expected}
    if sum(own.values()) > _DOUBT:
        return max(own, key=own.__getitem__)
    best = next(iter(chances))
    return best if chances[best] > 0.5 or not is_latin else None
