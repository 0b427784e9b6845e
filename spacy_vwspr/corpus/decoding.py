"""A file as bytes or as lines of text, whatever its encoding and line ends, gzipped or not."""

import codecs
import gzip
import io
import re
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, filterfalse, islice
from pathlib import Path
from typing import IO, cast

lazy import chardet

from ..errors import VwsprError
from .limits import MAX_FILE_BYTES, MAX_ROW_CHARS, MAX_WHOLE_FILE_BYTES, too_large, too_long

# Given more to choose from, chardet takes English with a few accents for something rarer.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be cp1252 cp1250 mac-roman".split()
_BLOCK_BYTES, _SAMPLE_BLOCKS = 256, 4096
# Curly quotes, accents and emoji in UTF-8. No text has these bytes in a one-byte encoding.
_UTF8_BYTES = re.compile(rb"\xe2\x80[\x80-\xbf]|\xc3[\xa0-\xbf]|\xf0\x9f")
_MAX_DEFLATE_RATIO = 1032


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_suffix(path: Path) -> str:
    """The suffix that names a file's format: ".csv" for "Reviews.CSV.gz"."""
    return Path(path.stem if is_gzipped(path) else path.name).suffix.lower()


@contextmanager
def damage_named(source: object, kind: str) -> Iterator[None]:
    """Readers of binary formats raise all sorts of errors at a damaged or misnamed file."""
    try:
        yield
    except VwsprError, PermissionError, MemoryError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:100]
        raise VwsprError(f"{source} cannot be read as {kind} ({cause}). Save it again.") from error


class File:
    """A user's file. `encoding` is the one given or, once lines were read, the one found."""

    def __init__(self, path: Path, encoding: str | None = None, name: str | None = None) -> None:
        self.path, self.name = path, name or str(path)
        self.encoding = encoding and _text_codec(encoding)
        self._is_guessed = not encoding

    def __str__(self) -> str:
        return self.name

    def open(self) -> IO[bytes]:
        path = self.path
        return cast(IO[bytes], gzip.open(path)) if is_gzipped(path) else path.open("rb")

    def open_whole(self) -> IO[bytes]:
        """Zip and Parquet files are read from the end, which is too slow through gzip."""
        if not is_gzipped(self.path):
            return self.open()
        self.require_within(MAX_WHOLE_FILE_BYTES)
        with self.open() as file:
            return io.BytesIO(file.read())

    def require_within(self, limit: int) -> None:
        size = self.path.stat().st_size
        if is_gzipped(self.path) and size <= limit < size * _MAX_DEFLATE_RATIO:
            with self._gzip_explained(), self.open() as file:
                size = 0
                while size <= limit and (chunk := file.read(1 << 22)):
                    size += len(chunk)
        if size > limit:
            raise too_large(self, limit)

    def lines(self, max_line: int = MAX_ROW_CHARS) -> Iterator[str]:
        """The file's lines, each with its own line end."""
        number = 0
        with self._gzip_explained(), self.open() as file:
            encoding = self.encoding = self.encoding or self._detect(file)
            may_be_mixed = self._is_guessed and not encoding.startswith("utf")
            text = io.TextIOWrapper(file, encoding.replace("utf-8", "utf-8-sig"), newline="")
            try:
                while line := text.readline(max_line + 1):
                    number += 1
                    if len(line) > max_line:
                        raise too_long(f"Line {number} of {self}", max_line)
                    if may_be_mixed and not line.isascii() and _is_utf8(line.encode(encoding)):
                        # This names the first line that is not UTF-8.
                        deque(File(self.path, "utf-8", self.name).lines(MAX_FILE_BYTES), 0)
                    yield line
            except UnicodeDecodeError as error:
                before = error.object[: error.start].decode(encoding, "ignore")
                number += len(io.StringIO(f"{before} ", newline="").readlines())
                raise VwsprError(
                    f"Line {number} of {self} is not {encoding}: it may be cut, or pasted from "
                    "another file. Correct it or, if the whole file is in another encoding, name "
                    "that with `encoding=`."
                ) from None

    def _detect(self, file: IO[bytes]) -> str:
        # ASCII is the same in most encodings, and would crowd what tells out of the sample.
        first, blocks = file.read(_BLOCK_BYTES), iter(partial(file.read, _BLOCK_BYTES), b"")
        telling = filterfalse(bytes.isascii, chain([first], blocks))
        found = chardet.detect(
            b"".join(islice(telling, _SAMPLE_BLOCKS)) or first,
            max_bytes=_BLOCK_BYTES * _SAMPLE_BLOCKS,
            include_encodings=_ENCODINGS,
            no_match_encoding="utf-8",
            prefer_superset=False,
        )["encoding"]
        if found is None:
            raise VwsprError(f"{self} is not a text file. Check that its suffix is right.")
        file.seek(0)
        return _text_codec(found)

    @contextmanager
    def _gzip_explained(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise VwsprError(f"{self} is not a whole gzip file ({error}). Copy it again.") from None


def _is_utf8(line: bytes) -> bool:
    """A review that was garbled before it was saved has such bytes too, beside its own accents."""
    return bool(_UTF8_BYTES.search(line)) and "\ufffd" not in line.decode(errors="replace")


def _text_codec(name: str) -> str:
    try:
        "".encode(name)
    except LookupError, ValueError:
        raise VwsprError(
            f"There is no encoding {name!r}. Give one such as `encoding='cp1252'`."
        ) from None
    return codecs.lookup(name).name.removesuffix("-sig")
