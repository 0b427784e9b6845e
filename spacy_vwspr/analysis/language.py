"""The languages of a corpus, and of each of its rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from ..errors import VwsprError
from ..lang import TEACHABLE, UNSPLIT, bundled_codes, get_language
from ..lang.detection import detect
from ..lang.en import FUNCTION_WORDS
from ..lang.spelling import split_words
from ..supervision.starter import load_reader
from ..util.tuning import TUNING

_SAMPLE, _GLANCE_CHARS, _SHORT_CHARS = 1000, 400, 100
_FUNCTION_WORD = re.compile(rf"\b(?:{'|'.join(sorted(FUNCTION_WORDS))})\b")


@dataclass(frozen=True)
class Languages:
    """codes: Those that a good part of the corpus is in, the commonest first.
    shares: Of the rows whose language shows. Empty if the user named the languages.
    """

    codes: tuple[str, ...]
    shares: dict[str, float]

    @classmethod
    def find(
        cls, texts: Sequence[str], given: str | None, usual: Sequence[str] = ("en",)
    ) -> Languages:
        """usual: What the corpus is taken to be in, if too few of its rows show anything."""
        if given:
            return cls(_parsed(given), {})
        sample = texts[:: 1 + len(texts) // _SAMPLE]
        counts = Counter("en" if _is_plainly_english(text) else detect(text) for text in sample)
        found = Counter({code: count for code, count in counts.items() if code})
        if found.total() <= TUNING.min_telling_share * len(sample):
            return cls(tuple(usual), {usual[0]: 1.0})
        shares = {code: count / found.total() for code, count in found.most_common()}
        least = min(max(2, TUNING.min_language_share * found.total()), max(found.values()))
        return cls(tuple(code for code in shares if found[code] >= least), shares)

    def of(self, text: str) -> str:
        """A short or doubtful text is taken to be in the corpus's language."""
        if not self.shares and len(self.codes) == 1:
            return self.codes[0]
        if "en" in self.codes and _is_plainly_english(text):
            return "en"
        found = detect(text, self.codes)
        return found if found and (self.shares or found in self.codes) else self.codes[0]

    def to_train(self, source: object) -> tuple[str, ...]:
        """Where nearly all is English, the English models serve better than a multilingual one."""
        if self.shares.get("en", 0) >= TUNING.english_enough:
            return ("en",)
        known = tuple(code for code in self.codes if code in bundled_codes() or code in TEACHABLE)
        if refused := [
            code for code in self.codes[: 1 if self.shares else None] if code not in known
        ]:
            cause = (
                "its words need a tokenizer of their own"
                if refused[0] in UNSPLIT
                else "the teacher does not know it"
            )
            raise VwsprError(
                f"The language of {source}, {get_language(refused[0]).name}, is not supported: "
                f"{cause}. Translate the reviews, or if they are in another, give `lang=`."
            )
        return known

    def describe(self) -> str:
        if not self.shares:
            return f"Language: {get_language(*self.codes).name}, as given."
        if len(self.codes) == 1:
            return f"Language: {get_language(*self.codes).name}."
        each = (f"{get_language(code).name} {self.shares.get(code, 0):.0%}" for code in self.codes)
        return f"Languages: {', '.join(each)}."


def describe_foreign(counts: Counter[str]) -> str:
    return ", ".join(
        f"{count:,} in {get_language(code).name}" for code, count in counts.most_common(6)
    )


def _parsed(given: str) -> tuple[str, ...]:
    """From "fr", "pt-BR", "French" or "fr, es"."""
    names = {
        get_language(code).name.lower(): code for code in (*bundled_codes(), *TEACHABLE, *UNSPLIT)
    }
    codes = [names.get(x, re.split("[-_]", x)[0]) for x in re.findall(r"[\w-]+", given.lower())]
    if unknown := [code for code in codes or [given] if code not in names.values()]:
        raise VwsprError(
            f"The teacher knows no language {unknown[0]!r}. Give a code, as in `lang='fr'`, from: "
            f"{' '.join((*bundled_codes(), *TEACHABLE))}."
        )
    return tuple(dict.fromkeys(codes))


def _is_plainly_english(text: str) -> bool:
    """Far quicker than the library, which then need not even be loaded for most English corpora."""
    glance, needed = text[:_GLANCE_CHARS].lower(), 1 + (len(text) > _SHORT_CHARS)
    if len([*islice(_FUNCTION_WORD.finditer(glance), needed)]) == needed:
        return True
    words, known = [w for w in split_words(glance) if w.isalpha()], load_reader().vocabulary.rows
    common = sum(0 < known.get(word, 0) < TUNING.common_english_rows for word in words)
    return len(words) > 1 and common >= TUNING.common_english_share * len(words)
