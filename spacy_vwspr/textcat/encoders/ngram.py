"""The n-gram encoder as a thinc model from Docs to class logits."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from thinc.types import Floats2d

from ...features.codes import Keys
from ...features.ngrams import WeightTable, bag_texts, find_keys
from ...model.ngram_encoder import NgramLinear
from ...supervision.starter import load_starter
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
    attrs = {"encoder": NgramEncoder, "l2": l2, "keys": np.zeros(1, np.uint32), "cache": DocCache()}
    return Model("vwspr_ngram_encoder", _forward, init=_init, layers=[wrap_linear()], attrs=attrs)


class NgramEncoder(Encoder):
    is_quick = has_ngrams = True

    def start(self, start: Start) -> None:
        polarities, l2 = start.label_set.polarities, self.model.attrs["l2"]
        self.replace(*fit_start(start.texts, start.log_prior, polarities, start.keywords, l2))

    def load_starter(self) -> bool:
        starter = load_starter()
        weights = np.outer(starter.weights, [-starter.slope / 2, starter.slope / 2])
        self.replace(starter.keys, NgramLinear(torch.tensor(weights, dtype=torch.float32)))
        return True

    def logits(self, texts: Sequence[str], make_doc: object = None) -> NDArray[np.float32]:
        """Without PyTorch, whose overhead would be most of the cost of a short text."""
        shim = self._shim
        if shim.table is None:
            shim.table = WeightTable(self.model.attrs["keys"], shim.module.weights().cpu().numpy())
        return shim.table.sums(bag_texts(texts))

    def ngram_weights(self, keys: Keys) -> NDArray[np.float32]:
        rows, known = find_keys(self.model.attrs["keys"], keys)
        weights = self._shim.module.weights(torch.from_numpy(rows))
        return np.asarray(weights.cpu().numpy() * known[:, None])

    def replace(self, keys: Keys, module: NgramLinear) -> None:
        self._shim.replace(module)
        self.model.attrs.update(keys=keys, cache=DocCache())

    @property
    def _shim(self) -> NgramShim:
        return cast(NgramShim, self.model.layers[0].shims[0])


def _init(model: Layer, X: list[Doc] | None = None, Y: Floats2d | None = None) -> None:
    """As a layer of another model, it is told nothing of the labels but their weak scores."""
    if X is not None and Y is not None:
        texts, no_sides = [doc.text for doc in X], np.zeros(Y.shape[1])
        fit = fit_start(texts, model.ops.to_numpy(Y), no_sides, [], model.attrs["l2"])
        NgramEncoder(model).replace(*fit)


def _forward(model: Layer, docs: list[Doc], is_train: bool) -> tuple[Floats2d, Callable[..., Any]]:
    if not is_train:
        encoder = NgramEncoder(model)
        return encoder.on_device(encoder.logits([doc.text for doc in docs])), lambda gradient: []
    features = model.attrs["cache"].get(docs, partial(_features, model.attrs["keys"]))
    rows, values = zip(*features, strict=True)
    inputs = np.concatenate(rows), np.concatenate(values), np.cumsum([0, *map(len, rows)])
    return model.layers[0](inputs, is_train)


def _features(keys: Keys, docs: list[Doc]) -> list[Features]:
    bags = bag_texts(doc.text for doc in docs)
    (rows, values), cuts = bags.look_up(keys), bags.offsets[1:-1]
    return list(zip(np.split(rows, cuts), np.split(values, cuts), strict=True))
