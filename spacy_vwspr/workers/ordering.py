from collections import deque
from collections.abc import Callable, Iterable, Iterator

_TASKS_PER_WORKER = 3


def in_order[Task](tasks: Iterable[Task], count_workers: Callable[[], int]) -> Iterator[Task]:
    """Draw, and so start, enough tasks to keep the workers busy while the oldest is awaited."""
    started: deque[Task] = deque()
    for task in tasks:
        started.append(task)
        while len(started) >= _TASKS_PER_WORKER * count_workers():
            yield started.popleft()
    while started:
        yield started.popleft()
