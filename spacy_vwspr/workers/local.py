"""Shards on this machine's cores."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from itertools import chain, islice
from multiprocessing.context import BaseContext
from typing import Any

lazy import torch
lazy from joblib import cpu_count
lazy from thinc.api import get_current_ops

from ..errors import VwsprError
from .ordering import in_order

# In a worker process, the function that it was started for.
_function: Callable[[Any], Any]


def map_locally[Shard, Result](
    function: Callable[[Shard], Result], shards: Iterable[Shard], threads: int | None
) -> Iterator[Result]:
    shards = iter(shards)
    first = list(islice(shards, threads or _process_count()))
    shards, workers = chain(first, shards), len(first)
    if workers < 2:
        yield from map(function, shards)
        return
    pool: Executor
    if threads:
        pool, run = ThreadPoolExecutor(workers), function
    else:
        pool, run = ProcessPoolExecutor(workers, _context(), _start, (function,)), _run
    try:
        for task in in_order((pool.submit(run, shard) for shard in shards), lambda: workers):
            yield task.result()
    except BrokenExecutor:
        raise VwsprError(
            "A worker process was killed, most likely for want of memory. Free some, or use fewer "
            "cores by setting LOKY_MAX_CPU_COUNT. On Windows and macOS, a script must also keep "
            'its work under `if __name__ == "__main__":`.'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def is_on_gpu() -> bool:

    return get_current_ops().device_type != "cpu"


def _process_count() -> int:

    # A GPU does not survive a fork.
    return 1 if is_on_gpu() else int(cpu_count())


def _context() -> BaseContext:
    """Forked workers start at once, share the models' memory, and do not run the caller's script
    again. Forking is sound on Linux alone, and a program that asks to spawn is obeyed."""
    may_fork = sys.platform == "linux" and multiprocessing.get_start_method(True) != "spawn"
    return multiprocessing.get_context("fork" if may_fork else "spawn")


def _start(function: Callable[[Any], Any]) -> None:

    global _function
    _function = function
    torch.set_num_threads(1)
    # A collection would write to, and so copy, every page that is shared with the parent.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _run(shard: Any) -> Any:
    return _function(shard)
