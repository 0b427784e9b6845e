"""Which column holds the reviews, by what it holds as well as by its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import filterfalse, islice

from ..errors import VwsprError
from ..lang import words_elsewhere
from .cells import has_text, is_figure, is_missing
from .columns import Column
from .names import TEXT_NAMES, listed, name_words, plain_name


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_REVIEW = _words("review reviews tweet tweets verbatim testimonial opinion")
_REMARK = _words("comment comments feedback message sentence sentences") | words_elsewhere(
    "review_columns"
)
# These say no more than that there is text, so a parent's name decides.
_GENERIC = _words("text texts body content contents label value")
_REPLY = _words("reply replies replied")
_ANSWER = _words("response responses answer answers") | words_elsewhere("reply_columns")
_FIRM = _words(
    "owner developer dev management manager seller business host company merchant vendor agent "
    "staff admin internal moderator official"
)
_TITLE = _words(
    "title headline heading header subject summary preview snippet excerpt"
) | words_elsewhere("title_columns")
_ASIDE = _words("description desc about note notes details info translated translation")
_DETAIL = _words(
    "id url link date time timestamp name address email tags count language type source status "
    "location rating score words"
)
_THING = _words(
    "product item hotel place restaurant app movie book route cabin room category author reviewer "
    "user aircraft"
)
_REPLY_PHRASES = re.compile(
    r"\byour (\w+ )?(feedback|review|comments|stay|visit)\b|\bfor taking the time|^\W*dear \w"
    r"|\bwe('re|’re| are) (\w+ )?(sorry|glad|delighted|thrilled|pleased) (to hear|that you|you|for)"
    r"|\bwe (\w+ )?apologi[sz]e|\bplease (contact|email|call|reach out to) us|\bwelcom\w+ you\b",
    re.IGNORECASE,
)
_FUNCTION_WORDS = _words(
    "the a an and but or is was are were be it i we you they my our this that to of for with not "
    "no very too so in on at had have would will"
) | words_elsewhere("copulas", "negators", "joiners", "contrasts", "whole_marks", "part_marks")
_QUESTION = re.compile(r"\?\s*$|^\W*(what|why|how|tell|please|describe)\b", re.IGNORECASE)
# A list or an object written out, or an id.
_CODE = re.compile(r"\[['\"{]|\{\"|\S*\d\S*$")
_SAMPLE_TEXTS, _SAMPLE_CHARS = 40, 400
_PROSE_WORDS = 4
_TITLE_WORDS = 12
_MAX_NAME_WORDS = 4


class Role(IntEnum):
    """What a column seems to be. The higher, the likelier that it holds the reviews."""

    NEVER = 0
    TITLE = 1
    ASIDE = 2
    UNKNOWN = 3
    REVIEW = 4


@dataclass(frozen=True)
class Candidate:
    """is_free: Whether its cells were written one by one, unlike a category or an address."""

    column: Column
    role: Role
    texts: list[str]
    mean_words: float
    is_free: bool

    @classmethod
    def of(cls, column: Column) -> Candidate:
        filled = (cell[:_SAMPLE_CHARS] for cell in column.values if has_text(cell))
        texts = list(islice(filterfalse(_CODE.match, filled), _SAMPLE_TEXTS))
        words = [word for text in texts for word in text.lower().split()]
        is_reply = 2 * sum(bool(_REPLY_PHRASES.search(text)) for text in texts) > len(texts)
        is_varied = 2 * len(set(texts)) > len(texts)
        is_worded = 15 * sum(word in _FUNCTION_WORDS for word in words) > len(words)
        role = Role.NEVER if is_reply else _role_by_name(column)
        return cls(column, role, texts, len(words) / max(len(texts), 1), is_varied and is_worded)

    @property
    def is_prose(self) -> bool:
        return self.mean_words >= _PROSE_WORDS or (self.is_free and self.mean_words >= 2)

    @property
    def says_review(self) -> bool:
        return bool(name_words(self.column.name) & _REVIEW)


def find_text_column(columns: Sequence[Column], source: object, is_grid: bool) -> Candidate:
    """The one column that plainly holds the reviews."""
    everything = [Candidate.of(column) for column in columns]
    candidates = [
        each
        for each in everything
        if (each.role == Role.REVIEW and each.texts) or (each.role and each.is_prose)
    ]
    # Reviews that begin far down the file are still not the titles beside them.
    empty = [
        each
        for each in everything
        if each.role == Role.REVIEW and all(map(is_missing, each.column.values))
    ]
    if empty and all(each.role < Role.UNKNOWN for each in candidates):
        candidates = empty
    if not is_grid and len(everything) == 1:
        candidates = everything
    best = _likeliest(candidates or [each for each in everything if each.role == Role.REVIEW])
    if len(best) > 1:
        names = [each.column.name for each in best]
        raise VwsprError(
            f"In {source}, {listed(names, ' and ')} could each hold the reviews. Name one with "
            f"`text_column=`, or read them as one with `text_column={names[:3]!r}`."
        )
    if not best or (is_grid and best[0].role < Role.REVIEW and not _has_header(columns, best[0])):
        raise VwsprError(
            f"Cannot tell which column of {source} holds the reviews. Name it with "
            "`text_column=`, or add a header row if there is none. The columns are "
            f"{listed(column.name for column in columns)}."
        )
    return best[0]


def _likeliest(candidates: list[Candidate]) -> list[Candidate]:
    """One candidate, or those between which the evidence does not decide."""
    if any(each.is_free or each.role == Role.REVIEW for each in candidates):
        candidates = [each for each in candidates if each.is_free or each.role == Role.REVIEW]
    top = max((each.role for each in candidates), default=None)
    best = [each for each in candidates if each.role == top]
    best = [each for each in best if each.is_prose] or best
    # The comments under a review are not reviews, but the reviews under a place are.
    listed_reviews = [each for each in best if each.column.list_depth and each.says_review]
    best = listed_reviews or [each for each in best if not each.column.list_depth] or best
    best = list({tuple(each.texts): each for each in reversed(best)}.values())[::-1]
    if len(best) != 1 or not best[0].texts:
        return best
    [first] = best
    is_vague = not (first.says_review or name_words(first.column.name) & _GENERIC)
    return best + [
        other
        for other in candidates
        if other is not first
        and other.mean_words > 2 * first.mean_words
        and other.mean_words >= _PROSE_WORDS
        and (
            (not first.is_prose and (other.role >= Role.ASIDE or other.mean_words > _TITLE_WORDS))
            or (is_vague and other.role == Role.UNKNOWN)
        )
    ]


def _role_by_name(column: Column) -> Role:
    leaf = str(column.path[-1])
    if _QUESTION.search(leaf) or len(leaf.split()) > _MAX_NAME_WORDS:
        return Role.UNKNOWN
    # A table that was flattened keeps its parents in its names: "reviews.text".
    *parents, words = [name_words(key) for key in re.split(r"[./]", column.name)]
    parent = parents[-1] if parents else frozenset()
    near = words | parent
    if near & _REPLY or (near & _ANSWER and near & (_FIRM | _THING - {"user"})):
        return Role.NEVER
    if words & _FIRM and words & (_REMARK | _ASIDE):
        return Role.NEVER
    is_generic = words <= _GENERIC
    words = near if is_generic else words
    if words & _DETAIL or (words & _ANSWER and words & _REVIEW):
        return Role.NEVER
    if words & _TITLE:
        return Role.TITLE
    if words & _ANSWER or (words & _ASIDE and not near & _REVIEW) or "translated" in words:
        return Role.ASIDE
    if words & (_REVIEW | _REMARK) or plain_name(leaf) in TEXT_NAMES:
        return Role.REVIEW
    if words & _THING:
        return Role.ASIDE if words & _GENERIC else Role.NEVER
    return Role.REVIEW if words & (_GENERIC - {"label", "value"} | _ASIDE) else Role.UNKNOWN


def _has_header(columns: Sequence[Column], text: Candidate) -> bool:
    """In a table with no header, the first review would be taken for a name, and lost."""
    figures = [
        column for column in columns if 2 * sum(map(is_figure, column.values)) > len(column.values)
    ]
    if any(column.name in column.values for column in columns if column is not text.column):
        return False
    if any(is_figure(column.name) for column in figures):
        return False
    name = text.column.name.strip()
    is_short = len(columns) > 1 and re.fullmatch(r"[^\W\d]+\d*([ _.-]\w+){0,2}", name)
    return bool(figures or is_short or name.endswith("?") or text.role == Role.ASIDE)
