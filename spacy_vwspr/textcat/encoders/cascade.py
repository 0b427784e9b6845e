"""The cascade: the n-gram encoder, and a transformer for the texts of which it is unsure."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import numpy as np
import srsly
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model
from thinc.types import Floats2d

from ...corpus.sampling import count_words, sample_within, text_key
from ...errors import VwsprError
from ...features.codes import Ints, Keys
from ...features.splitting import Splitter
from ...supervision.embedding import Embedder, frozen_dtype
from ...supervision.evidence import centred
from ...supervision.hub import download_explained
from ...supervision.knowledge import Taught
from ...supervision.ridge import Floats, fit_dense_ridge
from ...supervision.teacher import Teacher
from ...util.tuning import TUNING
from ..doc_cache import DocCache
from .base import Encoder, Start
from .ngram import NgramEncoder

_FINE_TUNE_TEXTS = 16
_SHARES = np.linspace(0, 1, 101)


@dataclass
class _State:
    """What is not saved: the config's settings, and what only training needs."""

    share: float
    fine_tune: bool
    vectors: dict[bytes, Floats] = field(default_factory=dict)
    keys: DocCache[bytes] = field(default_factory=DocCache)
    optimizer: torch.optim.Optimizer | None = None


@registry.architectures("spacy-vwspr.Cascade.v1")
def build_cascade(
    ngrams: Model[list[Doc], Floats2d],
    transformer: Model[list[Doc], Any],
    cascade: float = 0.15,
    fine_tune: bool = False,
) -> Model[list[Doc], Floats2d]:
    """Class logits from n-grams, joined by a transformer's where the n-grams are unsure.

    ngrams (Model): A `spacy-vwspr.NgramEncoder.v1`.
    transformer (Model): A `spacy-transformers.TransformerModel.v3`.
    cascade (float): The transformer reads texts as doubtful as this share of the training
        corpus: none at 0, and all at 1.
    fine_tune (bool): Whether to train the transformer too, which wants a GPU.
    """
    attrs = {"encoder": CascadeEncoder, "state": _State(0, fine_tune)}
    model = Cascade(
        "vwspr_cascade",
        _forward,
        layers=[ngrams, transformer, Linear()],
        refs={"ngrams": ngrams},
        attrs=attrs | dict.fromkeys(["margins", "centre", "scale"]),
    )
    CascadeEncoder(model).cascade = cascade
    return model


class Cascade(Model[list[Doc], Floats2d]):
    def needs_transformer(self, logits: Floats) -> Floats:
        """Which texts go on, by their n-gram logits alone and so never by their batch."""
        share = self.attrs["state"].share
        limits = np.r_[0, self.attrs["margins"][1:-1], np.finfo("f").max]
        # A text with no words has no logits, and nothing to read.
        return np.asarray((_margins(logits) < np.interp(share, _SHARES, limits)) & logits.any(1))

    def predict_texts(self, texts: Sequence[str]) -> Floats2d:
        ngrams, _, head = self.layers
        logits = NgramEncoder(ngrams).logits(texts)
        rows = np.flatnonzero(self.needs_transformer(logits)).tolist()
        if rows:
            features = self.features(self.embed([texts[row] for row in rows]))
            logits[rows] *= TUNING.cascade_ngram_part
            logits[rows] += self.ops.to_numpy(head.predict(features))
        return self.ops.asarray2f(cast(Floats2d, logits))

    @property
    def embedder(self) -> Embedder:
        # Its own forward pass would align each wordpiece to a token, which nothing here needs.
        layer: Any = self.layers[1]
        return Embedder(layer.attrs["name"], layer.tokenizer, layer.transformer, 0)

    def embed(self, texts: Sequence[str]) -> Floats:
        with torch.inference_mode():
            return self.embedder(texts, exact=True).cpu().numpy()

    def features(self, vectors: Floats) -> Floats2d:
        scaled = (vectors - self.attrs["centre"]) * self.attrs["scale"]
        return self.ops.asarray2f(cast(Floats2d, scaled))

    def from_dict(self, msg: dict[str, Any]) -> Cascade:
        for node, shims in zip(self.walk(), msg["shims"], strict=False):
            if node is self.layers[1].layers[0]:
                _require_data_only(srsly.msgpack_loads(shims[0]))
        super().from_dict(msg)
        if self.embedder.model is not None:
            self.embedder.model.to(frozen_dtype()).eval()
        return self


