"""Training the presets for a benchmark. They are given texts, and never a label."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training.initialize import init_nlp

from spacy_vwspr.analysis.scoring import score_texts
from spacy_vwspr.api import DEFAULT_PRESET
from spacy_vwspr.api.presets import INITIALIZE, Preset
from spacy_vwspr.api.training import train_classifier
from spacy_vwspr.corpus.parsing import parse_corpus
from spacy_vwspr.lang import en
from spacy_vwspr.textcat import find_textcat
from spacy_vwspr.textcat.health import check_health

NO_TEACHER = {f"{INITIALIZE}.teacher.name": "none"}


def train(
    texts: Sequence[str],
    keywords: str | None,
    cache: Path,
    seed: int = 0,
    preset: str = DEFAULT_PRESET,
    overrides: dict[str, Any] | None = None,
    take_steps: bool = True,
) -> Language:
    recipe = Preset.named(preset)
    with tempfile.TemporaryDirectory() as scratch:
        parsed = Path(scratch) / "train"
        parse_corpus(texts, parsed, parser=en.PARSER, cache=cache, max_words=recipe.parse_words)
        paths = {"paths.train": str(parsed), "paths.keywords": keywords, "paths.cache": str(cache)}
        config = recipe.config(paths | {"system.seed": seed} | (overrides or {}))
        return check_health(train_classifier(config)) if take_steps else init_nlp(config)


def predict(nlp: Language, texts: Sequence[str]) -> list[str]:
    labels = find_textcat(nlp).labels
    return [labels[best] for best in score_texts(nlp, texts).argmax(axis=1)]
