"""The reviews that the report carries: all of them, or a sample of bounded size."""

import heapq
import random
from collections.abc import Callable, Sequence
from itertools import pairwise

from ...corpus.writing import as_json
from ...lang.spelling import clean

MAX_BYTES = 6_000_000
_WHOLE_CHARS, _GAP_CHARS, _MAX_CHARS = 1500, 240, 4000

# A stretch of a review, with the measures that it shows.
type Mark = tuple[int, int, list[int]]


class Excerpts:
    """Keeps those of the lowest draws. One that is the first behind some figure always stays."""

    def __init__(self) -> None:
        self._kept: list[tuple[float, int, bytes]] = []
        self._bytes, self._bar, self._offered = 0, float("inf"), 0
        self._draws = random.Random(0)

    def offer(self, weight: float, is_first: bool, make: Callable[[], object]) -> None:
        self._offered += 1
        draw = self._draws.random() / weight
        draw = -1 / (1 + draw) if is_first else draw
        if draw >= self._bar:
            return
        # Inside a script element, nothing may look like a tag.
        packed = as_json(make()).replace("<", "\\u003c").encode(errors="replace")
        heapq.heappush(self._kept, (-draw, self._offered, packed))
        self._bytes += len(packed) + 1
        while self._bytes > MAX_BYTES:
            highest, _, packed = heapq.heappop(self._kept)
            self._bytes, self._bar = self._bytes - len(packed) - 1, -highest

    def __len__(self) -> int:
        return len(self._kept)

    def to_json(self) -> str:
        in_order = sorted(self._kept, key=lambda item: item[1])
        return f"[{b','.join(packed for *_, packed in in_order).decode()}]"


def pieces_of(text: str, marks: Sequence[Mark]) -> list[str | list[object]]:
    """The text in order: plain strings, and marked ones each followed by its measures."""
    edges = sorted({0, len(text), *(edge for start, end, _ in marks for edge in (start, end))})
    pieces: list[str | list[object]] = []
    room = _MAX_CHARS
    for start, end in pairwise(edges):
        if room <= 0:
            return [*pieces, " …"]
        measures = sorted({m for a, b, own in marks if a <= start and end <= b for m in own})
        piece = clean(text[start:end])
        longest = _GAP_CHARS if marks else _WHOLE_CHARS
        if not measures and len(text) > _WHOLE_CHARS and len(piece) > longest:
            piece = f"{piece[: longest // 2]} … {piece[-longest // 2 :]}"
        pieces.append([piece, *measures] if measures else piece)
        room -= len(piece)
    return pieces
