"""Times one Python call over a file, and prints how many reviews it did in how many seconds.

Loading is not timed, and nor is one first call on a made-up review. No cache has seen the file.
"""

import gc
import json
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import minibatch

from spacy_vwspr import predict
from spacy_vwspr.api.loading import load_pipeline
from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.lang import en

from .. import peers

Call = Callable[[Sequence[Any]], Iterable[object]]
_BLOCK = 256
# It is given all the reviews at once, and shares them out among the cores itself.
WHOLE = "spacy_vwspr.predict"


def _classifier(model: str) -> Language:
    return load_pipeline(model, parse=False)


def _with_opinions(model: str) -> Call:
    nlp = spacy.load(model)
    return lambda texts: (doc._.opinion_words for doc in nlp.pipe(texts))


CALLS: dict[str, Callable[[str], Call]] = {
    WHOLE: lambda model: partial(predict, _classifier(model)),
    "nlp(text)": lambda model: partial(map, _classifier(model)),
    "nlp.pipe": lambda model: _classifier(model).pipe,
    "nlp.pipe, with opinion words": _with_opinions,
    "The tokenizer": lambda _: partial(map, spacy.blank("en").make_doc),
    "VADER": lambda _: peers.vader(),
    "TextBlob": lambda _: peers.textblob(),
    "DistilBERT": lambda _: peers.distilbert(8),
    en.PARSER: lambda _: spacy.load(en.PARSER).pipe,
}


def main(name: str, path: str, model: str, max_seconds: str) -> None:
    items = ["The room was fine, but we didn't sleep.", *Corpus(Path(path)).texts()]
    call = CALLS[name](model)
    deque(call(items[:1]), 0)
    gc.collect()
    count, start = 0, time.perf_counter()
    for block in minibatch(items[1:], len(items) if name == WHOLE else _BLOCK):
        deque(call(block), 0)
        count += len(block)
        if time.perf_counter() - start > float(max_seconds):
            break
    print(json.dumps([count, time.perf_counter() - start]))


if __name__ == "__main__":
    main(*sys.argv[1:])
