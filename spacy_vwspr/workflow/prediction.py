"""Scoring a user's file, row by row."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import nullcontext
from functools import partial
from itertools import chain, islice, tee, zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from ..corpus.decoding import format_suffix
from ..corpus.parsing import parse_texts, tidy
from ..corpus.reading import Corpus, Review
from ..corpus.sampling import REVIEW_OVERHEAD, count_words, split_shards
from ..corpus.survey import survey
from ..corpus.writing import Layout, require_table_output, require_xlsx_fit, write_rows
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
LABEL_COLUMN = "predicted_label"


def score_texts(nlp: Language, texts: Sequence[str]) -> NDArray[np.float64]:
    """The probability of each label for each text."""
    score = partial(score_shard, nlp)
    return np.vstack(list(map_texts(nlp, score, texts, len(texts), parse=False)))


def score_corpus(
    nlp: Language, corpus: Corpus, total: int
) -> Iterator[tuple[list[Review], NDArray[np.float64]]]:
    """The reviews that have text and their scores, a shard at a time."""
    reviews, ahead = tee(corpus.with_text())
    texts = (review.text for review in ahead)
    for scores in map_texts(nlp, partial(score_shard, nlp), texts, total, parse=False):
        yield list(islice(reviews, len(scores))), scores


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
    added: dict[str, type] = {prefix + LABEL_COLUMN: str}
    added |= {f"{prefix}score_{label}": float for label in textcat.labels}
    if label_ratings(textcat.labels):
        added[f"{prefix}expected_rating"] = float
    if opinions:
        added[f"{prefix}opinion_words"] = str
    layout, count = _layout_of(corpus, output), corpus.rows
    taken = {column.strip().casefold() for column in layout.types}
    if clashes := [column for column in added if column.casefold() in taken]:
        raise VwsprError(
            f"{corpus} already has a column '{clashes[0]}'. Give the new columns other "
            "names, as with `prefix='new_'`."
        )
    layout.types |= {column: {kind} for column, kind in added.items()}
    if output is not None:
        require_table_output(output, [corpus.path], LABEL_COLUMN)
    corpus.announce()

    # Only texts go to the workers. Their rows wait here, a few shards' worth at a time.
    reviews, ahead = tee(corpus)
    predict = partial(predict_shard, nlp, opinions)
    shards = map_texts(nlp, predict, (review.text for review in ahead), count, parse=opinions)
    rows = (
        (review.row | dict(zip_longest(added, values)), review.looks)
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


def _layout_of(corpus: Corpus, output: Path | None) -> Layout:
    layout = Layout(titles=corpus.header, schema=corpus.arrow_schema)
    observers = [lambda review: layout.observe(review.row)]
    if output is not None and format_suffix(output) == ".xlsx":
        counter = itertools.count(1)
        observers.append(lambda review: require_xlsx_fit(review.row, next(counter), review.number))
    require_english(survey(corpus, *observers).sample, corpus)
    return layout
