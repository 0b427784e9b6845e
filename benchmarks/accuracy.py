"""The accuracy tables of docs/benchmarks.md."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
import typer
from scipy.stats import spearmanr
from spacy.language import Language

from spacy_vwspr.analysis.evaluation import Evaluation
from spacy_vwspr.analysis.scoring import score_texts
from spacy_vwspr.api import DEFAULT_PRESET
from spacy_vwspr.api.loading import STARTER, load_pipeline
from spacy_vwspr.api.presets import Preset
from spacy_vwspr.cli.console import run
from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.corpus.sampling import training_sample
from spacy_vwspr.supervision.teacher import Teacher
from spacy_vwspr.textcat import find_textcat

from . import peers
from .corpora import PAPER_CORPORA, Labelled, chosen_tables, print_table
from .models import NO_TEACHER, predict, train

OBJECTIVE = "components.vwspr_textcat.objective"
PRIOR_ALONE = {f"{OBJECTIVE}.likelihood": 0.0, f"{OBJECTIVE}.beta": 0.0}
SETTINGS: dict[str, dict[str, Any]] = {
    "default": {},
    "no teacher": {"overrides": NO_TEACHER},
    "accuracy": {"preset": "accuracy"},
    "step 0": {"take_steps": False},
    "prior alone": {"overrides": PRIOR_ALONE},
    "plus the likelihood": {"overrides": {f"{OBJECTIVE}.beta": 0.0}},
}
SKEWED = ("yelp_skewed", "amazon_short_skewed")
THREE_CLASSES = ("sentences/tweets", "sentences/dynasent")
TRAINED_ON = (*PAPER_CORPORA, "amazon_short_skewed", *THREE_CLASSES)
SENTENCES = ("sentences/hard", *THREE_CLASSES, "aspects/jasen_restaurant", "aspects/jasen_laptop")
Rows = Iterator[list[str | float]]


class Tables:
    def __init__(self, data: Path, work: Path, seeds: int) -> None:
        self.data, self.work, self.seeds = data, work, range(seeds)
        self.read = cache(lambda name: Labelled.read(data, name))
        self.models = cache(self._train)

    def _train(self, corpus: str, setting: str, keywords: str | None = None) -> list[Language]:
        source = self.read(corpus)
        options = (source.texts, keywords or source.keywords, self.work)
        models = [train(*options, seed, **SETTINGS[setting]) for seed in self.seeds]
        if setting == "accuracy":
            # The transformer is frozen, so every seed can share one cached reading of a review.
            reader = Teacher(max_tokens=0, cache=self.work)
            for nlp in models:
                vars(find_textcat(nlp).model)["embed"] = reader.embed
        return models

    def _scores(self, models: list[Language], corpus: str) -> list[float]:
        """The means of macro-F1, the calibration error and the share called positive."""
        source, rows = self.read(corpus), []
        for nlp in models:
            scores = score_texts(nlp, source.texts)
            result = Evaluation(find_textcat(nlp).label_set).add(source.labels, scores)
            rows.append(
                [result.confusion.macro_f1, result.calibration.error, scores.argmax(1).mean()]
            )
        return list(np.mean(rows, axis=0))

    def _own_and_dev(self, settings: tuple[str, ...]) -> None:
        def rows() -> Rows:
            for setting in settings:
                for name in PAPER_CORPORA:
                    models = self.models(name, setting)
                    own, dev = self._scores(models, name), self._scores(models, f"{name}_dev")
                    yield [setting, name, own[0], *dev[:2]]

        print_table(["Setting", "Corpus", "Macro-F1", "On dev", "Calibration error on dev"], rows())

    def default(self) -> None:
        self._own_and_dev(("default", "no teacher"))

    def accuracy(self) -> None:
        self._own_and_dev(("accuracy",))

    def teacher(self) -> None:
        """The untrained teacher beside the accuracy preset, on the first 4,000 of each corpus."""

        def rows() -> Rows:
            for name in PAPER_CORPORA:
                source = self.read(name).head(4000)
                alone = peers.teacher_alone(source.keywords, self.work)(source.texts)
                trained = [predict(nlp, source.texts) for nlp in self.models(name, "accuracy")]
                yield [
                    name,
                    source.macro_f1(alone),
                    float(np.mean([*map(source.macro_f1, trained)])),
                ]

        print_table(["Corpus", "Teacher alone", "accuracy"], rows())

    def ablation(self) -> None:
        """Each corpus, and in brackets its dev set, as the objective's terms are added."""
        settings = ("step 0", "prior alone", "plus the likelihood", "default")

        def cell(name: str, setting: str) -> str:
            names = [name, f"{name}_dev"] if name in PAPER_CORPORA else [name]
            own, *dev = (self._scores(self.models(name, setting), n)[0] for n in names)
            return f"{own:.4f}" + "".join(f" ({f1:.4f})" for f1 in dev)

        rows = ([name, *(cell(name, setting) for setting in settings)] for name in TRAINED_ON)
        print_table(["Corpus", *settings], rows)

    def skewed(self) -> None:
        def rows() -> Rows:
            for name in SKEWED:
                f1, _, share = self._scores(self.models(name, "default"), name)
                yield [
                    name,
                    f1,
                    share,
                    float(np.mean(np.equal(self.read(name).labels, "positive"))),
                ]

        print_table(["Corpus", "Macro-F1", "Called positive", "Truly positive"], rows())

    def small(self) -> None:
        """Each seed trains on another 300 reviews."""

        def rows() -> Rows:
            for name in PAPER_CORPORA:
                source = self.read(name)
                samples = (source.texts[300 * seed :][:300] for seed in self.seeds)
                models = [train(texts, source.keywords, self.work) for texts in samples]
                starter = [load_pipeline(STARTER, parse=False)]
                yield [name, *(self._scores(nlps, name)[0] for nlps in (starter, models))]

        print_table(["Corpus", "Starter", "Trained on 300"], rows())

    def sampling(self) -> None:
        """Training on ever less of a pool of film reviews that is past the limit."""
        names = ("imdb", "imdb_genres_train", "imdb_genres_test")
        unseen = set(self.read("imdb_dev").texts)
        pool = {
            text: None for name in names for text in Corpus(self.data / f"{name}.jsonl.gz").texts()
        }
        texts = [text for text in pool if text not in unseen]

        def rows() -> Rows:
            for max_words in (0, Preset.named(DEFAULT_PRESET).train_words, 1_500_000, 400_000):
                sample = training_sample(texts, max_words)
                models = [
                    train(sample, self.read("imdb").keywords, self.work, seed)
                    for seed in self.seeds
                ]
                scores = (self._scores(models, name)[0] for name in ("imdb", "imdb_dev"))
                yield [f"{max_words:,}", f"{len(sample):,}", *scores]

        print_table(["Words", "Reviews", "imdb", "imdb_dev"], rows())

    def starter(self) -> None:
        nlp = load_pipeline(STARTER, parse=False)
        classifiers = [lambda texts: predict(nlp, texts), peers.vader(), peers.textblob()]
        names = (*SENTENCES, *(f"{name}_dev" for name in PAPER_CORPORA), *SKEWED)
        sources = (self.read(name).two_sided() for name in names)
        rows: Rows = ([s.name, *(s.macro_f1(run(s.texts)) for run in classifiers)] for s in sources)
        print_table(["Corpus", "Starter", "VADER", "TextBlob"], rows)

    def stars(self) -> None:
        source = self.read("amazon_stars")

        def rows() -> Rows:
            stars = [f"{rating:g}" for rating in source.ratings]
            for keywords, gold in (("three-classes", source.labels), ("five-stars", stars)):
                for setting in ("accuracy", "default", "no teacher"):
                    figures = []
                    for nlp in self.models(source.name, setting, keywords):
                        textcat, scores = find_textcat(nlp), score_texts(nlp, source.texts)
                        expected = scores @ textcat.label_set.polarities
                        f1 = Evaluation(textcat.label_set).add(gold, scores).confusion.macro_f1
                        figures.append([f1, spearmanr(expected, source.ratings).statistic])
                    yield [keywords, setting, *np.mean(figures, axis=0)]

        print_table(["Keywords", "Setting", "Macro-F1", "Spearman"], rows())

    def extractor(self) -> None:
        rows = [review.row for review in Corpus(self.data / "amazon_opinion_pairs.jsonl.gz")]
        docs = spacy.load("en_core_web_sm", exclude=["ner"]).pipe(row["text"] for row in rows)
        words, negations = [], []
        for row, doc in zip(rows, docs, strict=True):
            negated = [item["word"] for item in doc._.opinions if item["negated"]]
            for opinion in {opinion for _, opinion in row["pairs"]} - {"NULL_ITEM"}:
                word = opinion.removesuffix(" no")
                words.append(word in doc._.opinion_words)
                if word != opinion:
                    negations.append(word in negated)
        found = {"Opinion words": words, "Negations": negations}
        print_table(
            ["The authors'", "Count", "Found"],
            ([name, str(len(hits)), float(np.mean(hits))] for name, hits in found.items()),
        )


TABLES = [name for name in vars(Tables) if not name.startswith("_")]


def main(
    data: Annotated[Path, typer.Argument(help="The folder of corpora.")],
    tables: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(TABLES)}.")] = None,
    seeds: int = 3,
    cache: Path = Path("training/cache"),
) -> None:
    source = Tables(data, cache, seeds)
    for name in chosen_tables(tables, TABLES):
        getattr(source, name)()


if __name__ == "__main__":
    run(main)
