"""The `vwspr_textcat` component."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate
from thinc.types import Floats2d

from ..errors import VwsprError
from ..model.objective import Objective
from ..ngrams import Words
from ..opinions import OpinionExtractor, Rules, get_opinions, set_polarities
from ..supervision import starter
from ..supervision.keywords import Keywords
from ..supervision.ridge import Floats
from ..supervision.teacher import Teacher
from ..token_words import widen_tokenizer_cache
from . import ngram_layer
from .cascade_layer import Cascade
from .trainer import Trainer

FORMAT_VERSION = 1
# Puts the strongest words, such as "excellent", near 1, and mild ones near 0.3.
_POLARITY_SCALE = 0.08
_HOW_TO_TRAIN = (
    "Train it with `vwspr train REVIEWS -o MODEL --keywords FILE`, or call `nlp.initialize` "
    "with your reviews and then `nlp.update`."
)


class VwsprTextcat(TrainablePipe):
    """Sets `doc.cats`, and trains with the VWS-PR objective."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model[list[Doc], Floats2d],
        name: str,
        objective: Objective,
        keywords: Keywords | None = None,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.objective = objective
        self.scorer = scorer
        self.trainer: Trainer | None = None
        self._keyword_docs: list[Doc] = []
        self.cfg: dict[str, Any] = {
            "format": FORMAT_VERSION,
            "labels": keywords.labels if keywords else [],
            "keywords": keywords.by_label if keywords else None,
            "polarities": [],
            "trained": False,
        }

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def keywords(self) -> Keywords:
        """The keywords that the classifier was, or will be, trained with."""
        return Keywords(self.cfg["keywords"]) if self.cfg["keywords"] else Keywords.from_file()

    @property
    def ngrams(self) -> ngram_layer.Encoder | None:
        """The encoder's n-gram model, whose weights belong to single words, if it has one."""
        return next((node for node in self.model.walk() if node.name == ngram_layer.NAME), None)

    def set_cascade(self, share: float) -> None:
        """Have the transformer read texts as doubtful as this share of the training corpus."""
        if not isinstance(self.model, Cascade):
            raise VwsprError("This model has no cascade. Train one with `preset='accuracy'`.")
        self.model.set_share(share)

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
        if not docs:
            return np.zeros((0, len(self.labels)))
        return self._softmax(self.model.predict(docs))

    def predict_texts(self, texts: Sequence[str], make_doc: Callable[[str], Doc]) -> Floats:
        """The same scores for plain texts, which are tokenised only if the encoder needs it."""
        self.require_trained()
        if texts and isinstance(self.model, Cascade):
            return self._softmax(self.model.predict_texts(texts))
        if texts and self.model.name == ngram_layer.NAME:
            return self._softmax(ngram_layer.predict_logits(self.model, Words.from_texts(texts)))
        return self.predict(map(make_doc, texts))

    def score_spans(self, spans: Iterable[Span]) -> list[dict[str, float]]:
        """The scores of sentences or other spans, each read as a text of its own."""
        docs = [
            Doc(self.vocab, [token.text for token in span], [bool(t.whitespace_) for t in span])
            for span in spans
        ]
        return [dict(zip(self.labels, row, strict=True)) for row in self.predict(docs).tolist()]

    def word_polarities(self, words: Sequence[str]) -> dict[str, float]:
        """Each word's learned polarity, from -1 to 1. Empty if the labels are not sentiments."""
        axis, ngrams = np.array(self.cfg["polarities"]), self.ngrams
        if ngrams is None or not (words and axis.any()):
            return {}
        weights = ngram_layer.weights_of(ngrams, Words.from_words([words]).hashes)
        polarities = np.tanh(_POLARITY_SCALE * weights @ (axis - axis.mean()))
        return dict(zip(words, polarities.round(2).tolist(), strict=True))

    def set_annotations(self, docs: Iterable[Doc], scores: Floats) -> None:
        for doc, row in zip(docs, scores.tolist(), strict=True):
            doc.cats.update(zip(self.cfg["labels"], row, strict=True))
            # The first token shows a parse, without a walk over all the others.
            if len(doc) and doc[0].dep:
                words = sorted({opinion["word"] for opinion in get_opinions(doc)})
                set_polarities(doc, self.word_polarities(words))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        keywords: dict[str, Any] | None = None,
        teacher: Teacher | None = None,
        class_shares: dict[str, float] | None = None,
    ) -> None:
        """Give the whole corpus its weak labels, and set the encoder up for it.

        keywords (Optional[dict]): Used in place of the component's own.
        teacher (Optional[Teacher]): Reads a sample of the corpus, if given.
        class_shares (Optional[dict[str, float]]): Used in place of the estimated shares.
        """
        docs = [example.reference for example in get_examples()]
        if len(docs) < 2:
            # With no corpus, `nlp.initialize()` passes one made-up example.
            if self.cfg["trained"] and keywords is None:
                return
            raise VwsprError(f"'{self.name}' needs at least two reviews. {_HOW_TO_TRAIN}")
        self._start_training(
            docs,
            self.keywords if keywords is None else Keywords.from_dict(keywords),
            _rules_of(nlp),
            teacher,
            class_shares,
        )

    def _start_training(
        self,
        docs: list[Doc],
        keywords: Keywords,
        rules: Rules,
        teacher: Teacher | None,
        class_shares: dict[str, float] | None,
    ) -> None:
        self.trainer = Trainer(docs, keywords, self.objective, rules, teacher, class_shares)
        self._keyword_docs = [Doc(self.vocab, [phrase], [False]) for phrase in keywords.phrases]
        self.cfg["polarities"] = keywords.polarities().tolist()
        if self.ngrams is not None:
            self.ngrams.attrs.update(polarities=self.cfg["polarities"], keywords=keywords.phrases)
        if isinstance(self.model, Cascade):
            self.model.learn_from(teacher, [doc.text for doc in docs], keywords.phrases)
        # Twice, so that even a keyword that no review uses enters the encoder's vocabulary.
        keyword_labels = np.log(0.9 * np.eye(len(keywords.labels)) + 0.1 / len(keywords.labels))
        weak_labels = [self.trainer.log_prior, *2 * [keyword_labels[keywords.classes]]]
        self.model.initialize(
            X=docs + 2 * self._keyword_docs, Y=self._on_device(np.vstack(weak_labels))
        )
        self.cfg.update(labels=keywords.labels, keywords=keywords.by_label, trained=True)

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
        docs = [example.reference for example in examples]
        if not docs:
            return losses
        set_dropout_rate(self.model, drop)
        logits, backprop = self.model.begin_update(docs + self._keyword_docs)
        report, gradient = self.trainer.gradient(docs, self.model.ops.to_numpy(logits))
        backprop(self._on_device(gradient))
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

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> VwsprTextcat:
        self._require_known_format(srsly.read_json(Path(path) / "cfg"))
        self.trainer = None
        super().from_disk(path, exclude=exclude)
        return self

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> VwsprTextcat:
        self._require_known_format(srsly.json_loads(srsly.msgpack_loads(bytes_data)["cfg"]))
        self.trainer = None
        super().from_bytes(bytes_data, exclude=exclude)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Left to multiprocessing, PyTorch would send each tensor as a file descriptor, and a
        # transformer has more than a process can be started with. Training stays behind.
        state = self.objective, self.scorer, self.cfg
        return _unpickle, (self.vocab, self.name, pickle.dumps(self.model), *state)

    def require_trained(self) -> None:
        if not self.cfg["trained"]:
            raise VwsprError(f"'{self.name}' has not been trained yet. {_HOW_TO_TRAIN}")

    def _softmax(self, logits: Floats2d | Floats) -> Floats:
        values = self.model.ops.to_numpy(logits)
        scores = np.exp(values - values.max(axis=1, keepdims=True), dtype=np.float64)
        return np.asarray(scores / scores.sum(axis=1, keepdims=True))

    def _on_device(self, array: Floats) -> Floats2d:
        return self.model.ops.asarray2f(cast(Floats2d, array))

    def _require_known_format(self, cfg: Any) -> None:
        if cfg["format"] > FORMAT_VERSION:
            raise VwsprError(
                f"'{self.name}' was saved by a newer spacy-vwspr (format {cfg['format']}). "
                "Upgrade the package to load it."
            )


