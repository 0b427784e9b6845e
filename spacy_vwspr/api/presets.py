"""The training configs that ship with the package."""

import logging
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import spacy
from thinc.api import Config

from ..errors import VwsprError
from ..lang import en
from ..lang.language import Language
from ..supervision.evidence import Reviews
from ..supervision.prior import require_evidence
from ..supervision.sources.keyword_labels import KeywordLabels
from ..supervision.teacher import Teacher
from ..textcat.settings import make_teacher

INITIALIZE = "initialize.components.vwspr_textcat"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preset:
    path: Path

    @classmethod
    def named(cls, name: str) -> Preset:
        folder = Path(str(files("spacy_vwspr.configs")))
        names = sorted(path.stem for path in folder.glob("*.cfg"))
        if name not in names:
            raise VwsprError(f"There is no preset '{name}'. Choose from: {', '.join(names)}.")
        return cls(folder / f"{name}.cfg")

    def config(self, overrides: dict[str, Any] | None = None) -> Config:
        return spacy.util.load_config(self.path, overrides=overrides or {}, interpolate=False)

    @property
    def train_words(self) -> int:
        """How many words of a corpus training holds in memory."""
        return int(self.config()["corpora"]["train"]["max_words"])

    @property
    def parse_words(self) -> int:
        """How many words of a corpus are worth parsing."""
        return int(self.config()["parsing"]["max_words"])

    @property
    def is_papers(self) -> bool:
        return bool(self.config()["components"]["vwspr_textcat"]["objective"].get("uniform_prior"))

    def check_evidence(self, reviews: Reviews) -> None:
        """Refuse a class of which this preset could learn nothing."""
        require_evidence(reviews)
        if self.is_papers:
            KeywordLabels(reviews)

    def teacher_settings(self, name: str | None, language: Language) -> dict[str, Any]:
        """What differs from the config. The multilingual teacher reads by sentences."""
        if not language.is_english and self._own_teacher != "none":
            return {"name": name or language.teacher, "max_tokens": 0}
        return {"name": name} if name else {}

    def teacher(
        self, name: str | None, cache: Path | None, language: Language = en.LANGUAGE
    ) -> Teacher | None:
        """The preset's own for the language, or that of this name, set to read as in training."""
        if self._own_teacher == "none":
            if name and make_teacher(name):
                logger.info(
                    "The %s preset uses no teacher, so '%s' is not read.", self.path.stem, name
                )
            return None
        settings = dict(spacy.util.dot_to_object(self.config(), f"{INITIALIZE}.teacher"))
        settings |= self.teacher_settings(name, language) | {"cache": cache and str(cache)}
        teacher = make_teacher(**{key: value for key, value in settings.items() if key != "@misc"})
        if (
            teacher is None
            and "transformer" in self.config()["components"]["vwspr_textcat"]["model"]
        ):
            raise VwsprError(
                f"The {self.path.stem} preset is built on its teacher. Leave out `teacher=None`, "
                "or use the efficiency preset."
            )
        return teacher

    @property
    def _own_teacher(self) -> str:
        return str(spacy.util.dot_to_object(self.config(), f"{INITIALIZE}.teacher.name")).lower()
