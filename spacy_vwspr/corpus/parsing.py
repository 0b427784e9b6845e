"""Parse a corpus once, on all cores, into a folder of DocBin shards."""

import logging
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import joblib
import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from tqdm import tqdm

from ..errors import VwsprError
from ..files import atomic_path, digest, fingerprint
from ..text import clean
from .limits import MAX_TEXT_CHARS
from .sampling import sample_within
from .shards import FORMAT_VERSION, write_shards

# The rules read tags and dependencies only.
UNUSED_COMPONENTS = ["ner", "senter", "lemmatizer"]
_SHARD_WORDS = 40_000
_LONG_RUN = re.compile(r"\S{200}(?=\S)")

logger = logging.getLogger(__name__)


def is_parser_installed(name: str) -> bool:
    return name in spacy.util.get_installed_models() or (Path(name) / "config.cfg").is_file()


def find_parser(name: str) -> Path:
    """The folder of a spaCy pipeline, given as an installed package or as a path."""
    if not is_parser_installed(name):
        raise VwsprError(
            f"The parser '{name}' is neither an installed spaCy pipeline nor the folder of one. "
            f"Install it with: vwspr get-parser {shlex.quote(name)}"
        )
    return spacy.util.get_package_path(name) if spacy.util.is_package(name) else Path(name)


def parse_corpus(
    texts: Sequence[str], output: Path, *, parser: str, cache: Path, max_words: int
) -> None:
    """Write every text to `output`. A sample of `max_words` is parsed, the rest only tokenised."""
    version = fingerprint(find_parser(parser))
    texts = [tidy(text) for text in texts]
    lengths = [text.count(" ") + 1 for text in texts]
    sample = sample_within(texts, lengths, max_words)
    sampled = {texts[i] for i in sample}
    if sum(lengths[i] for i in sample) >= max_words:
        logger.info(
            "Parsing a sample of %d reviews; all %d are trained on.", len(sample), len(texts)
        )
    shards = []
    for parse in (True, False):
        group = (text for text in texts if (text in sampled) == parse)
        for shard in _split(group, _SHARD_WORDS if parse else 10 * _SHARD_WORDS):
            path = cache / f"{digest(FORMAT_VERSION, version, parse, shard)}.spacy"
            shards.append((shard, parse, path))
    missing = [shard for shard in shards if not shard[2].exists()]
    run = joblib.Parallel(max(1, min(joblib.cpu_count(), len(missing))), return_as="generator")
    total = sum(len(shard[0]) for shard in missing)
    with tqdm(total=total, desc="Parsing", unit=" reviews", disable=None if total else True) as bar:
        for done in run(joblib.delayed(parse_shard)(parser, *shard) for shard in missing):
            bar.update(done)
    write_shards([path for _, _, path in shards], output, parser)


def parse_shard(parser: str, texts: list[str], parse: bool, path: Path) -> int:
    nlp = _load_parser(parser)
    docs = nlp.pipe(texts, batch_size=32) if parse else map(nlp.make_doc, texts)
    shard = DocBin(attrs=["NORM", "TAG", "HEAD", "DEP"] if parse else [], docs=docs)
    with atomic_path(path) as scratch:
        shard.to_disk(scratch)
    return len(texts)


@lru_cache(maxsize=1)
def _load_parser(name: str) -> Language:
    nlp = spacy.load(name, exclude=[*UNUSED_COMPONENTS, "attribute_ruler"])
    if not nlp("It parses.").has_annotation("DEP"):
        raise VwsprError(f"'{name}' has no dependency parser. Use one such as en_core_web_sm.")
    return nlp


def tidy(text: str) -> str:
    """The parser reads markup as words, and capitals as strings of names."""
    text = " ".join(clean(text).split())
    # The tokenizer takes quadratic time over a long run with no space.
    text = _LONG_RUN.sub(r"\g<0> ", text)[:MAX_TEXT_CHARS]
    return text.lower() if text.isupper() else text


def _split(texts: Iterable[str], words_per_shard: int) -> Iterator[list[str]]:
    shard: list[str] = []
    words = 0
    for text in texts:
        shard.append(text)
        words += text.count(" ") + 1
        if words >= words_per_shard:
            yield shard
            shard, words = [], 0
    if shard:
        yield shard
