"""Scoring a user's file, row by row."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import nullcontext
from functools import partial
from itertools import chain, tee, zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from ..corpus.decoding import format_suffix
from ..corpus.formats import arrow_schema
from ..corpus.parsing import parse_texts, tidy
from ..corpus.reading import Corpus
from ..corpus.sampling import REVIEW_OVERHEAD, count_words, split_shards
from ..corpus.writing import Layout, require_xlsx_fit, write_rows
from ..errors import VwsprError
from ..opinions import Opinion, get_opinions
from ..supervision.language import require_english
from ..supervision.ordinal import expected_rating, label_ratings
from ..textcat import find_textcat
from ..workers import map_shards, progress

# Either is a fraction of a second's work: for the n-grams alone, or with a parser or a network.
_QUICK_SHARD_WORDS, _SLOW_SHARD_WORDS = 100_000, 8_000
# Past this many, new words are forgotten after their shard, so that memory stays level.
_MAX_LEXEMES = 50_000
_LANGUAGE_SAMPLE = 2000


def score_texts(nlp: Language, texts: Sequence[str]) -> NDArray[np.float64]:
    """The probability of each label for each text."""
    score = partial(score_shard, nlp)
    return np.vstack(list(map_texts(nlp, score, texts, len(texts), parse=False)))


def score_shard(nlp: Language, texts: list[str]) -> NDArray[np.float64]:
    return np.asarray(find_textcat(nlp).predict_texts(texts, nlp.make_doc), np.float64)


def map_texts[Results: Sized](
    nlp: Language,
    function: Callable[[list[str]], Results],
    texts: Iterable[str],
    total: int,
    *,
    parse: bool,
) -> Iterator[Results]:
    """Run a function that uses `nlp` on all workers. It gives a result for each text of a shard."""
    textcat = find_textcat(nlp)
    limit = (
        _SLOW_SHARD_WORDS if parse or textcat.ngrams is not textcat.model else _QUICK_SHARD_WORDS
    )
    shards = split_shards(texts, lambda text: count_words(text) + REVIEW_OVERHEAD, limit)
    with progress("Parsing" if parse else "Scoring", total) as bar:
        for results in map_shards(partial(_forgetting, nlp, function), shards):
            bar.update(len(results))
            yield results


def _forgetting[Results](
    nlp: Language, function: Callable[[list[str]], Results], texts: list[str]
) -> Results:
    with nlp.memory_zone() if len(nlp.vocab) > _MAX_LEXEMES else nullcontext():
        return function(texts)


def predict_file(
    nlp: Language, corpus: Corpus, output: Path | None, *, opinions: bool = False, prefix: str = ""
) -> int:
    """Write each row with its prediction, and return the number of rows."""
    textcat = find_textcat(nlp)
    added: dict[str, type] = {f"{prefix}predicted_label": str}
    added |= {f"{prefix}score_{label}": float for label in textcat.labels}
    if label_ratings(textcat.labels):
        added[f"{prefix}expected_rating"] = float
    if opinions:
        added[f"{prefix}opinion_words"] = str
    layout, count = _survey(corpus, output)
    taken = {column.strip().casefold() for column in layout.types}
    if clashes := [column for column in added if column.casefold() in taken]:
        raise VwsprError(
            f"{corpus.path} already has a column '{clashes[0]}'. Give the new columns other "
            "names, as with --prefix new_."
        )
    layout.types |= {column: {kind} for column, kind in added.items()}

    # Only texts go to the workers. Their rows wait here, a few shards' worth at a time.
    reviews, ahead = tee(corpus)
    predict = partial(predict_shard, nlp, opinions)
    shards = map_texts(nlp, predict, (review.text for review in ahead), count, parse=opinions)
    rows = (
        review.row | dict(zip_longest(added, values))
        for values, review in zip(chain.from_iterable(shards), reviews, strict=True)
    )
    write_rows(rows, layout, output)
    return count


def predict_shard(nlp: Language, opinions: bool, texts: list[str]) -> list[list[object]]:
    """Each text's label, scores, rating and opinion words, or nothing for an empty text."""
    textcat, filled = find_textcat(nlp), [text for text in texts if text]
    labels, scores = textcat.labels, score_shard(nlp, filled).tolist()
    rows = [[labels[row.index(max(row))], *row] for row in scores]
    if label_ratings(labels):
        for values, row in zip(rows, scores, strict=True):
            values.append(expected_rating(dict(zip(labels, row, strict=True))))
    if opinions:
        docs = parse_texts(nlp, map(tidy, filled), disable=[textcat.name])
        for values, doc in zip(rows, docs, strict=True):
            values.append(", ".join(map(phrase_of, get_opinions(doc))))
    predicted = iter(rows)
    return [next(predicted) if text else [] for text in texts]


def phrase_of(opinion: Opinion) -> str:
    return f"not {opinion['word']}" if opinion["negated"] else opinion["word"]


def _survey(corpus: Corpus, output: Path | None) -> tuple[Layout, int]:
    """Read the whole file once, so that a bad row is found before any work is spent."""
    layout = Layout(titles=corpus.header, schema=arrow_schema(corpus.path))
    sample: list[str] = []
    count, stride = 0, 1
    is_xlsx = output is not None and format_suffix(output) == ".xlsx"
    for count, review in enumerate(corpus, start=1):
        layout.observe(review.row)
        if is_xlsx:
            require_xlsx_fit(review.row, count, review.number)
        # An even sample of a file of unknown length: thin it by half whenever it fills.
        if count % stride == 0:
            sample.append(review.text)
            if len(sample) == _LANGUAGE_SAMPLE:
                sample, stride = sample[1::2], 2 * stride
    require_english(sample, corpus.path)
    return layout, count
