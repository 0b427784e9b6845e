"""Runs of words that a topic model does not read: names, greetings and footers."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ..lang.noise import has_address
from .splitting import Splitter

type Hashes = Sequence[int]


class Boilerplate:
    """Held as hashes, since they may be private."""

    def __init__(self, runs: Iterable[Hashes], splitter: Splitter) -> None:
        self._splitter = splitter
        self.runs = sorted(map(list, runs), key=lambda run: (-len(run), run))

    @classmethod
    def of(cls, runs: Iterable[Sequence[str]], splitter: Splitter) -> Boilerplate:
        return cls(((splitter.codes(run) >> 2).tolist() for run in runs), splitter)

    def strip(self, text: str) -> str:
        """Also without links and handles. A text that is nothing else keeps its words."""
        words = self._splitter(text)
        hashes = (self._splitter.codes(words) >> 2).tolist()
        kept, end = words, 0
        if not self._by_first.keys().isdisjoint(hashes):
            kept = []
            for place, word in enumerate(words):
                for run in self._by_first.get(hashes[place], ()) if place >= end else ():
                    if hashes[place : place + len(run)] == run:
                        end = place + len(run)
                        break
                # Nor does the mark that closed it stay.
                if place > end or (place == end and (word.isalnum() or not end)):
                    kept.append(word)
        if len(kept) == len(words) and not has_address(text):
            return text
        return " ".join(kept if any(map(str.isalnum, kept)) else words)

    @cached_property
    def _by_first(self) -> dict[int, list[list[int]]]:
        found: dict[int, list[list[int]]] = {}
        for run in self.runs:
            found.setdefault(run[0], []).append(run)
        return found
