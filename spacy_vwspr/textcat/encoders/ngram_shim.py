"""`NgramLinear` as a thinc layer: how it is called, updated and stored."""

from typing import Any, cast

import srsly
import torch
from thinc.api import ArgsKwargs, Model, Optimizer, PyTorchWrapper_v3, torch2xp, xp2torch
from thinc.shims import PyTorchShim
from thinc.types import Floats2d

from ...features.ngrams import WeightTable
from ...model.ngram_encoder import NgramLinear


class NgramShim(PyTorchShim):
    """Also keeps the table that scores with the module's weights, for as long as they stand."""

    table: WeightTable | None = None

    @property
    def module(self) -> NgramLinear:
        return cast(NgramLinear, self._model)

    def replace(self, module: NgramLinear) -> None:
        self._model, self.table = module.to(self.device), None

    def finish_update(self, optimizer: Optimizer) -> None:
        self.table = None
        super().finish_update(optimizer)

    def from_bytes(self, bytes_data: bytes) -> NgramShim:
        self.table = None
        super().from_bytes(bytes_data)
        return self


def wrap_linear() -> Model[Any, Any]:
    placeholder = NgramLinear(torch.zeros(1, 2))
    layer = PyTorchWrapper_v3(placeholder, _convert_inputs, _convert_outputs)
    layer.shims[0] = NgramShim(
        placeholder, serialize_model=_serialize, deserialize_model=_deserialize
    )
    return layer


def _convert_inputs(model: Model[Any, Any], arrays: Any, is_train: bool) -> tuple[Any, Any]:
    device = cast(PyTorchShim, model.shims[0]).device
    tensors = tuple(torch.from_numpy(array).to(device) for array in arrays)
    return ArgsKwargs(args=tensors, kwargs={}), lambda gradients: []


def _convert_outputs(
    model: Model[Any, Any], inputs_outputs: Any, is_train: bool
) -> tuple[Any, Any]:
    _, (logits, penalty) = inputs_outputs

    def backward_arguments(d_logits: Floats2d) -> ArgsKwargs:
        gradients = [xp2torch(d_logits, device=logits.device), torch.ones_like(penalty)]
        return ArgsKwargs(args=([logits, penalty],), kwargs={"grad_tensors": gradients})

    return torch2xp(logits), backward_arguments


def _serialize(module: NgramLinear) -> bytes:
    # A plain array: torch's own format is a pickle.
    return bytes(srsly.msgpack_dumps({"weights": module.weights().cpu().numpy()}))


def _deserialize(module: NgramLinear, data: bytes, device: torch.device) -> NgramLinear:
    return NgramLinear(torch.tensor(srsly.msgpack_loads(data)["weights"])).to(device)
