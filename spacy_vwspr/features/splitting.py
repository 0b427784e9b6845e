"""How a model cuts a text into words, and codes them. It is stored with the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ..lang import get_language
from ..lang.accents import fold
from ..lang.language import Language
from ..lang.noise import denoise
from ..lang.spelling import clean, split_clean
from .codes import CLAUSE_END, ENGLISH_KINDS, NEGATOR, Ints, word_codes


@dataclass(frozen=True)
class Splitter:
    """denoises: Whether links, handles and codes go, and signs are spelt out.
    negates: Whether a word after a negator is another feature. To a topic it is the same.
    languages: In any but English alone, accents make no difference.
    stem: If not 0, only so many letters of a word count, and its inflections fall together.
    """

    denoises: bool = False
    negates: bool = True
    languages: tuple[str, ...] = ("en",)
    stem: int = 0

    @property
    def language(self) -> Language:
        return get_language(*self.languages)

    @property
    def is_english(self) -> bool:
        return self.languages == ("en",)

    @property
    def has_starter(self) -> bool:
        """Whether its n-grams are those that the starter model has weights for."""
        return self.is_english and self.negates

    def __call__(self, text: str) -> list[str]:
        text = denoise(text) if self.denoises else clean(text)
        return split_clean(text, is_english=self.is_english)

    def codes(self, words: Sequence[str]) -> Ints:
        kinds = _kinds(self.languages) if self.negates else {}
        if self.is_english or not words:
            return word_codes(words, words, kinds)
        bare = fold("\0".join(words)).split("\0")
        return word_codes([word[: self.stem or None] for word in bare], bare, kinds)

    def content(self, words: Sequence[str]) -> list[str]:
        """Those that could say what a text is about."""
        empty = self.language.stop_words
        return [word for word in words if word.isalpha() and word not in empty]


@cache
def _kinds(languages: tuple[str, ...]) -> Mapping[str, int]:
    if languages == ("en",):
        return ENGLISH_KINDS
    own = get_language(*languages)
    kinds = dict.fromkeys(map(fold, (*".,!?;:", *own.contrasts, *own.cancellers)), CLAUSE_END)
    return kinds | dict.fromkeys(map(fold, own.negators + own.negation_openers), NEGATOR)


PLAIN, DENOISED = Splitter(), Splitter(denoises=True)
