"""The columns that `predict` adds to a row."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

from spacy.language import Language

from ..aspects import find_aspects
from ..aspects.mentions import Spoken
from ..corpus.parsing import parse_texts, tidy
from ..errors import VwsprError
from ..opinions import get_opinions, phrase_of, set_rules
from ..textcat import find_textcat
from .language import Languages
from .scoring import Judge

LABEL_COLUMN = "predicted_label"
_CLAUSE_COLUMNS = {"clause": str, "clause_aspect": str, "clause_label": str, "clause_score": float}

type Cells = list[object]


@dataclass(frozen=True)
class Predicted:
    """rows: Those of each text. The rest count the texts that have no label."""

    rows: list[list[Cells]]
    unknown: int
    foreign: Counter[str]

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Predictor:
    """clauses: Whether a review takes a row for each clause that speaks of an aspect."""

    nlp: Language
    opinions: bool
    clauses: bool
    languages: Languages

    @property
    def columns(self) -> dict[str, type]:
        label_set, aspects = find_textcat(self.nlp).label_set, find_aspects(self.nlp)
        if self.clauses and not aspects:
            raise VwsprError(
                "`clauses=True` needs a model with aspects. Train one with `aspects=`."
            )
        columns: dict[str, type] = {LABEL_COLUMN: str}
        columns |= {f"score_{label}": float for label in label_set.labels}
        columns |= {"expected_rating": float} if label_set.ratings else {}
        columns |= {"detected_language": str} if len(find_textcat(self.nlp).languages) > 1 else {}
        columns |= {"opinion_words": str} if self.opinions else {}
        columns |= {f"aspect_{name}": str for name in aspects.labels} if aspects else {}
        return columns | (_CLAUSE_COLUMNS if self.clauses else {})

    def __call__(self, texts: list[str]) -> Predicted:
        """The row of an empty text has no cells, nor has one in a language that the model lacks.

        A text with no word that the model knows has neither a label nor a rating.
        """
        textcat, filled = find_textcat(self.nlp), [text for text in texts if text]
        label_set, aspects = textcat.label_set, find_aspects(self.nlp)
        judged = Judge(self.nlp, self.languages, aspects)(filled)
        scores = judged.scores.tolist()
        rows: list[Cells] = [
            [_best(label_set.labels, row) if is_known else None, *row]
            for row, is_known in zip(scores, judged.is_known, strict=True)
        ]
        if label_set.ratings:
            for cells, row in zip(rows, scores, strict=True):
                cells.append(None if cells[0] is None else label_set.expected_rating(row))
        if len(textcat.languages) > 1:
            for cells, code in zip(rows, judged.languages, strict=True):
                cells.append(code)
        if self.opinions:
            unused = [pipe.name for pipe in (textcat, aspects) if pipe]
            for cells, doc in zip(
                rows, parse_texts(self.nlp, map(tidy, filled), unused), strict=True
            ):
                set_rules(doc, textcat.rules)
                cells.append(", ".join(map(phrase_of, get_opinions(doc))))
        by_text = ([cells] for cells in rows)
        if aspects:
            names = aspects.labels, aspects.reader.labels
            each = zip(rows, filled, judged.spoken, strict=True)
            by_text = (self._with_aspects(*own, *names) for own in each)
        foreign = Counter(compress(judged.languages, judged.is_foreign))
        unknown = int((~judged.is_known).sum()) - foreign.total()
        each_text: Iterator[list[Cells]] = (
            [[]] if is_so else own for own, is_so in zip(by_text, judged.is_foreign, strict=True)
        )
        return Predicted([next(each_text) if text else [[]] for text in texts], unknown, foreign)

    def _with_aspects(
        self,
        cells: Cells,
        text: str,
        spoken: Spoken,
        names: tuple[str, ...],
        sides: tuple[str, ...],
    ) -> list[Cells]:
        found: Cells = [None] * len(names)
        for aspect, scores in spoken.sides.items():
            found[aspect] = _best(sides, scores)
        cells += found
        if not (self.clauses and spoken.mentions):
            return [cells]
        return [
            [*cells, text[start:end], names[aspect], _best(sides, scores), max(scores)]
            for aspect, start, end, _, scores in spoken.mentions
        ]


def _best(labels: tuple[str, ...], scores: list[float]) -> str:
    return labels[scores.index(max(scores))]
