"""The default encoder: n-grams, and beside them a small network that reads words in order."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ...errors import VwsprError
from ...features.codes import Ints
from ...features.ngrams import Words
from ...features.splitting import DENOISED
from ...lang.en import TURNS
from ...supervision.context_reader import Blend, ContextReader, Singles
from ...supervision.ridge import Floats
from ...supervision.starter import STARTER_BLEND, load_reader
from ...util.tuning import TUNING
from ..doc_cache import DocCache
from .base import Layer, Start
from .context_lessons import Lesson, read_lessons
from .context_shim import shim_of, wrap_reader
from .context_start import start_reader
from .ngram import NgramEncoder, ngram_attrs
from .ngram_shim import wrap_linear


@registry.architectures("spacy-vwspr.ContextualEncoder.v1")
def build_contextual_encoder(l2: float = 0.1) -> Model[list[Doc], Floats2d]:
    """Class logits from a small recurrent network for short texts, and from n-grams for long ones.

    l2 (float): How strongly the n-grams' weights are drawn back to where they started.
    """
    attrs = ngram_attrs(l2) | {"encoder": ContextualEncoder, "blend": {}, "lessons": DocCache()}
    attrs["splitter"] = DENOISED
    layers = [wrap_linear(), wrap_reader()]
    return Model("vwspr_contextual_encoder", _forward, init=_init, layers=layers, attrs=attrs)


class ContextualEncoder(NgramEncoder):
    @property
    def reader(self) -> ContextReader | None:
        return shim_of(self.model.layers[1]).reader

    @property
    def blend(self) -> Blend:
        return Blend(**self.model.attrs["blend"])

    def start(self, start: Start) -> None:
        splitter = replace(start.splitter, denoises=True)
        texts = [*map(splitter, start.texts)]
        # The starter knows no topics and no other language. There, only n-grams are fitted.
        self.start_ngrams(
            start, Words.from_words(texts, splitter), calibrate_only=splitter.has_starter
        )
        reader = start_reader(start, texts) if splitter.has_starter else None
        self._take(reader, replace(STARTER_BLEND, short_part=TUNING.trained_short_part))

    def load_starter(self) -> bool:
        polarity_alone = np.array([[-0.5, 0.5], [0, 0]], np.float32)
        self._take(load_reader().adaptable([], polarity_alone, np.zeros(2, "f")), STARTER_BLEND)
        return super().load_starter()

    def logits(self, texts: Sequence[str], make_doc: object = None) -> Singles:
        words = [*map(self.splitter, texts)]
        logits = self.ngram_logits(words)
        return self.blend.logits(words, logits, self.reader) if self.reader else logits

    def clause_logits(self, texts: Sequence[str], make_doc: object = None) -> Singles:
        """Where the n-grams are sure and no word can turn the sense, the order does not matter."""
        words = [*map(self.splitter, texts)]
        logits = self.ngram_logits(words)
        is_plain = np.ptp(logits, axis=1) > TUNING.plain_clause_margin
        rows = [i for i, own in enumerate(words) if not (is_plain[i] and TURNS.isdisjoint(own))]
        if self.reader:
            logits[rows] = self.blend.logits([words[i] for i in rows], logits[rows], self.reader)
        return logits

    def adjust(self, texts: Sequence[str], shifts: Floats, biases: Floats) -> None:
        super().adjust(texts, shifts, biases)
        if self.reader:
            head = self.reader.net.head
            head.bias.data += head.bias.new_tensor(biases)

    def ngram_parts(self, texts: Sequence[Sequence[str]]) -> Singles:
        if self.reader is None:
            return super().ngram_parts(texts)
        return 1 - self.blend.parts([*map(len, texts)], self.ngram_logits(texts))

    def knows_word(self, word: str) -> bool:
        return bool(self.reader and self.reader.vocabulary.parts(word)) or super().knows_word(word)

    def phrase_logits(self, words: list[str], cuts: Ints) -> Singles:
        """To the network, a phrase is worth what it adds to the words before it, averaged with
        what it adds to those after it."""
        by_ngrams = super().phrase_logits(words, cuts)
        [part] = self.blend.parts([len(words)], self.ngram_logits([words]))
        if not (self.reader and part):
            return by_ngrams
        places = self.reader.vocabulary.window(range(len(words)))
        read = [words[place] for place in places]
        ends, phrases = np.unique(np.searchsorted(places, cuts), return_inverse=True)
        openings = self.reader.read([read[:end] for end in ends])[phrases]
        closings = self.reader.read([read[end:] for end in ends])[phrases]
        return np.asarray((1 - part) * by_ngrams + part * np.diff(openings - closings, axis=0) / 2)

    def _take(self, reader: ContextReader | None, blend: Blend) -> None:
        shim_of(self.model.layers[1]).replace(reader)
        self.model.attrs.update(blend=asdict(blend), lessons=DocCache())


def _init(model: Layer, X: list[Doc] | None = None, Y: Floats2d | None = None) -> None:
    if X is not None:
        raise VwsprError(
            "`spacy-vwspr.ContextualEncoder.v1` must be the whole model of 'vwspr_textcat'. As a "
            "layer of another model, use `spacy-vwspr.NgramEncoder.v1`."
        )


def _forward(model: Layer, docs: list[Doc], is_train: bool) -> tuple[Floats2d, Callable[..., Any]]:
    encoder = ContextualEncoder(model)
    if not is_train:
        return encoder.on_device(encoder.logits([doc.text for doc in docs])), lambda gradient: []
    by_ngrams, backprop_ngrams = encoder.begin_ngram_update(docs)
    if (reader := encoder.reader) is None:
        return by_ngrams, backprop_ngrams
    lessons = model.attrs["lessons"].get(
        docs,
        lambda new: [Lesson.of(encoder.splitter(doc.text), reader, encoder.blend) for doc in new],
    )
    parts = encoder.blend.parts(
        [lesson.length for lesson in lessons], model.ops.to_numpy(by_ngrams)
    )
    part = encoder.on_device(parts[:, None])
    read, backprop_reader = read_lessons(model.layers[1], lessons, parts > 0)

    def backprop(d_logits: Floats2d) -> Any:
        backprop_reader(part * d_logits)
        return backprop_ngrams((1 - part) * d_logits)

    return by_ngrams + part * (read - by_ngrams), backprop