# Below the class, since spaCy reads the annotations as it registers the factory.
@Language.factory(
    "vwspr_textcat",
    assigns=["doc.cats", "doc._.expected_rating"],
    default_config={
        "model": {"@architectures": "spacy-vwspr.NgramEncoder.v1"},
        "objective": {"@misc": "spacy-vwspr.Objective.v1"},
        "keywords": None,
        "pretrained": True,
        "scorer": {"@scorers": "spacy-vwspr.TextcatScorer.v1"},
    },
    # Gold labels are reported, and have no weight in the choice of a checkpoint.
    default_score_weights={"cats_score": 0.0},
)
def make_textcat(
    nlp: Language,
    name: str,
    *,
    model: Model[list[Doc], Floats2d],
    objective: Objective,
    keywords: dict[str, Any] | None,
    pretrained: bool,
    scorer: Callable[..., dict[str, Any]] | None,
) -> VwsprTextcat:
    """Create a text classifier that learns from keywords and unlabelled reviews.

    model (Model[list[Doc], Floats2d]): The encoder, which gives one logit for each label.
    objective (Objective): The settings of the training objective.
    keywords (Optional[dict]): Each label with its words or phrases.
    pretrained (bool): Whether to answer with the starter model until trained.
    scorer (Optional[Callable]): Reports on examples that have gold labels.
    """
    widen_tokenizer_cache(nlp)
    own_keywords = None if keywords is None else Keywords.from_dict(keywords)
    textcat = VwsprTextcat(nlp.vocab, model, name, objective, own_keywords, scorer)
    if pretrained and keywords is None and textcat.ngrams is model:
        ngram_layer.load_starter_weights(model)
        textcat.cfg.update(labels=list(starter.LABELS), polarities=[-1.0, 1.0], trained=True)
    return textcat


def _unpickle(
    vocab: Vocab,
    name: str,
    model: bytes,
    objective: Objective,
    scorer: Callable[..., dict[str, Any]] | None,
    cfg: dict[str, Any],
) -> VwsprTextcat:
    textcat = VwsprTextcat(vocab, pickle.loads(model), name, objective, scorer=scorer)
    textcat.cfg = cfg
    return textcat


def _rules_of(nlp: Language | None) -> Rules:
    pipes = [pipe for _, pipe in nlp.components] if nlp else []
    return next((pipe.rules for pipe in pipes if isinstance(pipe, OpinionExtractor)), Rules())


def find_textcat(nlp: Language) -> VwsprTextcat:
    """The pipeline's classifier, whatever its name."""
    for _, pipe in nlp.components:
        if isinstance(pipe, VwsprTextcat):
            return pipe
    raise VwsprError("This pipeline has no 'vwspr_textcat' component. Make one with `vwspr train`.")
