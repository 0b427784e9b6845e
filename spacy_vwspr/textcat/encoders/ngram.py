"""The n-gram encoder as a thinc model from Docs to class logits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any, cast

import numpy as np
import srsly
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, deserialize_attr, serialize_attr
from thinc.types import Floats2d

from ...features.codes import BIAS_KEY, BIAS_VALUE, Ints, Keys
from ...features.ngrams import WeightTable, Words, bag_texts, find_keys
from ...features.splitting import PLAIN, Splitter
from ...model.ngram_encoder import NgramLinear
from ...supervision.ridge import Floats, common_keys, feature_scales, fit_ridge_closely, to_matrix
from ...supervision.starter import load_starter
from ...util.tuning import TUNING
from ..doc_cache import DocCache
from .base import Encoder, Layer, Start
from .ngram_shim import NgramShim, wrap_linear
from .ngram_start import fit_start

Features = tuple[NDArray[np.int64], NDArray[np.float32]]


@registry.architectures("spacy-vwspr.NgramEncoder.v1")
def build_ngram_encoder(l2: float = 0.1) -> Model[list[Doc], Floats2d]:
    """Class logits that are linear in a text's unigrams and bigrams.

    l2 (float): How strongly the weights are drawn back to where they started.
    """
    attrs = ngram_attrs(l2)
    return Model("vwspr_ngram_encoder", _forward, init=_init, layers=[wrap_linear()], attrs=attrs)


def ngram_attrs(l2: float) -> dict[str, Any]:
    stored = {"l2": l2, "keys": np.zeros(1, np.uint32), "splitter": PLAIN}
    return stored | {"encoder": NgramEncoder, "cache": DocCache()}


@serialize_attr.register(Splitter)
def _serialize_splitter(_: Any, splitter: Splitter, name: str, model: Layer) -> bytes:
    return bytes(srsly.msgpack_dumps(asdict(splitter)))


@deserialize_attr.register(Splitter)
def _deserialize_splitter(_: Any, stored: bytes, name: str, model: Layer) -> Splitter:
    return Splitter(**srsly.msgpack_loads(stored, use_list=False))


class NgramEncoder(Encoder):
    is_quick = has_ngrams = True

    @property
    def splitter(self) -> Splitter:
        return cast(Splitter, self.model.attrs["splitter"])

    def start(self, start: Start) -> None:
        self.start_ngrams(start, Words.from_texts(start.texts, start.splitter))

    def start_ngrams(self, start: Start, words: Words, *, calibrate_only: bool = False) -> None:
        labels, l2 = (start.log_prior, start.label_set.polarities), self.model.attrs["l2"]
        self.replace(*fit_start(start.texts, words, *labels, start.keywords, l2, calibrate_only))
        self.model.attrs["splitter"] = words.splitter

    def adjust(self, texts: Sequence[str], shifts: Floats, biases: Floats) -> None:
        split = [*map(self.splitter, texts)]
        bags = Words.from_words(split, self.splitter).bags()
        keys = np.union1d(self.model.attrs["keys"], common_keys(bags))
        matrix = to_matrix(bags, keys)
        room = feature_scales(matrix, np.ones(len(keys)))
        features = csr_array(matrix * room * self.ngram_parts(split)[:, None])
        weights = self.ngram_weights(keys)
        weights += room[:, None] * fit_ridge_closely(features, shifts, TUNING.shift_penalty)
        weights[BIAS_KEY] += biases / BIAS_VALUE
        self.replace(keys, NgramLinear(torch.from_numpy(weights)))

    def ngram_parts(self, texts: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """How much of each text's logits is the n-grams'."""
        return np.ones(len(texts), np.float32)

    def load_starter(self) -> bool:
        starter = load_starter()
        weights = np.outer(starter.weights, [-starter.slope / 2, starter.slope / 2])
        self.replace(starter.keys, NgramLinear(torch.tensor(weights, dtype=torch.float32)))
        return True

    def logits(self, texts: Sequence[str], make_doc: object = None) -> NDArray[np.float32]:
        return self.ngram_logits(map(self.splitter, texts))

    def ngram_logits(self, texts: Iterable[Sequence[str]]) -> NDArray[np.float32]:
        """Without PyTorch, whose overhead would be most of the cost of a short text."""
        shim = self._shim
        if shim.table is None:
            shim.table = WeightTable(self.model.attrs["keys"], shim.module.weights().cpu().numpy())
        return shim.table.sums(Words.from_words(texts, self.splitter).bags())

    def begin_ngram_update(self, docs: list[Doc]) -> tuple[Floats2d, Callable[..., Any]]:
        rows, values = zip(*self.model.attrs["cache"].get(docs, self._features), strict=True)
        inputs = np.concatenate(rows), np.concatenate(values), np.cumsum([0, *map(len, rows)])
        return self.model.layers[0](inputs, True)

    def knows_word(self, word: str) -> bool:
        hashes = Words.from_words([[word]], self.splitter).hashes
        return bool(find_keys(self.model.attrs["keys"], hashes)[1][0])

    def ngram_weights(self, keys: Keys) -> NDArray[np.float32]:
        rows, known = find_keys(self.model.attrs["keys"], keys)
        weights = self._shim.module.weights(torch.from_numpy(rows))
        return np.asarray(weights.cpu().numpy() * known[:, None])

    def phrase_logits(self, words: list[str], cuts: Ints) -> NDArray[np.float32]:
        """An n-gram's term is shared among its occurrences, and a bigram's between its words."""
        hashed = Words.from_words([words], self.splitter)
        bag, keys = hashed.bags(), np.concatenate(hashed.ngram_keys())
        terms, order = self.ngram_weights(bag.keys) * bag.values[:, None], bag.keys.argsort()
        rows = order[bag.keys.searchsorted(keys, sorter=order)]
        unigrams, bigrams = np.split(terms[rows] / np.bincount(rows, minlength=1)[rows, None], 2)
        by_word = unigrams + bigrams
        by_word[1:] -= bigrams[1:] / 2
        by_word[:-1] += bigrams[1:] / 2
        return np.diff(np.cumulative_sum(by_word, axis=0, include_initial=True)[cuts], axis=0)

    def replace(self, keys: Keys, module: NgramLinear) -> None:
        self._shim.replace(module)
        self.model.attrs.update(keys=keys, cache=DocCache())

    @property
    def _shim(self) -> NgramShim:
        return cast(NgramShim, self.model.layers[0].shims[0])

    def _features(self, docs: list[Doc]) -> list[Features]:
        bags = bag_texts((doc.text for doc in docs), self.splitter)
        (rows, values), cuts = bags.look_up(self.model.attrs["keys"]), bags.offsets[1:-1]
        return list(zip(np.split(rows, cuts), np.split(values, cuts), strict=True))


def _init(model: Layer, X: list[Doc] | None = None, Y: Floats2d | None = None) -> None:
    """As a layer of another model, it is told nothing of the labels but their weak scores."""
    if X is not None and Y is not None:
        texts, labels = [doc.text for doc in X], (model.ops.to_numpy(Y), np.zeros(Y.shape[1]))
        fit = fit_start(texts, Words.from_texts(texts), *labels, [], model.attrs["l2"])
        NgramEncoder(model).replace(*fit)


def _forward(model: Layer, docs: list[Doc], is_train: bool) -> tuple[Floats2d, Callable[..., Any]]:
    encoder = NgramEncoder(model)
    if is_train:
        return encoder.begin_ngram_update(docs)
    return encoder.on_device(encoder.logits([doc.text for doc in docs])), lambda gradient: []
