"""Rebuild the starter model. No label is read. The slow steps are cached."""

import random
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from joblib import Memory
from transformers import AutoTokenizer

from spacy_vwspr.corpus.reading import Corpus
from spacy_vwspr.lang.spelling import split_clean
from spacy_vwspr.supervision.keywords import Keywords
from spacy_vwspr.supervision.ridge import Floats
from spacy_vwspr.supervision.starter import READER_PATH, STARTER_PATH
from spacy_vwspr.supervision.teacher import Teacher

from . import names, network, ngrams, pairs, targets, teachers, texts, writing
from .symbols import MEANINGS

_WRITTEN, _READ, _ENTAILED, _ADJECTIVES = 9000, 470_000, 4000, 5000
_PAIRS, _PASSAGES = 330_000, 14_000
_MAX_CHARS, _MAX_ENTAILED_CHARS = 260, 130


def main(
    movies: Annotated[list[Path], typer.Option(help="Movie reviews. May be repeated.")],
    products: Annotated[list[Path], typer.Option(help="Product reviews. May be repeated.")],
    posts: Annotated[list[Path], typer.Option(help="Posts and questions. May be repeated.")],
    exclude: Annotated[list[Path], typer.Option(help="Test sets. May be repeated.")],
    nltk: Annotated[Path, typer.Option(help="The `corpora` folder of nltk_data, unzipped.")],
    output: Path = STARTER_PATH.parent,
    cache: Path = Path("training/cache"),
    shrink: Annotated[int, typer.Option(min=1, help="Divide every amount, for a trial.")] = 1,
) -> None:
    remembered = Memory(cache / "starter", verbose=0).cache
    held_out = set(map(texts.signature, _read(exclude)))
    films, goods, remarks = (
        [text for text in _read(paths)[::shrink] if texts.signature(text) not in held_out]
        for paths in (movies, products, posts)
    )
    given = {"movie": films, "product": goods, "post": remarks}
    wholes = [(source, text) for source, own in given.items() for text in own]
    wholes += [*texts.read_nltk(nltk)][::shrink]
    teacher = Teacher(cache=cache)
    pool = texts.cut_up(wholes, held_out, _lexicon(teacher)[::shrink])
    pool = [row for row in pool if len(row[1]) < _MAX_CHARS]
    single = [row for row in pool if "word" in row[0]]
    longer = [row for row in pool if "word" not in row[0]]
    random.Random(0).shuffle(longer)
    written, seen = remembered(_write)(_WRITTEN // shrink), set(single)
    written_parts = [row for row in texts.cut_up(written, held_out, []) if row not in seen]
    rows = single + longer[: _READ // shrink] + written_parts

    uses = Counter(word for _, text in pool + written_parts for word in split_clean(text))
    counts = Counter({text: uses[text] for source, text in rows if source == "word"})
    cased = (text for source, text in wholes + written if source != "notes")
    words = names.sort_words(cased, counts, nltk)
    vocabulary = network.make_vocabulary(words, counts)

    def embed(own: list[str]) -> Floats:
        return teacher.embed([*map(teachers.as_written, own)])

    mixed = longer[: len(written_parts)] + [row for row in written_parts if "word" not in row[0]]
    short = [text for _, text in mixed if len(text) < _MAX_ENTAILED_CHARS]
    sample = random.Random(0).sample(short, _ENTAILED // shrink)
    adjectives = sorted(texts.read_adjectives(nltk) & words.ordinary, key=lambda w: (-counts[w], w))
    asked = [*sample, *map(texts.framed, adjectives[: _ADJECTIVES // shrink])]
    entailed = remembered(teachers.entail)(asked)
    negative, positive = teacher.prototypes(Keywords.from_file())
    head = teachers.Head.fit(embed(sample), entailed[: len(sample)], positive - negative)
    vectors = embed([text for _, text in rows])
    own_odds = dict(zip(asked, teachers.log_odds(entailed).tolist(), strict=True))
    lessons = targets.make_lessons(rows, head(vectors), own_odds)
    made = [*pairs.make_pairs(lessons, _PAIRS // shrink)]
    made += targets.make_passages(lessons, _PASSAGES // shrink)
    made = [lesson for lesson in made if not texts.is_held_out(lesson.text, held_out)]
    # The written texts are few, and stand for whole domains.
    again = [lesson for lesson in lessons[-len(written_parts) :] if "word" not in lesson.source]
    course = network.make_course(lessons + made + again, vectors, vocabulary, words.doubles)
    arrays = network.fit_network(course, network.Recipe()) | vocabulary.to_arrays()

    starter = ngrams.fit_ngrams(films, goods, teacher)
    ngrams.without_names(starter, films + goods, words.names).save(output / STARTER_PATH.name)
    np.savez_compressed(output / READER_PATH.name, allow_pickle=False, **arrays)
    print(f"Taught {len(lessons):,} texts and {len(made):,} made by rule. Wrote to {output}.")


def _read(paths: list[Path]) -> list[str]:
    return [text for path in paths for text in Corpus(path, ["text"]).texts()]


def _lexicon(teacher: Teacher) -> list[str]:
    """The teacher's own vocabulary adds words that reviews of other things use."""
    known = sorted(AutoTokenizer.from_pretrained(teacher.folder).get_vocab())
    return [*(word for word in known if word.isascii() and word.isalpha()), *MEANINGS]


def _write(count: int) -> list[texts.Sourced]:
    return [*chain.from_iterable(writing.write_texts(count))]


if __name__ == "__main__":
    typer.run(main)
