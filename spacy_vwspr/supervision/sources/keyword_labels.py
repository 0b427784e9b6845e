"""The paper's pseudo-labels, which owe nothing to the teacher or to the starter model."""

import numpy as np

from ...errors import VwsprError
from ...util.tuning import TUNING
from ..evidence import Evidence, Reviews


class KeywordLabels:
    """A text has the class of most of its keywords. With none, or a tie, it has no weight."""

    def __init__(self, corpus: Reviews) -> None:
        keywords = corpus.keywords
        verdicts = keywords.verdicts(corpus.words)
        counts = np.bincount(verdicts[verdicts >= 0], minlength=len(keywords.labels))
        if not counts.all():
            label = keywords.labels[counts.argmin()]
            raise VwsprError(
                f"The keywords give no review the label '{label}' "
                f"({', '.join(keywords.by_label[label])}), and this preset learns from them alone. "
                "Add words that your reviews use, or choose another preset."
            )
        # Some keywords are far commoner than others, and the prior says that classes are not.
        self._weights = len(verdicts) / (len(counts) * (counts + TUNING.class_count_smoothing))

    def __call__(self, reviews: Reviews) -> Evidence:
        verdicts = reviews.keywords.verdicts(reviews.words)
        is_own = verdicts[:, None] == np.arange(len(self._weights))
        return Evidence(np.where(is_own, 0, -np.inf), self._weights[verdicts] * (verdicts >= 0))
