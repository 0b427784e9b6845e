"""Finished runs on disk, under names made from everything that they depend on."""

import json
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path

import spacy_vwspr
from spacy_vwspr.util.files import digest, write_text

FORMAT_VERSION = 1
_LIBRARIES = ("numpy", "scikit-learn", "scipy", "spacy", "thinc", "torch")

# The macro-F1 under "f1", and any other figures of the run.
Result = dict[str, float]


def remembered(folder: Path, inputs: object, run: Callable[[], Result]) -> Result:
    """What `run` gives, from disk if it has run before with these inputs and this code."""
    path = folder / f"{digest(FORMAT_VERSION, _code_version(), inputs)}.json"
    if not path.is_file():
        write_text(path, json.dumps(run()))
    return dict(json.loads(path.read_bytes()))


@cache
def _code_version() -> str:
    here = Path(__file__).parent
    sources = [*Path(spacy_vwspr.__file__).parent.rglob("*.py"), *here.glob("*.py")]
    sources.append(here.with_name("corpora.py"))
    code = [path.read_text("utf8") for path in sorted(sources)]
    return digest(code, [version(name) for name in _LIBRARIES])
