"""Reviews for a person to label."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..analysis.drawing import draw_at_random, draw_unsure
from ..analysis.language import Languages
from ..analysis.scoring import Judge
from ..corpus import label_sheet
from ..corpus.reading import Corpus
from ..corpus.survey import survey
from ..errors import VwsprError
from ..textcat import find_textcat
from . import SAMPLE_SIZE
from .loading import Model, opened
from .notes import job

_MAX_SIZE = 10_000

logger = logging.getLogger(__name__)


def sample(
    nlp: Model,
    reviews: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    n: int = SAMPLE_SIZE,
    unsure: bool = False,
    labelled: Any = None,
    seed: int = 0,
    text_column: str | Sequence[str] | None = None,
    lang: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> list[dict[str, Any]]:
    """Rows with an empty `label`, and without the model's answer. Filled in, they are `labelled`.

    output: A table to write them to. In xlsx, the labels are a drop-down list.
    unsure: Draw varied reviews of which the model is unsure. They teach more, and cannot audit.
    labelled: An earlier sheet, whose labelled rows are passed over, as are those that the model
        has learned from.
    """
    if not 1 <= n <= _MAX_SIZE:
        raise VwsprError(
            f"A sheet has from 1 to {_MAX_SIZE:,} rows, not {n:,}. Ask for another number."
        )
    corpus = Corpus(reviews, text_column, encoding=encoding, sheet=sheet)
    if output is not None:
        label_sheet.require_sheet_output(Path(output), [corpus.path])
    with job(), opened(nlp, parse=False) as nlp:
        textcat, size = find_textcat(nlp), survey(corpus)
        corpus.require_text()
        judge = Judge(nlp, Languages.find(size.sample, lang, textcat.languages))
        done = set(textcat.cfg["held_out"])
        if labelled is not None:
            names = textcat.labels, textcat.label_set.worst_to_best
            done.update(
                map(label_sheet.match_key, label_sheet.read_labels(labelled, corpus, *names).texts)
            )
        corpus.announce(f"The {len(done):,} that have a label are passed over." if done else None)
        if unsure:
            drawn, how = draw_unsure(judge, corpus, n, done, size.texts), label_sheet.AS_UNSURE
        else:
            drawn, how = draw_at_random(judge, corpus, n, done, seed), label_sheet.AT_RANDOM
        if not drawn:
            raise VwsprError(
                f"No review of {corpus} is left that the model can read. Give another corpus."
            )
        logger.info(
            "Drew %d reviews %s. The labels are: %s.", len(drawn), how, ", ".join(textcat.labels)
        )
    rows = [label_sheet.sheet_row(review, how) for review in drawn]
    if output is not None:
        label_sheet.write_sheet(rows, textcat.labels, Path(output))
    return rows
