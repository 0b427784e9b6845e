"""A `ContextReader` as a thinc layer: how it is called, updated and stored."""

from typing import Any, cast

import srsly
import torch
from thinc.api import ArgsKwargs, Model, Optimizer, PyTorchWrapper_v3
from thinc.shims import PyTorchShim

from ...supervision.context_reader import ContextReader
from ...util.tuning import TUNING


class ContextShim(PyTorchShim):
    """reader: None where the labels are topics, of which the starter's network knows nothing."""

    reader: ContextReader | None = None
    # The n-grams' steps would wreck a network, so it has its own optimiser.
    _adam: torch.optim.Adam | None = None
    _steps = 0

    def replace(self, reader: ContextReader | None) -> None:
        self.reader, self._adam, self._steps = reader, None, 0
        self._model = reader.net.to(self.device) if reader else torch.nn.Module()

    def finish_update(self, optimizer: Optimizer) -> None:
        if self.reader is None:
            return
        net = self.reader.net
        if self._adam is None:
            layers = [*net.sequencer.parameters(), *net.head.parameters()]
            self._adam = torch.optim.Adam([{"params": [net.own]}, {"params": layers}], fused=True)
        rates = TUNING.word_learn_rate, TUNING.layer_learn_rate
        for group, rate in zip(self._adam.param_groups, rates, strict=True):
            group["lr"] = rate / (1 + (self._steps / TUNING.steps_to_half_rate) ** 2)
        self._adam.step()
        self._adam.zero_grad()
        self._steps += 1

    def to_bytes(self) -> bytes:
        # Plain arrays: torch's own format is a pickle.
        return bytes(srsly.msgpack_dumps(self.reader.to_arrays() if self.reader else {}))

    def from_bytes(self, bytes_data: bytes) -> ContextShim:
        arrays = srsly.msgpack_loads(bytes_data)
        self.replace(ContextReader.from_arrays(arrays) if arrays else None)
        return self


def wrap_reader() -> Model[Any, Any]:
    layer = PyTorchWrapper_v3(torch.nn.Module(), _convert_inputs)
    layer.shims[0] = ContextShim(torch.nn.Module())
    return layer


def shim_of(layer: Model[Any, Any]) -> ContextShim:
    return cast(ContextShim, layer.shims[0])


def _convert_inputs(model: Model[Any, Any], rows: Any, is_train: bool) -> tuple[Any, Any]:
    return ArgsKwargs(args=(rows,), kwargs={}), lambda gradients: []
