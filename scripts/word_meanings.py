"""Builds the bundled table of what English words are about: `python -m scripts.word_meanings`."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from transformers import AutoTokenizer

from spacy_vwspr.supervision.starter import STARTER_PATH, load_reader
from spacy_vwspr.supervision.teacher import Teacher

ENCODER = "sentence-transformers/all-mpnet-base-v2"
_COMMON_WORDS, _WIDTH = 24_000, 96


def main() -> None:
    teacher = Teacher(ENCODER)
    rows = load_reader().vocabulary.rows
    common = {word for word, row in rows.items() if 0 < row <= _COMMON_WORDS}
    # The encoder's own words add the names of places and makers.
    whole = AutoTokenizer.from_pretrained(teacher.folder).get_vocab()
    words = sorted(w for w in common | set(whole) if w.isalpha() and w.isascii() and len(w) > 1)
    vectors = normalize(PCA(_WIDTH, random_state=0).fit_transform(teacher.embed(words)))
    # Only directions matter, and six bits keep them.
    steps = np.round(31 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    joined = np.frombuffer("\n".join(words).encode(), np.uint8)
    np.savez_compressed(STARTER_PATH.with_name("meanings-en.npz"), words=joined, vectors=steps)


if __name__ == "__main__":
    main()
