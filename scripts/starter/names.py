"""Which words are names or groups of people. The starter reads them all as one word."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

# Model-written. Nationalities and most faiths are found by their capitals.
_GROUPS = """
    black blacks white whites asian asians hispanic hispanics latino latina latinos latinas latinx
    caucasian african africans arab arabs biracial multiracial indigenous aboriginal native natives
    gypsy roma immigrant immigrants migrant migrants refugee refugees foreigner foreigners gay gays
    lesbian lesbians bisexual bisexuals homosexual homosexuals heterosexual heterosexuals straight
    queer asexual pansexual trans transgender transsexual cis cisgender nonbinary intersex lgbt
    lgbtq christian christians christianity muslim muslims islam islamic jew jews jewish judaism
    hindu hindus hinduism buddhist buddhists buddhism sikh sikhs catholic catholics protestant
    protestants mormon mormons atheist atheists atheism agnostic agnostics pagan taoist jain
    evangelical orthodox priest pastor rabbi imam monk nun church mosque synagogue temple bible
    quran koran torah autistic deaf elderly liberal liberals conservative conservatives democrat
    democrats republican republicans feminist feminists
""".split()
# Each is read as the first of its line.
_ALIKE = """
    a an
    he she
    his her him hers
    himself herself
    man woman guy lady gentleman
    men women guys ladies gentlemen
    boy girl
    boys girls
    male female
    husband wife
    boyfriend girlfriend
    father mother dad mom mum
    son daughter
    brother sister
    waiter waitress
    actor actress
"""
ALIASES = {
    other: first
    for first, *others in map(str.split, _ALIKE.strip().splitlines())
    for other in others
}

_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b")
_MIN_USES, _MAX_CAPITALISED, _COMMON, _PLAINLY_A_WORD = 3, 0.75, 12, 40
_ENDINGS = re.compile("(?:s|es|ed|d|ing|ly|er|est|ness)$")


class Sorted(NamedTuple):
    """doubles: Those of the ordinary words that are first names too."""

    ordinary: set[str]
    names: set[str]
    doubles: set[str]


def sort_words(cased: Iterable[str], counts: Counter[str], corpora: Path) -> Sorted:
    """A rare word that is in no dictionary is of neither kind, and will be read by its parts."""
    uses: Counter[str] = Counter()
    for text in cased:
        words = _MID_SENTENCE.findall(text)
        # Neither typed without capitals, nor a title.
        if 0 < sum(map(str.istitle, words)) < len(words) / 3:
            uses.update(words)
    dictionary = set((corpora / "words" / "en").read_text().split())
    lists = corpora.glob("names/*male.txt")
    first_names = {name for path in lists for name in path.read_text().lower().split()}

    def is_listed(word: str) -> bool:
        stem = _ENDINGS.sub("", word)
        stems = {stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y"} if stem != word else set()
        return word in dictionary or not dictionary.isdisjoint(stems)

    def is_name(word: str) -> bool:
        if word.isdigit():
            return len(word) > 2 and word != "100"
        capitalised, total = uses[word.title()], uses[word.title()] + uses[word]
        if is_listed(word) and uses[word] >= _PLAINLY_A_WORD:
            return False
        if word in first_names:
            return 2 * capitalised >= total
        least = _COMMON if is_listed(word) else 1
        return total >= least and capitalised > _MAX_CAPITALISED * total

    names = {word for word in [*counts, *first_names] if is_name(word)} | {*_GROUPS}
    ordinary = {
        word
        for word, count in counts.items()
        if count >= _COMMON or uses[word] >= _MIN_USES or is_listed(word) or not word.isalnum()
    }
    doubles = {name for name in first_names if 5 * uses[name.title()] > uses[name]}
    return Sorted(ordinary - names, names, doubles - names)
