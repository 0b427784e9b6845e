"""Texts made by rule from real sentences, for the forms that the teachers misread."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy_vwspr.lang.en import CLAUSE_ENDS, NEGATION_CANCELLERS, NEGATORS
from spacy_vwspr.lang.spelling import split_clean

from .frames import COMPARATIVES, PARAPHRASES, RULES
from .symbols import DISPLEASED, PLEASED
from .targets import Lesson
from .texts import framed

_SURE, _POLAR_WORD, _NO_OPINION = 3.0, 2.0, 0.3
_MIN_USES = 2
_CHOICE, _SLOT = re.compile(r"\[([^][]*)]"), re.compile(r"\{(\w+)}")
_COPULAR = re.compile(
    r"((?:the|my|our|this|their|these|your) (?:[a-z]+ )?([a-z]+)) (is|was|are|were) "
)
_HEDGES = NEGATORS | CLAUSE_ENDS | {"if", "would", "could", "wish", "used", "than", "too"}
# A word between one of these and the end of its phrase is taken for a predicate, or for a noun.
_BEFORE = {
    "a": set(
        "very so extremely pretty quite incredibly absolutely super is was are were too".split()
    ),
    "x": set("no any the my its their of with without constant severe".split()),
}
_AFTER = CLAUSE_ENDS | {"with", "at", "in", "of", "for", "to"}
_UNFIT = NEGATORS | NEGATION_CANCELLERS | {*COMPARATIVES[0], *COMPARATIVES[1], "less", "more"}
_VERBS = (
    "hate dislike regret despise loathe resent detest dread mind".split(),
    "love like enjoy recommend appreciate trust adore admire value".split(),
)
# Kept out of every frame, so that tests can show that the rules carry over to other words.
HELD_OUT = frozenset(
    (Path(__file__).parents[2] / "tests" / "held_out_words.txt").read_text("utf8").split()
)


class Parts:
    """What fills the frames. Where there are two lists, the first is of the negative side."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        by_text = {lesson.text: lesson.polarity for lesson in lessons if "word" in lesson.source}
        self.leanings = {
            word: min(polarity, other, key=abs) if polarity * other > 0 else 0
            for word, polarity in by_text.items()
            if (other := by_text.get(framed(word))) is not None and word not in HELD_OUT
        }
        self.subjects: list[tuple[str, ...]] = []
        self.statements: tuple[list[str], list[str]] = [], []
        self.facts: list[str] = []
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        for lesson in lessons:
            if lesson.source not in {"word", "framed word", "fragment"}:
                words = split_clean(lesson.text.rstrip(".!"))
                self._take(lesson, words)
                for before, word, after in zip(words, words[1:], [*words[2:], "."], strict=False):
                    for slot, triggers in _BEFORE.items():
                        if before in triggers and after in _AFTER:
                            uses[slot][word] += 1
        adverbs = Counter({f"{word}ly": 10**6 for word in uses["a"]})
        self.predicates = self._by_side(uses["a"] - adverbs, 1)
        self.nouns = self._by_side(uses["x"] - uses["a"] - uses["a"], _MIN_USES)

    def _take(self, lesson: Lesson, words: list[str]) -> None:
        if not 3 <= len(words) <= 12 or not HELD_OUT.isdisjoint(words):
            return
        text = " ".join(words)
        if (match := _COPULAR.match(text)) and not any(map(self.is_polar, match[1].split())):
            self.subjects.append(match.groups())
        if not CLAUSE_ENDS.isdisjoint(words) or lesson.source in {"clause", "post"}:
            return
        if lesson.opinion < _NO_OPINION and not any(map(self.is_polar, words)):
            self.facts.append(text)
        elif abs(lesson.polarity) > _SURE and _HEDGES.isdisjoint(words):
            self.statements[lesson.polarity > 0].append(text)

    def is_polar(self, word: str) -> bool:
        return abs(self.leanings.get(word, 0)) > _POLAR_WORD

    def _by_side(self, uses: Counter[str], least: int) -> tuple[list[str], list[str]]:
        """Commoner words are drawn more often, but not in proportion."""
        sides: tuple[list[str], list[str]] = [], []
        for word, count in sorted(uses.items()):
            if count >= least and self.is_polar(word) and word not in _UNFIT:
                sides[self.leanings[word] > 0].extend([word] * round(count**0.5))
        return sides

    def fill(self, frame: str, side: bool, rng: random.Random) -> str:
        while "[" in frame:
            frame = _CHOICE.sub(lambda choices: rng.choice(choices[1].split("|")), frame)
        subject, noun, verb = rng.choice(self.subjects)
        emoji = "".join((PLEASED if side else DISPLEASED).values())
        pools: dict[str, Sequence[str]] = {"s": [subject], "n": [noun], "be": [verb], "e": emoji}
        pools |= {"o": [subject, f"this {noun}", "it"], "N": self.facts}
        sided = self.predicates, self.statements, _VERBS, self.nouns, COMPARATIVES
        for (own, other), lists in zip(zip("aSvxc", "bTwyd", strict=True), sided, strict=True):
            pools |= {own: lists[side], other: lists[not side]}
        text = _SLOT.sub(lambda slot: rng.choice(pools[slot[1].rstrip("2")]), frame)
        return " ".join(text.split()) + rng.choice(["", ".", ".", "!"]) * (text[-1] != "?")


