"""The methods of Table 4 on one corpus. They are given its texts, and never its labels."""

import logging
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from spacy_vwspr.api.presets import Preset
from spacy_vwspr.corpus.parsing import find_parser, parse_corpus, tidy
from spacy_vwspr.corpus.shards import read_shards
from spacy_vwspr.lang import en
from spacy_vwspr.opinions import Opinion, Rules
from spacy_vwspr.supervision.keywords import Keywords
from spacy_vwspr.textcat import VwsprTextcat
from spacy_vwspr.util.files import digest, fingerprint

from ..corpora import Labelled
from .lexicon import vote
from .store import Result, remembered
from .variational import Pretrained
from .westclass import WestClass

PRESET = Preset.named("paper")

logger = logging.getLogger("spacy_vwspr.reproduce")


class Experiment:
    """Each run is kept in `work`. Runs of one seed, asked for in a row, share their pretraining.

    overrides: Changes to the preset's config, as on the command line of `spacy train`.
    """

    def __init__(
        self, corpus: Labelled, work: Path, cache: Path, overrides: Mapping[str, Any] | None = None
    ) -> None:
        self.corpus, self._work, self._cache = corpus, work, cache
        self._keywords = Keywords.from_file(corpus.keywords)
        self._overrides = dict(overrides or {})
        config = PRESET.config(self._overrides)
        self.settings = dict(config["components"]["vwspr_textcat"]["objective"])
        vectors = config["paths"]["vectors"]
        pipelines = [fingerprint(find_parser(name)) for name in (en.PARSER, vectors) if name]
        self._inputs = digest(
            corpus.texts, corpus.labels, self._keywords.by_label, config.to_str(), pipelines
        )
        self._latest: tuple[int, Pretrained] | None = None

    def lexicon(self, seed: int, words: Mapping[str, int]) -> Result:
        return self._run(
            "Lexicon", seed, words, lambda: self._scored(vote(self._opinions, words, seed))
        )

    def westclass(self, seed: int) -> Result:
        return self._run(
            "WeSTClass", seed, None, lambda: self._scored(self._westclass.classify(seed))
        )

    def keyword_pretrain(self, seed: int) -> Result:
        return self._run(
            "Keyword Pretrain", seed, None, lambda: self._evaluated(self._pretrained(seed).textcat)
        )

    def vws_pr(self, seed: int, **changes: float) -> Result:
        """With `beta=0`, this is VWS."""

        def run() -> Result:
            textcat, cases = self._pretrained(seed).finish(changes)
            return self._evaluated(textcat) | cases

        changes = {name: value for name, value in changes.items() if value != self.settings[name]}
        method = "".join(["VWS-PR", *(f", {name} = {value:g}" for name, value in changes.items())])
        return self._run(method, seed, None, run)

    def _run(self, method: str, seed: int, settings: object, run: Callable[[], Result]) -> Result:
        inputs = self._inputs, method, seed, settings
        result = remembered(self._work / "runs", inputs, run)
        logger.info("%s, seed %d, %s: %.4f", self.corpus.name, seed, method, result["f1"])
        return result

    def _scored(self, predicted: list[str]) -> Result:
        share = predicted.count("positive") / len(predicted)
        return {"f1": self.corpus.macro_f1(predicted), "positive": share}

    def _evaluated(self, textcat: VwsprTextcat) -> Result:
        # The CNN reads a Doc's text and not its tokens, so tokenising would be wasted.
        scores = textcat.predict([Doc(textcat.vocab, [text or " "]) for text in self.corpus.texts])
        return self._scored([textcat.labels[best] for best in scores.argmax(axis=1)])

    def _pretrained(self, seed: int) -> Pretrained:
        if self._latest is None or self._latest[0] != seed:
            # Frees the last seed's Docs before the next are read.
            self._latest = None
            paths = {"paths.train": str(self._parsed), "paths.keywords": self.corpus.keywords}
            config = PRESET.config(self._overrides | paths | {"system.seed": seed})
            self._latest = seed, Pretrained(config)
        return self._latest[1]

    @cached_property
    def _parsed(self) -> Path:
        folder = self._work / "parsed" / self.corpus.name
        texts, budget = self.corpus.texts, PRESET.parse_words
        parse_corpus(texts, folder, parser=en.PARSER, cache=self._cache, max_words=budget)
        return folder

    @cached_property
    def _opinions(self) -> list[list[Opinion]]:
        rules, docs = Rules(), read_shards(self._parsed, spacy.blank("en").vocab)
        # The shards hold the parsed reviews first, which need not be the corpus's order.
        by_text = {doc.text: rules(doc) for doc in docs if doc.has_annotation("DEP")}
        return [by_text.get(tidy(text), []) for text in self.corpus.texts]

    @cached_property
    def _westclass(self) -> WestClass:
        return WestClass(self.corpus.texts, self._keywords)
