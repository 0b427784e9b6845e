"""How much input is accepted. docs/limits.md states the same figures."""

from ..errors import VwsprError

# The same as spaCy's own `max_length`.
MAX_TEXT_CHARS = 1_000_000
MAX_ROW_CHARS = 8_000_000
MAX_COLUMNS = 16_384
MAX_FILE_BYTES = 4_000_000_000
# For formats that are held in memory, whole or in part.
MAX_WHOLE_FILE_BYTES = 500_000_000
# As Python's objects, a JSON document takes up to twenty times its size.
MAX_JSON_DOCUMENT_CHARS = 150_000_000


def too_long(what: str, limit: int) -> VwsprError:
    return VwsprError(
        f"{what} is longer than the limit of {limit:,} characters. Shorten or remove it."
    )


def too_large(source: object, limit: int) -> VwsprError:
    return VwsprError(
        f"{source} unpacks to more than the limit of {limit // 10**6:,} MB for its format. "
        "Split it into smaller files."
    )
