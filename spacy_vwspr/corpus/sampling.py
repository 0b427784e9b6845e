"""How much of a corpus each step reads, and in what portions."""

import hashlib
import heapq
import logging
import random
from collections.abc import Callable, Iterable, Iterator, Sequence

# What a review costs in time and memory besides its words, in words.
REVIEW_OVERHEAD = 30

logger = logging.getLogger(__name__)


def count_words(text: str) -> int:
    """A quick estimate."""
    return text.count(" ") + 1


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


def training_sample[Item](
    reviews: Iterable[Item], max_words: int, text_of: Callable[[Item], str] = str
) -> list[Item]:
    """All the reviews, in order, or a random sample of `max_words` if that is not 0.

    No more than the sample is ever held. Repeats keep their share, and so do the classes.
    """
    if not max_words:
        return list(reviews)
    draws = random.Random(0)
    kept: list[tuple[float, int, int, Item]] = []
    words, count, bar = 0, 0, 0.0
    for count, review in enumerate(reviews, start=1):
        # Without the bar, short reviews would slip into the room that a long one left.
        if (draw := draws.random()) >= bar:
            cost = len(text_of(review).split()) + REVIEW_OVERHEAD
            heapq.heappush(kept, (draw, count, cost, review))
            words += cost
            while words > max_words and len(kept) > 2:
                bar, _, cost, _ = heapq.heappop(kept)
                words -= cost
    if len(kept) < count:
        logger.warning(
            "Training on a random sample of %s of the %s reviews, to keep within %s words. "
            "To use more, raise `max_words=` (in a config, corpora.train.max_words).",
            *map("{:,}".format, (len(kept), count, max_words)),
        )
    return [review for *_, review in sorted(kept, key=lambda entry: entry[1])]


def split_shards[Item](
    items: Iterable[Item], cost: Callable[[Item], int], limit: int
) -> Iterator[list[Item]]:
    """Runs of items that cost about `limit`. They depend on the items alone, and never on the
    number of workers, so that results do not either."""
    shard: list[Item] = []
    total = 0
    for item in items:
        shard.append(item)
        total += cost(item)
        if total >= limit:
            yield shard
            shard, total = [], 0
    if shard:
        yield shard
