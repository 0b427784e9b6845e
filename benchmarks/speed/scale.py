"""How time and memory grow, on corpora made by recombining real sentences."""

import random
import re
from collections.abc import Iterator

import srsly

from ..corpora import print_table
from .bench import Bench, Sample
from .tables import LONG, SHORT

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def print_scale(bench: Bench) -> None:
    def rows() -> Iterator[list[str]]:
        model = bench.train(bench.large(SHORT))[1]
        for command, name, sizes in (
            ("predict", SHORT, (100_000, 1_000_000)),
            ("train", SHORT, (20_000, 200_000)),
            ("train", LONG, (20_000, 200_000)),
        ):
            for sample in (_recombined(bench, name, size) for size in sizes):
                cost = (
                    bench.train(sample)[0] if command == "train" else bench.predict(model, sample)
                )
                yield [command, f"{sample.size:,} from {name}", str(cost)]

    print_table(["Command", "Reviews", "Cost"], rows())


def _recombined(bench: Bench, name: str, size: int) -> Sample:
    """Each review takes a real one's label and length, and sentences of that label at random."""
    source, draw, size = bench.read(name), random.Random(0), size // bench.shrink
    sentences: dict[str, list[str]] = {}
    shapes = []
    for text, label in zip(source.texts, source.labels, strict=True):
        own = _SENTENCE_END.split(text)
        sentences.setdefault(label, []).extend(own)
        shapes.append((sentences[label], len(own)))
    texts = (" ".join(draw.choices(pool, k=count)) for pool, count in draw.choices(shapes, k=size))
    path = bench.work / f"{name}-recombined-{size}.jsonl"
    srsly.write_jsonl(path, ({"text": text} for text in texts))
    return Sample(path, size, bench.large(name).keywords)
