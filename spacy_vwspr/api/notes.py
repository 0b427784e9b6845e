"""Making sure that what a job decides is seen."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ..workers import use_scheduler


@contextmanager
def job(scheduler: str | None = None) -> Iterator[None]:
    """Notes go to standard error, unless the program has set up logging and so has its own plan."""
    logger, handler = logging.getLogger("spacy_vwspr"), logging.StreamHandler()
    level = logger.level
    logger.setLevel(level or logging.INFO)
    if not logger.hasHandlers():
        logger.addHandler(handler)
    try:
        with use_scheduler(scheduler):
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
