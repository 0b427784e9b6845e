"""What the teachers read: whole texts, and their sentences, clauses, fragments and words."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_vwspr.lang.noise import denoise
from spacy_vwspr.lang.spelling import split_clean

# A source, or the kind of part that was cut from one, and the text.
type Sourced = tuple[str, str]

_MAX_SENTENCE_WORDS = 45
_MOVIE_SENTENCES, _CLAUSES, _FRAGMENTS = 170_000, 170_000, 150_000
_MIN_WORD_COUNT = 3
# A test set holds "good" and "very good", as any corpus does.
_MIN_HELD_OUT_WORDS = 3
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bmr\.)(?<!\bdr\.)(?<!\bmrs\.)\s+(?![.!?])")
_CLAUSE_END = re.compile(r"[,;:] |\s(?:but|and|because|although|though|so|while)\s")


def read_nltk(corpora: Path) -> Iterator[Sourced]:
    """The texts of some corpora in `nltk_data`, without their annotations."""

    def lines(pattern: str) -> Iterator[str]:
        for path in sorted(corpora.glob(pattern)):
            if not path.name.startswith("README"):
                yield from path.read_text("latin-1").splitlines()

    yield from (("notes", re.sub("</?(Pros|Cons)>", "", line)) for line in lines("pros_cons/*.txt"))
    yield from (("notes", line.partition("##")[2]) for line in lines("product_reviews_?/*.txt"))
    yield from (("notes", line) for line in lines("webtext/firefox.txt"))
    yield from (("notes", line.rstrip("* ")) for line in lines("webtext/wine.txt"))
    yield from (("talk", line.partition(": ")[2]) for line in lines("webtext/overheard.txt"))
    yield from (("news", line) for line in lines("abc/*.txt"))
    for line in lines("twitter_samples/*.json"):
        yield "post", re.sub(r"^RT @\w+:", "", json.loads(line)["text"])


def read_adjectives(corpora: Path) -> set[str]:
    return {
        line.partition(" ")[0] for line in (corpora / "wordnet/index.adj").read_text().splitlines()
    }


def signature(text: str) -> str:
    """The same for two copies of a text that were cased or tokenised differently."""
    return "".join(filter(str.isalpha, "".join(split_clean(denoise(text[:400])))))[:80]


def is_held_out(text: str, signatures: set[str]) -> bool:
    return len(text.split()) >= _MIN_HELD_OUT_WORDS and signature(text) in signatures


def cut_up(wholes: Iterable[Sourced], held_out: set[str], lexicon: Iterable[str]) -> list[Sourced]:
    """Distinct denoised texts, none with a signature that is `held_out`.

    lexicon: Words to be read on their own, besides those of the texts.
    """
    rng = random.Random(0)
    sources: dict[str, str] = {}

    def add(source: str, texts: Iterable[str]) -> None:
        for text in texts:
            if (words := text.split()) and not is_held_out(text, held_out):
                sources.setdefault(" ".join(words), source)

    def sample(texts: list[str], count: int) -> list[str]:
        return rng.sample(texts, min(count, len(texts)))

    for source, text in wholes:
        add(source, [denoise(text)])
    counts = Counter(word for text in sources for word in split_clean(text))
    sentences: dict[bool, list[str]] = {True: [], False: []}
    for text, source in sources.items():
        parts = _SENTENCE_END.split(text)
        sentences[source == "movie"] += (p for p in parts if p.count(" ") < _MAX_SENTENCE_WORDS)
    chosen = sentences[False] + sample(sentences[True], _MOVIE_SENTENCES)
    add("sentence", chosen)
    clauses = [c for text in chosen if len(parts := _CLAUSE_END.split(text)) > 1 for c in parts]
    add("clause", sample(clauses, _CLAUSES))
    add("fragment", (_fragment(text, rng) for text in sample(chosen, _FRAGMENTS)))
    words = sorted(
        {word for word, count in counts.items() if count >= _MIN_WORD_COUNT} | {*lexicon}
    )
    sources |= dict.fromkeys(words, "word") | dict.fromkeys(map(framed, words), "framed word")
    return [(source, text) for text, source in sources.items()]


def framed(word: str) -> str:
    return f"it was {word}."


def _fragment(text: str, rng: random.Random) -> str:
    words, length = text.split(), rng.randint(2, 5)
    start = rng.randint(0, max(0, len(words) - length))
    return " ".join(words[start : start + length])
