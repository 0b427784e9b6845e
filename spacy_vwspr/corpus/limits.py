"""How much input is accepted. docs/limits.md states the same figures."""

from pathlib import Path

from ..errors import VwsprError

# The same as spaCy's own `max_length`.
MAX_TEXT_CHARS = 1_000_000
MAX_ROW_CHARS = 8_000_000
MAX_FILE_BYTES = 4_000_000_000
# For formats that cannot be streamed.
MAX_WHOLE_FILE_BYTES = 500_000_000


def too_long(what: str, limit: int) -> VwsprError:
    return VwsprError(
        f"{what} is longer than the limit of {limit:,} characters. Shorten or remove it."
    )


def too_large(path: Path, limit: int = MAX_FILE_BYTES) -> VwsprError:
    return VwsprError(
        f"{path} unpacks to more than the limit of {limit // 10**6:,} MB for its format. "
        "Split it into smaller files."
    )
