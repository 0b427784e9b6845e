"""The four dependency rules of Zeng & Song (2021, Table 3), in spaCy's English labels."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict

from spacy.tokens import Doc, Token

from ..errors import VwsprError
from ..lang import get_language
from ..lang.en import LANGUAGE, PARSER
from ..lang.language import Language
from ..lang.spelling import split_words
from .negation import is_negated, is_negator, negated_copula, shares_negation
from .other_grammars import LABELS, Grammar

RULES = ("modifier", "predicate", "liking_verb", "sense_verb")
LIKING_VERBS, SENSE_VERBS = LANGUAGE.liking_verbs, LANGUAGE.sense_verbs

_IRREGULAR_PAST = {"feel": "felt", "smell": "smelt"}
# Adjectives that the tagger takes for passive verbs: "you will not be disappointed".
_FEELINGS = frozenset(
    "amazed annoyed appalled bored confused delighted disappointed disgusted dissatisfied "
    "excited frustrated impressed irritated offended pleased satisfied shocked surprised "
    "thrilled underwhelmed".split()
)
_SUBJECTS = ("nsubj", "nsubjpass")


class Opinion(TypedDict):
    word: str
    index: int
    target: str | None
    negated: bool
    rule: str
    polarity: float | None


@dataclass(frozen=True)
class Rules:
    """The extractor's settings. Calling it finds the opinions in a parsed Doc."""

    rules: tuple[str, ...] = RULES
    liking_verbs: tuple[str, ...] = LIKING_VERBS
    sense_verbs: tuple[str, ...] = SENSE_VERBS
    negation: bool = True
    conjuncts: bool = True
    # Its code. By default, each Doc's own.
    language: str = ""

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.rules) - set(RULES)):
            raise VwsprError(f"Unknown opinion rules {unknown}. Choose from {list(RULES)}.")

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> Rules:
        """From JSON, which has lists in place of tuples."""
        values: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in settings.items()}
        return cls(**values)

    def __call__(self, doc: Doc) -> list[Opinion]:
        language = get_language(self.language or doc.lang_ or "en")
        if len(doc) and not doc.has_annotation("DEP"):
            raise VwsprError(
                "Opinion words need a dependency parse, and this Doc has none. Use a pipeline "
                f"with a tagger and a parser, such as {language.parser or PARSER}, and leave them "
                "enabled."
            )
        if language.code != "xx" and language.grammar in LABELS:
            return self._in_other_grammar(doc, language)
        found: dict[int, Opinion] = {}
        for token in doc:
            opinion = self._conjoined(token, found) or self._matched(token)
            if opinion:
                found[token.i] = opinion
        return list(found.values())

    def _in_other_grammar(self, doc: Doc, language: Language) -> list[Opinion]:
        liking = language.liking_verbs if self.liking_verbs == LIKING_VERBS else self.liking_verbs
        sense = language.sense_verbs if self.sense_verbs == SENSE_VERBS else self.sense_verbs
        grammar, found = Grammar(language, liking, sense), dict[int, Opinion]()
        for token in doc:
            first = grammar.first_conjunct(token) if self.conjuncts else None
            is_shared = False
            if first is not None and (shared := found.get(first.i)):
                rule, target = shared["rule"], shared["target"]
                is_shared = shared["negated"] and grammar.shares_negation(first, token)
            elif (match := grammar.match(token)) and match[0] in self.rules:
                rule, target = match[0], None if match[1] is None else _word(match[1])
            else:
                continue
            if (word := _word(token)) and not grammar.is_negator(token):
                negated = self.negation and (is_shared or grammar.is_negated(token))
                found[token.i] = Opinion(
                    word=word,
                    index=token.i,
                    target=target,
                    negated=negated,
                    rule=rule,
                    polarity=None,
                )
        return list(found.values())

    @cached_property
    def _liking_forms(self) -> frozenset[str]:
        return _inflect(self.liking_verbs)

    @cached_property
    def _sense_forms(self) -> frozenset[str]:
        return _inflect(self.sense_verbs)

    def _matched(self, token: Token) -> Opinion | None:
        match = self._match(token)
        if match is None or match[0] not in self.rules:
            return None
        rule, target = match
        return self._opinion(token, _word(target) if target is not None else None, rule)

    def _match(self, token: Token) -> tuple[str, Token | None] | None:
        """The rule that `token` satisfies as an opinion word, and its target."""
        dep = token.dep_
        if dep == "amod":
            return "modifier", token.head
        if token.lower_ in self._liking_forms or token.lemma_ in self.liking_verbs:
            # After "didn’t", the parser takes "like" for a preposition.
            follows_do_not = token.i > 1 and token.nbor(-2).lower_ in ("do", "does", "did")
            follows_do_not = follows_do_not and is_negator(token.nbor(-1))
            target = _child(token, ("dobj", "pobj") if follows_do_not else ("dobj",))
            return ("liking_verb", target) if target is not None else None
        if token.lower_ == "stars" and token.i and is_negator(token.nbor(-1)):
            return "modifier", None  # "zero stars" is a verdict, though it has no adjective.
        if dep != "acomp" and not _is_adjective(token):
            return None
        head = token.head
        if dep in ("acomp", "oprd", "advmod", "xcomp") and (
            head.lower_ in self._sense_forms or head.lemma_ in self.sense_verbs
        ):
            return "sense_verb", _subject(head)
        if (subject := _child(token, _SUBJECTS)) is not None:
            return "predicate", subject
        if dep in ("acomp", "attr", "oprd"):
            return "predicate", _child(head, ("dobj",)) or _subject(head)
        if (copula := negated_copula(token)) is not None:
            return "predicate", _subject(copula) or (copula.nbor(-1) if copula.i else None)
        # Reviews drop the verb or the noun: "Very tasty!"
        return ("predicate", None) if dep in ("ROOT", "conj") else None

    def _conjoined(self, token: Token, found: dict[int, Opinion]) -> Opinion | None:
        if not self.conjuncts or token.dep_ != "conj" or token.head.i not in found:
            return None
        first = found[token.head.i]
        is_participle = token.tag_ in ("VBN", "VBG") and not token.n_rights
        if first["rule"] == "liking_verb" or not (_is_adjective(token) or is_participle):
            return None
        if _child(token, _SUBJECTS) is not None:
            return None
        opinion = self._opinion(token, first["target"], first["rule"])
        if opinion and first["negated"] and shares_negation(token.head, token):
            opinion["negated"] = True
        return opinion

    def _opinion(self, token: Token, target: str | None, rule: str) -> Opinion | None:
        word = _word(token)
        if word is None or is_negator(token):
            return None
        negated = self.negation and is_negated(token)
        return Opinion(
            word=word, index=token.i, target=target, negated=negated, rule=rule, polarity=None
        )


