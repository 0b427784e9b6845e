"""The IMDb reviews by genre, as the bag of words that `vwspr words` makes."""

from functools import partial
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from spacy_vwspr.analysis.words.features import bag_of, plain_words
from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.lang.en import LANGUAGE
from spacy_vwspr.lasso import Sample


def load_genres(folder: Path) -> tuple[Sample, Sample]:
    """The training and test reviews. The vocabulary comes from the former alone."""
    train, test = (
        [review.row for review in Corpus(folder / f"imdb_genres_{part}.jsonl.gz")]
        for part in ("train", "test")
    )
    bag = bag_of((plain_words(row["text"], LANGUAGE) for row in train), LANGUAGE)
    vectorizer = CountVectorizer(
        analyzer=partial(plain_words, language=LANGUAGE), vocabulary=bag.words, binary=True
    )
    train_sample, test_sample = (
        Sample(
            matrix,
            np.array([row["rating"] for row in rows], dtype=np.float64),
            np.array([row["group"] for row in rows]),
            related=np.array([row["title_id"] for row in rows]),
        )
        for matrix, rows in ((bag.X, train), (vectorizer.transform(r["text"] for r in test), test))
    )
    return train_sample, test_sample
