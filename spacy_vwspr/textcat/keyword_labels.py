"""The paper's pseudo-labels, which owe nothing to the teacher or to the starter model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..errors import VwsprError
from ..ngrams import Words
from ..supervision.keywords import Keywords
from ..supervision.ridge import Floats

# Keeps the few texts of a very rare class from outweighing whole batches.
_SMOOTHING = 5


class KeywordLabels:
    """A text has the class of most of its keywords. With none, or a tie, it has a row of zeros."""

    def __init__(self, texts: Sequence[str], keywords: Keywords) -> None:
        self._keywords = keywords
        words = Words.from_texts(texts)
        self.one_hot = self._one_hot(words)
        counts = self.one_hot.sum(axis=0)
        if not counts.all():
            label = keywords.labels[counts.argmin()]
            raise VwsprError(
                f"The keywords give no review the label '{label}' "
                f"({', '.join(keywords.by_label[label])}), and this preset learns from them alone. "
                "Add words that your reviews use, or choose another preset."
            )
        keywords.warn_of_unseen(words)
        # Some keywords are far commoner than others, and the prior says that classes are not.
        self._weights = len(texts) / (len(counts) * (counts + _SMOOTHING))

    def label(self, texts: Sequence[str]) -> Floats:
        """The labels of texts from outside the corpus."""
        return self._one_hot(Words.from_texts(texts))

    def log_targets(self, one_hot: Floats) -> NDArray[np.float32]:
        """Labels weighted so that all classes count alike in pretraining."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(one_hot * self._weights), np.float32)

    def _one_hot(self, words: Words) -> Floats:
        classes = np.arange(len(self._keywords.labels))
        return np.asarray(self._keywords.verdicts(words)[:, None] == classes, np.float64)
