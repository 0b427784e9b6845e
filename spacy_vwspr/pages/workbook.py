"""The report's tables as an xlsx workbook."""

import io
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

lazy from xlsxwriter import Workbook

from ..analysis.breakdown.callouts import Callouts
from ..analysis.breakdown.measures import ALL
from ..analysis.breakdown.shares import Share
from ..analysis.breakdown.tally import Tally
from ..corpus.writing import write_cell
from ..errors import VwsprError
from ..util.files import not_ours, require_file_output
from .wording import describe_callout

_MARK = "The tables of a spacy-vwspr report"
_SHARE_COLUMNS = "count", "of", "share", "95% low", "95% high"
_MAX_CROSSED_CELLS = 150_000

type Rows = Iterable[Sequence[object]]


def require_workbook_output(
    path: Path, inputs: Iterable[Path | None] = (), page: str | os.PathLike[str] | None = None
) -> None:
    if path.suffix.lower() != ".xlsx" or (page and Path(page).resolve() == path.resolve()):
        raise VwsprError(f"Cannot write the tables to {path}. Give them a file that ends in .xlsx.")
    if require_file_output(path, inputs):
        with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(path) as book:
            if _MARK.encode() in book.open("docProps/core.xml").read(10_000):
                return
        raise not_ours(path)


def make_workbook(tally: Tally, callouts: Callouts) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        # With a fixed date, the same findings give the same bytes.
        book.set_properties({"comments": _MARK, "created": datetime(2000, 1, 1)})
        bold, percent = book.add_format({"bold": True}), book.add_format({"num_format": "0.0%"})
        for name, header, rows in _sheets(tally, callouts):
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_row(0, None, bold)
            sheet.set_column(0, len(header) - 1, 24)
            for y, row in enumerate([header, *rows]):
                for x, value in enumerate(row):
                    write_cell(sheet, y, x, value, percent if isinstance(value, float) else None)
            sheet.autofilter(0, 0, y, len(header) - 1)
    return file.getvalue()


def _sheets(tally: Tally, callouts: Callouts) -> Iterator[tuple[str, Sequence[str], Rows]]:
    groups, periods = tally.axes.groups.names, tally.axes.periods.names
    measures, columns = tally.measures.all[1:], ("measure", *_SHARE_COLUMNS)
    yield "Overall", columns, ((m.heading, *_cells(tally.share(m.number))) for m in measures)
    for axis, names in (("group", groups), ("period", periods)):
        if names:
            rows = (
                (name, m.heading, *_cells(tally.share(m.number, **{axis: place})))
                for place, name in enumerate(names)
                for m in measures
            )
            yield f"By {axis}", (axis, *columns), rows
    if groups and periods:
        watched = [tally.measures.all[ALL], *tally.measures.watched]
        watched = watched[: max(2, _MAX_CROSSED_CELLS // (len(groups) * len(periods)))]
        counts = tally.counts[..., [m.number for m in watched]].tolist()
        crossed = (
            (group, period, *counts[g][p])
            for g, group in enumerate(groups)
            for p, period in enumerate(periods)
            if counts[g][p][ALL]
        )
        yield "By group and period", ("group", "period", *(m.heading for m in watched)), crossed
    if groups or periods:
        found = (
            (describe_callout(c, tally.axes), *_cells(c.inside), *_cells(c.outside))
            for c in callouts.changes + callouts.differences
        )
        yield (
            "Called out",
            ("finding", *_SHARE_COLUMNS, *(f"others' {c}" for c in _SHARE_COLUMNS)),
            found,
        )


def _cells(share: Share) -> tuple[object, ...]:
    return (
        share.count,
        share.total,
        *((share.value, *share.interval) if share.total else [None] * 3),
    )
