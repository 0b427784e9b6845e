"""From reviews to a pipeline: check, parse, train with spaCy, assemble."""

import io
import logging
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
from ..corpus.label_sheet import Labels, read_labels
from ..corpus.parsing import find_parser, parse_corpus
from ..corpus.reading import Corpus
from ..corpus.shards import require_shards_output
from ..errors import VwsprError
from ..supervision.keywords import Keywords
from ..supervision.sources.shares import resolve_shares
from ..textcat import find_textcat
from ..textcat.correction import learn_labels, require_few_labels
from ..util.files import work_folder
from . import AUTO, DEFAULT_PRESET, label_free
from .assembly import add_aspects, assemble, require_pipeline_output, save_pipeline
from .device import use_device
from .notes import job
from .planning import Plan, make_plan
from .presets import INITIALIZE

logger = logging.getLogger(__name__)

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
    lang: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    preset: str = DEFAULT_PRESET,
    teacher: PathLike | None = AUTO,
    class_share: Mapping[str, float] | None = None,
    dev: Any = None,
    label_column: str | None = None,
    label_scale: str | None = None,
    parser: PathLike | None = None,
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
    lang: The code of the language that every row is in, or several. By default it is detected.
    teacher: A Hugging Face encoder or a folder, or None for none. By default, the preset's own.
    dev: Labelled reviews, whose score goes to the log and changes nothing.
    log: A stream for the table of losses.
    """
    corpus = Corpus(reviews, text_column, encoding=encoding, sheet=sheet)
    teacher = None if teacher == AUTO else "none" if teacher is None else os.fspath(teacher)
    folder = None if output is None else Path(output)
    if not 0 <= seed < 2**32:
        raise VwsprError(f"`seed=` must lie between 0 and {2**32 - 1}, not {seed}.")
    subjects = None if aspects in (None, "") else Keywords.of_aspects(aspects)
    with job(scheduler):
        use_device(gpu_id)
        if folder is not None:
            require_pipeline_output(folder)
        plan = make_plan(
            corpus,
            keywords=keywords,
            kind=kind,
            lang=lang,
            preset=preset,
            teacher=teacher,
            parser=parser,
            max_words=max_words,
        )
        texts, label_set = plan.reviews.texts, plan.reviews.label_set
        language = plan.reviews.knowledge.language
        if subjects and not (label_set.is_sentiment or language.is_english):
            raise VwsprError(
                f"In {language.name}, `aspects=` need labels of sentiment, and these are topics."
            )
        shares = {str(label): float(share) for label, share in (class_share or {}).items()}
        if shares:
            resolve_shares(shares, label_set.labels)
        reported = None
        if dev is not None:
            reading = label_set, language.codes, lang, label_column, label_scale
            reported = Labelled.read(Corpus(dev, corpus.named_columns), *reading, required=True)
        given = None
        if labelled is not None:
            given = _read_labels(labelled, corpus, plan, label_column, label_scale)
        settings = plan.settings | {"system.seed": int(seed)}
        settings[f"{INITIALIZE}.class_shares"] = [[*item] for item in shares.items()] or None
        # A wrong name or a failed download shows before the slow steps.
        sources = [plan.teacher.load()] if plan.teacher else []
        sources += [find_parser(plan.parser)] if plan.parser else []
        with _work_beside(folder) as work:
            plan.announce(corpus)
            if given:
                logger.info("%s", given.said)
            kept = work if cache is None else Path(cache)
            recipe = plan.preset.path.read_text("utf8"), plan.reviews.keywords.by_label, settings
            entry = label_free.entry_for(kept, texts, sources, recipe)
            trained = given and label_free.recall(plan.preset.config(settings), entry)
            if not trained:
                settings |= _prepared(plan, work, kept)
                settings |= _stored_dev(reported, work / "dev.jsonl") if reported else {}
                trained = train_classifier(plan.preset.config(settings), log)
            nlp = assemble(trained, plan.parser)
            reader = plan.preset.teacher(teacher, kept, language)
            if cache is not None:
                label_free.keep(trained, entry)
            if given:
                learn_labels(find_textcat(nlp), texts, given, reader)
            if subjects:
                add_aspects(nlp, subjects, texts, reader)
            if folder is not None:
                save_pipeline(nlp, folder)
    return nlp


def _read_labels(
    labelled: Any, corpus: Corpus, plan: Plan, column: str | None, scale: str | None
) -> Labels:
    if plan.preset.is_papers:
        raise VwsprError(
            "The paper preset learns from no labels. Leave out `labelled=`, or the preset."
        )
    label_set = plan.reviews.label_set
    given = read_labels(labelled, corpus, label_set.labels, label_set.worst_to_best, column, scale)
    require_few_labels(given)
    return given


def _prepared(plan: Plan, work: Path, cache: Path) -> dict[str, Any]:
    """Store the corpus and the keywords for spaCy's reader."""
    texts, lang = plan.reviews.texts, plan.settings.get("nlp.lang", "en")
    parse_corpus(
        texts,
        work / "train",
        parser=plan.parser,
        cache=cache,
        max_words=plan.parse_words,
        lang=lang,
    )
    (work / "keywords.yml").write_text(yaml.safe_dump(plan.reviews.keywords.by_label), "utf8")
    paths = {"train": work / "train", "keywords": work / "keywords.yml", "cache": cache}
    return {f"paths.{name}": str(path) for name, path in paths.items()}


def train_classifier(config: Config, log: IO[str] | None = None) -> Language:
    """What `spacy train` does, without saving checkpoints."""
    nlp, _ = run_training_loop(init_nlp(config), stdout=log or io.StringIO(), stderr=sys.stderr)
    return nlp


def prepare_corpus(corpus: Corpus, output: Path, *, cache: Path | None, **options: Any) -> None:
    """The first half of `train`, for those who then run `spacy train` themselves."""
    require_shards_output(output)
    plan = make_plan(corpus, **options)
    if not (language := plan.reviews.knowledge.language).is_english:
        raise VwsprError(
            f"The configs for `spacy train` are set up for English. For {language.name}, use "
            "`vwspr train`, which changes what is needed."
        )
    if plan.teacher:
        plan.teacher.load()
    with work_folder(output) as work:
        plan.announce(corpus)
        logger.info("%s", plan.reviews.label_set.describe())
        limit = plan.parse_words
        parse_corpus(
            plan.reviews.texts, output, parser=plan.parser, cache=cache or work, max_words=limit
        )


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
