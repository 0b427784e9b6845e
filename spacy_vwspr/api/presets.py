"""The training configs that ship with the package."""

import logging
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import spacy
from thinc.api import Config

from ..errors import VwsprError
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

    def teacher(self, name: str | None, cache: Path | None) -> Teacher | None:
        """The preset's own, or that of this name, set to read as in training."""
        settings = dict(spacy.util.dot_to_object(self.config(), f"{INITIALIZE}.teacher"))
        del settings["@misc"]
        if make_teacher(settings["name"]) is None:
            return None
        return make_teacher(
            **settings | {"name": name or settings["name"], "cache": cache and str(cache)}
        )

    def check_teacher(self, name: str | None) -> None:
        """Fetch the teacher, by default the preset's own, so that a failure shows early."""
        config = self.config()
        own = spacy.util.dot_to_object(config, f"{INITIALIZE}.teacher.name")
        teacher = make_teacher(name or own)
        if teacher is None and "transformer" in config["components"]["vwspr_textcat"]["model"]:
            raise VwsprError(
                f"The {self.path.stem} preset is built on its teacher. Leave out `teacher=None`, "
                "or use the efficiency preset."
            )
        if teacher is not None and make_teacher(own) is None:
            logger.info("The %s preset uses no teacher, so '%s' is not read.", self.path.stem, name)
        elif teacher is not None:
            teacher.load()
