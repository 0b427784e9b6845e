"""The `vwspr_aspects` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch

from ..errors import VwsprError
from ..supervision.keywords import Keywords
from ..supervision.knowledge import Knowledge
from ..supervision.ridge import Floats
from ..supervision.teacher import Teacher
from ..textcat import VwsprTextcat
from ..textcat.stored import make_storable, require_known_format
from .detector import Detector
from .extensions import SPANS, set_aspects
from .learning import learn_detector
from .mentions import Spoken, find_mentions
from .sides import languages_of, score_terms, side_reader

FORMAT_VERSION = 1
_HOW_TO_TRAIN = "Give `aspects=` to training, or call the pipe's `fit` with your reviews."


class VwsprAspects(Pipe):
    """Sets `doc._.aspects` and `doc.spans["aspects"]`. The classifier's encoder reads the sides."""

    def __init__(
        self, home: Language | None, name: str = "vwspr_aspects", keywords: Keywords | None = None
    ) -> None:
        self.home, self.name, self.keywords = home, name, keywords
        self.detector: Detector | None = None
        self._reader: VwsprTextcat | None = None

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name
        make_storable(self.home, name)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.keywords.labels) if self.keywords else ()

    @property
    def reader(self) -> VwsprTextcat:
        return self._reader or side_reader(self.home)

    def fit(
        self,
        texts: Sequence[str],
        teacher: Teacher | None = None,
        knowledge: Knowledge | None = None,
    ) -> Self:
        """Learn from unlabelled reviews what the keywords miss.

        teacher: Reads a sample of the clauses. Any language but English needs one, or `knowledge`.
        """
        if self.keywords is None:
            raise VwsprError(f"'{self.name}' has no aspects. List them in its `keywords` setting.")
        if isinstance(texts, str) or not any(text.strip() for text in texts):
            raise VwsprError(f"'{self.name}' needs a list of reviews to learn from.")
        knowledge = knowledge or Knowledge.of(languages_of(self.home), teacher)
        self.detector = learn_detector(list(texts), self.keywords, knowledge, teacher)
        return self

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        keywords: dict[str, Any] | None = None,
        teacher: Teacher | None = None,
    ) -> None:
        texts = [example.reference.text for example in get_examples()]
        # With no corpus, `nlp.initialize()` passes one made-up example.
        if len(texts) < 2 and keywords is None and self.detector:
            return
        if keywords is not None:
            self.keywords = Keywords.of_aspects(keywords)
        self.fit(texts if len(texts) > 1 else [], teacher)

    def find(self, texts: Sequence[str], scores: Floats | None = None) -> list[Spoken]:
        """scores: The reader's for the whole texts, if they are at hand."""
        if self.detector is None:
            raise VwsprError(f"'{self.name}' has not been trained yet. {_HOW_TO_TRAIN}")
        reader = self.reader
        scores = reader.predict_texts(texts) if scores is None else scores
        return find_mentions(texts, self.detector, reader, scores)

    def score_spans(self, spans: Iterable[Span]) -> list[dict[str, float]]:
        """The side of each term or other span, by the words around it."""
        return score_terms(self.reader, spans)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            reader = self.reader
            try:
                scores = np.array([[doc.cats[label] for label in reader.labels] for doc in docs])
            except KeyError:
                scores = None
            for doc, spoken in zip(
                docs, self.find([doc.text for doc in docs], scores), strict=True
            ):
                self._annotate(doc, spoken, reader.labels)
            yield from docs

    def _annotate(self, doc: Doc, spoken: Spoken, sides: Sequence[str]) -> None:
        names = self.labels
        set_aspects(
            doc, {names[i]: dict(zip(sides, own, strict=True)) for i, own in spoken.sides.items()}
        )
        spans = [
            doc.char_span(
                start, end, names[aspect], sides[scores.index(max(scores))], alignment_mode="expand"
            )
            for aspect, start, end, _, scores in spoken.mentions
        ]
        doc.spans[SPANS] = [span for span in spans if span is not None]

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        stored = {
            "format": FORMAT_VERSION,
            "keywords": self.keywords and self.keywords.by_label,
            "detector": self.detector and self.detector.to_plain(),
        }
        return bytes(srsly.msgpack_dumps(stored))

    def from_bytes(self, bytes_data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        stored = srsly.msgpack_loads(bytes_data)
        require_known_format(stored["format"], FORMAT_VERSION, self.name)
        self.keywords = stored["keywords"] and Keywords(stored["keywords"])
        self.detector = stored["detector"] and Detector.from_plain(stored["detector"])
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        (Path(path) / "model").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> Self:
        return self.from_bytes((Path(path) / "model").read_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        # The classifier goes along, and the rest of the pipeline need not.
        return VwsprAspects, (None,), vars(self) | {"home": None, "_reader": self.reader}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


@Language.factory(
    "vwspr_aspects", assigns=["doc.spans", "doc._.aspects"], default_config={"keywords": None}
)
def make_aspects(
    nlp: Language, name: str, *, keywords: dict[str, Any] | list[Any] | None
) -> VwsprAspects:
    """Create a component that finds the aspects of a review, and the side of each.

    keywords (Optional[dict]): Each aspect with a few of its words or phrases.
    """
    return VwsprAspects(nlp, name, None if keywords is None else Keywords.of_aspects(keywords))


def find_aspects(nlp: Language) -> VwsprAspects | None:
    """The pipeline's aspects, unless they are disabled."""
    return next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, VwsprAspects)), None)
