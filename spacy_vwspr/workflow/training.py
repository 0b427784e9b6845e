"""From a file of reviews to a saved pipeline: prepare, train with spaCy, assemble."""

import io
import shutil
import sys
import tempfile
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_training_loop

from ..corpus.parsing import find_parser, parse_corpus
from ..corpus.reading import Corpus
from ..corpus.shards import MANIFEST
from ..defaults import DEFAULT_PARSER, DEFAULT_PRESET, DEFAULT_TEACHER
from ..errors import VwsprError
from ..files import require_writable
from ..ngrams import Words
from ..supervision.keywords import Keywords
from ..supervision.language import require_english
from ..supervision.prior import resolve_shares
from ..textcat.settings import make_teacher
from .assembly import assemble, require_pipeline_output

_INITIALIZE = "initialize.components.vwspr_textcat"
MIN_REVIEWS = 2


def train_pipeline(
    corpus: Corpus,
    output: Path,
    *,
    keywords: Path | None = None,
    preset: str = DEFAULT_PRESET,
    teacher: str | None = DEFAULT_TEACHER,
    class_shares: Mapping[str, float] | None = None,
    dev: Path | None = None,
    parser: str = DEFAULT_PARSER,
    seed: int = 0,
    cache: Path | None = None,
) -> Language:
    """Train on `corpus`, and save to `output` a pipeline that `spacy.load` opens.

    Slow work goes to `cache` and is kept. With no cache it goes beside `output`, where a rerun
    finds it, and is removed on success.
    """
    config_path = preset_path(preset)
    require_pipeline_output(output)
    find_parser(parser)
    parsed_keywords = Keywords.from_file(keywords)
    if class_shares:
        resolve_shares(class_shares, parsed_keywords.labels)
    texts = checked_texts(corpus, parsed_keywords)
    dev_columns = _check_dev(dev, corpus, parsed_keywords) if dev else None
    _check_teacher(teacher)

    work = output.resolve().with_name(f".{output.resolve().name}.vwspr-work")
    parse_corpus(texts, work / "train", parser=parser, cache=cache or work)
    overrides = {
        "paths.train": str(work / "train"),
        "paths.dev": dev and str(dev),
        "paths.keywords": keywords and str(keywords),
        "paths.cache": str(cache or work),
        "corpora.dev.text_columns": dev_columns,
        "system.seed": seed,
        f"{_INITIALIZE}.teacher.name": teacher,
        f"{_INITIALIZE}.class_shares": dict(class_shares) if class_shares else None,
    }
    nlp = assemble(train_classifier(config_path, overrides), output, parser)
    shutil.rmtree(work)
    return nlp


def train_classifier(config_path: Path, overrides: dict[str, Any], quiet: bool = False) -> Language:
    """What `spacy train` does, without saving checkpoints."""
    config = spacy.util.load_config(config_path, overrides=overrides, interpolate=False)
    log = io.StringIO() if quiet else sys.stdout
    nlp, _ = run_training_loop(init_nlp(config), stdout=log, stderr=sys.stderr)
    return nlp


def prepare_corpus(
    corpus: Corpus,
    output: Path,
    *,
    keywords: Path | None,
    teacher: str | None,
    parser: str,
    cache: Path | None,
) -> None:
    """The first half of `train_pipeline`, for those who then run `spacy train` themselves."""
    require_writable(output)
    if output.is_file() or (any(output.glob("*")) and not (output / MANIFEST).is_file()):
        raise VwsprError(f"{output} exists and is not a prepared corpus. Choose another output.")
    texts = checked_texts(corpus, Keywords.from_file(keywords))
    _check_teacher(teacher)
    with tempfile.TemporaryDirectory() as scratch:
        parse_corpus(texts, output, parser=parser, cache=cache or Path(scratch))


def preset_path(preset: str) -> Path:
    folder = Path(str(files("spacy_vwspr.configs")))
    presets = sorted(path.stem for path in folder.glob("*.cfg"))
    if preset not in presets:
        raise VwsprError(f"There is no preset '{preset}'. Choose from: {', '.join(presets)}.")
    return folder / f"{preset}.cfg"


def checked_texts(corpus: Corpus, keywords: Keywords) -> list[str]:
    """The corpus's texts, after every check that can fail before the slow steps."""
    texts = corpus.texts()
    if len(texts) < MIN_REVIEWS:
        raise VwsprError(f"{corpus.path} holds one review. Training needs more, best 300 or more.")
    require_english(texts, corpus.path)
    keywords.require_evidence(Words.from_texts(texts))
    return texts


def _check_teacher(name: str | None) -> None:
    if (teacher := make_teacher(name)) is not None:
        teacher.load()


def _check_dev(path: Path, corpus: Corpus, keywords: Keywords) -> list[str]:
    dev = Corpus(path, corpus.named_columns)
    if not any(dev.gold_labels(dev.reviews_with_text(), keywords.labels) or []):
        raise VwsprError(f"{path} has no gold labels. Add a 'label' column, or leave out --dev.")
    return dev.text_columns
