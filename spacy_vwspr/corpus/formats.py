"""From a path, or standard input, to the tables that it holds."""

import shutil
import sys
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import IO

lazy from spacy.vocab import Vocab

from ..errors import VwsprError
from .decoding import File, format_suffix
from .delimited import looks_like_table, read_delimited
from .json_rows import read_json
from .limits import MAX_FILE_BYTES, MAX_TEXT_CHARS, too_large, too_long
from .parquet import read_parquet
from .shards import is_docbin, read_shards
from .sheets import read_other_workbook, read_xlsx
from .table import NO_LOOKS, Record, Table

STANDARD_INPUT = Path("-")

_SIGNATURES = {b"PAR1": ".parquet", b"\xd0\xcf\x11\xe0": ".xls", b"PK\x03\x04": ".xlsx"}


def open_file(path: Path, encoding: str | None = None) -> File:
    """A stream is first copied to a private folder, since it can be read only once."""
    if path == STANDARD_INPUT:
        if sys.stdin.isatty():
            raise VwsprError("Standard input is a terminal. Pipe reviews into it, or name a file.")
        return _spooled(sys.stdin.buffer, "standard input", encoding)
    if not path.exists():
        is_prose = " " in str(path) and not path.suffix[1:].isalpha()
        remedy = "Give texts in a list." if is_prose else ""
        raise VwsprError(f"{str(path)[:300]} does not exist. Check the path. {remedy}".rstrip())
    if path.is_dir() or (path.is_file() and path.parts[:2] != ("/", "dev")):
        return File(path, encoding)
    with path.open("rb") as stream:
        return _spooled(stream, str(path), encoding)


def open_tables(file: File, wanted: Collection[str] = ()) -> list[Table]:
    """The tables in a file or folder: one, but for a workbook. `wanted` helps find the header."""
    if file.path.is_dir():
        return [Table(partial(_docbin if is_docbin(file.path) else _text_files, file))]
    reader = _READERS.get(format_suffix(file.path))
    if reader is None:
        known = ", ".join(_READERS)
        raise VwsprError(f"Cannot read {file}: its suffix is none of {known}. Save it as one.")
    file.require_within(MAX_FILE_BYTES)
    return reader(file, wanted)


def _spooled(stream: IO[bytes], name: str, encoding: str | None) -> File:
    file = File(Path(tempfile.mkdtemp(prefix="vwspr-")) / "input", encoding, name)
    weakref.finalize(file, shutil.rmtree, file.path.parent, ignore_errors=True)
    with file.path.open("w+b") as copy:
        while chunk := stream.read(1 << 22):
            if copy.tell() + copy.write(chunk) > MAX_FILE_BYTES:
                raise too_large(name, MAX_FILE_BYTES)
        copy.seek(0)
        gzip = ".gz" if copy.read(2) == b"\x1f\x8b" else ""
    file.path = file.path.rename(file.path.with_name(f"input{gzip}"))
    file.path = file.path.rename(file.path.with_name(f"input{_suffix_by_content(file)}{gzip}"))
    return file


def _suffix_by_content(file: File) -> str:
    with file.open() as stream:
        suffix = _SIGNATURES.get(stream.read(4))
    if suffix == ".xlsx" and zipfile.is_zipfile(file.path):
        with zipfile.ZipFile(file.path) as archive:
            return ".ods" if "mimetype" in archive.namelist() else suffix
    if suffix:
        return suffix
    start = next((line.lstrip() for line in file.lines(MAX_FILE_BYTES) if line.strip()), "")
    is_json = start[:1] in ("{", "[") and start[1:].lstrip()[:1] in ("", '"', "{")
    return ".json" if is_json else ".txt"


def _plain_text(file: File, wanted: Collection[str]) -> Table:
    def lines() -> Iterator[Record]:
        for number, line in enumerate(file.lines(), start=1):
            if not line.isspace():
                yield number, {"text": line.rstrip("\r\n")}, NO_LOOKS

    return read_delimited(file, wanted) if looks_like_table(file, wanted) else Table(lines)


def _text_files(folder: File) -> Iterator[Record]:
    names = sorted(p.relative_to(folder.path) for p in folder.path.rglob("*") if p.is_file())
    visible = (name for name in names if not any(part.startswith(".") for part in name.parts))
    for number, name in enumerate((n for n in visible if format_suffix(n) == ".txt"), start=1):
        file, text = File(folder.path / name, folder.encoding), ""
        for line in file.lines():
            if len(text := text + line) > MAX_TEXT_CHARS:
                raise too_long(f"The text in {file}", MAX_TEXT_CHARS)
        yield number, {"file": name.as_posix(), "text": text}, NO_LOOKS


def _docbin(file: File) -> Iterator[Record]:
    for number, doc in enumerate(read_shards(file.path, Vocab()), start=1):
        gold = {"label": max(doc.cats, key=doc.cats.__getitem__)} if any(doc.cats.values()) else {}
        yield number, {"text": doc.text, **gold}, NO_LOOKS


_READERS: dict[str, Callable[[File, Collection[str]], list[Table]]] = {
    **dict.fromkeys([".csv", ".tsv"], lambda file, wanted: [read_delimited(file, wanted)]),
    **dict.fromkeys([".xlsx", ".xlsm"], read_xlsx),
    **dict.fromkeys([".xls", ".ods"], read_other_workbook),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], lambda file, _: [read_json(file)]),
    ".parquet": lambda file, _: [read_parquet(file)],
    ".txt": lambda file, wanted: [_plain_text(file, wanted)],
    ".spacy": lambda file, _: [Table(partial(_docbin, file))],
}
