from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc


class DocCache[Value]:
    """Keeps what was worked out for a training Doc for as long as that Doc lives."""

    def __init__(self) -> None:
        self._values: WeakKeyDictionary[Doc, Value] = WeakKeyDictionary()

    def get(self, docs: Sequence[Doc], compute: Callable[[list[Doc]], list[Value]]) -> list[Value]:
        if missing := [doc for doc in docs if doc not in self._values]:
            self._values.update(zip(missing, compute(missing), strict=True))
        return [self._values[doc] for doc in docs]

    def __reduce__(self) -> tuple[Any, ...]:
        # Weak references cannot be pickled, and another process has other Docs.
        return DocCache, ()
