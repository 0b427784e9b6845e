"""What the package knows of a language. Each module of this folder named by a code holds one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

lazy from spacy.util import get_lang_class

from .accents import fold

MULTILINGUAL_TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"

type Words = tuple[str, ...]


def words(text: str) -> Words:
    """An underscore joins those of a phrase."""
    return tuple(word.replace("_", " ") for word in text.split())


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    teacher: str = MULTILINGUAL_TEACHER
    parser: str | None = None
    parser_licence: str = ""
    # The parser's labels: "clearnlp", "ud" or "tiger".
    grammar: str = "ud"
    # For five stars down to one. The ends are also the keywords of two and of three classes.
    keywords: tuple[Words, ...] = ()
    # The sentences in which the teacher reads a keyword.
    templates: Words = ("{}", "{}!")
    topic_templates: Words = ("{}",)
    aspect_templates: Words = ("{}",)

    negators: Words = ()
    # These negate only together with one of the above, as "ne" does.
    negation_openers: Words = ()
    # After a negator, these show that nothing is being denied: "not only", "no doubt".
    cancellers: Words = ()
    # A clause ends before a contrast. Before a joiner it ends only if the subject changes.
    contrasts: Words = ()
    joiners: Words = ()
    abbreviations: Words = ()
    # How the verbs of the third and fourth rules begin.
    liking_verbs: Words = ()
    sense_verbs: Words = ()
    # A keyword also matches with these endings. The first makes a plural.
    endings: Words = ("s",)
    capitalises_nouns: bool = False

    # Beside spaCy's stop words: what is left of elided ones. And those of its list that tell much.
    more_stop_words: Words = ()
    telling_words: Words = ()
    # Before a noun: what marks a part of the thing reviewed, and what marks the whole of it.
    part_marks: Words = ()
    whole_marks: Words = ()
    copulas: Words = ()
    # Nouns that stand for anything, or for the writer's own life, and so make no aspect.
    vague: Words = ()
    # What people judge in any trade, and name with verbs and adjectives as much as with nouns.
    themes: Mapping[str, Words] = frozendict()
    # In the name of a column that holds reviews, their titles, or the firm's replies.
    review_columns: Words = ()
    title_columns: Words = ()
    reply_columns: Words = ()
    # The codes of further languages, whose lists are joined to these.
    others: Words = field(default=(), repr=False)

    @property
    def codes(self) -> Words:
        return self.code, *self.others

    @property
    def is_english(self) -> bool:
        """And nothing else, so that the bundled English models serve."""
        return self.codes == ("en",)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        found = set(self.more_stop_words)
        for code in self.codes:
            found |= get_lang_class(code).Defaults.stop_words
        found -= set(self.telling_words)
        return frozenset(found | set(map(fold, found)))

    def joined(self, others: Iterable[Language]) -> Language:
        """For a corpus in several. A negator of one that is an article of another is left out."""
        each = [self, *others]
        lists: dict[str, Any] = {
            item.name: tuple(dict.fromkeys(w for own in each for w in getattr(own, item.name)))
            for item in fields(self)
            if item.type is Words and "templates" not in item.name
        }
        for name in ("negators", "negation_openers", "contrasts", "joiners"):
            lists[name] = tuple(
                w for w in lists[name] if w not in lists["part_marks"] + lists["whole_marks"]
            )
        lists["others"] = tuple(own.code for own in each[1:])
        stars = zip(*(own.keywords for own in each if own.keywords), strict=True)
        return replace(
            self,
            name=", ".join(own.name for own in each[:-1]) + f" and {each[-1].name}",
            teacher=MULTILINGUAL_TEACHER,
            parser=None,
            keywords=tuple(sum(lists, ()) for lists in stars),
            templates=Language.templates,
            capitalises_nouns=any(own.capitalises_nouns for own in each),
            **lists,
        )
