"""One function over many shards: on this machine's cores, or on a Dask cluster."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from tqdm import tqdm

from ..errors import VwsprError
from .local import map_locally
lazy from .cluster import Cluster

__all__ = ["map_shards", "progress", "use_scheduler"]

_cluster: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


@contextmanager
def use_scheduler(address: str | None) -> Iterator[None]:
    """Send the slow steps inside this block to the Dask scheduler at `address`, if one is given."""
    if not address:
        yield
        return
    try:
        connect = Cluster.connect
    except ModuleNotFoundError as error:
        raise VwsprError(
            f"A scheduler needs Dask ({error}). Install this package with its 'dask' extra."
        ) from None
    with connect(address) as cluster:
        token = _cluster.set(cluster)
        try:
            yield
        finally:
            _cluster.reset(token)


def map_shards[Shard, Result](
    function: Callable[[Shard], Result], shards: Iterable[Shard], *, threads: int | None = None
) -> Iterator[Result]:
    """Each shard's result, in order. Shards are drawn only a little ahead of the results.

    function: Goes to each worker once, with whatever models it holds.
    threads: For a function that releases the GIL: how many threads stand in for local processes.
    """
    if (cluster := _cluster.get()) is not None:
        return cluster.map(function, shards)
    return map_locally(function, shards, threads)


def progress(step: str, total: int | None, unit: str = "reviews") -> tqdm[Any]:
    """A bar that shows only on a terminal or in a notebook."""
    disable = False if "ipykernel" in sys.modules else None
    return tqdm(total=total, desc=step, unit=f" {unit}", disable=disable, leave=False)
