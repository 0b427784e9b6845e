"""Which words made a score what it is."""

from dataclasses import dataclass

import numpy as np
from markupsafe import Markup, escape
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import VwsprError
from ..lang.spelling import clean
from ..textcat import find_textcat
from ..util.tuning import TUNING
from .phrases import find_phrases

# Blue and orange stay apart for colour-blind readers.
_BLUE, _ORANGE = "37,117,214", "230,97,1"


@dataclass(frozen=True)
class Contribution:
    """A word as typed or a negated phrase, at `start:end` of the explanation's text, and its part
    in the score."""

    text: str
    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Explanation:
    """`baseline` and the contributions' weights add up to `score`.

    text: The review without its markup.
    score: With two labels, the log-odds of `label`. With more, its log-probability less the
        mean of the others'.
    baseline: What no word accounts for: the model's bias and, where a transformer read the
        review, all that it changed.
    """

    text: str
    label: str
    probability: float
    score: float
    baseline: float
    contributions: list[Contribution]
    # Whether `label` is the negative end of a sentiment scale, which decides the colours.
    is_negative: bool = False

    def highlighted(self) -> Markup:
        """The text as HTML, each word shaded by its weight: blue for positive, orange for negative.

        If the labels are not sentiments, blue is for the label and orange against it.
        """
        strongest = max([1.0, *(abs(item.weight) for item in self.contributions)])
        parts, position = [], 0
        for item in self.contributions:
            strength = abs(item.weight) / strongest
            if strength < 0.08:
                continue
            colour = _BLUE if (item.weight > 0) != self.is_negative else _ORANGE
            style = f"background:rgba({colour},{0.6 * strength:.2f});border-radius:3px"
            mark = Markup('<span style="{}" title="{:+.2f} for {}">{}</span>')
            parts += [escape(self.text[position : item.start])]
            parts += [mark.format(style, item.weight, self.label, item.text)]
            position = item.end
        return Markup().join([*parts, self.text[position:]])

    def to_html(self) -> str:
        """The verdict and the highlighted text, as a fragment for a page."""
        fragment = Markup('<p style="line-height:1.7"><b>{} ({:.0%})</b> {}</p>')
        return str(fragment.format(self.label, self.probability, self.highlighted()))

    def _repr_html_(self) -> str:
        return self.to_html()


def explain(nlp: Language, review: Doc | Span | str, label: str | None = None) -> Explanation:
    """Split a review's score for `label`, by default its predicted one, among its words."""
    textcat = find_textcat(nlp)
    raw = review if isinstance(review, str) else review.text
    [scores] = textcat.predict_texts([raw]).tolist()
    label = textcat.labels[scores.index(max(scores))] if label is None else label
    if label not in textcat.labels:
        raise VwsprError(f"There is no label '{label}'. Choose from {list(textcat.labels)}.")
    number = textcat.labels.index(label)
    contrast = np.full(len(scores), -1 / (len(scores) - 1))
    contrast[number] = 1

    text, encoder = clean(raw), textcat.encoder
    words = encoder.splitter(*textcat.as_read([raw]))
    phrases = find_phrases(text, words, encoder.splitter)
    cuts = np.array([*(phrase.first for phrase in phrases), len(words)])
    weights = (encoder.phrase_logits(words, cuts) @ contrast).tolist()
    contributions = [
        Contribution(text[phrase.start : phrase.end], phrase.start, phrase.end, weight)
        for phrase, weight in zip(phrases, weights, strict=True)
    ]
    score = float(np.log(scores) @ contrast)
    is_negative = textcat.label_set.positions[number] < -TUNING.plain_side
    return Explanation(
        text, label, scores[number], score, score - sum(weights), contributions, is_negative
    )
