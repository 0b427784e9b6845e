"""Shards on a Dask cluster. Models travel with the job, so workers need no files of their own."""

import logging
import pickle
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import dask.config
from distributed import Client, Future, KilledWorker
from distributed.comm import CommClosedError

from ..errors import VwsprError
from .local import is_on_gpu
from .ordering import in_order

CONNECT_SECONDS, WORKER_WAIT_SECONDS = 10, 120
_POLL_SECONDS = 2
# Another version of one of these may unpickle a model, and give other results with it.
_MUST_MATCH = ("spacy-vwspr", "spacy", "thinc", "torch", "transformers")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cluster:
    address: str
    client: Any
    checked: set[str] = field(default_factory=set)

    @classmethod
    @contextmanager
    def connect(cls, address: str) -> Iterator[Cluster]:
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise VwsprError(
                f"Cannot reach a Dask scheduler at {address} ({error}). Start one with "
                "`dask scheduler`, and give the address that it prints."
            ) from None
        # A job holds its models, once, and is meant to be large.
        with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            cluster = cls(address, client)
            cluster._count_workers()
            yield cluster

    def map[Shard, Result](
        self, function: Callable[[Shard], Result], shards: Iterable[Shard]
    ) -> Iterator[Result]:
        if is_on_gpu():
            raise VwsprError(
                "A cluster's workers use CPUs. Give `gpu_id=` or `scheduler=`, not both."
            )
        try:
            # A task and not scattered data: the scheduler can make it again if its worker dies.
            job = self.client.submit(_job_of, pickle.dumps(function), pure=False)
            tasks = (self._submit(job, number, shard) for number, shard in enumerate(shards))
            for task in in_order(tasks, self._count_workers):
                yield pickle.loads(self._result(task))
        except KilledWorker:
            raise VwsprError(
                f"One shard has killed several workers of {self.address}. Read their logs: they "
                "may lack memory."
            ) from None
        except Exception as error:
            if (
                isinstance(error, CancelledError | CommClosedError)
                or self.client.status != "running"
            ):
                raise VwsprError(
                    f"The scheduler at {self.address} was lost. Start it again, and rerun."
                ) from None
            if isinstance(error, ImportError) or isinstance(error.__cause__, ImportError):
                raise VwsprError(
                    f"The cluster at {self.address} lacks a package ({error.__cause__ or error}). "
                    "Give its scheduler and workers the same packages as this machine."
                ) from None
            raise

    def _submit(self, job: Future[_Job], number: int, shard: object) -> Future[bytes]:
        """Deal the shards out in turn. Left to itself, Dask sends all to where the job lies."""
        workers = sorted(self.client.nthreads())
        turn = [workers[number % len(workers)]] if workers else None
        # As bytes, so that Dask does not search users' data for its own keys and tasks.
        return self.client.submit(
            _run, job, pickle.dumps(shard), pure=False, workers=turn, allow_other_workers=bool(turn)
        )

    def _result(self, task: Future[bytes]) -> bytes:
        result = None
        while result is None:
            with suppress(TimeoutError):
                result = task.result(timeout=_POLL_SECONDS)
            # Also after a success: the worker may be one that has only just joined.
            self._count_workers()
        return bytes(result)

    def _count_workers(self) -> int:
        """Wait until there is one, and refuse any whose packages differ from this machine's."""
        if not (workers := set(self.client.nthreads())):
            logger.info("Waiting for a worker to join %s.", self.address)
            try:
                self.client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
            except TimeoutError:
                raise VwsprError(
                    f"The scheduler has had no worker for {WORKER_WAIT_SECONDS} seconds. Start "
                    f"some with `dask worker {self.address} --nworkers auto --nthreads 1`."
                ) from None
            return self._count_workers()
        if new := list(workers - self.checked):
            self._check_packages(new)
            self.checked.update(new)
        return len(workers)

    def _check_packages(self, workers: list[str]) -> None:
        for name in _MUST_MATCH:
            # With a function of the standard library, which runs on a worker that lacks ours.
            answers = self.client.run(version, name, workers=workers, on_error="return")
            own = _release(name)
            for worker, theirs in answers.items():
                is_missing = isinstance(theirs, PackageNotFoundError)
                if is_missing or (isinstance(theirs, str) and theirs.partition("+")[0] != own):
                    raise VwsprError(
                        f"The worker {worker} has {name} {'missing' if is_missing else theirs}, "
                        f"and this machine {own}. Install the same version on both."
                    )


class _Job:
    """A function with its models, which a worker unpickles when it first needs them."""

    def __init__(self, payload: bytes) -> None:
        self.payload = payload
        # A spaCy pipeline is not safe to share among a worker's threads.
        self.lock = threading.Lock()

    @cached_property
    def function(self) -> Callable[[Any], Any]:
        return pickle.loads(self.payload)

    def __reduce__(self) -> tuple[Any, ...]:
        return _job_of, (self.payload,)


@lru_cache(maxsize=1)
def _job_of(payload: bytes) -> _Job:
    """Dask drops a worker's copy whenever no shard waits there, and then sends it again."""
    return _Job(payload)


def _run(job: _Job, shard: bytes) -> bytes:
    with job.lock:
        return pickle.dumps(job.function(pickle.loads(shard)))


def _release(name: str) -> str:
    # "+cpu" names a build, and not a version.
    return version(name).partition("+")[0]
