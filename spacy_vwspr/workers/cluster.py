"""Shards on a Dask cluster. Models travel with the job, so workers need no files of their own."""

import pickle
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

import dask.config
from distributed import Client, Future, KilledWorker

from ..errors import VwsprError
from .ordering import Result, Shard, in_order

CONNECT_SECONDS, WORKER_WAIT_SECONDS = 10, 120
_POLL_SECONDS = 2
# Another version of one of these may unpickle a model, and give other results with it.
_MUST_MATCH = ("spacy-vwspr", "spacy", "thinc", "torch", "transformers")


@dataclass(frozen=True)
class Cluster:
    address: str
    client: Any

    @classmethod
    @contextmanager
    def connect(cls, address: str) -> Iterator["Cluster"]:
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise VwsprError(
                f"Cannot reach a Dask scheduler at {address} ({error}). Start one with "
                "`dask scheduler`, and give the address that it prints."
            ) from None
        # A job holds its models, once, and is meant to be large.
        with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            cluster = cls(address, client)
            cluster._count_workers()
            yield cluster

    def map(self, function: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        try:
            # A task and not scattered data: the scheduler can make it again if its worker dies.
            job = self.client.submit(_Job, pickle.dumps(function), _versions(), pure=False)
            # As bytes, so that Dask does not search users' data for its own keys and tasks.
            tasks = (
                self.client.submit(_run, job, pickle.dumps(shard), pure=False) for shard in shards
            )
            for task in in_order(tasks, self._count_workers):
                yield pickle.loads(self._result(task))
        except KilledWorker:
            raise VwsprError(
                f"One shard has killed several workers of {self.address}. Read their logs: they "
                "may lack memory, or this package."
            ) from None
        except Exception as error:
            if isinstance(error, CancelledError) or self.client.status != "running":
                raise VwsprError(
                    f"The scheduler at {self.address} was lost. Start it again, and rerun."
                ) from None
            if isinstance(error, ImportError) or isinstance(error.__cause__, ImportError):
                raise VwsprError(
                    f"The cluster at {self.address} lacks a package ({error.__cause__ or error}). "
                    "Give its scheduler and workers the same packages as this machine."
                ) from None
            raise

    def _result(self, task: Future[bytes]) -> bytes:
        while True:
            with suppress(TimeoutError):
                return bytes(task.result(timeout=_POLL_SECONDS))
            self._count_workers()

    def _count_workers(self) -> int:
        try:
            self.client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise VwsprError(
                f"The scheduler at {self.address} has had no worker for {WORKER_WAIT_SECONDS} "
                f"seconds. Start some with `dask worker {self.address}`."
            ) from None
        return max(1, len(self.client.nthreads()))


class _Job:
    """Dask keeps one on each worker until the map ends, so a worker loads the models once."""

    def __init__(self, payload: bytes, versions: dict[str, str]) -> None:
        self.payload, self.versions = payload, versions
        # A spaCy pipeline is not safe to share among a worker's threads.
        self.lock = threading.Lock()

    @cached_property
    def function(self) -> Callable[[Any], Any]:
        for name, own in _versions().items():
            if own != self.versions[name]:
                raise VwsprError(
                    f"A worker has {name} {own}, and this machine {self.versions[name]}. "
                    "Install the same version on both."
                )
        return pickle.loads(self.payload)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Job, (self.payload, self.versions)


def _run(job: _Job, shard: bytes) -> bytes:
    with job.lock:
        return pickle.dumps(job.function(pickle.loads(shard)))


def _versions() -> dict[str, str]:
    # "+cpu" names a build, and not a version.
    return {name: version(name).partition("+")[0] for name in _MUST_MATCH}
