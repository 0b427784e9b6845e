"""A prepared corpus on disk: a folder of DocBin shards, and a manifest with their version."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import VwsprError
from ..files import atomic_path
from .decoding import damage_named, format_suffix, open_whole

FORMAT_VERSION = 1
MANIFEST = "vwspr-corpus.json"


def is_docbin(path: Path) -> bool:
    return any(path.glob("*.spacy")) if path.is_dir() else format_suffix(path) == ".spacy"


def write_shards(shards: Sequence[Path], output: Path, parser: str) -> None:
    with atomic_path(output) as folder:
        folder.mkdir()
        for number, shard in enumerate(shards):
            shutil.copyfile(shard, folder / f"{number:05}.spacy")
        manifest = {"format": FORMAT_VERSION, "parser": parser}
        (folder / MANIFEST).write_text(json.dumps(manifest), encoding="utf8")


def read_shards(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """The Docs of one DocBin file, or of a folder of them."""
    manifest = path / MANIFEST
    if manifest.is_file() and json.loads(manifest.read_bytes())["format"] > FORMAT_VERSION:
        raise VwsprError(f"{path} was written by a newer spacy-vwspr. Upgrade to read it.")
    for shard in sorted(path.rglob("*.spacy")) if path.is_dir() else [path]:
        with damage_named(shard, "a DocBin"), open_whole(shard) as file:
            docs = DocBin().from_bytes(file.read())
        yield from docs.get_docs(vocab)
