"""Scoring a user's file, row by row."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.util import minibatch
from tqdm import tqdm

from ..corpus.columns import Row
from ..corpus.formats import arrow_schema
from ..corpus.parsing import tidy
from ..corpus.reading import Corpus, Review
from ..corpus.writing import Layout, require_fit, write_rows
from ..errors import VwsprError
from ..opinions import Opinion, get_opinions
from ..supervision.language import require_english
from ..supervision.ordinal import expected_rating, label_ratings
from ..textcat import find_textcat

Item = TypeVar("Item")
_BATCH = 256
_LANGUAGE_SAMPLE = 2000


def score_texts(nlp: Language, texts: Sequence[str]) -> NDArray[np.float64]:
    """The probability of each label for each text."""
    textcat = find_textcat(nlp)
    batches = minibatch(_progress(texts, len(texts)), _BATCH)
    return np.vstack([textcat.predict_texts(batch, nlp.make_doc) for batch in batches])


def predict_file(
    nlp: Language, corpus: Corpus, output: Path | None, *, opinions: bool = False, prefix: str = ""
) -> int:
    """Write each row with its prediction, and return the number of rows."""
    textcat = find_textcat(nlp)
    added: dict[str, type] = {f"{prefix}predicted_label": str}
    added |= {f"{prefix}score_{label}": float for label in textcat.labels}
    if is_rated := bool(label_ratings(textcat.labels)):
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

    def predicted(batch: list[Review]) -> Iterator[Row]:
        texts = [review.text for review in batch if review.text]
        scores = iter(textcat.predict_texts(texts, nlp.make_doc).tolist())
        docs = nlp.pipe(map(tidy, texts), batch_size=32, disable=[textcat.name])
        for review in batch:
            values: list[object] = [None] * len(added)
            if review.text:
                row = next(scores)
                values = [textcat.labels[row.index(max(row))], *row]
                if is_rated:
                    values.append(expected_rating(dict(zip(textcat.labels, row, strict=True))))
                if opinions:
                    values.append(", ".join(map(phrase_of, get_opinions(next(docs)))))
            yield review.row | dict(zip(added, values, strict=True))

    batches = minibatch(_progress(corpus, count), _BATCH)
    write_rows((row for batch in batches for row in predicted(batch)), layout, output)
    return count


def phrase_of(opinion: Opinion) -> str:
    return f"not {opinion['word']}" if opinion["negated"] else opinion["word"]


def _survey(corpus: Corpus, output: Path | None) -> tuple[Layout, int]:
    """Read the whole file once, so that a bad row is found before any work is spent."""
    layout = Layout(titles=corpus.header, schema=arrow_schema(corpus.path))
    sample: list[str] = []
    count, stride = 0, 1
    for count, review in enumerate(corpus, start=1):
        layout.observe(review.row)
        if output is not None:
            require_fit(output, review.row, count, review.number)
        # An even sample of a file of unknown length: thin it by half whenever it fills.
        if count % stride == 0:
            sample.append(review.text)
            if len(sample) == _LANGUAGE_SAMPLE:
                sample, stride = sample[1::2], 2 * stride
    require_english(sample, corpus.path)
    return layout, count


def _progress(items: Iterable[Item], total: int) -> Iterable[Item]:
    return tqdm(items, total=total, desc="Scoring", unit=" reviews", disable=None, leave=False)
