"""What a text holds besides its words: links and codes, which go, and signs, which are spelt out.

Saved models depend on these rules.
"""

import re

from .en import OUT_OF, STARS
from .spelling import clean, split_clean

_LINE_BREAK = re.compile(r"[\n\r\u2028\u2029]|<(?i:br|/p|/li|/div)\s{0,5}/?>|\\\\?n")
_SENTENCE_ENDS = ".,!?;:"
_ADDRESS_MARKS = ("://", "www.", "@", ".com", ".org", ".net", ".ly/")
_ADDRESS = re.compile(
    r"(?:https?://|\bwww\.|(?<![\w.-])[\w.-]{1,99}\.(?:com|org|net|ly)(?:/|\b(?!\S\w)))"
    r"(?:\S*[\w/])?|(?<![\w.+-])[\w.+-]{0,64}@\w+(?:\.[a-z]+)*"
)
_CODE_MARK = re.compile(r"[0-9](?:[0-9]{4}|[0-9]*-[0-9]{4})|#[a-z-]{0,4}[0-9]{2}")
_CODE = re.compile(r"(?<![\w#-])[\w#-]+")
_FACES = frozendict(
    (face, emoji)
    for emoji, faces in {
        "🙂": ":) :-) :] =) =] ;) ;-) :o) :p :-p ;p ^^ ^_^ ^.^ (:",
        "😀": ":d :-d =d ;d :')",
        "🙁": ":( :-( :[ =( =[ :o( :c",
        "😢": ":'( ;( ;-( ;_;",
        "😕": ":/ :-/ =/ :\\ :-\\ :s :| :-| -_- -.-",
        "😠": ">:( >:-( >.< >_<",
        "❤": "<3",
        "💔": "</3",
    }.items()
    for face in faces.split()
)
_FACE = re.compile(rf"(?:{'|'.join(map(re.escape, sorted(_FACES, key=len)[::-1]))})(?!\w)")
_FRACTION = re.compile(r"(?<![\d/.])(\d\d?(?:\.\d)?) ?/ ?(5|10)(?![\d/])")
_STAR_ROW = re.compile("[★⭐][★⭐☆]*")
_DASH = re.compile(" --? |--+|[–—]")
# Most short texts hold nothing that a rule below could act on.
_ANY_NOISE = re.compile(r"""[^a-z0-9 ,.!?'"$%]|\d{5}|\.(?:[conl]|(?<=www\.))| t\b""")


def denoise(text: str) -> str:
    """Clean lower-case text. Each line ends a sentence, so that no negation reaches the next."""
    if not _ANY_NOISE.search(lowered := text.lower()) and text.isascii():
        return lowered.strip(" ,")
    lines = [line for part in _LINE_BREAK.split(text) if (line := _denoise_line(part))]
    ended = [line if line[-1] in _SENTENCE_ENDS else f"{line}." for line in lines[:-1]]
    return " ".join(ended + lines[-1:])


def split_denoised(text: str) -> list[str]:
    return split_clean(denoise(text))


def has_address(text: str) -> bool:
    return any(mark in text for mark in _ADDRESS_MARKS)


def _denoise_line(line: str) -> str:
    line = clean(line).lower()
    if has_address(line):
        line = _ADDRESS.sub(" ", line)
    if _CODE_MARK.search(line):
        line = _CODE.sub(lambda word: " " if _CODE_MARK.search(word[0]) else word[0], line)
    line = _FACE.sub(lambda face: f" {_FACES[face[0]]} ", line)
    if "/" in line:
        line = _FRACTION.sub(rf"\1 {OUT_OF} \2", line)
    if not line.isascii():
        line = _STAR_ROW.sub(lambda row: f" {len(row[0]) - row[0].count('☆')} {STARS} ", line)
    if "-" in line or not line.isascii():
        line = _DASH.sub(", ", line)
    return line.strip(" \t,")
