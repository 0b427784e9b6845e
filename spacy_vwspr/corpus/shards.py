"""A prepared corpus on disk: a folder of DocBin shards, and a manifest with their version."""

import json
import re
import shutil
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

lazy from spacy.tokens import Doc, DocBin
lazy from spacy.vocab import Vocab

from ..errors import VwsprError
from ..util.files import atomic_path, keep_other_files, require_writable
from .decoding import File, damage_named, format_suffix
from .limits import MAX_WHOLE_FILE_BYTES, too_large

FORMAT_VERSION = 1
MANIFEST = "vwspr-corpus.json"


def is_docbin(path: Path) -> bool:
    return any(path.glob("*.spacy")) if path.is_dir() else format_suffix(path) == ".spacy"


def require_shards_output(output: Path) -> None:
    require_writable(output)
    if output.is_file() or (any(output.glob("*")) and not (output / MANIFEST).is_file()):
        raise VwsprError(f"{output} exists and is not a prepared corpus. Choose another output.")


def write_shards(shards: Sequence[Path], output: Path, parser: str) -> None:
    earlier = _own_shards(output) if (output / MANIFEST).is_file() else []
    with atomic_path(output) as folder:
        folder.mkdir()
        for number, shard in enumerate(shards):
            path = folder / f"{number:05}.spacy"
            if (theirs := output / path.name).exists() and theirs not in earlier:
                raise VwsprError(f"{theirs} is not part of that corpus. Move it, and run again.")
            shutil.copyfile(shard, path)
        manifest = {"format": FORMAT_VERSION, "parser": parser, "shards": len(shards)}
        (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf8")
        keep_other_files(output, folder, earlier)


def read_shards(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """The Docs of a prepared corpus, of one DocBin file, or of a folder of them."""
    if (path / MANIFEST).is_file():
        shards = _own_shards(path)
    else:
        shards = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
    for shard in shards:
        with damage_named(shard, "a DocBin"):
            docs = DocBin().from_bytes(_checked_bytes(shard))
        yield from docs.get_docs(vocab)


def is_whole_shard(path: Path) -> bool:
    try:
        return bool(_checked_bytes(path))
    except FileNotFoundError, EOFError, zlib.error:
        return False


def _checked_bytes(path: Path) -> bytes:
    """A DocBin is compressed, and ends in a checksum."""
    file = File(path)
    file.require_within(MAX_WHOLE_FILE_BYTES)
    with file.open() as stream:
        content = rest = stream.read()
    unpacker, size = zlib.decompressobj(), 0
    while not unpacker.eof:
        if not (part := unpacker.decompress(rest, 1 << 25)):
            raise EOFError("it is cut short")
        rest = unpacker.unconsumed_tail
        if (size := size + len(part)) > MAX_WHOLE_FILE_BYTES:
            raise too_large(path, MAX_WHOLE_FILE_BYTES)
    return content


def _own_shards(folder: Path) -> list[Path]:
    with damage_named(folder / MANIFEST, "the manifest of a prepared corpus"):
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT_VERSION:
            raise VwsprError(f"{folder} was written by a newer spacy-vwspr. Upgrade to read it.")
    if "shards" in manifest:
        return [folder / f"{number:05}.spacy" for number in range(manifest["shards"])]
    return sorted(path for path in folder.iterdir() if re.fullmatch(r"\d{5}\.spacy", path.name))
