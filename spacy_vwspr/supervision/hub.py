"""Fetching an encoder from the Hugging Face hub, as data only."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from huggingface_hub import snapshot_download
lazy from transformers.utils.logging import disable_progress_bar

from ..errors import VwsprError
from ..lang import en
from ..lang.language import MULTILINGUAL_REVISION, MULTILINGUAL_TEACHER

_REVISIONS = {en.TEACHER: en.TEACHER_REVISION, MULTILINGUAL_TEACHER: MULTILINGUAL_REVISION}
# Neither code nor pickles, nor the copies for other runtimes that lie in folders.
_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]


def fetch_encoder(name: str) -> Path:
    """The folder that `name` is, or that the hub's model was fetched to. A model that is there
    already is used as it is, and nothing is asked of the network."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    repository, _, revision = name.partition("@")

    def snapshot(offline: bool) -> Path:
        return Path(
            snapshot_download(
                repository,
                revision=revision or _REVISIONS.get(repository),
                allow_patterns=_FILES,
                ignore_patterns="*/*",
                local_files_only=offline,
                # One large file takes all the time, and one connection has fewer ways to fail.
                max_workers=1,
            )
        )

    with suppress(OSError):
        if _is_whole(folder := snapshot(offline=True)):
            return folder
    return snapshot(offline=False)


def _is_whole(folder: Path) -> bool:
    """A download that was interrupted leaves some of the files."""
    parts = "config.json", "tokenizer_config.json", "tokenizer.json", "*.safetensors"
    return all(any(folder.glob(part)) for part in parts)


@contextmanager
def download_explained(name: str, remedy: str) -> Iterator[None]:
    disable_progress_bar()
    try:
        yield
    except VwsprError, MemoryError:
        raise
    # The hub's client, its transport and a proxy each have errors of their own.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:150]
        raise VwsprError(
            f"Could not load the transformer '{name}' ({cause}). Check the name and your "
            f"connection, name a local folder with `teacher=`, or {remedy}."
        ) from error
