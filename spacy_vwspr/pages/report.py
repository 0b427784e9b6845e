"""The report: one HTML page that needs nothing outside itself."""

from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..analysis.overview import Overview
from .rendering import Page, render_page

_POSITIVE, _NEGATIVE = "#2575d6", "#e66101"
_OTHER_COLOURS = ("#7a7f87", "#1b9e77", "#7570b3", "#e7298a", "#a6761d", "#66a61e", "#1f78b4")


def render_report(found: Overview, model: str) -> Page:
    labels, positions = found.label_set.labels, found.label_set.positions
    counts = found.evaluation.predicted
    classes = [
        {
            "label": label,
            "colour": colour,
            "count": count,
            "share": count / counts.sum(),
            "keywords": found.keywords[label],
            "terms": terms,
        }
        for label, colour, count, terms in zip(
            labels, _colours(positions), counts, found.terms, strict=True
        )
    ]
    shown = {
        "model": model,
        "scored": counts.sum(),
        "unknown": found.evaluation.unknown,
        "classes": [classes[i] for i in np.argsort(-np.array(positions), kind="stable")],
        "histogram": _histogram(found.histogram, classes, positions),
        "evaluation": found.evaluation if found.evaluation.scored else None,
    }
    return render_page("report.html", **vars(found) | shown)


def _colours(polarities: Sequence[float]) -> list[str]:
    others = cycle(_OTHER_COLOURS if any(polarities) else _OTHER_COLOURS[1:])
    ends = {1.0: _POSITIVE, -1.0: _NEGATIVE}
    return [ends.pop(round(polarity, 6), "") or next(others) for polarity in polarities]


def _histogram(
    counts: NDArray[np.int64], classes: list[dict[str, Any]], polarities: Sequence[float]
) -> dict[str, Any]:
    shown = int(np.argmax(polarities))
    edges = np.linspace(0, 1, len(counts) + 1)
    bars = [
        {
            "start": start,
            "end": end,
            "count": count,
            "height": count / counts.max(),
            "colour": classes[shown if start >= 0.5 else 1 - shown]["colour"]
            if len(classes) == 2
            else _OTHER_COLOURS[0],
        }
        for (start, end), count in zip(pairwise(edges), counts, strict=True)
    ]
    title = f"“{classes[shown]['label']}”" if len(classes) == 2 else "the predicted label"
    return {"bars": bars, "title": title, "tallest": counts.max()}
