"""How commands talk: notes and warnings in a line each, and mistakes with no traceback."""

import logging
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any

import typer

from ..errors import VwsprError


def run(command: typer.Typer | Callable[..., None]) -> None:
    logger = logging.getLogger("spacy_vwspr")
    logger.setLevel(logging.INFO)
    logger.addHandler(logging.StreamHandler())
    warnings.formatwarning = _one_line
    app = command
    if not isinstance(app, typer.Typer):
        app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
        app.command()(command)
    try:
        app()
    except VwsprError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f" at {os.fsdecode(error.filename)}" if error.filename else ""
        sys.exit(
            f"Error: {error.strerror or error}{place}. Check the path, its permissions and free space."
        )


def _one_line(message: Warning | str, *_: Any, **__: Any) -> str:
    return f"Warning: {message}\n"
