"""From a file of reviews to a saved pipeline: prepare, train with spaCy, assemble."""

import io
import shutil
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_training_loop
from thinc.api import Config

from ..corpus.parsing import find_parser, parse_corpus
from ..corpus.reading import Corpus
from ..corpus.shards import MANIFEST
from ..defaults import DEFAULT_PARSER, DEFAULT_PRESET
from ..errors import VwsprError
from ..files import require_writable
from ..supervision.keywords import Keywords
from ..supervision.language import require_english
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
    dev_columns = _check_dev(dev, corpus, parsed_keywords) if dev else None
    recipe.check_teacher(teacher)

    work = output.resolve().with_name(f".{output.resolve().name}.vwspr-work")
    parse_corpus(
        texts, work / "train", parser=parser, cache=cache or work, max_words=recipe.parse_words
    )
    overrides = {
        "paths.train": str(work / "train"),
        "paths.dev": dev and str(dev),
        "paths.keywords": keywords and str(keywords),
        "paths.cache": str(cache or work),
        "corpora.dev.text_columns": dev_columns,
        "system.seed": seed,
        f"{INITIALIZE}.class_shares": dict(class_shares) if class_shares else None,
    }
    if teacher:
        overrides[f"{INITIALIZE}.teacher.name"] = teacher
    nlp = assemble(train_classifier(recipe.config(overrides)), output, parser)
    shutil.rmtree(work)
    return nlp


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
    require_writable(output)
    if output.is_file() or (any(output.glob("*")) and not (output / MANIFEST).is_file()):
        raise VwsprError(f"{output} exists and is not a prepared corpus. Choose another output.")
    texts = checked_texts(corpus, Keywords.from_file(keywords), recipe, max_words)
    recipe.check_teacher(teacher)
    with tempfile.TemporaryDirectory() as scratch:
        cache = cache or Path(scratch)
        parse_corpus(texts, output, parser=parser, cache=cache, max_words=recipe.parse_words)


def checked_texts(
    corpus: Corpus, keywords: Keywords, recipe: Preset, max_words: int | None
) -> list[str]:
    """The texts to train on, after every check that can fail before the slow steps."""
    texts = corpus.texts(recipe.train_words if max_words is None else max_words)
    if len(texts) < MIN_REVIEWS:
        raise VwsprError(f"{corpus.path} holds one review. Training needs more, best 300 or more.")
    require_english(texts, corpus.path)
    recipe.check_evidence(texts, keywords)
    return texts


def _check_dev(path: Path, corpus: Corpus, keywords: Keywords) -> list[str]:
    dev = Corpus(path, corpus.named_columns)
    if not any(dev.gold_labels(dev.reviews_with_text(), keywords.labels) or []):
        raise VwsprError(f"{path} has no gold labels. Add a 'label' column, or leave out --dev.")
    return dev.text_columns
