"""The paper's three corpora, from a folder or from their public downloads."""

import gzip
import subprocess
import sys
from pathlib import Path

from spacy_vwspr.errors import VwsprError
from spacy_vwspr.util.files import atomic_path

from ..corpora import PAPER_CORPORA, Labelled

_GET_DATA = Path(__file__).parents[2] / "scripts" / "get_data.py"


def read_corpus(name: str, data: str, work: Path) -> Labelled:
    """`data` holds `{name}.jsonl.gz`. Without it, the corpus is downloaded into `work`."""
    if name not in PAPER_CORPORA:
        raise VwsprError(f"The paper has no corpus '{name}'. Choose from {list(PAPER_CORPORA)}.")
    folder = Path(data) if data else work / "data"
    if not data:
        _download(name, folder / f"{name}.jsonl.gz")
    return Labelled.read(folder, name)


def _download(name: str, target: Path) -> None:
    """The script keeps its archive, so only the sampling is ever repeated."""
    with atomic_path(target) as packed:
        plain = packed.with_suffix("")
        if subprocess.run([sys.executable, _GET_DATA, name, plain]).returncode:
            raise VwsprError(f"Could not fetch '{name}'. Give a folder that holds it with --data.")
        packed.write_bytes(gzip.compress(plain.read_bytes(), compresslevel=1))
