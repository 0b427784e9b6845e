"""The classifier for scikit-learn."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ..analysis.language import Languages
from ..analysis.scoring import score_texts
from ..corpus.reading import Corpus
from ..errors import VwsprError
from ..textcat import find_textcat
from . import AUTO, DEFAULT_PRESET
from .training import PathLike, train


class VwsprClassifier(ClassifierMixin, BaseEstimator):
    """`spacy_vwspr.train` as an estimator, whose parameters are that function's keywords.

    X is texts, dicts or a frame. A row with no text, in another language, or with no word that the
    model knows, gets the label None, and NaN for its scores.

    After `fit`:
    nlp_: The spaCy pipeline.
    classes_: The labels of the keywords.
    """

    def __init__(
        self,
        keywords: Mapping[Any, Any] | PathLike | None = None,
        *,
        kind: str | None = None,
        text_column: str | Sequence[str] | None = None,
        preset: str = DEFAULT_PRESET,
        teacher: PathLike | None = AUTO,
        class_share: Mapping[str, float] | None = None,
        parser: PathLike | None = None,
        lang: str | None = None,
        seed: int = 0,
        cache: PathLike | None = None,
        max_words: int | None = None,
    ) -> None:
        self.keywords = keywords
        self.kind = kind
        self.text_column = text_column
        self.preset = preset
        self.teacher = teacher
        self.class_share = class_share
        self.parser = parser
        self.lang = lang
        self.seed = seed
        self.cache = cache
        self.max_words = max_words

    def fit(self, X: Any, y: object = None) -> Self:
        """`y` is never read."""
        self.nlp_ = train(X, **self.get_params())
        self.classes_ = np.array(find_textcat(self.nlp_).labels, dtype=object)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        corpus, knows = Corpus(X, self.text_column), find_textcat(self.nlp_).encoder.knows
        texts = [review.text for review in corpus]
        if corpus.is_spread:
            raise VwsprError("X holds several reviews a row. Give each a row of its own.")
        own = find_textcat(self.nlp_).languages
        languages = Languages.find(texts, self.lang, own)
        texts = [text if knows(text) and languages.of(text) in own else "" for text in texts]
        scores = np.full((len(texts), len(self.classes_)), np.nan)
        if filled := [text for text in texts if text]:
            scores[[bool(text) for text in texts]] = score_texts(self.nlp_, filled)
        return scores

    def predict(self, X: Any) -> NDArray[np.object_]:
        scores = self.predict_proba(X)
        labels = self.classes_[scores.argmax(axis=1)]
        labels[np.isnan(scores[:, 0])] = None
        return labels

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        tags.input_tags.string = tags.input_tags.allow_nan = True
        tags.input_tags.one_d_array, tags.input_tags.two_d_array = True, False
        return tags
