"""Parquet files, whose types are kept."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

lazy import pyarrow as pa
lazy from pyarrow.parquet import ParquetFile

from .decoding import File, damage_named
from .limits import MAX_FILE_BYTES, MAX_ROW_CHARS, too_large, too_long
from .table import NO_LOOKS, Record, Table

_KIND = "a Parquet file"
# Few, since each row may hold a very long review.
_BATCH_ROWS = 250


@dataclass(frozen=True)
class ArrowCell:
    """A value that Python's types cannot hold, such as a time in nanoseconds."""

    scalar: Any

    def __str__(self) -> str:
        with suppress(pa.ArrowException):
            return str(self.scalar.cast(pa.string()))
        return " ".join(pa.array([self.scalar]).to_string().split())


def read_parquet(file: File) -> Table:
    with damage_named(file, _KIND), file.open_whole() as stream:
        metadata = ParquetFile(stream).metadata
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    if sum(group.total_byte_size for group in groups) > MAX_FILE_BYTES:
        raise too_large(file, MAX_FILE_BYTES)
    if any(group.total_byte_size > 4 * MAX_ROW_CHARS * max(group.num_rows, 1) for group in groups):
        raise too_long(f"A row of {file}", MAX_ROW_CHARS)
    return Table(partial(_records, file))


def arrow_schema(file: File) -> Any:
    with file.open_whole() as stream:
        return ParquetFile(stream).schema_arrow


def _records(file: File) -> Iterator[Record]:
    number = 0
    with damage_named(file, _KIND), file.open_whole() as stream:
        parquet = ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        for batch in parquet.iter_batches(_BATCH_ROWS, use_threads=False):
            names = batch.schema.names
            for cells in zip(*map(_as_python, batch.columns), strict=True):
                number += 1
                yield number, dict(zip(names, cells, strict=True)), NO_LOOKS


def _as_python(column: Any) -> list[Any]:
    try:
        return list(column.to_pylist())
    except ValueError, OverflowError:
        return [ArrowCell(scalar) if scalar.is_valid else None for scalar in column]
