"""Whether an opinion word is negated, from the parse and the words just before it."""

from spacy.tokens import Token

from ..lang.en import NEGATION_CANCELLERS, NEGATORS
from ..lang.spelling import split_words

CONTRASTS = frozenset({"but", "yet", "though", "although", "just", "only", "rather"})
# "I don't think it is good" negates "good"; "I didn't know it was good" does not.
RAISING_VERBS = frozenset(
    {"think", "thought", "find", "found", "feel", "felt", "believe", "say", "call", "consider"}
)
_PREDICATES = frozenset({"acomp", "attr", "oprd", "advmod", "dobj", "xcomp"})
_COPULAS = frozenset({"is", "are", "was", "were", "am", "be", "been", "'s", "’s"})
_FILLERS = frozenset({"a", "an", "the", "that", "so", "too", "very", "as", "at", "all", "-"})
# Bounds each walk, so that a run of one word costs linear time.
_REACH = 6


def is_negator(token: Token) -> bool:
    """Judge by spelling, since the parser often mislabels a curly or upper-case "n’t"."""
    words = split_words(token.text)
    if token.norm_ not in NEGATORS and not (words and words[-1] in NEGATORS):
        return False
    following = token.doc[token.i + 1 : token.i + 2].text.lower()
    return following not in NEGATION_CANCELLERS


def _follows_negator(token: Token) -> bool:
    for i in range(token.i - 1, max(token.i - _REACH, -1), -1):
        before = token.doc[i]
        if is_negator(before):
            return True
        is_adverb = before.tag_.startswith("RB") and before.lower_ not in CONTRASTS
        if not (is_adverb or before.is_space or before.lower_ in _FILLERS):
            return False
    return False


def negated_copula(token: Token) -> Token | None:
    """The verb of "wasn’t tasty" or "is not cost effective", which the parser often derails."""
    start = token.i - 1
    if start > 0 and token.doc[start].tag_[:2] in ("RB", "NN") and not is_negator(token.doc[start]):
        start -= 1
    if start < 1:
        return None
    pair = token.doc[start - 1], token.doc[start]
    for verb, negator in (pair, pair[::-1]):
        if (
            verb.lower_ in _COPULAS
            and is_negator(negator)
            and token.nbor(-1).lower_ not in CONTRASTS
        ):
            return verb
    return None


def _negates(head: Token, word: Token) -> bool:
    """Whether a negator hangs on `head` and stands before `word`, in the same clause."""
    nearby = word.doc[max(min(head.i, word.i) - _REACH, word.i - 3 * _REACH, 0) : word.i]
    for token in reversed(nearby):
        if token.lower_ in CONTRASTS and token.i > head.i:
            return False
        if token.head == head and is_negator(token) and token.dep_ not in ("intj", "cc"):
            return not token.nbor().is_punct
    return False


def _is_superlative_idiom(word: Token, verb: Token) -> bool:
    """ "It couldn't be better" is praise."""
    is_comparative = word.tag_ in ("JJR", "RBR") or (word.i > 0 and word.nbor(-1).lower_ == "more")
    return is_comparative and any(child.tag_ == "MD" for child in verb.lefts)


def _is_negated_noun(noun: Token, word: Token) -> bool:
    """As in "never a dull moment", "without good light" and "not in good condition"."""
    if noun.dep_ == "pobj" and (noun.head.lower_ == "without" or _follows_negator(noun.head)):
        return True
    return _negates(noun, word)


def is_negated(word: Token) -> bool:
    """Whether `word` is negated in its own right, and not only through a conjunct."""
    if _is_superlative_idiom(word, word.head):
        return False
    if _follows_negator(word) or _negates(word, word) or negated_copula(word) is not None:
        return True
    governor = word
    if word.dep_ == "amod":
        governor = word.head
        if _is_negated_noun(governor, word):
            return True
    if governor.dep_ in _PREDICATES:
        governor = governor.head
        if _negates(governor, word):
            return True
    return (
        governor.dep_ in ("ccomp", "xcomp")
        and governor.head.lower_ in RAISING_VERBS
        and _negates(governor.head, word)
    )


def shares_negation(first: Token, conjunct: Token) -> bool:
    """Negation spreads over "friendly or helpful", but not over "cheap but good"."""
    between = first.doc[first.i + 1 : conjunct.i]
    return not any(token.lower_ in CONTRASTS for token in between)
