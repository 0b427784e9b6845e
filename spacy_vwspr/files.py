"""Writing that is all or nothing, and the cache of slow steps that rests on it."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import VwsprError


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder to. It replaces `target` only once it is whole."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{target.name}.", dir=target.parent))
    fresh, retired = scratch / target.name, scratch / f"{target.name}.old"
    try:
        yield fresh
        if fresh.is_dir() and target.is_dir():
            # A rename cannot replace a folder that has files in it.
            os.replace(target, retired)
        os.replace(fresh, target)
    finally:
        if retired.exists() and not target.exists():
            os.replace(retired, target)
        shutil.rmtree(scratch, ignore_errors=True)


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


def require_file_output(target: Path, source: Path) -> None:
    if target.is_dir():
        raise VwsprError(f"{target} is a folder. Give the name of a file to write.")
    if target.exists() and source.exists() and target.samefile(source):
        raise VwsprError(f"{target} is also the input. Choose another output.")
    require_writable(target)


def write_text(target: Path, text: str) -> None:
    with atomic_path(target) as path:
        path.write_text(text, encoding="utf8", errors="backslashreplace")
