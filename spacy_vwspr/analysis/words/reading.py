"""From a user's file to the arrays of the lasso, with every row accounted for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from spacy.language import Language

from ...corpus.columns import Column
from ...corpus.gold import rank_by_name
from ...corpus.groups import tidy_names
from ...corpus.parsing import find_parser
from ...corpus.ratings import Tally, read_ratings
from ...corpus.reading import Corpus, Review
from ...corpus.sampling import count_words, text_key
from ...corpus.scales import Scale
from ...corpus.table import NO_LOOKS
from ...errors import VwsprError
from ...lang import get_language
from ...lang.spelling import clean
from ...lasso import Sample
from ...lasso.cross_validation import assign_folds
from ...lasso.kernel import Floats, Ints
from ...textcat import find_textcat
from ..language import Languages
from .features import Bag, bag_of, opinion_words, plain_words
from .groups import MIN_GROUP_REVIEWS, read_groups
from .targets import Measure, ModelScore

MAX_REVIEWS = 1_000_000
MAX_WORDS = 50_000_000
FOLDS = 5
EVERYONE = "all reviews"
# Two people may both write "Great food". A longer text that comes twice is one review, copied.
_COPY_WORDS = 8
_NOT_WORDS = re.compile(r"[^\w\s]+")
_BLANK = "with no text"


@dataclass(frozen=True)
class WordData:
    """The reviews that are used, as arrays.

    source, decisions: The corpus's name, and how it was read.
    is_held_out: The fifth of them on which errors are measured.
    left_out: How many rows were not used, by reason.
    """

    source: str
    decisions: str
    sample: Sample
    bag: Bag
    is_held_out: NDArray[np.bool_]
    measure: Measure
    group_column: str | None
    opinions_only: bool
    left_out: dict[str, int]


def read_word_data(
    corpus: Corpus,
    *,
    group: str | None = None,
    target: str | None = None,
    model: str | None = None,
    nlp: Language | None = None,
    label: str | None = None,
    label_scale: str | None = None,
    related: str | None = None,
    merge_small: bool = False,
    opinions_only: bool = False,
    lang: str | None = None,
    parser: str | None = None,
    cache: Path | None = None,
    seed: int = 0,
) -> WordData:
    """Check everything that can be checked, and only then score and parse. `model` names `nlp`."""
    if bool(target) == bool(model):
        ranks = {name: rank for name in corpus.columns if (rank := rank_by_name(name))}
        example = min(ranks, key=ranks.__getitem__, default="COLUMN")
        raise VwsprError(
            f"Give either `target={example!r}` to explain real ratings, or `model=` to explain a "
            "model's verdicts ('starter' is built in)."
        )
    if label and not model:
        raise VwsprError("`label=` names one of a model's labels. Add `model=`, or leave it out.")
    scale = Scale.parse(label_scale) if label_scale else None
    columns = {name: corpus.column(name) for name in (group, target, related) if name}
    group, target, related = (name and columns[name].name for name in (group, target, related))
    rows = _Rows(corpus, list(columns.values()))
    own = find_textcat(nlp).languages if nlp else ("en",)
    languages = Languages.find([review.text for review in rows.reviews], lang, own)
    language = get_language(*own if nlp else languages.codes[: 1 if opinions_only else None])
    if nlp or opinions_only:
        is_read = [languages.of(review.text) in language.codes for review in rows.reviews]
        rows.keep(np.array(is_read), f"not in {language.name}")
    reading = ""
    if target:
        ratings, reading = rows.ratings(target, scale)
        rows.keep(~np.isnan(ratings), f"with no value in “{target}”")
    rows.require_enough()
    names: Sequence[str | None] = [EVERYONE] * len(rows.reviews)
    if group:
        names = read_groups(rows.cells(group), group, merge_small)
    is_grouped = np.array([name is not None for name in names])
    rows.keep(is_grouped, f"whose “{group}” is blank or too rare to fit")
    groups = np.array(names, dtype=object)[is_grouped]
    texts = [review.text for review in rows.reviews]
    units = _units(rows, related)
    is_held_out = _hold_out(groups, units, related, seed)
    parser = parser or language.parser or ""
    if opinions_only and not parser:
        raise VwsprError(f"There is no parser for {language.name}. Name one with `parser=`.")
    if opinions_only:
        find_parser(parser)

    if target:
        y, measure = (
            ratings[~np.isnan(ratings)][is_grouped],
            Measure(f"“{target}”", reading=reading),
        )
    elif model and nlp:
        score = ModelScore.of(nlp, model, label)
        y, measure = score(texts), score.measure
    _require_variation(y, groups, measure, group)
    bag = bag_of(
        opinion_words(texts, parser, cache, nlp, language.code)
        if opinions_only
        else (plain_words(text, language) for text in texts),
        language,
    )
    left_out = (
        f"Rows left out, {why}: {n:,}." for why, n in rows.left_out.items() if why != _BLANK
    )
    corpus.announce(languages.describe(), reading, *left_out)
    sample = Sample(bag.X, y, groups, related=units)
    said = corpus.name, corpus.decisions()
    return WordData(*said, sample, bag, is_held_out, measure, group, opinions_only, rows.left_out)


class _Rows:
    """The reviews still in use, and why the others are not."""

    def __init__(self, corpus: Corpus, columns: Sequence[Column]) -> None:
        self.corpus = corpus
        self.left_out: dict[str, int] = {}
        words = 0
        for count, review in enumerate(corpus, start=1):
            words += count_words(review.text)
            if words > MAX_WORDS or count > MAX_REVIEWS:
                raise VwsprError(
                    f"{corpus} is over the limit of {MAX_REVIEWS:,} reviews or {MAX_WORDS:,} "
                    "words. Give a random sample of it."
                )
        self.reviews = [
            Review(number, {column.name: column.cell(row) for column in columns}, text, NO_LOOKS)
            for number, row, text, _ in corpus
        ]
        self.keep(np.array([bool(review.text) for review in self.reviews]), _BLANK)
        self.require_enough()

    def cells(self, column: str) -> list[object]:
        return [review.row[column] for review in self.reviews]

    def ratings(self, column: str, scale: Scale | None) -> tuple[Floats, str]:
        """Each review's rating or NaN, and how they were read."""
        tally = Tally(Column((column,)))
        for review in self.reviews:
            tally.observe(review)
        ratings = read_ratings(tally, scale, needs_scale=False, option="target")
        values = [ratings.values.get(tally.cell(review), np.nan) for review in self.reviews]
        return np.array(values, np.float64), f"Ratings from {column!r}, {ratings.describe()}."

    def keep(self, is_kept: NDArray[np.bool_], reason: str) -> None:
        if not is_kept.all():
            self.left_out[reason] = int((~is_kept).sum())
            self.reviews = list(compress(self.reviews, is_kept))

    def require_enough(self) -> None:
        if len(self.reviews) < MIN_GROUP_REVIEWS:
            lost = "".join(f", and {n:,} {reason}" for reason, n in self.left_out.items())
            raise VwsprError(
                f"{self.corpus} has {len(self.reviews)} usable reviews{lost}. Give at least "
                f"{MIN_GROUP_REVIEWS}, best several hundred, or check the column names."
            )


