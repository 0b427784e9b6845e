"""Reviews that are already in memory: strings, dicts, or a pandas or Polars frame.

Neither library is imported here. A program that has a frame has imported its own.
"""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..errors import VwsprError
from .json_rows import items_table
from .names import unique_names
from .table import NO_LOOKS, Record, Table


def is_frame(reviews: object) -> bool:
    return _is_from("pandas", reviews) or _is_from("polars", reviews)


def memory_table(reviews: Any, source: str) -> Table:
    if is_frame(reviews):
        return _frame_table(_as_frame(reviews))
    if isinstance(reviews, Mapping | bytes) or not isinstance(reviews, Iterable):
        raise VwsprError(
            f"Cannot read reviews from a {type(reviews).__name__}. Give a path, a list of strings "
            "or of dicts, or a pandas or Polars DataFrame."
        )
    return items_table([_as_item(item) for item in reviews], source)


def with_columns(
    reviews: Any,
    columns: Mapping[str, Sequence[Any]],
    types: Mapping[str, type],
    repeats: Sequence[int] | None = None,
) -> Any:
    """A new frame of the same kind, with its index and its own columns as they were.

    repeats: How many times each row stands in it.
    """
    frame = _as_frame(reviews)
    if repeats is not None:
        rows = [row for row, count in enumerate(repeats) for _ in range(count)]
        frame = frame[rows] if _is_from("polars", frame) else frame.iloc[rows]
    if _is_from("polars", frame):
        series = sys.modules["polars"].Series
        return frame.with_columns(series(n, values, types[n]) for n, values in columns.items())
    # As arrays, which pandas does not align by an index that may have repeats.
    series = sys.modules["pandas"].Series
    return frame.assign(**{n: series(v, dtype=types[n]).array for n, v in columns.items()})


def _is_from(library: str, reviews: object) -> bool:
    module = sys.modules.get(library)
    return module is not None and isinstance(reviews, module.DataFrame | module.Series)


def _as_frame(reviews: Any) -> Any:
    if hasattr(type(reviews), "to_frame"):
        return reviews.to_frame(reviews.name or "text")
    return reviews


def _frame_table(frame: Any) -> Table:
    names = unique_names([str(name) for name in frame.columns])

    def records() -> Iterator[Record]:
        is_polars = _is_from("polars", frame)
        rows = frame.iter_rows() if is_polars else frame.itertuples(index=False, name=None)
        for number, cells in enumerate(rows, start=1):
            yield number, dict(zip(names, cells, strict=True)), NO_LOOKS

    return Table(records)


def _as_item(item: Any) -> Any:
    if isinstance(item, Mapping):
        return item if isinstance(item, dict) else dict(item)
    if getattr(item, "shape", None) == (1,):
        # A row of the one-column array that scikit-learn may pass.
        return item[0]
    # A Doc or a Span stands for its text.
    return getattr(item, "text", item)
