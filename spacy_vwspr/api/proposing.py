"""Aspects for reviews that have none yet."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..analysis.coverage import ASPECTS_ADVICE, AspectCoverage, as_yaml, find_coverage
from ..analysis.proposal import propose
from ..aspects import VwsprAspects
from ..aspects.learning import SAMPLE_WORDS, learn_detector
from ..corpus.reading import Corpus
from ..corpus.survey import EvenSample, survey
from ..errors import VwsprError
from ..lang import get_language
from ..supervision.keywords import Keywords
from ..supervision.knowledge import Knowledge
from ..supervision.teacher import Teacher
from ..util.files import require_text_output, write_text
from . import ASPECT_COUNT
from .languages import readable_texts
from .notes import job


def propose_aspects(
    reviews: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    count: int = ASPECT_COUNT,
    text_column: str | Sequence[str] | None = None,
    lang: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> dict[str, list[str]]:
    """What the reviews speak of most: each aspect with its keywords, as `train` takes them.

    output: A YAML file to write them to, with their coverage and examples.
    """
    corpus = Corpus(reviews, text_column, encoding=encoding, sheet=sheet)
    return {
        aspect.name: aspect.keywords for aspect in describe_proposal(corpus, output, count, lang)
    }


def describe_proposal(
    corpus: Corpus, output: str | os.PathLike[str] | None, count: int, lang: str | None
) -> list[AspectCoverage]:
    if count < 1:
        raise VwsprError(f"`count=` must be at least 1, not {count}.")
    with job():
        sample = EvenSample(SAMPLE_WORDS)
        survey(corpus, sample.observe)
        corpus.require_text()
        if output is not None:
            require_text_output(Path(output), [corpus.path], ASPECTS_ADVICE)
        language, texts, said = readable_texts(sample.texts, lang, corpus)
        corpus.announce(sample.describe(), said)
        knowledge = usual_knowledge(language.codes)
        if not (keywords := propose(texts, count, knowledge)):
            raise VwsprError(
                f"No one thing is named often enough in {corpus} to make an aspect. Give more "
                "reviews, or write the aspects yourself, as in 'staff: [staff, waiter]'."
            )
        found = find_coverage(
            learn_detector(texts, Keywords.of_aspects(keywords), knowledge, None), keywords, texts
        )
    if output is not None:
        write_text(Path(output), as_yaml(found))
    return found


def usual_knowledge(languages: Sequence[str]) -> Knowledge:
    """In any language but English, this loads the teacher."""
    return Knowledge.of(languages, Teacher(get_language(*languages).teacher, max_tokens=0))


def fit_aspects(
    nlp: Language, keywords: Any, texts: Sequence[str], knowledge: Knowledge
) -> VwsprAspects:
    """A pipe that uses the pipeline's classifier, and is not added to it."""
    return VwsprAspects(nlp, keywords=Keywords.of_aspects(keywords)).fit(texts, None, knowledge)
