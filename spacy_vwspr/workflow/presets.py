"""The training configs that ship with the package."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import spacy
from thinc.api import Config

from ..errors import VwsprError
from ..textcat.settings import make_teacher

INITIALIZE = "initialize.components.vwspr_textcat"


@dataclass(frozen=True)
class Preset:
    path: Path

    @classmethod
    def named(cls, name: str) -> "Preset":
        folder = Path(str(files("spacy_vwspr.configs")))
        names = sorted(path.stem for path in folder.glob("*.cfg"))
        if name not in names:
            raise VwsprError(f"There is no preset '{name}'. Choose from: {', '.join(names)}.")
        return cls(folder / f"{name}.cfg")

    def config(self, overrides: dict[str, Any] | None = None) -> Config:
        return spacy.util.load_config(self.path, overrides=overrides or {}, interpolate=False)

    @property
    def parse_words(self) -> int:
        """How many words of a corpus are worth parsing."""
        return int(self.config()["parsing"]["max_words"])

    def check_teacher(self, name: str | None) -> None:
        """Fetch the teacher, by default the preset's own, so that a failure shows early."""
        own = spacy.util.dot_to_object(self.config(), f"{INITIALIZE}.teacher.name")
        if (teacher := make_teacher(name or own)) is not None:
            teacher.load()
