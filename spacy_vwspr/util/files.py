"""Writing that is all or nothing and harms no other file, and the names of cache entries."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from filelock import FileLock, Timeout

from ..errors import VwsprError

_MARK_SEARCH_BYTES = 1 << 23


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder to. It replaces `target` only once it is whole."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{target.name}.", dir=target.parent))
    fresh, retired = scratch / target.name, scratch / f"{target.name}.old"
    try:
        yield fresh
        with suppress(FileNotFoundError):
            # An output that was private stays so.
            shutil.copymode(target, fresh)
        if fresh.is_dir() and target.is_dir():
            # A rename cannot replace a folder that has files in it.
            os.replace(target, retired)
        os.replace(fresh, target)
    finally:
        if retired.exists() and not target.exists():
            os.replace(retired, target)
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def cache_entry(target: Path) -> Iterator[Path]:
    """As `atomic_path`, for a file that holds reviews and so is for its owner alone."""
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    with atomic_path(target) as path:
        yield path
        path.chmod(0o600)


def keep_other_files(earlier: Path, fresh: Path, outdated: Collection[Path] = ()) -> None:
    """Carry into `fresh` whatever else the folder that it will replace holds, at any depth."""
    for path in earlier.iterdir() if earlier.is_dir() else []:
        copy = fresh / path.name
        if path.is_dir(follow_symlinks=False):
            if not copy.exists():
                copy.mkdir(path.stat().st_mode)
            keep_other_files(path, copy)
        elif path not in outdated and not copy.exists():
            shutil.copy2(path, copy, follow_symlinks=False)


@contextmanager
def work_folder(output: Path) -> Iterator[Path]:
    """A private folder beside `output`, which one run at a time may hold.

    What is put in it is removed on success, and otherwise stays for the next run to resume from.
    """
    output = output.resolve()
    folder = output.with_name(f".{output.name}.vwspr-work")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if folder.is_symlink():
        raise VwsprError(f"{folder} is a link, where a work folder should be. Remove it.")
    folder.chmod(0o700)
    lock, work = FileLock(folder / "lock", blocking=False), folder / "work"
    try:
        lock.acquire()
    except Timeout, FileNotFoundError:
        raise VwsprError(
            f"Another run is writing {output}. Wait for it, or choose another output."
        ) from None
    try:
        yield work
        shutil.rmtree(work, ignore_errors=True)
    finally:
        # Before the release, or the next run might lock a file that is about to go.
        with suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()
        with suppress(OSError):
            folder.rmdir()


def digest(*parts: object) -> str:
    """A name for a cache entry, made from everything that the entry depends on."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def fingerprint(folder: Path) -> str:
    """Changes whenever a file under `folder` does."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return digest([(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files])


def require_writable(target: Path) -> None:
    """Fail now, and not after the slow steps, if `target` cannot be written."""
    folder = next(parent for parent in target.resolve().parents if parent.exists())
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        message = f"Cannot write {target} ({error.strerror}: {folder}). Choose another output."
        raise VwsprError(message) from None


def require_file_output(target: Path, inputs: Iterable[Path | None]) -> bool:
    """Whether there is an earlier file at `target`, which writing would replace."""
    if target.is_dir():
        raise VwsprError(f"{target} is a folder. Give the name of a file to write.")
    if target.exists() and not target.is_file():
        raise VwsprError(f"{target} is a device or a pipe. Give the name of a file to write.")
    if target.exists() and any(path and path.exists() and target.samefile(path) for path in inputs):
        raise VwsprError(f"{target} is also the input. Choose another output.")
    require_writable(target)
    return target.exists() and target.stat().st_size > 0


def require_text_output(target: Path, inputs: Iterable[Path | None], mark: str) -> None:
    """An earlier file is replaced only if it holds `mark`, which shows who wrote it."""
    if require_file_output(target, inputs):
        with target.open("rb") as file:
            if mark.encode() not in file.read(_MARK_SEARCH_BYTES):
                raise not_ours(target)


def not_ours(target: Path) -> VwsprError:
    return VwsprError(
        f"{target} exists and is not an earlier result of this command, so it will not be "
        "replaced. Delete it, or choose another output."
    )


def write_text(target: Path, text: str) -> None:
    with atomic_path(target) as path:
        path.write_text(text, encoding="utf8", errors="backslashreplace")
