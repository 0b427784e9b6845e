"""A corpus after its first reading, with its gold labels if it has any."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..corpus.gold import Gold, GoldFinder
from ..corpus.reading import Corpus, Review
from ..corpus.survey import Survey, survey
from ..errors import VwsprError
from ..supervision.label_set import LabelSet
from .language import Languages

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labelled:
    """problem: Why a column that looked like labels went unused."""

    corpus: Corpus
    size: Survey
    gold: Gold | None
    problem: str | None
    languages: Languages

    @classmethod
    def read(
        cls,
        corpus: Corpus,
        label_set: LabelSet,
        read_in: Sequence[str],
        lang: str | None,
        column: str | None,
        scale: str | None,
        *observers: Callable[[Review], None],
        required: bool,
    ) -> Labelled:
        """read_in: The model's languages. lang: The corpus's, if the user named them."""
        finder = GoldFinder(corpus, label_set.labels, label_set.worst_to_best, column, scale)
        size = survey(corpus, finder.observe, *observers)
        corpus.require_text()
        languages = Languages.find(size.sample, lang, read_in)
        try:
            gold = finder.find()
        except VwsprError as error:
            if required or finder.is_asked:
                raise
            return cls(corpus, size, None, str(error), languages)
        if required and not (gold and gold.labels):
            raise VwsprError(
                f"{corpus} has no gold labels. Name their column with `label_column=`. Training "
                "and reports need none."
            )
        return cls(corpus, size, gold, None, languages)

    def announce(self, *more: str) -> None:
        self.corpus.announce(
            self.gold.describe() if self.gold else None, self.languages.describe(), *more
        )
        if self.problem:
            logger.info("No column was used as labels. %s", self.problem)

    def account(self) -> dict[str, Any]:
        unused = dict.fromkeys(("label_column", "label_scale"))
        return (
            self.corpus.account()
            | (self.gold.account() if self.gold else unused)
            | {"languages": list(self.languages.codes)}
        )

    def labels_of(self, reviews: Sequence[Review]) -> list[str | None]:
        return [self.gold.label_of(review) if self.gold else None for review in reviews]
