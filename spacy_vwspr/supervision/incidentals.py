"""Finding what goes with a corpus's texts without being what they are about."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ..features.boilerplate import Boilerplate
from ..lang.spelling import clean
from ..util.tuning import TUNING
from .keywords import Keywords
from .knowledge import Knowledge

type Run = tuple[str, ...]

_SAMPLE, _MIN_TEXTS, _LONGEST_RUN, _SHOWN = 10_000, 8, 80, 6
_CAPITALISED = re.compile(r"(?P<tag>#\w+)|(?<![\w@])[A-Z]\w+(?: [A-Z]\w+){0,2}")

logger = logging.getLogger(__name__)


def find_boilerplate(texts: Sequence[str], keywords: Keywords, knowledge: Knowledge) -> Boilerplate:
    texts = [*dict.fromkeys(texts[:: 1 + len(texts) // _SAMPLE])]
    split = [tuple(knowledge.words(text)) for text in texts]
    least = max(_MIN_TEXTS, TUNING.incidental_share * len(texts))
    phrases = [knowledge.words(phrase) for phrase in keywords.named_phrases]
    meanings = knowledge.meanings([*map(knowledge.words.content, split)], [*chain(*phrases)])
    centres, spared = np.stack([*map(meanings.of, phrases)]), {*chain(*phrases)}

    def is_topical(run: Run) -> bool:
        # The company that a name keeps is just what must not count.
        likeness = (
            centres @ meanings.of([word for word in run if not meanings.is_guessed(word)])
        ).max()
        return bool(likeness > TUNING.topical_likeness) or not spared.isdisjoint(run)

    found = Counter(
        {run: n for run, n in _names(texts, split, knowledge, least) if not is_topical(run)}
    )
    for step in (1, -1):
        for run, count, is_whole in _openings([words[::step] for words in split], least):
            # "Delivery:" is a heading and "I want to cancel" a request. A footer may hold any word.
            is_footer = len(run) > 3 and count >= TUNING.sure_boilerplate_share * len(texts)
            is_footer &= is_whole or (step < 0 and spared.isdisjoint(run))
            if is_footer or not is_topical(run):
                found[run[::step]] = count
    if found:
        shown = ", ".join(repr(" ".join(run)[:40]) for run, _ in found.most_common(_SHOWN))
        more = f" and {len(found) - _SHOWN} more" * (len(found) > _SHOWN)
        logger.info("Left unread, as names or boilerplate: %s%s. A keyword is read.", shown, more)
    return Boilerplate.of(found, knowledge.words)


def _openings(texts: list[Run], least: float) -> Iterator[tuple[Run, int, bool]]:
    """Whole sentences, or long runs, with which many otherwise different texts begin."""
    pending = [(0, [_from_first_word(text) for text in texts])]
    while pending:
        length, group = pending.pop()
        by_next: dict[str, list[Run]] = {}
        for text in group:
            by_next.setdefault(text[length] if length < len(text) else "", []).append(text)
        # Past the end of a sentence, a run goes on only if nearly all its texts do.
        is_ended = length and not group[0][length - 1].isalnum()
        needed = max(least, len(group) * (0.8 if is_ended else 0.2 if length > 2 else 0))
        longer = [own for word, own in by_next.items() if word and len(own) >= needed]
        longer = longer if length < _LONGEST_RUN else []
        pending += [(length + 1, own) for own in longer]
        if length and len(group) - sum(map(len, longer)) >= (
            0 if is_ended and not longer else least
        ):
            run = _from_first_word(group[0][:length][::-1])[::-1]
            is_common = len(group) >= TUNING.sure_boilerplate_share * len(texts)
            is_whole = is_ended and (is_common or group[0][length - 1] != ",")
            is_long = len(run) >= 4 and is_common
            # Where the rest of the texts repeats too, they are put together from stock sentences.
            rests = {text[length : length + 8] for text in group if len(text) > length + 2}
            if (is_whole or is_long) and len(rests) > TUNING.varied_share * len(group):
                yield run, len(group), bool(is_whole)


def _from_first_word(words: Run) -> Run:
    return words[next((i for i, word in enumerate(words) if word.isalnum()), len(words)) :]


def _names(
    texts: list[str], split: list[Run], knowledge: Knowledge, least: float
) -> Iterator[tuple[Run, int]]:
    """Common hashtags, and words that are mostly capitalised."""
    marked, inside = Counter[Run](), Counter[Run]()
    for text in map(clean, texts):
        runs = {
            tuple(knowledge.words(match[0])): bool(match["tag"])
            or (match.start() > 1 and text[match.start() - 2].isalnum())
            for match in _CAPITALISED.finditer(text)
            if match["tag"] or not knowledge.language.capitalises_nouns
        }
        runs |= {(word,): is_inside for run, is_inside in runs.items() for word in run}
        marked.update(runs.keys())
        inside.update(run for run, is_inside in runs.items() if is_inside)
    joined = [f" {' '.join(words)} " for words in split]
    for run, count in marked.items():
        if count < least or not run or not knowledge.language.stop_words.isdisjoint(run):
            continue
        # At the start of a sentence, a capital shows nothing of an everyday word.
        is_name = 4 * inside[run] > count or not all(map(knowledge.is_ordinary, run))
        needle = f" {' '.join(run)} "
        if is_name and count >= TUNING.capitalised_share * sum(needle in text for text in joined):
            yield run, count
