"""All that training decides and checks before its slow steps."""

import logging
import os
from dataclasses import dataclass, replace
from typing import Any

from ..corpus.reading import Corpus
from ..errors import VwsprError
from ..supervision.evidence import Reviews
from ..supervision.keywords import Keywords
from ..supervision.knowledge import Knowledge
from ..supervision.label_set import LabelSet
from ..supervision.teacher import Teacher
from ..util.tuning import TUNING
from . import DEFAULT_PRESET
from .languages import choose_parser, describe_parser, readable_texts
from .presets import INITIALIZE, Preset

MIN_REVIEWS = 2
_SHOWN_KEYWORDS = 4

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """settings: Those that differ from the preset's config.
    notes: What was decided, to be said once every check has passed.
    """

    reviews: Reviews
    preset: Preset
    teacher: Teacher | None
    parser: str | None
    settings: dict[str, Any]
    notes: list[str]

    def announce(self, corpus: Corpus) -> None:
        corpus.announce(self.notes[0])
        for note in self.notes[1:]:
            logger.info("%s", note)

    @property
    def parse_words(self) -> int:
        """Topics need no parse."""
        needs_parse = self.reviews.label_set.is_sentiment or self.preset.is_papers
        return self.preset.parse_words if needs_parse else 0


def make_plan(
    corpus: Corpus,
    *,
    keywords: Any,
    kind: str | None,
    lang: str | None,
    preset: str,
    teacher: str | None,
    parser: str | os.PathLike[str] | None,
    max_words: int | None,
) -> Plan:
    """teacher: A name, "none", or None for the preset's own."""
    recipe = Preset.named(preset)
    is_named = keywords is None or isinstance(keywords, str | os.PathLike)
    # A fault in the keywords shows before the corpus is read.
    given = Keywords.from_file(keywords) if is_named else Keywords.from_dict(keywords)
    texts = corpus.texts(recipe.train_words if max_words is None else max_words)
    language, texts, said = readable_texts(texts, lang, corpus)
    if len(texts) < MIN_REVIEWS:
        raise VwsprError(f"There is one review in {corpus}. Training needs more, best 300 or more.")
    given = Keywords.from_file(keywords, language) if is_named else given
    parser, notes = choose_parser(language, parser), [said]
    reader = recipe.teacher(teacher, None, language)
    knowledge = Knowledge.of(language.codes, reader)
    reviews = Reviews(texts, given, LabelSet.of(given, kind, knowledge), knowledge)
    # On a copy, so that the words behind the check are not held all through training.
    recipe.check_evidence(replace(reviews))
    settings: dict[str, Any] = {"components.vwspr_textcat.kind": kind or None}
    if reader and not language.is_english:
        settings |= {"nlp.lang": "xx" if language.others else language.code}
        settings |= {f"{INITIALIZE}.languages": list(language.codes)}
        notes += _choices(reviews, reader), describe_parser(language, parser)
        if preset == DEFAULT_PRESET and len(set(texts)) < TUNING.reviews_to_replace_teacher:
            recipe = Preset.named("accuracy")
            settings["components.vwspr_textcat.model.cascade"] = 1.0
            notes.append(
                f"With under {TUNING.reviews_to_replace_teacher:,} reviews, the teacher stays "
                "in the model and reads each new review. The model is larger, and far slower."
            )
    own = recipe.teacher_settings(teacher, language)
    settings |= {f"{INITIALIZE}.teacher.{name}": value for name, value in own.items()}
    return Plan(reviews, recipe, reader, parser, settings, notes)


def _choices(reviews: Reviews, teacher: Teacher) -> str:
    head = ", with a head that was taught in English" * reviews.label_set.is_sentiment
    own = [
        f"{label}: {', '.join(x[:_SHOWN_KEYWORDS])}"
        for label, x in reviews.keywords.by_label.items()
    ]
    return f"The teacher is {teacher.name}{head}. Keywords include {'; '.join(own[:5])}."