def make_pairs(lessons: Sequence[Lesson], count: int) -> Iterator[Lesson]:
    rng, parts = random.Random(0), Parts(lessons)
    total = sum(rule.share for rule in RULES.values())
    for name, rule in RULES.items():
        frames = [line.strip() for line in rule.frames.strip().splitlines()]
        labels = {True: rule.if_positive, False: rule.if_negative}
        sides = [(side, label) for side, label in labels.items() if label is not None]
        for _ in range(round(count * rule.share / total)):
            side, polarity = rng.choice(sides)
            text = parts.fill(rng.choice(frames), side, rng)
            if rng.random() < 0.1:
                text = rng.choice(
                    [f"{rng.choice(parts.facts)}. {text}", f"{text} {rng.choice(parts.facts)}."]
                )
            yield Lesson(name, text, polarity, 0.9 if polarity else 0.1)
    for lesson in lessons:
        if lesson.source in {"sentence", "clause"} and abs(lesson.polarity) > _POLAR_WORD:
            yield from _rewritten(lesson, parts, rng)


def _rewritten(lesson: Lesson, parts: Parts, rng: random.Random) -> Iterator[Lesson]:
    """A real sentence with a softer negator, or with "not" before its one polar word."""
    words = split_clean(lesson.text)
    text = f" {' '.join(words)} "
    if len(words) > 20 or not HELD_OUT.isdisjoint(words):
        return
    for phrase, others in PARAPHRASES.items():
        if phrase in text and not re.search(
            "never (been|seen|had|have)|not (wait|be|believe)", text
        ):
            softer = text.replace(phrase, f" {rng.choice(others.split('|'))} ", 1)
            yield Lesson("paraphrase", softer.strip(), lesson.polarity, lesson.opinion)
    polar = [word for word in words if parts.is_polar(word)]
    if (
        len(polar) == 1
        and parts.leanings[polar[0]] * lesson.polarity > 0
        and _HEDGES.isdisjoint(words[:-1])
    ):
        pattern = rf" (is|was|are|were|am) (?=(?:a |an |very |so |that )*{re.escape(polar[0])} )"
        denied, found = re.subn(pattern, r" \1 not ", text, count=1)
        rule = RULES["denial"]
        if found and (polarity := rule.if_positive if lesson.polarity > 0 else rule.if_negative):
            yield Lesson("denial", denied.strip(), polarity, 0.9)
