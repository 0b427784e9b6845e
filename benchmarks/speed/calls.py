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

from spacy_vwspr.api.loading import load_pipeline
from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.lang import en

from .. import peers

Call = Callable[[Sequence[Any]], Iterable[object]]
_BLOCK = 256


def _classifier(model: str) -> Language:
    return load_pipeline(model, parse=False)


def _with_opinions(model: str) -> Call:
    nlp = spacy.load(model)
    return lambda texts: (doc._.opinion_words for doc in nlp.pipe(texts))


CALLS: dict[str, Callable[[str], Call]] = {
    "nlp(text)": lambda model: partial(map, _classifier(model)),
    "nlp.pipe": lambda model: _classifier(model).pipe,
    "nlp.pipe, with opinion words": _with_opinions,
    "The tokenizer": lambda _: partial(map, spacy.blank("en").make_doc),
    "TextCatBOW": lambda _: peers.bag_of_words().pipe,
    "VADER": lambda _: peers.vader(),
    "TextBlob": lambda _: peers.textblob(),
    "DistilBERT": lambda _: peers.distilbert(8),
    en.PARSER: lambda _: spacy.load(en.PARSER).pipe,
}
# These are given Docs. With "again", they have seen them once before.
COMPONENTS: dict[str, Callable[[str], Language]] = {
    "The classifier alone": _classifier,
    "TextCatBOW alone": lambda _: peers.bag_of_words(),
}
AGAIN = ", again"


def main(name: str, path: str, model: str, max_seconds: str) -> None:
    items: list[Any] = ["The room was fine, but we didn't sleep.", *Corpus(Path(path)).texts()]
    if name in CALLS:
        call = CALLS[name](model)
    else:
        nlp = COMPONENTS[name.removesuffix(AGAIN)](model)
        component: Any = nlp.pipeline[-1][1]
        items, call = [*map(nlp.make_doc, items)], component.pipe
    deque(call(items if name.endswith(AGAIN) else items[:1]), 0)
    gc.collect()
    count, start = 0, time.perf_counter()
    for block in minibatch(items[1:], _BLOCK):
        deque(call(block), 0)
        count += len(block)
        if time.perf_counter() - start > float(max_seconds):
            break
    print(json.dumps([count, time.perf_counter() - start]))


if __name__ == "__main__":
    main(*sys.argv[1:])
