"""Raw review text to clean text, and clean text to words."""

import html
import re
import unicodedata

from .en import BARE_CONTRACTIONS, CONTRACTIONS

_APOSTROPHES = re.compile("[’‘´ʼ′＇]")
# Only real tag names, so that "<3" and "price <terrible>" stay text.
_TAG_START = r"</?(?:br|p|div|span|a|b|i|u|em|strong|ul|ol|li|h[1-6r]|font|img|blockquote)"
_TAG = re.compile(rf"{_TAG_START}(?:\s+[\w-]+=[^<>]{{0,500}})?\s{{0,5}}/?>|<br\b", re.IGNORECASE)
_ESCAPED_SPACE = re.compile(r"\\\\?[nrt]")
# What is left of UTF-8 that was once read as Windows-1252: a lost character, or an apostrophe.
_LOST = re.compile("(?:ï¿½?|\ufffd)+ï?")
_GARBLED_APOSTROPHE = "â€™"
# Soft hyphens, zero-width characters, emoji presentation marks and skin tones.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufe0e\ufe0f\ufeff\U0001f3fb-\U0001f3ff]")
# Letters and digits, an emoticon, telling punctuation, or one symbol such as an emoji.
_WORD = re.compile(r"[^\W_]+|[:;]-?[()]|<3|[.,!?;:$*]|[^\w\s\x00-~\u2010-\u2027\ud800-\udfff]")

# Some exports blank all punctuation, which leaves "didn t".
_SPLIT_CONTRACTION = re.compile(r"n t\b")
_BARE_FORMS = frozenset(BARE_CONTRACTIONS)
_CONTRACTION_STEMS = frozenset(form[:-1] for form in _BARE_FORMS if form.endswith("nt"))


def clean(text: str) -> str:
    """Undo what exports and keyboards do to a review: markup, escapes, odd apostrophes."""
    text = _TAG.sub(" ", html.unescape(text)).replace("`", "'")
    text = _SPLIT_CONTRACTION.sub(_rejoin, text)
    if "\\" in text:
        text = _ESCAPED_SPACE.sub(" ", text).replace('\\"', '"').replace("\\'", "'")
    if text.isascii():
        return text
    text = _LOST.sub(" ", text.replace(_GARBLED_APOSTROPHE, "'"))
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", _APOSTROPHES.sub("'", text)))


def _rejoin(match: re.Match[str]) -> str:
    stem = match.string[max(0, match.start() - 8) : match.start() + 1].split()[-1].lower()
    return "n't" if stem in _CONTRACTION_STEMS else match[0]


def split_words(text: str) -> list[str]:
    """Lower-cased words, the same however the text was typed or tokenised."""
    return split_clean(clean(text))


def split_clean(text: str, *, is_english: bool = True) -> list[str]:
    """In French, "dont" is a word."""
    text = text.lower()
    if "n't" in text:
        for short, spelt_out in CONTRACTIONS:
            text = text.replace(short, spelt_out)
    words: list[str] = _WORD.findall(text)
    if not is_english or _BARE_FORMS.isdisjoint(words):
        return words
    return [part for word in words for part in BARE_CONTRACTIONS.get(word, (word,))]
