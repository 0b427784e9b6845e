"""Where the network starts: the starter's, with its two scores fitted to the corpus's labels."""

from collections import Counter

import numpy as np

from ...features.vocabulary import NOBODY
from ...lang.noise import split_denoised
from ...supervision.calibration import fit_slopes_and_biases
from ...supervision.context_reader import ContextReader, Split
from ...supervision.starter import STARTER_BLEND, load_reader
from ...util.tuning import TUNING
from .base import Start
from .ngram_start import contrast_of, tempered


def start_reader(start: Start, texts: Split) -> ContextReader:
    starter, axis = load_reader(), start.label_set.polarities
    rows = np.flatnonzero([text not in start.keywords for text in start.texts])
    targets = tempered(start.log_prior)
    contrast = contrast_of(targets[rows]) if len(axis) == 2 else 1
    rows = rows[:: 1 + len(rows) // TUNING.reviews_to_fit_head]
    # Polarity parts the two ends, and the strength of opinion parts them from the middle.
    head = np.stack([axis - axis.mean(), axis**2 - np.mean(axis**2)])
    scores = starter.read([texts[row] for row in rows.tolist()])
    slopes, biases = fit_slopes_and_biases(scores[:, None, :] * head.T, targets[rows])
    slopes = contrast * slopes + (1 - contrast) * np.array([0.5, 0])
    return starter.adaptable(_own_words(start, texts), slopes[:, None] * head, contrast * biases)


def _own_words(start: Start, texts: Split) -> list[str]:
    """The keywords, and those of the starter's words that are common in the short reviews.

    Not names, which are still to change nothing, nor new words, which may be private.
    """
    short = (words for words in texts if len(words) < STARTER_BLEND.long_words)
    counts = Counter(word for words in short for word in set(words))
    rows = load_reader().vocabulary.rows
    shared = {row for row, count in Counter(rows.values()).items() if count > 1}
    common = {word for word, count in counts.items() if count >= TUNING.min_own_word_count}
    keywords = {word for phrase in start.keywords for word in split_denoised(phrase)}
    return sorted({word for word in common if rows.get(word, NOBODY) not in shared} | keywords)
