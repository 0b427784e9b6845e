"""Workbooks: a table for each sheet."""

import warnings
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import IO, Any

lazy from openpyxl import load_workbook
lazy from openpyxl.packaging.relationship import get_dependents, get_rels_path
lazy from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
lazy from openpyxl.utils.cell import coordinate_to_tuple
lazy from openpyxl.utils.escape import unescape
lazy from openpyxl.worksheet._reader import WorkSheetParser
lazy from python_calamine import CalamineWorkbook, SheetVisibleEnum

from .decoding import File, damage_named
from .grid import Line, read_grid
from .limits import MAX_WHOLE_FILE_BYTES, too_large
from .table import NO_LOOKS, Look, Table

_KIND = "a workbook"


def read_xlsx(file: File, wanted: Collection[str]) -> list[Table]:
    """With openpyxl, which streams a sheet and knows its number formats."""
    with damage_named(file, "an Excel workbook"), warnings.catch_warnings(action="ignore"):
        book = load_workbook(_open_within_limit(file), read_only=True, data_only=True)
    return [
        replace(
            read_grid(_XlsxSheet(sheet, file).lines, file, wanted, is_typed=False),
            sheet=sheet.title,
            is_hidden=sheet.sheet_state != "visible",
        )
        for sheet in book.worksheets
    ]


def read_other_workbook(file: File, wanted: Collection[str]) -> list[Table]:
    """.xls and .ods, whose values alone are read."""
    with damage_named(file, _KIND), _open_within_limit(file) as stream:
        book = CalamineWorkbook.from_filelike(stream)
    return [
        replace(
            read_grid(partial(_values, book, sheet.name, file), file, wanted, is_typed=False),
            sheet=sheet.name,
            is_hidden=sheet.visible != SheetVisibleEnum.Visible,
        )
        for sheet in book.sheets_metadata
    ]


def _open_within_limit(file: File) -> IO[bytes]:
    file.require_within(MAX_WHOLE_FILE_BYTES)
    stream = file.open_whole()
    parts = zipfile.ZipFile(stream).infolist() if zipfile.is_zipfile(stream) else []
    if sum(part.file_size for part in parts) > MAX_WHOLE_FILE_BYTES:
        raise too_large(file, MAX_WHOLE_FILE_BYTES)
    stream.seek(0)
    return stream


def _values(book: CalamineWorkbook, name: str, file: File) -> Iterator[Line]:
    with damage_named(file, _KIND):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = sheet.iter_rows(empty_as_none=True) if sheet.height else []
        for number, cells in enumerate(rows, start=1):
            # These formats store every number as a float.
            whole = [int(c) if isinstance(c, float) and c.is_integer() else c for c in cells]
            yield number, whole, NO_LOOKS


class _XlsxSheet:
    """Reads only the cells that exist. `iter_rows` pads each row out to its last formatted cell,
    of which there may be 16,000."""

    def __init__(self, sheet: Any, file: File) -> None:
        self.sheet, self.book, self.file = sheet, sheet.parent, file
        self.formats = [self._number_format(style.numFmtId) for style in self.book._cell_styles]
        # They stand after the rows, so only a second reading has them.
        self.links: dict[int, dict[int, str]] = {}

    def lines(self) -> Iterator[Line]:
        with damage_named(self.file, "an Excel workbook"), self.sheet._get_source() as source:
            parser = WorkSheetParser(
                source,
                self.sheet._shared_strings,
                data_only=True,
                epoch=self.book.epoch,
                date_formats=self.book._date_formats,
                timedelta_formats=self.book._timedelta_formats,
            )
            for number, cells in parser.parse():
                parser.row_dimensions.clear()
                if filled := [cell for cell in cells if cell["value"] is not None]:
                    yield self._line(number, filled)
            self._note_links(parser.hyperlinks.hyperlink)

    def _line(self, number: int, cells: list[dict[str, Any]]) -> Line:
        values: list[Any] = [None] * max(cell["column"] for cell in cells)
        links, looks = self.links.get(number, {}), {}
        for cell in cells:
            place, value = cell["column"] - 1, cell["value"]
            is_text = isinstance(value, str)
            values[place] = unescape(value) if is_text and "_x" in value else value
            number_format = None if is_text else self.formats[cell["style_id"] or 0]
            if number_format or place in links:
                looks[place] = Look(number_format, links.get(place))
        return number, values, looks

    def _number_format(self, number: int) -> str | None:
        if number >= BUILTIN_FORMATS_MAX_SIZE:
            return str(self.book._number_formats[number - BUILTIN_FORMATS_MAX_SIZE])
        return BUILTIN_FORMATS.get(number) if number else None

    def _note_links(self, links: list[Any]) -> None:
        if links := [link for link in links if link.id]:
            parts = get_dependents(self.book._archive, get_rels_path(self.sheet._worksheet_path))
            targets = {part.Id: part.Target for part in parts}
            for link in links:
                row, column = coordinate_to_tuple(link.ref.partition(":")[0])
                self.links.setdefault(row, {})[column - 1] = targets.get(link.id, "")