def _require_data_only(stored: Any) -> None:
    """spacy-transformers hands these settings to Hugging Face, where some would run code."""
    files = dict(stored["tokenizer"])
    settings = [*files.pop("kwargs", {}), *stored["config"]]
    if any(Path(name).name != name or name.endswith(".py") for name in files) or any(
        word in key for key in settings for word in ("remote_code", "_implementation")
    ):
        raise VwsprError("This pipeline's transformer asks to run code of its own. Retrain it.")


def _margins(logits: Floats) -> Floats:
    ranked = np.sort(logits, axis=1)
    return np.asarray(ranked[:, -1] - ranked[:, -2])


class CascadeEncoder(Encoder):
    model: Cascade
    has_ngrams = True

    def start(self, start: Start) -> None:
        """Fit both exits to the weak labels."""
        ngrams, transformer, _ = self.model.layers
        teacher = start.teacher
        # What the teacher has read serves, if it reads as this model does.
        if teacher is None or (teacher.name, teacher.max_tokens) != (transformer.attrs["name"], 0):
            teacher = Teacher(transformer.attrs["name"], max_tokens=0)
        if not teacher.read:
            costs = [teacher.cost(count_words(text)) for text in start.texts]
            rows = sample_within(start.texts, costs, teacher.budget)
            teacher.embed([start.texts[row] for row in rows])
        teacher.embed(start.keywords)
        self.model.attrs["state"].vectors = teacher.read
        NgramEncoder(ngrams).start(start)
        self._load_transformer(teacher)
        self._fit_head(start)
        margins = _margins(NgramEncoder(ngrams).logits(start.texts))
        self.model.attrs["margins"] = np.quantile(margins, _SHARES)

    def logits(self, texts: Sequence[str], make_doc: object = None) -> Floats2d:
        return self.model.predict_texts(texts)

    @property
    def splitter(self) -> Splitter:
        return NgramEncoder(self.model.layers[0]).splitter

    def adjust(self, texts: Sequence[str], shifts: Floats, biases: Floats) -> None:
        ngrams, _, head = self.model.layers
        NgramEncoder(ngrams).adjust(texts, shifts, biases)
        own = self.model.ops.asarray1f(((1 - TUNING.cascade_ngram_part) * biases).tolist())
        head.set_param("b", head.get_param("b") + own)

    def ngram_weights(self, keys: Keys) -> NDArray[np.float32]:
        return NgramEncoder(self.model.layers[0]).ngram_weights(keys)

    def phrase_logits(self, words: list[str], cuts: Ints) -> NDArray[np.float32]:
        return NgramEncoder(self.model.layers[0]).phrase_logits(words, cuts)

    def knows_word(self, word: str) -> bool:
        # Outside English the n-grams know only the corpus's words, and the transformer many more.
        is_read = self.cascade == 1 and not self.splitter.is_english
        return is_read or NgramEncoder(self.model.layers[0]).knows_word(word)

    @property
    def cascade(self) -> float:
        return float(self.model.attrs["state"].share)

    @cascade.setter
    def cascade(self, share: float) -> None:
        if not 0 <= share <= 1:
            raise VwsprError(f"The cascade must lie between 0 (never) and 1 (always), not {share}.")
        self.model.attrs["state"].share = share

    def _load_transformer(self, teacher: Teacher) -> None:
        """From the teacher's own files. By its name, the layer would fetch the latest revision."""
        layer, state = self.model.layers[1], self.model.attrs["state"]
        layer.attrs["name"] = str(teacher.folder)
        try:
            with download_explained(teacher.name, "use the efficiency preset"):
                layer.initialize()
        finally:
            layer.attrs["name"] = teacher.name
        network = self.model.embedder.model
        network.config.name_or_path = teacher.name
        network.to(torch.float32 if state.fine_tune else frozen_dtype()).eval()
        if state.fine_tune:
            state.optimizer = torch.optim.AdamW(network.parameters(), TUNING.fine_tune_rate)

    def _fit_head(self, start: Start) -> None:
        model, head, known = self.model, self.model.layers[2], self.model.attrs["state"].vectors
        keys = [text_key(text) for text in start.texts]
        rows = [row for row, key in enumerate(keys) if key in known]
        vectors = np.stack([known[keys[row]] for row in rows])
        centre = vectors.mean(axis=0)
        length = np.sqrt(((vectors - centre) ** 2).sum(axis=1).mean())
        model.attrs.update(centre=centre, scale=float(1 / (length + 1e-9)))
        targets = (1 - TUNING.cascade_ngram_part) * centred(start.log_prior[rows].astype("f"))
        head.initialize(X=model.features(vectors), Y=self.on_device(start.log_prior))
        features, weights = (
            model.ops.to_numpy(model.features(vectors)),
            np.zeros((len(centre), targets.shape[1])),
        )
        if isinstance(start.knowledge, Taught) and start.label_set.is_sentiment:
            # A few hundred reviews would teach a head less than it was taught in English.
            polarity = start.knowledge.head[:-1, None]
            # And it must make up for what so few reviews leave the n-grams short of.
            by_ngrams = NgramEncoder(model.layers[0]).logits([start.texts[row] for row in rows])
            targets += TUNING.cascade_ngram_part * centred(start.log_prior[rows] - by_ngrams)
            weights += polarity @ fit_dense_ridge(features @ polarity, targets, 0)
        weights += fit_dense_ridge(
            features, targets - features @ weights, TUNING.cascade_head_penalty
        )
        head.set_param("W", model.ops.asarray2f(weights.T.tolist()))
        head.set_param("b", model.ops.asarray1f(targets.mean(axis=0).tolist()))


