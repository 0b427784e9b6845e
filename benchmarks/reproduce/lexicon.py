"""The Lexicon baseline: each opinion word votes, and a negated one votes the other way."""

import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from spacy_vwspr.errors import VwsprError
from spacy_vwspr.opinions import Opinion

_HU_LIU = {"positive-words.txt": 1, "negative-words.txt": -1}
_MPQA = "subjclueslen1-HLTEMNLP05.tff"
_MPQA_POLARITIES = {"positive": 1, "negative": -1}


def read_lexicon(folder: Path) -> dict[str, int]:
    """Hu & Liu's words and MPQA's, as 1 or -1. Words that are listed both ways are left out."""
    if missing := [name for name in (*_HU_LIU, _MPQA) if not (folder / name).is_file()]:
        raise VwsprError(f"{folder} lacks {', '.join(missing)}. See docs/paper.md for the files.")
    entries = {
        (line.strip(), polarity)
        for name, polarity in _HU_LIU.items()
        for line in _lines(folder / name)
        if not line.startswith(";")
    }
    for line in _lines(folder / _MPQA):
        fields = dict(field.partition("=")[::2] for field in line.split())
        if polarity := _MPQA_POLARITIES.get(fields.get("priorpolarity", ""), 0):
            entries.add((fields["word1"], polarity))
    return {word: sign for word, sign in sorted(entries) if (word, -sign) not in entries}


def vote(
    documents: Iterable[Sequence[Opinion]], lexicon: Mapping[str, int], seed: int
) -> list[str]:
    """The majority's label for each document. Chance settles a tie."""
    rng = random.Random(seed)
    totals = (
        sum(lexicon.get(item["word"], 0) * (-1 if item["negated"] else 1) for item in opinions)
        for opinions in documents
    )
    return ["positive" if (total or rng.choice((-1, 1))) > 0 else "negative" for total in totals]


def _lines(path: Path) -> list[str]:
    # Hu & Liu's files are not UTF-8.
    return [line for line in path.read_text("latin-1").splitlines() if line.strip()]
