"""Parse a corpus once, on all workers, into a folder of DocBin shards."""

import logging
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.pipeline import Tok2Vec
from spacy.tokens import Doc, DocBin
from thinc.api import NumpyOps
from threadpoolctl import threadpool_limits

from ..errors import VwsprError
from ..lang.spelling import clean
from ..util.files import cache_entry, digest, fingerprint
from ..workers import map_shards, progress
from .limits import MAX_TEXT_CHARS
from .sampling import count_words, sample_within, split_shards
from .shards import FORMAT_VERSION, is_whole_shard, write_shards

# The rules read tags and dependencies only.
UNUSED_COMPONENTS = ["ner", "senter", "lemmatizer"]
_SHARD_WORDS = 40_000
_PIECE_CHARS = 20_000
# Up to the last end of a sentence or, failing that, of a word.
_PIECE = re.compile("|".join(rf".{{1,{_PIECE_CHARS}}}{end}" for end in ("$", "[.!?] ", " ", "")))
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
    texts: Sequence[str],
    output: Path,
    *,
    parser: str | None,
    cache: Path,
    max_words: int,
    lang: str = "en",
) -> None:
    """Write every text to `output`. A sample of `max_words` is parsed, the rest only tokenised.

    lang: The tokenizer's language, if there is no parser.
    """
    version, max_words = (fingerprint(find_parser(parser)), max_words) if parser else (lang, 0)
    texts = [tidy(text) for text in texts]
    lengths = [*map(count_words, texts)]
    sample = sample_within(texts, lengths, max_words)
    sampled = {texts[i] for i in sample}
    if 0 < max_words <= sum(lengths[i] for i in sample):
        counts = map("{:,}".format, (len(sample), len(texts)))
        logger.info("Parsing %s of the %s reviews. The rest train without opinion words.", *counts)
    paths, missing = [], {}
    for parse in (True, False):
        group = (text for text in texts if (text in sampled) == parse)
        for shard in split_shards(group, count_words, _SHARD_WORDS * (1 if parse else 10)):
            paths.append(cache / f"{digest(FORMAT_VERSION, version, parse, shard)}.spacy")
            if not is_whole_shard(paths[-1]):
                missing[paths[-1]] = shard, parse
    if missing:
        total = sum(len(shard) for shard, _ in missing.values())
        with (
            streamlined(_load_parser(parser) if parser else spacy.blank(lang)) as nlp,
            progress("Parsing", total) as bar,
        ):
            results = map_shards(partial(parse_shard, nlp), missing.values())
            for stored, (path, (shard, _)) in zip(results, missing.items(), strict=True):
                with cache_entry(path) as scratch:
                    scratch.write_bytes(stored)
                bar.update(len(shard))
    write_shards(paths, output, parser or "")


def parse_shard(nlp: Language, shard: tuple[list[str], bool]) -> bytes:
    """A DocBin of the texts, parsed or else only tokenised."""
    texts, parse = shard
    docs = parse_texts(nlp, texts) if parse else map(nlp.make_doc, texts)
    # In Universal Dependencies, the rules go by the coarse tags.
    attrs = ["NORM", "TAG", "HEAD", "DEP", *(["POS"] if nlp.lang != "en" else [])]
    return DocBin(attrs=attrs if parse else [], docs=docs).to_bytes()


def parse_texts(nlp: Language, texts: Iterable[str], disable: Sequence[str] = ()) -> list[Doc]:
    # One thread: there is a worker for each core, and rounding must be the same on all of them.
    with threadpool_limits(1, user_api="blas"):
        texts = list(texts)
        usual = (text for text in texts if len(text) <= _PIECE_CHARS)
        docs = nlp.pipe(usual, batch_size=32, disable=disable)
        return [
            next(docs) if len(text) <= _PIECE_CHARS else _parse_in_pieces(nlp, text, disable)
            for text in texts
        ]


def _parse_in_pieces(nlp: Language, text: str, disable: Sequence[str]) -> Doc:
    """Whole, the longest review would take the parser gigabytes."""
    docs = nlp.pipe(_PIECE.findall(text), batch_size=1, disable=disable)
    return Doc.from_docs(list(docs), ensure_whitespace=False)


@contextmanager
def streamlined(nlp: Language) -> Iterator[Language]:
    """Within the block, a pipeline is quicker at the one job of finding opinion words."""
    # The attribute ruler takes a quarter of the time, and only a lemma could depend on it.
    unused = [name for name in nlp.pipe_names if name in (*UNUSED_COMPONENTS, "attribute_ruler")]
    encoders = [pipe.model for _, pipe in nlp.pipeline if isinstance(pipe, Tok2Vec)]
    layers = {x: x.ops for model in encoders for x in model.walk() if type(x.ops) is NumpyOps}
    try:
        for layer in layers:
            # NumPy multiplies matrices about twice as fast as thinc's own BLIS.
            layer.ops = NumpyOps(use_blis=False)
        with nlp.select_pipes(disable=unused):
            yield nlp
    finally:
        for layer, ops in layers.items():
            layer.ops = ops


def _load_parser(name: str) -> Language:
    nlp = spacy.load(name, exclude=UNUSED_COMPONENTS)
    if not nlp("It parses.").has_annotation("DEP"):
        raise VwsprError(f"'{name}' has no dependency parser. Use one such as en_core_web_sm.")
    return nlp


def tidy(text: str) -> str:
    """The parser reads markup as words, and capitals as strings of names."""
    text = " ".join(clean(text).split())
    # The tokenizer takes quadratic time over a long run with no space.
    text = _LONG_RUN.sub(r"\g<0> ", text)[:MAX_TEXT_CHARS]
    return text.lower() if text.isupper() else text
