"""Builds the bundled head that reads polarity from the multilingual teacher's vectors.

It is fitted to the starter's scores of English texts, and so to no label.
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.lang.language import MULTILINGUAL_TEACHER
from spacy_vwspr.supervision.ridge import fit_dense_ridge
from spacy_vwspr.supervision.starter import STARTER_PATH, Reading, load_starter
from spacy_vwspr.supervision.teacher import Teacher

_REVIEWS, _POSTS = 1200, 2500
_CAP, _PENALTY = 3, 0.001


def main(
    reviews: Annotated[Path, typer.Option(help="English product reviews.")],
    posts: Annotated[Path, typer.Option(help="Short English posts.")],
    cache: Path = Path("training/cache"),
) -> None:
    texts = Corpus(reviews, "text").texts()[:_REVIEWS] + Corpus(posts, "text").texts()[:_POSTS]
    vectors = Teacher(MULTILINGUAL_TEACHER, max_tokens=0, cache=cache).embed(texts)
    odds = _CAP * np.tanh(load_starter().slope * Reading.of(texts).polarity / _CAP)
    centre = vectors.mean(axis=0)
    weights = fit_dense_ridge(vectors - centre, odds - odds.mean(), _PENALTY)
    head = np.append(weights, odds.mean() - centre @ weights).astype(np.float32)
    np.save(STARTER_PATH.with_name("multilingual-head.npy"), head)


if __name__ == "__main__":
    typer.run(main)
