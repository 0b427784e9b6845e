"""The paper's CNN as a thinc model from Docs to class logits."""

from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np
import srsly
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.util import minibatch, registry
from thinc.api import Model, PyTorchWrapper_v3, torch2xp
from thinc.shims import PyTorchShim
from thinc.types import Floats2d

from ...errors import VwsprError
from ...features.word_vectors import WordVectors, look_up
from ...model.cnn_encoder import WordCnn
from ..doc_cache import DocCache
from .base import Layer

NAME = "vwspr_cnn_encoder"
# Bounds the memory that a prediction takes.
_PREDICT_BATCH = 256


@registry.architectures("spacy-vwspr.CnnEncoder.v1")
def build_cnn_encoder(
    widths: Sequence[int] = (2, 3, 4, 5),
    filters: int = 100,
    dimensions: int = 100,
    max_words: int = 256,
) -> Model[list[Doc], Floats2d]:
    """Convolutions over frozen word vectors, max-pooling, dropout and a linear layer.

    widths (Sequence[int]): The number of words that each set of filters reads at a time.
    filters (int): The number of filters of each width.
    dimensions (int): Of the vectors learnt from the corpus, if the vocab brings none.
    max_words (int): How many words of a text are read.
    """
    if not widths or min(*widths, filters, dimensions) < 1 or max_words < max(widths):
        raise VwsprError(
            "The CNN's `widths`, `filters` and `dimensions` must be at least 1, and its "
            "`max_words` at least the largest width. Correct them in the config."
        )
    network = PyTorchWrapper_v3(
        WordCnn(torch.zeros(2, 1), 2, widths, filters),
        serialize_model=_serialize,
        deserialize_model=_deserialize,
    )
    attrs = {
        "dimensions": dimensions,
        "max_words": max_words,
        "dropout_rate": 0.0,
        "keys": np.zeros(1, np.uint32),
        "cache": DocCache(),
    }
    return Model(NAME, _forward, init=_initialize, layers=[network], attrs=attrs)


def _shim(model: Layer) -> PyTorchShim:
    return cast(PyTorchShim, model.layers[0].shims[0])


def _initialize(model: Layer, X: list[Doc] | None = None, Y: Floats2d | None = None) -> None:
    """Take the words and their vectors from the corpus X, and the number of classes from Y."""
    if X is None or Y is None:
        return
    texts, vocab, shim = [doc.text for doc in X], X[0].vocab, _shim(model)
    if vocab.vectors.size:
        vectors = WordVectors.from_vocab(texts, vocab)
    else:
        vectors = WordVectors.from_corpus(texts, model.attrs["dimensions"])
    table = torch.from_numpy(vectors.table)
    network = WordCnn(table, Y.shape[1], shim._model.widths, shim._model.filters)
    shim._model = network.to(shim.device)
    model.attrs.update(keys=vectors.keys, cache=DocCache())


def _forward(model: Layer, docs: list[Doc], is_train: bool) -> tuple[Floats2d, Callable[..., Any]]:
    def rows_of(batch: list[Doc]) -> list[NDArray[np.int32]]:
        texts = [doc.text for doc in batch]
        return list(look_up(model.attrs["keys"], texts, model.attrs["max_words"]))

    def to_tensor(rows: list[NDArray[np.int32]]) -> torch.Tensor:
        return torch.from_numpy(np.stack(rows)).to(_shim(model).device, torch.long)

    if is_train:
        rows = to_tensor(model.attrs["cache"].get(docs, rows_of))
        logits, backprop = model.layers[0]((rows, model.attrs["dropout_rate"]), is_train)
        return logits, backprop
    parts = []
    for rows in map(to_tensor, map(rows_of, minibatch(docs, _PREDICT_BATCH))):
        # A text with no known word scores the same for all classes.
        has_words = torch2xp((rows[:, :1] != 0).float())
        parts.append(model.layers[0].predict((rows,)) * has_words)
    return model.ops.xp.concatenate(parts), lambda gradient: []


def _serialize(module: WordCnn) -> bytes:
    # Plain arrays: torch's own format is a pickle.
    arrays = {name: tensor.cpu().numpy() for name, tensor in module.state_dict().items()}
    return bytes(srsly.msgpack_dumps(arrays))


def _deserialize(module: WordCnn, data: bytes, device: torch.device) -> WordCnn:
    state = {name: torch.tensor(array) for name, array in srsly.msgpack_loads(data).items()}
    loaded = WordCnn(state["vectors"], len(state["output.bias"]), module.widths, module.filters)
    loaded.load_state_dict(state)
    return loaded.to(device)