def _forward(model: Cascade, docs: list[Doc], is_train: bool) -> tuple[Floats2d, Any]:
    if not is_train:
        return model.predict_texts([doc.text for doc in docs]), lambda gradient: []
    ngrams, _, head = model.layers
    state: _State = model.attrs["state"]
    logits, backprop_ngrams = ngrams(docs, is_train)
    keys = state.keys.get(docs, lambda new: [text_key(doc.text) for doc in new])
    # Either exit may give a text its scores, so a coin decides which one this step trains.
    is_read = [state.fine_tune or key in state.vectors for key in keys]
    chosen = np.flatnonzero(is_read & (np.random.random(len(docs)) < 0.5))
    if not len(chosen):
        return logits, backprop_ngrams
    texts = [docs[row].text for row in chosen] if state.fine_tune else []
    vectors = model.embed(texts) if texts else np.stack([state.vectors[keys[i]] for i in chosen])
    extra, backprop_head = head(model.features(vectors), is_train)
    rows, logits = model.ops.asarray1i(chosen.tolist()), logits.copy()
    logits[rows] = TUNING.cascade_ngram_part * logits[rows] + extra

    def backprop(d_logits: Floats2d) -> Any:
        # A mean: every text moves every weight of the head, and their sum would overshoot.
        d_features = backprop_head(d_logits[rows] / len(chosen))
        if state.fine_tune:
            _fine_tune(model, texts, model.ops.to_numpy(d_features) * model.attrs["scale"])
        d_logits = d_logits.copy()
        d_logits[rows] *= TUNING.cascade_ngram_part
        return backprop_ngrams(d_logits)

    return logits, backprop


def _fine_tune(model: Cascade, texts: list[str], d_vectors: Floats) -> None:
    """The texts are read again a few at a time, so that memory does not grow with the batch."""
    for start in range(0, len(texts), _FINE_TUNE_TEXTS):
        part = slice(start, start + _FINE_TUNE_TEXTS)
        vectors = model.embedder(texts[part])
        vectors.backward(torch.from_numpy(d_vectors[part]).to(vectors.device))
    # The n-grams' learning rate would wreck a transformer, so it has its own optimiser.
    model.attrs["state"].optimizer.step()
    model.attrs["state"].optimizer.zero_grad()
