"""Telling a corpus that is plainly not English, which every part of the method assumes."""

from collections.abc import Sequence

import numpy as np

from ..errors import VwsprError
from ..lang.en import FUNCTION_WORDS
from ..lang.spelling import split_words
from ..supervision.starter import load_reader
from ..util.tuning import TUNING

_SAMPLE = 2000


def looks_foreign(texts: Sequence[str]) -> list[bool]:
    """Whether each text has next to none of English's function words, and many unknown ones."""
    split = [[word for word in split_words(text[:1000]) if word.isalpha()] for text in texts]
    known = load_reader().vocabulary.rows
    known_counts = (sum(word in known for word in text) for text in split)
    return [
        sum(map(len, text)) >= 8
        and sum(word in FUNCTION_WORDS for word in text) < TUNING.english_function_words * len(text)
        and count < (TUNING.known_in_short if len(text) < 8 else TUNING.known_in_long) * len(text)
        for text, count in zip(split, known_counts, strict=True)
    ]


def require_english(texts: Sequence[str], source: object) -> None:
    sample = [text for text in texts[:: max(1, len(texts) // _SAMPLE)] if text]
    foreign = looks_foreign(sample)
    if sum(foreign) > len(sample) / 2:
        example = " ".join(sample[foreign.index(True)].split())[:50]
        raise VwsprError(
            f"{np.mean(foreign):.0%} of the reviews in {source} are not in English, such as "
            f"{example!r}. Only English is supported: translate them, or check `text_column=`."
        )
