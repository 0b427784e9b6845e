"""What the pipe asks of an encoder. Any thinc model from Docs to logits meets it as it stands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, cast

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ...errors import VwsprError
from ...features.codes import Ints, Keys
from ...features.splitting import PLAIN, Splitter
from ...supervision.knowledge import Knowledge
from ...supervision.label_set import LabelSet
from ...supervision.prior import Prior
from ...supervision.ridge import Floats
from ...supervision.teacher import Teacher
from ...util.tuning import TUNING

Layer = Model[list[Doc], Floats2d]

_GLANCE = 40


@dataclass(frozen=True)
class Start:
    """What an encoder starts from: the reviews, and then each keyword as a text of its own.

    log_prior: The weak label of each of those.
    """

    docs: list[Doc]
    texts: list[str]
    log_prior: Floats
    label_set: LabelSet
    keywords: list[str]
    teacher: Teacher | None
    splitter: Splitter
    knowledge: Knowledge

    @classmethod
    def of(
        cls,
        docs: list[Doc],
        keyword_docs: list[Doc],
        prior: Prior,
        teacher: Teacher | None,
        *,
        is_uniform: bool,
    ) -> Start:
        reviews, log_prior = prior.reviews, prior.evidence.log_prior
        keywords, classes = reviews.keywords, log_prior.shape[1]
        if is_uniform:
            log_prior = np.full_like(log_prior, -np.log(classes))
        sure = TUNING.keyword_label_weight
        own = np.log(sure * np.eye(classes) + (1 - sure) / classes)[keywords.classes]
        # Twice, so that even a keyword that no review uses enters the encoder's vocabulary.
        texts, labels = [*reviews.texts, *2 * keywords.phrases], np.vstack([log_prior, own, own])
        docs = docs + 2 * keyword_docs
        return cls(
            docs,
            texts,
            labels,
            reviews.label_set,
            keywords.phrases,
            teacher,
            reviews.splitter,
            reviews.knowledge,
        )


class Encoder:
    """An architecture that can do more names a subclass in its model's `attrs["encoder"]`.

    is_quick: Whether scoring a text costs little more than reading it.
    has_ngrams: Whether `ngram_weights` works, so that a score can be split among words.
    """

    is_quick: ClassVar[bool] = False
    has_ngrams: ClassVar[bool] = False

    def __init__(self, model: Layer) -> None:
        self.model = model

    @staticmethod
    def of(model: Layer) -> Encoder:
        return cast(Encoder, model.attrs.get("encoder", Encoder)(model))

    def start(self, start: Start) -> None:
        self.model.initialize(X=start.docs, Y=self.on_device(start.log_prior))

    def load_starter(self) -> bool:
        """Take on the starter model's weights, if this encoder can."""
        return False

    def logits(self, texts: Sequence[str], make_doc: Callable[[str], Doc]) -> Any:
        return self.model.predict([*map(make_doc, texts)])

    def clause_logits(self, texts: Sequence[str], make_doc: Callable[[str], Doc]) -> Any:
        return self.logits(texts, make_doc)

    @property
    def splitter(self) -> Splitter:
        return PLAIN

    def adjust(self, texts: Sequence[str], shifts: Floats, biases: Floats) -> None:
        """Add `biases` to all logits, and learn to add `shifts` to those of texts like these."""
        raise VwsprError("This encoder has no n-grams, so it cannot learn from `labelled=`.")

    def knows(self, text: str) -> bool:
        """Whether a text holds a word or an emoji that the model can tell from random letters."""
        # Nearly every text shows it in its first few words.
        parts = (text[:_GLANCE], text) if len(text) > _GLANCE else (text,)
        words = (word for part in parts for word in self.splitter(part))
        return any(self.knows_word(w) for w in words if not w.isdigit() and w not in ".,!?;:$*")

    def knows_word(self, word: str) -> bool:
        return True

    def ngram_weights(self, keys: Keys) -> NDArray[np.float32]:
        """Each n-gram's weight for each class: zero for one that the model does not know."""
        raise _no_ngrams()

    def phrase_logits(self, words: list[str], cuts: Ints) -> NDArray[np.float32]:
        """Each phrase's part in a text's logits. Phrase i is `words[cuts[i]:cuts[i + 1]]`."""
        raise _no_ngrams()

    @property
    def cascade(self) -> float:
        """The share of texts that go on to a transformer."""
        raise _no_cascade()

    @cascade.setter
    def cascade(self, share: float) -> None:
        raise _no_cascade()

    def on_device(self, array: Floats) -> Floats2d:
        return self.model.ops.asarray2f(cast(Floats2d, array))


def _no_ngrams() -> VwsprError:
    return VwsprError("This encoder has no n-grams, so its scores cannot be split among words.")


def _no_cascade() -> VwsprError:
    return VwsprError("This model has no cascade. Train one with `preset='accuracy'`.")
