"""From reviews to a pipeline: check, parse, train with spaCy, assemble."""

import io
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import srsly
import yaml
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_training_loop
from thinc.api import Config

from ..analysis.labelled import Labelled
from ..analysis.language import require_english
from ..corpus.label_sheet import Labels, read_labels
from ..corpus.parsing import find_parser, parse_corpus
from ..corpus.reading import Corpus
from ..corpus.shards import require_shards_output
from ..errors import VwsprError
from ..lang import en
from ..supervision.evidence import Reviews
from ..supervision.keywords import Keywords
from ..supervision.label_set import LabelSet
from ..supervision.sources.shares import resolve_shares
from ..textcat import find_textcat
from ..textcat.correction import learn_labels, require_few_labels
from ..textcat.health import check_health
from ..util.files import work_folder
from . import AUTO, DEFAULT_PRESET, label_free
from .assembly import add_aspects, assemble, require_pipeline_output, save_pipeline
from .device import use_device
from .notes import job
from .presets import INITIALIZE, Preset

MIN_REVIEWS = 2

type PathLike = str | os.PathLike[str]


def train(
    reviews: Any,
    output: PathLike | None = None,
    *,
    keywords: Mapping[Any, Any] | Sequence[str] | PathLike | None = None,
    aspects: Mapping[Any, Any] | PathLike | None = None,
    labelled: Any = None,
    kind: str | None = None,
    text_column: str | Sequence[str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    preset: str = DEFAULT_PRESET,
    teacher: PathLike | None = AUTO,
    class_share: Mapping[str, float] | None = None,
    dev: Any = None,
    label_column: str | None = None,
    label_scale: str | None = None,
    parser: PathLike = en.PARSER,
    seed: int = 0,
    cache: PathLike | None = None,
    max_words: int | None = None,
    gpu_id: int = -1,
    scheduler: str | None = None,
    log: IO[str] | None = None,
) -> Language:
    """Train a pipeline on unlabelled reviews. The keywords are the options of `vwspr train`.

    reviews: A path, strings, dicts, or a pandas or Polars frame. No label in it is read.
    output: A folder to save the pipeline to. An interrupted run then resumes.
    keywords: Each label with its words, a YAML file of them, or a bundled set's name.
    aspects: Each aspect with its words, or a YAML file of them.
    labelled: Some reviews with labels to learn from too. Only these labels are ever read.
    teacher: A Hugging Face encoder or a folder, or None for none. By default, the preset's own.
    dev: Labelled reviews, whose score goes to the log and changes nothing.
    log: A stream for the table of losses.
    """
    corpus = Corpus(reviews, text_column, encoding=encoding, sheet=sheet)
    recipe, parser = Preset.named(preset), os.fspath(parser)
    teacher = None if teacher == AUTO else "none" if teacher is None else os.fspath(teacher)
    folder = None if output is None else Path(output)
    if not 0 <= seed < 2**32:
        raise VwsprError(f"`seed=` must lie between 0 and {2**32 - 1}, not {seed}.")
    subjects = None if aspects in (None, "") else Keywords.of_aspects(aspects)
    with job(scheduler):
        use_device(gpu_id)
        if folder is not None:
            require_pipeline_output(folder)
        find_parser(parser)
        checked = _checked(corpus, keywords, kind, recipe, max_words)
        shares = {str(label): float(share) for label, share in (class_share or {}).items()}
        if shares:
            resolve_shares(shares, checked.keywords.labels)
        reading = checked.label_set, label_column, label_scale
        held_out = None if dev is None else Corpus(dev, corpus.named_columns)
        reported = held_out and Labelled.read(held_out, *reading, required=True)
        given = None if labelled is None else _read_labels(labelled, corpus, recipe, *reading)
        recipe.check_teacher(teacher)
        with _work_beside(folder) as work:
            corpus.announce(given.said if given else None)
            kept = work if cache is None else Path(cache)
            settings: dict[str, Any] = {
                "system.seed": int(seed),
                "components.vwspr_textcat.kind": kind or None,
                f"{INITIALIZE}.class_shares": [[*item] for item in shares.items()] or None,
            }
            settings |= {f"{INITIALIZE}.teacher.name": teacher} if teacher else {}
            reader = recipe.teacher(teacher, kept)
            sources = [find_parser(parser), *([reader.folder] if reader else [])]
            entry = label_free.entry_for(
                kept,
                checked.texts,
                sources,
                recipe.path.read_text(),
                checked.keywords.by_label,
                settings,
            )
            trained = given and label_free.recall(recipe.config(settings), entry)
            if not trained:
                settings |= _prepared(checked, recipe, parser, work, kept)
                settings |= _stored_dev(reported, work / "dev.jsonl") if reported else {}
                trained = train_classifier(recipe.config(settings), log)
                label_free.keep(check_health(trained), entry)
            nlp = assemble(trained, parser)
            if given:
                learn_labels(find_textcat(nlp), checked.texts, given, reader)
            if subjects:
                add_aspects(nlp, subjects, checked.texts, reader)
            if folder is not None:
                save_pipeline(nlp, folder)
    return nlp


def _read_labels(
    labelled: Any,
    corpus: Corpus,
    recipe: Preset,
    label_set: LabelSet,
    column: str | None,
    scale: str | None,
) -> Labels:
    if recipe.is_papers:
        raise VwsprError(
            "The paper preset learns from no labels. Leave out `labelled=`, or the preset."
        )
    given = read_labels(labelled, corpus, label_set.labels, label_set.worst_to_best, column, scale)
    require_few_labels(given)
    return given


def _prepared(
    reviews: Reviews, recipe: Preset, parser: str, work: Path, cache: Path
) -> dict[str, Any]:
    """Store the corpus and the keywords for spaCy's reader. Topics need no parse."""
    words = recipe.parse_words if reviews.label_set.is_sentiment or recipe.is_papers else 0
    parse_corpus(reviews.texts, work / "train", parser=parser, cache=cache, max_words=words)
    (work / "keywords.yml").write_text(yaml.safe_dump(reviews.keywords.by_label), "utf8")
    paths = {"train": work / "train", "keywords": work / "keywords.yml", "cache": cache}
    return {f"paths.{name}": str(path) for name, path in paths.items()}


def train_classifier(config: Config, log: IO[str] | None = None) -> Language:
    """What `spacy train` does, without saving checkpoints."""
    nlp, _ = run_training_loop(init_nlp(config), stdout=log or io.StringIO(), stderr=sys.stderr)
    return nlp


def prepare_corpus(
    corpus: Corpus,
    output: Path,
    *,
    keywords: Path | None,
    kind: str | None,
    preset: str,
    teacher: str | None,
    parser: str,
    cache: Path | None,
    max_words: int | None,
) -> None:
    """The first half of `train`, for those who then run `spacy train` themselves."""
    recipe = Preset.named(preset)
    require_shards_output(output)
    texts = _checked(corpus, keywords, kind, recipe, max_words).texts
    recipe.check_teacher(teacher)
    with work_folder(output) as work:
        corpus.announce(LabelSet.of(Keywords.from_file(keywords), kind).describe())
        parse_corpus(
            texts, output, parser=parser, cache=cache or work, max_words=recipe.parse_words
        )


def _checked(
    corpus: Corpus, keywords: Any, kind: str | None, recipe: Preset, max_words: int | None
) -> Reviews:
    """The texts to train on, after every check that can fail before the slow steps."""
    is_named = keywords is None or isinstance(keywords, str | os.PathLike)
    given = Keywords.from_file(keywords) if is_named else Keywords.from_dict(keywords)
    label_set = LabelSet.of(given, kind)
    texts = corpus.texts(recipe.train_words if max_words is None else max_words)
    if len(texts) < MIN_REVIEWS:
        raise VwsprError(f"There is one review in {corpus}. Training needs more, best 300 or more.")
    require_english(texts, corpus)
    recipe.check_evidence(Reviews(texts, given, label_set))
    # A new one, so that the words behind that check are not held all through training.
    return Reviews(texts, given, label_set)


@contextmanager
def _work_beside(output: Path | None) -> Iterator[Path]:
    """With no output to resume for, nothing is left behind, even on failure."""
    if output is not None:
        with work_folder(output) as work:
            yield work
    else:
        with tempfile.TemporaryDirectory(prefix="vwspr-") as scratch:
            yield Path(scratch)


def _stored_dev(dev: Labelled, path: Path) -> dict[str, Any]:
    """Store it for spaCy's reader, which must read the labels as they were read here."""
    assert dev.gold is not None
    dev.announce()
    tally, ratings = dev.gold.tally, dev.gold.ratings
    srsly.write_jsonl(
        path, ({"text": r.text, "label": tally.cell(r)} for r in dev.corpus.with_text())
    )
    scale = str(ratings.scale) if ratings and not ratings.are_verdicts else None
    reading = {"text_columns": ["text"], "label_column": "label", "label_scale": scale}
    return {"paths.dev": str(path)} | {f"corpora.dev.{key}": v for key, v in reading.items()}
