"""How the classifier is saved, loaded and pickled."""

import pickle
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.pipeline import TrainablePipe
from spacy.vocab import Vocab

from ..opinions import Rules
from ..util.threads import survive_fork
from .encoders.base import Layer
from .stored import migrated, model_to_load
from .trainer import Trainer


class Persistent(TrainablePipe):
    model: Layer
    trainer: Trainer | None

    @property
    def rules(self) -> Rules:
        raise NotImplementedError

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        self.cfg["rules"] = asdict(self.rules)
        super().to_disk(path, exclude=exclude)

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        self.cfg["rules"] = asdict(self.rules)
        return super().to_bytes(exclude=exclude)

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> Self:
        cfg = migrated(dict(srsly.read_json(Path(path) / "cfg")), self.name)
        if "model" not in exclude:
            self.model = model_to_load(self.model, (Path(path) / "model").read_bytes)
        super().from_disk(path, exclude=exclude)
        self.cfg, self.trainer = cfg, None
        return self

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        parts = srsly.msgpack_loads(bytes_data)
        cfg = migrated(dict(srsly.json_loads(parts["cfg"])), self.name)
        if "model" in parts and "model" not in exclude:
            self.model = model_to_load(self.model, lambda: parts["model"])
        super().from_bytes(bytes_data, exclude=exclude)
        self.cfg, self.trainer = cfg, None
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Left to multiprocessing, PyTorch would send each tensor as a file descriptor, and a
        # transformer has more than a process can be started with.
        state = vars(self) | {"cfg": self.cfg | {"rules": asdict(self.rules)}, "home": None}
        state.pop("model", None)
        return _unpickle, (
            type(self),
            self.vocab,
            pickle.dumps(self.model),
            state | {"scorer": self.scorer},
        )


def _unpickle(kind: Any, vocab: Vocab, model: bytes, state: dict[str, Any]) -> Any:
    survive_fork()
    textcat = kind(vocab, pickle.loads(model), state["_name"], state["objective"])
    for name, value in state.items():
        setattr(textcat, name, value)
    return textcat