def _inflect(verbs: Iterable[str]) -> frozenset[str]:
    """Regular verb forms, so that the rules work without a lemmatizer."""
    forms = set()
    for verb in map(str.lower, verbs):
        stem = verb.removesuffix("e")
        forms |= {verb, verb + "s", stem + "ed", stem + "ing", _IRREGULAR_PAST.get(verb, verb)}
    return frozenset(forms)


def _word(token: Token) -> str | None:
    """The token's word, without the markup that the tokenizer leaves glued to it."""
    if token.is_alpha and token.lower_ != "br":
        return token.lower_
    text = token.text.partition("<")[0].rpartition(">")[2]
    words = [word for word in split_words(text) if word.isalpha() and word != "br"]
    return words[0] if words else None


def _is_adjective(token: Token) -> bool:
    if token.tag_ == "VBN":
        return token.lower_ in _FEELINGS
    return token.tag_.startswith(("JJ", "AFX")) or token.pos_ == "ADJ"


def _child(token: Token, deps: tuple[str, ...]) -> Token | None:
    return next((child for child in token.children if child.dep_ in deps), None)


def _subject(verb: Token) -> Token | None:
    subject = _child(verb, _SUBJECTS)
    if subject is None and verb.dep_ in ("conj", "xcomp"):
        return _child(verb.head, _SUBJECTS)
    if verb.dep_ == "relcl" and (subject is None or subject.tag_ in ("WDT", "WP")):
        return verb.head
    return subject
