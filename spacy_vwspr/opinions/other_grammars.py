"""The four rules and negation in the labels of Universal Dependencies, and of German's TIGER."""

from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Token

from ..lang.accents import fold
from ..lang.language import Language

type Match = tuple[str, Token | None]

# Bounds each walk, so that a run of one word costs linear time.
_REACH = 8


@dataclass(frozen=True)
class Labels:
    """complements: What an adjective is to its verb.
    raising: What a word is to one whose negation reaches it too.
    """

    modifiers: tuple[str, ...]
    subjects: tuple[str, ...]
    objects: tuple[str, ...]
    complements: tuple[str, ...]
    conjuncts: tuple[str, ...]
    raising: tuple[str, ...]


LABELS = frozendict(
    ud=Labels(
        modifiers=("amod",),
        subjects=("nsubj", "nsubj:pass"),
        objects=("obj", "obl", "obl:arg"),
        complements=("xcomp", "ccomp", "advmod", "obj"),
        conjuncts=("conj",),
        raising=("amod", "obj", "xcomp", "advmod"),
    ),
    tiger=Labels(
        modifiers=("nk",),
        subjects=("sb",),
        objects=("oa",),
        complements=("pd", "mo", "oc"),
        conjuncts=("cj",),
        raising=("nk", "oa", "pd", "mo", "oc"),
    ),
)


class Grammar:
    """liking_verbs, sense_verbs: How their forms begin."""

    def __init__(
        self, language: Language, liking_verbs: tuple[str, ...], sense_verbs: tuple[str, ...]
    ) -> None:
        self.labels = LABELS[language.grammar]
        self._liking, self._sense, self._negators, self._cancellers, self._contrasts = (
            tuple(fold(word.lower()) for word in words)
            for words in (
                liking_verbs,
                sense_verbs,
                language.negators,
                language.cancellers,
                language.contrasts,
            )
        )

    def match(self, token: Token) -> Match | None:
        """The rule that `token` satisfies as an opinion word, and its target."""
        labels, head = self.labels, token.head
        if _is_verb(token, self._liking):
            # Of "gustar" and "gefallen", the subject is what pleases.
            things = [
                child for child in token.children if child.dep_ in labels.objects + labels.subjects
            ]
            nouns = [thing for thing in things if thing.pos_ != "PRON"]
            objects = [thing for thing in nouns or things if thing.dep_ in labels.objects]
            return ("liking_verb", (objects or nouns)[0]) if objects or nouns else None
        if not self.is_adjective(token):
            return None
        if token.dep_ in labels.modifiers:
            return "modifier", head
        if token.dep_ in labels.complements and _is_verb(head, self._sense):
            return "sense_verb", self._subject(head)
        if (subject := self._subject(token)) is not None:
            return "predicate", subject
        if token.dep_ in ("pd", "xcomp"):
            return "predicate", self._subject(head)
        if (first := self.first_conjunct(token)) is not None:
            return "predicate", self._subject(first)
        # Reviews drop the verb or the noun.
        return ("predicate", None) if token.dep_ == "ROOT" else None

    def is_adjective(self, token: Token) -> bool:
        return token.pos_ == "ADJ" or token.tag_.startswith("ADJ")

    def first_conjunct(self, token: Token) -> Token | None:
        """In TIGER, the conjunction stands between the two."""
        if token.dep_ not in self.labels.conjuncts or not self.is_adjective(token):
            return None
        if any(child.dep_ in self.labels.subjects for child in token.children):
            return None
        return token.head.head if token.head.dep_ == "cd" else token.head

    def is_negator(self, token: Token) -> bool:
        following = fold(token.doc[token.i + 1 : token.i + 2].text.lower())
        return fold(token.text.lower()) in self._negators and following not in self._cancellers

    def is_negated(self, word: Token) -> bool:
        """By a negator on the word, or on the noun or verb that it belongs to, in its clause."""
        near = word.doc[max(0, word.i - _REACH) : word.i + _REACH]
        heads = [*self._governors(word)]
        return any(
            token.head in heads and self.is_negator(token) and self.shares_negation(token, word)
            for token in near
            # A verb's negator may follow it: "mag ich nicht", "n'aime pas".
            if token.i < word.i or not self.is_adjective(word)
        )

    def shares_negation(self, first: Token, second: Token) -> bool:
        between = first.doc[min(first.i, second.i) + 1 : max(first.i, second.i)]
        return not any(fold(token.text.lower()) in self._contrasts for token in between)

    def _governors(self, word: Token) -> Iterator[Token]:
        yield word
        for _ in range(2):
            if word.dep_ in self.labels.raising:
                yield (word := word.head)

    def _subject(self, word: Token) -> Token | None:
        subject = next(
            (child for child in word.children if child.dep_ in self.labels.subjects), None
        )
        # A participle's subject hangs on its auxiliary.
        if subject is None and word.dep_ == "oc":
            return next((c for c in word.head.children if c.dep_ in self.labels.subjects), None)
        return subject


def _is_verb(token: Token, beginnings: tuple[str, ...]) -> bool:
    is_verb = token.pos_ in ("VERB", "AUX") or token.tag_.startswith("V")
    return is_verb and any(
        fold(x.lower()).startswith(beginnings) for x in (token.text, token.lemma_)
    )