def _units(rows: _Rows, related: str | None) -> Ints:
    """A number for each review, the same for those that must not be tested on each other."""
    split = (_NOT_WORDS.sub(" ", clean(review.text).casefold()).split() for review in rows.reviews)
    copies = [text_key(" ".join(words)) if len(words) >= _COPY_WORDS else b"" for words in split]
    size, links = len(copies), list[int]()
    for keys in (copies, tidy_names(rows.cells(related)) if related else [""] * size):
        first_rows: dict[object, int] = {}
        links += [first_rows.setdefault(key or row, row) for row, key in enumerate(keys)]
    graph = coo_array((np.ones(2 * size), (np.tile(np.arange(size), 2), links)), (size, size))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def _hold_out(
    groups: NDArray[np.object_], units: Ints, related: str | None, seed: int
) -> NDArray[np.bool_]:
    labels, codes = np.unique(groups, return_inverse=True)
    if len(set(units)) >= FOLDS:
        is_held_out: NDArray[np.bool_] = assign_folds(codes, units, FOLDS, seed) == FOLDS - 1
        counts = _units_by_group(groups[~is_held_out], units[~is_held_out])
        labels = np.array([label for label in labels if counts[label] < FOLDS], dtype=object)
        if not len(labels):
            return is_held_out
    raise VwsprError(
        f"'{related or 'the text'}' has too few different values in {labels[0][:40]!r} to hold "
        f"some out. Each group needs {2 * FOLDS} or more: remove that one, or change "
        "`group=` or `related=`."
    )


def _units_by_group(groups: NDArray[np.object_], units: Ints) -> Counter[str]:
    return Counter(group for group, _ in set(zip(groups, units.tolist(), strict=True)))


def _require_variation(
    y: Floats, groups: NDArray[np.object_], measure: Measure, column: str | None
) -> None:
    subject = f"The {measure.name}" if measure.model else f"The target {measure.name}"
    if np.ptp(y) == 0:
        raise VwsprError(
            f"{subject} is constant: {y[0]:g} in every review, which leaves words nothing to "
            "explain. Choose another `target=` or `model=`."
        )
    if len(set(zip(groups, y.tolist(), strict=True))) == len(set(groups)):
        raise VwsprError(
            f"{subject} is constant within each group of '{column}', which leaves words nothing "
            "to explain. Choose another `group=`."
        )
