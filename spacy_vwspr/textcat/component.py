"""The `vwspr_textcat` component."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate
from thinc.types import Floats2d

from ..errors import VwsprError
from ..features.accent_memory import remember_accents
from ..features.ngrams import Words
from ..model.objective import Objective
from ..opinions import Rules, find_extractor, get_opinions, has_rules, set_polarities, set_rules
from ..supervision.evidence import Reviews
from ..supervision.incidentals import find_boilerplate
from ..supervision.keywords import Keywords
from ..supervision.knowledge import Knowledge
from ..supervision.label_set import Kind, LabelSet, ratings_by_name
from ..supervision.prior import estimate_prior
from ..supervision.ridge import Floats
from ..supervision.teacher import Teacher
from ..util.threads import survive_fork
from ..util.tuning import TUNING
from .doc_cache import DocCache
from .encoders.base import Encoder, Start
from .extensions import note_topics
from .persistence import Persistent
from .preparation import changes_texts, prepared, prepared_docs
from .stored import FORMAT_VERSION, make_storable
from .trainer import Trainer

_HOW_TO_TRAIN = (
    "Train it with `spacy_vwspr.train` or `vwspr train`, or call `nlp.initialize` with your "
    "reviews and then `nlp.update`."
)

logger = logging.getLogger(__name__)


class VwsprTextcat(Persistent):
    """Sets `doc.cats`, and trains with the VWS-PR objective."""

    # The pipeline that made it. Another that takes it by `source` must find it unchanged.
    home: Language | None = None

    def __init__(
        self,
        vocab: Vocab,
        model: Model[list[Doc], Floats2d],
        name: str,
        objective: Objective,
        keywords: Keywords | None = None,
        kind: str | None = None,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.objective = objective
        self.given_kind = kind
        self.scorer = scorer
        self.trainer: Trainer | None = None
        self._keyword_docs: list[Doc] = []
        self._stripped: DocCache[Doc] = DocCache()
        self.cfg: dict[str, Any] = {
            "format": FORMAT_VERSION,
            "labels": keywords.labels if keywords else [],
            "keywords": keywords.by_label if keywords else None,
            "kind": None,
            "polarities": [],
            "rules": None,
            "trained": False,
            "languages": ["en"],
            # For a transformer in another language, the corpus's usual accents.
            "accents": None,
            # For topics, the runs of words that are not read.
            "boilerplate": None,
            # For each review whose label was learned from, its scores without that label.
            "held_out": {},
        }

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name
        make_storable(self.home, name)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(self.cfg["languages"])

    @property
    def label_set(self) -> LabelSet:
        self.require_trained()
        return LabelSet(self.labels, Kind(self.cfg["kind"]), tuple(self.cfg["polarities"]))

    @property
    def keywords(self) -> Keywords:
        """The keywords that the classifier was, or will be, trained with."""
        return Keywords(self.cfg["keywords"]) if self.cfg["keywords"] else Keywords.from_file()

    @property
    def rules(self) -> Rules:
        """Those of the extractor in its own pipeline, or else those that it was saved with."""
        extractor = find_extractor(self.home) if self.home else None
        return extractor.rules if extractor else Rules.from_dict(self.cfg["rules"] or {})

    @property
    def encoder(self) -> Encoder:
        survive_fork()
        return Encoder.of(self.model)

    def set_cascade(self, share: float) -> None:
        """Have the transformer read texts as doubtful as this share of the training corpus."""
        self.encoder.cascade = share

    def set_labels(self, label_set: LabelSet) -> None:
        self.cfg.update(labels=list(label_set.labels), polarities=list(label_set.positions))
        self.cfg.update(kind=label_set.kind.value, trained=True)

    def add_label(self, label: str) -> int:
        """Labels come from the keywords, so only those that are there already are accepted."""
        if label not in self.keywords.labels:
            raise VwsprError(
                f"The label '{label}' needs keywords. List every label with its words in the "
                f"`keywords` setting of '{self.name}'. {_HOW_TO_TRAIN}"
            )
        return 0

    def predict(self, docs: Iterable[Doc]) -> Floats:
        """The probability of each label for each Doc."""
        self.require_trained()
        docs = list(docs)
        if not docs or changes_texts(self.cfg):
            return self.predict_texts([doc.text for doc in docs])
        return self._softmax(self.encoder.model.predict(docs))

    def predict_texts(self, texts: Sequence[str]) -> Floats:
        """The same scores for plain texts, which are tokenised only if the encoder needs it."""
        return self._softmax(self.logits_of(texts))

    def logits_of(self, texts: Sequence[str], *, as_clauses: bool = False) -> Floats:
        """as_clauses: They are among many from one review, and may be read with less care."""
        self.require_trained()
        if not texts:
            return np.zeros((0, len(self.labels)))
        numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        read = self.encoder.clause_logits if as_clauses else self.encoder.logits
        logits = self.model.ops.to_numpy(read(self.as_read([*numbers]), self._make_doc))
        return np.asarray(logits[[numbers[text] for text in texts]])

    def as_read(self, texts: Sequence[str]) -> list[str]:
        return prepared(texts, self.cfg)

    def _docs_as_read(self, docs: list[Doc]) -> list[Doc]:
        # Only topics, which need no parse. In training, a corpus has its own accents already.
        if self.cfg["boilerplate"] is None:
            return docs
        return self._stripped.get(docs, partial(prepared_docs, self.cfg))

    def _make_doc(self, text: str) -> Doc:
        if self.home is None:
            self.home = spacy.blank(self.vocab.lang or "en", vocab=self.vocab)
        return self.home.make_doc(text)

    def score_spans(self, spans: Iterable[Span]) -> list[dict[str, float]]:
        """The scores of sentences or other spans, each read as a text of its own."""
        docs = [
            Doc(self.vocab, [token.text for token in span], [bool(t.whitespace_) for t in span])
            for span in spans
        ]
        return [dict(zip(self.labels, row, strict=True)) for row in self.predict(docs).tolist()]

    def word_polarities(self, words: Sequence[str]) -> dict[str, float]:
        """Each word's learned polarity, from -1 to 1. Empty if the labels are not sentiments."""
        axis, encoder = self.label_set.polarities, self.encoder
        if not (words and encoder.has_ngrams and axis.any()):
            return {}
        weights = encoder.ngram_weights(Words.from_words([words], encoder.splitter).hashes)
        polarities = np.tanh(TUNING.word_polarity_scale * weights @ (axis - axis.mean()))
        return dict(zip(words, polarities.round(2).tolist(), strict=True))

    def set_annotations(self, docs: Iterable[Doc], scores: Floats) -> None:
        labels = self.labels
        looks_rated = self.cfg["kind"] == Kind.TOPICS and ratings_by_name(labels)
        for doc, row in zip(docs, scores.tolist(), strict=True):
            doc.cats.update(zip(labels, row, strict=True))
            if looks_rated:
                note_topics(doc, labels)
            # The first token shows a parse, without a walk over all the others.
            if len(doc) and doc[0].dep:
                if not has_rules(doc):
                    set_rules(doc, self.rules)
                words = sorted({opinion["word"] for opinion in get_opinions(doc)})
                set_polarities(doc, self.word_polarities(words))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        keywords: dict[str, Any] | None = None,
        teacher: Teacher | None = None,
        class_shares: dict[str, float] | list[Any] | None = None,
        languages: list[str] | None = None,
    ) -> None:
        """Gather the evidence on the whole corpus, start the encoder from it, and set up the loss.

        keywords (Optional[dict]): Used in place of the component's own.
        teacher (Optional[Teacher]): Reads a sample of the corpus, if given.
        class_shares (Optional[dict | list]): Used in place of the estimated shares. In a config,
            a list of pairs can hold any label.
        languages (Optional[list[str]]): The codes of the corpus's. By default, the pipeline's.
        """
        docs = [example.reference for example in get_examples()]
        if len(docs) < 2:
            # With no corpus, `nlp.initialize()` passes one made-up example.
            if self.cfg["trained"] and keywords is None:
                return
            raise VwsprError(f"'{self.name}' needs at least two reviews. {_HOW_TO_TRAIN}")
        # spaCy seeds NumPy's global generator from the config.
        encoder, seed = self.encoder, np.random.randint(2**31)
        codes = languages or [self.vocab.lang if self.vocab.lang not in ("", "xx") else "en"]
        knowledge, is_uniform = Knowledge.of(codes, teacher), self.objective.uniform_prior
        keywords = self.cfg["keywords"] if keywords is None else keywords
        given = (
            Keywords.from_file(None, knowledge.language)
            if keywords is None
            else Keywords.from_dict(keywords)
        )
        label_set = LabelSet.of(given, self.given_kind, knowledge)
        logger.info("%s", label_set.describe())
        self.cfg.update(languages=list(codes), boilerplate=None, accents=None, held_out={})
        if not (label_set.is_sentiment or is_uniform):
            self.cfg["boilerplate"] = find_boilerplate(
                [doc.text for doc in docs], given, knowledge
            ).runs
        self._stripped = DocCache()
        docs = self._docs_as_read(docs)
        reviews = Reviews([doc.text for doc in docs], given, label_set, knowledge)
        prior = estimate_prior(
            reviews, teacher, dict(class_shares or {}), keywords_alone=is_uniform
        )
        self._keyword_docs = [Doc(self.vocab, [phrase], [False]) for phrase in given.phrases]
        encoder.start(Start.of(docs, self._keyword_docs, prior, teacher, is_uniform=is_uniform))
        extractor = find_extractor(nlp) if nlp else None
        rules = extractor.rules if extractor else self.rules
        self.trainer = Trainer(docs, prior, self.objective, rules, seed)
        if not (encoder.is_quick or knowledge.language.is_english):
            self.cfg["accents"] = remember_accents(reviews.texts)
        self.cfg.update(keywords=given.by_label, rules=asdict(rules))
        self.set_labels(reviews.label_set)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. `losses` gains the total, and each term under `{name}_{term}`."""
        if self.trainer is None:
            raise VwsprError(
                f"Call `nlp.initialize` with your reviews before updating '{self.name}'."
            )
        examples = list(examples)
        validate_examples(examples, "VwsprTextcat.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        # Only the reference keeps its parse, and its identity from step to step.
        docs = self._docs_as_read([example.reference for example in examples])
        if not docs:
            return losses
        set_dropout_rate(self.model, drop)
        logits, backprop = self.encoder.model.begin_update(docs + self._keyword_docs)
        report, gradient = self.trainer.gradient(docs, self.model.ops.to_numpy(logits))
        backprop(self.encoder.on_device(gradient))
        if sgd:
            self.finish_update(sgd)
        for term, value in report.items():
            key = self.name if term == "loss" else f"{self.name}_{term}"
            losses[key] = losses.get(key, 0.0) + value
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(sgd)
        if self.trainer is not None:
            self.trainer.finish_step()

    def require_trained(self) -> None:
        if not self.cfg["trained"]:
            raise VwsprError(f"'{self.name}' has not been trained yet. {_HOW_TO_TRAIN}")

    def _softmax(self, logits: Floats2d | Floats) -> Floats:
        values = self.model.ops.to_numpy(logits)
        scores = np.exp(values - values.max(axis=1, keepdims=True), dtype=np.float64)
        return np.asarray(scores / scores.sum(axis=1, keepdims=True))


def find_textcat(nlp: Language) -> VwsprTextcat:
    """The pipeline's classifier, whatever its name."""
    for _, pipe in nlp.components:
        if isinstance(pipe, VwsprTextcat):
            return pipe
    raise VwsprError("This pipeline has no 'vwspr_textcat' component. Make one with `vwspr train`.")
