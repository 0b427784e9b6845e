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
        self.one_hot = self.label(texts)
        counts = self.one_hot.sum(axis=0)
        if not counts.all():
            label = keywords.labels[counts.argmin()]
            raise VwsprError(
                f"The keywords give no review the label '{label}' "
                f"({', '.join(keywords.by_label[label])}), and this preset learns from them alone. "
                "Add words that your reviews use, or choose another preset."
            )
        # Some keywords are far commoner than others, and the prior says that classes are not.
        self._weights = len(texts) / (len(counts) * (counts + _SMOOTHING))

    def label(self, texts: Sequence[str]) -> Floats:
        verdicts = self._keywords.verdicts(Words.from_texts(texts))
        return np.asarray(verdicts[:, None] == np.arange(len(self._keywords.labels)), np.float64)

    def log_targets(self, one_hot: Floats) -> NDArray[np.float32]:
        """Labels weighted so that all classes count alike in pretraining."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(one_hot * self._weights), np.float32)
