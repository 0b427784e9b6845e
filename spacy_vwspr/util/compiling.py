"""numba's compiler, with its work kept on disk where that can be written."""

from collections.abc import Callable
from typing import Any, cast

from numba import njit


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """The result releases the GIL, so threads can share its data."""
    try:
        return cast(Function, njit(function, cache=True, nogil=True, error_model="numpy"))
    except RuntimeError:
        # Neither the package's folder nor the user's home is writable, as in many containers.
        return cast(Function, njit(function, nogil=True, error_model="numpy"))
