"""The report: one HTML page that needs nothing outside itself."""

import base64
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from ..analysis.breakdown.callouts import Callout
from ..analysis.breakdown.measures import ALL, Measure
from ..analysis.breakdown.tally import Tally
from ..analysis.language import describe_foreign
from ..analysis.overview import Overview
from ..util.files import atomic_path
from .rendering import Page, render_page
from .wording import describe_callout, describe_rest
from .workbook import make_workbook, require_workbook_output

_TOP_COMPLAINTS = 3
# The workbook has the rest.
_MAX_COLUMNS = 13


@dataclass(frozen=True)
class Report(Page):
    workbook: bytes = field(repr=False)

    def save_tables(self, path: str | os.PathLike[str]) -> None:
        """Write its tables as xlsx, in place of earlier ones but of no other file."""
        require_workbook_output(Path(path))
        with atomic_path(Path(path)) as scratch:
            scratch.write_bytes(self.workbook)


def render_report(found: Overview, model: str, title: str | None, *, is_proposed: bool) -> Report:
    tally, label_set = found.tally, found.label_set
    measures, axes = tally.measures, tally.axes
    ranked = sorted(measures.aspects, key=lambda own: -tally.share(own.complaint.number).count)
    worst = [own for own in ranked[:_TOP_COMPLAINTS] if tally.share(own.complaint.number).count]
    order = np.argsort(
        label_set.polarities if label_set.is_sentiment else -found.evaluation.predicted,
        kind="stable",
    )
    labels = [measures.labels[i] for i in order]
    watched = ([measures.unhappy] if measures.unhappy else labels) + [
        own.complaint for own in ranked
    ]
    workbook = make_workbook(tally, found.callouts)
    shown = {
        "title": title or f"Reviews in {found.source}",
        "model": model,
        "is_proposed": is_proposed,
        "scored": tally.share(ALL).total,
        "unknown": found.evaluation.unknown,
        "foreign": found.evaluation.foreign,
        "describe_foreign": describe_foreign,
        "share": tally.share,
        "measures": measures,
        "groups": axes.groups,
        "periods": axes.periods,
        "labels": labels,
        "aspects": ranked,
        "complaints": [
            *zip(worst, tally.quotes([*map(measures.aspects.index, worst)]), strict=True)
        ],
        "watched": watched[:_MAX_COLUMNS],
        "unshown": len(watched[_MAX_COLUMNS:]),
        "group_order": _worst_first(tally, watched[0]),
        "flagged": _flagged(found.callouts.differences),
        "describe": partial(describe_callout, axes=axes),
        "describe_rest": partial(describe_rest, axes=axes),
        "trend": partial(_trend, tally, found.callouts.changes),
        "classes": [
            (measures.labels[i], found.terms[i], found.keywords[label_set.labels[i]]) for i in order
        ],
        "histogram": _histogram(found.histogram, measures.labels, label_set.positions),
        "evaluation": found.evaluation if found.evaluation.scored else None,
        "names": _names(tally),
        "excerpts": Markup(tally.excerpts.to_json()),
        "carried": len(tally.excerpts),
        "workbook": base64.b64encode(workbook).decode(),
    }
    page = render_page("report/page.html", script="report/reviews.js", **vars(found) | shown)
    return Report(page.html, workbook)


def _worst_first(tally: Tally, measure: Measure) -> list[int]:
    """By the low end of the interval, so that a group of two reviews does not lead."""
    groups = range(len(tally.axes.groups.names))
    return sorted(groups, key=lambda group: -tally.share(measure.number, group).interval[0])


def _flagged(differences: Sequence[Callout]) -> dict[tuple[int | None, int], Callout]:
    return {(found.group, found.measure.number): found for found in differences}


def _trend(tally: Tally, changes: Sequence[Callout], measure: Measure) -> dict[str, Any]:
    shares = [tally.share(measure.number, period=p) for p in range(len(tally.axes.periods.names))]
    # The wide interval of a thin period would flatten all the others.
    highest = max(min(share.interval[1], 1.5 * share.value) for share in shares)
    top = next(step for step in (0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1) if step >= highest)
    spells = (c.periods for c in changes if c.group is None and c.measure == measure)
    return {"shares": shares, "top": top, "spell": next(spells, None)}


def _names(tally: Tally) -> dict[str, Any]:
    """What the page's script needs to name and filter the reviews."""
    measures = [
        {"heading": m.heading, "side": m.side, "aspect": m.aspect} for m in tally.measures.all
    ]
    return {
        "groups": tally.axes.groups.names,
        "periods": tally.axes.periods.names,
        "measures": measures,
    }


def _histogram(
    counts: NDArray[np.int64], labels: Sequence[Measure], polarities: Sequence[float]
) -> dict[str, Any]:
    shown = int(np.argmax(polarities))
    edges = np.linspace(0, 1, len(counts) + 1)
    bars = [
        {
            "start": start,
            "end": end,
            "count": count,
            "height": count / counts.max(),
            "side": labels[shown if start >= 0.5 else 1 - shown].side if len(labels) == 2 else 0,
        }
        for (start, end), count in zip(pairwise(edges), counts, strict=True)
    ]
    title = f"“{labels[shown].heading}”" if len(labels) == 2 else "the predicted label"
    return {"bars": bars, "title": title, "tallest": counts.max()}
