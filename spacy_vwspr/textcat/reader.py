"""The corpus reader for `spacy train`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..corpus.gold import read_gold
from ..corpus.reading import Corpus
from ..corpus.sampling import training_sample
from ..corpus.shards import MANIFEST, is_docbin, read_shards
from ..errors import VwsprError
from .component import find_textcat


@registry.readers("spacy-vwspr.Corpus.v1")
def make_reader(
    path: str | None,
    gold: bool = False,
    text_columns: list[str] | None = None,
    max_words: int = 0,
    encoding: str | None = None,
    sheet: str | None = None,
    label_column: str | None = None,
    label_scale: str | None = None,
) -> Callable[[Language], Iterable[Example]]:
    """Read the shards that `vwspr parse` wrote, any other DocBin, or a file of reviews.

    path (Optional[str]): The corpus. Only a dev corpus may be null.
    gold (bool): Whether this is a dev corpus, whose labels are kept for the scorer.
    text_columns (Optional[list[str]]): Where a file has its text, if that is not plain.
    max_words (int): If not 0, a larger training corpus is sampled. `vwspr parse` draws its own.
    encoding, sheet, label_column, label_scale (Optional[str]): As the command line's options.
    """
    if not path:
        # Refused only when it is read, so that `spacy debug config` needs no corpus.
        return _no_examples if gold else _no_corpus
    open_corpus = partial(Corpus, Path(path), text_columns or [], encoding=encoding, sheet=sheet)
    if gold:
        return partial(_dev_examples, open_corpus, label_column, label_scale)
    return partial(_train_examples, Path(path), open_corpus, max_words)


def _train_examples(
    path: Path, open_corpus: Callable[[], Corpus], max_words: int, nlp: Language
) -> Iterator[Example]:
    docs: Iterable[Doc]
    if is_docbin(path):
        limit = 0 if (path / MANIFEST).is_file() else max_words
        docs = training_sample(read_shards(path, nlp.vocab), limit, lambda doc: doc.text)
    else:
        corpus = open_corpus()
        docs = map(nlp.make_doc, corpus.texts(max_words))
        corpus.announce()
    # The classifier learns from the reference alone, and spaCy copies the other Doc at each step.
    blank = Doc(nlp.vocab) if nlp.pipe_names == [find_textcat(nlp).name] else None
    for doc in docs:
        doc.cats = {}
        yield Example(nlp.make_doc(doc.text) if blank is None else blank, doc)


def _dev_examples(
    open_corpus: Callable[[], Corpus], column: str | None, scale: str | None, nlp: Language
) -> Iterator[Example]:
    corpus, textcat = open_corpus(), find_textcat(nlp)
    gold = read_gold(corpus, textcat.labels, textcat.label_set.worst_to_best, column, scale)
    for review in corpus.with_text():
        if gold and (label := gold.label_of(review)):
            reference = nlp.make_doc(review.text)
            reference.cats = {label: 1.0}
            yield Example(nlp.make_doc(review.text), reference)


def _no_corpus(nlp: Language) -> list[Example]:
    raise VwsprError("No training corpus was given. Pass one with --paths.train.")


def _no_examples(nlp: Language) -> list[Example]:
    return []
