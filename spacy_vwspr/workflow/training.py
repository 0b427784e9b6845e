"""From a file of reviews to a saved pipeline: prepare, train with spaCy, assemble."""

import io
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_training_loop
from thinc.api import Config

from ..corpus.gold import read_gold
from ..corpus.parsing import find_parser, parse_corpus
from ..corpus.reading import Corpus
from ..corpus.shards import require_shards_output
from ..defaults import DEFAULT_PARSER, DEFAULT_PRESET
from ..errors import VwsprError
from ..files import work_folder
from ..supervision.keywords import Keywords
from ..supervision.language import require_english
from ..supervision.ordinal import worst_to_best
from ..supervision.prior import resolve_shares
from .assembly import assemble, require_pipeline_output
from .device import use_device
from .presets import INITIALIZE, Preset

MIN_REVIEWS = 2


def train_pipeline(
    corpus: Corpus,
    output: Path,
    *,
    keywords: Path | None = None,
    preset: str = DEFAULT_PRESET,
    teacher: str | None = None,
    class_shares: Mapping[str, float] | None = None,
    dev: Path | None = None,
    label_column: str | None = None,
    label_scale: str | None = None,
    parser: str = DEFAULT_PARSER,
    seed: int = 0,
    cache: Path | None = None,
    max_words: int | None = None,
    gpu_id: int = -1,
) -> Language:
    """Train on `corpus`, and save to `output` a pipeline that `spacy.load` opens.

    `teacher` is a model, a folder or "none", and by default the preset's own.
    Slow work goes to `cache` and is kept. With no cache it goes beside `output`, where a rerun
    finds it, and is removed on success.
    """
    recipe = Preset.named(preset)
    use_device(gpu_id)
    require_pipeline_output(output)
    find_parser(parser)
    parsed_keywords = Keywords.from_file(keywords)
    if class_shares:
        resolve_shares(class_shares, parsed_keywords.labels)
    texts = checked_texts(corpus, parsed_keywords, recipe, max_words)
    dev_source = _Dev(dev, corpus, parsed_keywords, label_column, label_scale) if dev else None
    recipe.check_teacher(teacher)

    corpus.announce()
    if dev_source:
        dev_source.announce()

    with work_folder(output) as work:
        cache = cache or work
        parse_corpus(
            texts, work / "train", parser=parser, cache=cache, max_words=recipe.parse_words
        )
        overrides: dict[str, Any] = {
            "paths.train": str(work / "train"),
            "paths.keywords": keywords and str(keywords),
            "paths.cache": str(cache),
            "system.seed": seed,
            f"{INITIALIZE}.class_shares": dict(class_shares) if class_shares else None,
        }
        if dev_source:
            overrides |= dev_source.overrides(work / "dev.jsonl")
        if teacher:
            overrides[f"{INITIALIZE}.teacher.name"] = teacher
        return assemble(train_classifier(recipe.config(overrides)), output, parser)


def train_classifier(config: Config, quiet: bool = False) -> Language:
    """What `spacy train` does, without saving checkpoints."""
    log = io.StringIO() if quiet else sys.stdout
    nlp, _ = run_training_loop(init_nlp(config), stdout=log, stderr=sys.stderr)
    return nlp


def prepare_corpus(
    corpus: Corpus,
    output: Path,
    *,
    keywords: Path | None,
    preset: str,
    teacher: str | None,
    parser: str,
    cache: Path | None,
    max_words: int | None,
) -> None:
    """The first half of `train_pipeline`, for those who then run `spacy train` themselves."""
    recipe = Preset.named(preset)
    require_shards_output(output)
    texts = checked_texts(corpus, Keywords.from_file(keywords), recipe, max_words)
    recipe.check_teacher(teacher)
    corpus.announce()
    with work_folder(output) as work:
        cache = cache or work
        parse_corpus(texts, output, parser=parser, cache=cache, max_words=recipe.parse_words)


def checked_texts(
    corpus: Corpus, keywords: Keywords, recipe: Preset, max_words: int | None
) -> list[str]:
    """The texts to train on, after every check that can fail before the slow steps."""
    texts = corpus.texts(recipe.train_words if max_words is None else max_words)
    if len(texts) < MIN_REVIEWS:
        raise VwsprError(f"{corpus} holds one review. Training needs more, best 300 or more.")
    require_english(texts, corpus)
    recipe.check_evidence(texts, keywords)
    return texts


class _Dev:
    """Labelled reviews, whose score is only ever reported."""

    def __init__(
        self, path: Path, like: Corpus, keywords: Keywords, column: str | None, scale: str | None
    ) -> None:
        self.corpus = Corpus(path, like.named_columns)
        order = worst_to_best(keywords.labels, keywords.polarities().tolist())
        gold = read_gold(self.corpus, keywords.labels, order, column, scale)
        if not (gold and gold.labels):
            raise VwsprError(
                f"{path} has no gold labels. Name their column with `label_column=`, or leave "
                "out `dev=`."
            )
        self.gold = gold

    def announce(self) -> None:
        self.corpus.announce(self.gold.describe())

    def overrides(self, path: Path) -> dict[str, Any]:
        """Store it for spaCy's reader, which must read the labels as they were read here."""
        tally, ratings = self.gold.tally, self.gold.ratings
        srsly.write_jsonl(path, ({"text": r.text, "label": tally.cell(r)} for r in self.corpus))
        scale = str(ratings.scale) if ratings and not ratings.are_verdicts else None
        reading = {"text_columns": ["text"], "label_column": "label", "label_scale": scale}
        return {"paths.dev": str(path)} | {f"corpora.dev.{k}": v for k, v in reading.items()}
