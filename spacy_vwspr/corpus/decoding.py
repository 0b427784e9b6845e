"""A file as lines of text, whatever its encoding and line ends, gzipped or not."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

import chardet

from ..errors import VwsprError
from .limits import MAX_FILE_BYTES, MAX_ROW_CHARS, MAX_WHOLE_FILE_BYTES, too_large, too_long

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac-roman"]
_DETECTION_BYTES = 1 << 23


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_suffix(path: Path) -> str:
    """The suffix that names a file's format: ".csv" for "Reviews.CSV.gz"."""
    return Path(path.stem if is_gzipped(path) else path.name).suffix.lower()


def open_bytes(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if is_gzipped(path) else path.open("rb")


def open_whole(path: Path) -> IO[bytes]:
    """Zip and Parquet files are read from the end, which is too slow through gzip."""
    if not is_gzipped(path):
        return path.open("rb")
    with open_bytes(path) as file:
        content = file.read(MAX_WHOLE_FILE_BYTES + 1)
    if len(content) > MAX_WHOLE_FILE_BYTES:
        raise too_large(path, MAX_WHOLE_FILE_BYTES)
    return io.BytesIO(content)


@contextmanager
def damage_named(path: Path, kind: str) -> Iterator[None]:
    """Readers of binary formats raise all sorts of errors at a damaged or misnamed file."""
    try:
        yield
    except VwsprError, PermissionError:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:100]
        raise VwsprError(f"{path} cannot be read as {kind} ({cause}). Save it again.") from error


def read_lines(path: Path, max_line: int = MAX_ROW_CHARS) -> Iterator[str]:
    """The file's lines, each with its own line end."""
    number = size = 0
    try:
        with open_bytes(path) as file:
            encoding = chardet.detect(
                file.read(_DETECTION_BYTES),
                max_bytes=_DETECTION_BYTES,
                include_encodings=_ENCODINGS,
                no_match_encoding="utf-8",
            )["encoding"]
            if encoding is None:
                raise VwsprError(f"{path} is not a text file. Check that its suffix is right.")
            file.seek(0)
            text = io.TextIOWrapper(file, encoding, newline="")
            while line := text.readline(max_line + 1):
                number += 1
                size += len(line)
                if len(line) > max_line:
                    raise too_long(f"Line {number} of {path}", max_line)
                if size > MAX_FILE_BYTES:
                    raise too_large(path)
                yield line
    except UnicodeError:
        raise VwsprError(
            f"{path} has bytes, after line {number}, that do not fit its encoding ({encoding}). "
            "Save it again as UTF-8."
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise VwsprError(f"{path} is not a whole gzip file ({error}). Copy it again.") from None
