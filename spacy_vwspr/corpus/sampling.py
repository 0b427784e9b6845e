"""Which documents the slow readers, the parser and the teacher, get to see."""

import hashlib
from collections.abc import Sequence


def text_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).digest()


def sample_within(texts: Sequence[str], costs: Sequence[int], budget: int) -> list[int]:
    """Indices of a sample of distinct texts whose costs add up to `budget`.

    Texts are drawn in the order of their hashes, so a corpus sorted by date or by rating is
    sampled fairly, and every seed shares the same cached work.
    """
    first_seen: dict[bytes, int] = {}
    for index, text in enumerate(texts):
        first_seen.setdefault(text_key(text), index)
    sample = []
    for _, index in sorted(first_seen.items()):
        if budget <= 0:
            break
        sample.append(index)
        budget -= costs[index]
    return sample
