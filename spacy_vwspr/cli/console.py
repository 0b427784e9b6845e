"""How commands talk: notes and warnings in a line each, and mistakes with no traceback."""

import io
import logging
import os
import re
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import typer

from ..errors import VwsprError, as_flags

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def run(command: typer.Typer | Callable[..., None]) -> None:
    logger = logging.getLogger("spacy_vwspr")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler()]
    logger.handlers[0].setFormatter(_Formatter())
    warnings.formatwarning = _format_warning
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A review must not end a command because the terminal lacks one of its letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)
    app = command
    if not isinstance(app, typer.Typer):
        app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
        app.command()(command)
    try:
        app()
    except VwsprError as error:
        sys.exit(f"Error: {_for_terminal(error)}")
    except MemoryError:
        sys.exit("Error: This machine ran out of memory. Free some, or split the input.")
    except OSError as error:
        place = f" at {os.fsdecode(error.filename)}" if error.filename else ""
        remedy = "Check the path, its permissions and free space."
        sys.exit(inert(f"Error: {error.strerror or error}{place}. {remedy}"))


def _stop(number: int, _: object) -> None:
    """Exit by an exception, so that half-written files are cleared away. Asked again, just end."""
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_DFL)
    sys.exit(128 + number)


def _format_warning(message: Warning | str, *_: Any, **__: Any) -> str:
    return f"Warning: {_for_terminal(message)}\n"


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _for_terminal(record.getMessage())


def _for_terminal(message: object) -> str:
    return inert(as_flags(str(message)))


def inert(text: str) -> str:
    """With the control characters that a terminal would obey spelt out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(*lines: str) -> None:
    """Print lines that hold a user's text."""
    print(*map(inert, lines), sep="\n")


def one_line(text: str, width: int) -> str:
    text = inert(" ".join(text[: 4 * width].split()))
    return text if len(text) <= width else text[: width - 3] + "..."


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = [[inert(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print()
    for line in lines:
        print("  ".join(map(str.ljust, line, widths, strict=True)).rstrip())
    print()
