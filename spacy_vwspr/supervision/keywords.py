"""The user's keywords: reading, checking, and the votes that they cast."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from ..corpus.rating_cells import parse_rating, parse_verdict
from ..errors import VwsprError
from ..ngrams import Words, bag_texts
from ..text import split_words
from .ordinal import Scale, label_ratings
from .starter import load_starter

# In the first line of each keywords file that a command writes.
KEYWORDS_ADVICE = "that do not fit, then pass this file to --keywords."

_BUNDLED = {path.stem: path for path in sorted(Path(__file__).parents[1].glob("data/*.yml"))}
_EXAMPLE = "Give each label a list of words or phrases, as in 'positive: [great, well made]'."
# Classes whose keywords differ in polarity by less than this are topics, not sentiments.
_MIN_POLARITY_GAP = 1.1
# Out of 2. Neighbours on a scale, such as four and five stars, may be out of order by less.
_CONTRADICTION = 0.6
_NAMED_SIDES = dict.fromkeys(["praise", "compliment", "compliments", "pleased", "love"], 1)
_NAMED_SIDES |= dict.fromkeys(["complaint", "complaints", "criticism", "displeased", "hate"], -1)


class _TextLoader(yaml.BaseLoader):
    """Keeps `yes`, `no` and `5` as text, and refuses a label that would replace an earlier one."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        labels = [str(key.value) for key, _ in node.value]
        if repeated := sorted({label for label in labels if labels.count(label) > 1}):
            raise yaml.YAMLError(f"the label '{repeated[0]}' is given twice")
        return super().construct_mapping(node, deep)


@dataclass(frozen=True)
class Keywords:
    """Labels and their phrases, both sorted so that the order of typing never matters."""

    by_label: dict[str, list[str]]

    @classmethod
    def from_file(cls, path: Path | str | None = None) -> Keywords:
        """Read a YAML file, or a bundled set by its name. The default is positive and negative."""
        path = Path(path or _BUNDLED["two-classes"])
        if not path.is_file() and str(path) not in _BUNDLED:
            raise VwsprError(
                f"The keywords file {path} does not exist. Check the path, or name a bundled "
                f"set: {', '.join(_BUNDLED)}."
            )
        path = path if path.is_file() else _BUNDLED[str(path)]
        try:
            content = yaml.load(path.read_bytes(), _TextLoader)
        except yaml.YAMLError as error:
            cause = " ".join(str(error).split())[:200]
            raise VwsprError(f"{path} is not valid UTF-8 YAML: {cause}. {_EXAMPLE}") from None
        return cls.from_dict(content)

    @classmethod
    def from_dict(cls, content: object) -> Keywords:
        if not isinstance(content, Mapping) or len(content) < 2:
            raise VwsprError(f"The keywords must name at least two labels. {_EXAMPLE}")
        owners: dict[tuple[str, ...], str] = {}
        by_label: dict[str, list[str]] = {}
        for label, entry in sorted((str(label), entry) for label, entry in content.items()):
            by_label[label] = []
            for phrase in _phrases(label, entry):
                words = tuple(split_words(phrase))
                if not words:
                    raise VwsprError(f"The keyword '{phrase}' holds no word or emoji. Remove it.")
                if words not in owners:
                    owners[words] = label
                    by_label[label].append(phrase)
                elif owners[words] != label:
                    raise VwsprError(
                        f"The keyword '{phrase}' is listed under both '{owners[words]}' and "
                        f"'{label}'. Keep it under one."
                    )
        return cls(by_label)

    @property
    def labels(self) -> list[str]:
        return list(self.by_label)

    @property
    def phrases(self) -> list[str]:
        return [phrase for phrases in self.by_label.values() for phrase in phrases]

    @property
    def classes(self) -> NDArray[np.int64]:
        """The class number of each of `phrases`."""
        sizes = [len(phrases) for phrases in self.by_label.values()]
        return np.repeat(np.arange(len(sizes)), sizes)

    def votes(self, words: Words) -> NDArray[np.float64]:
        """For each text and class, how many of its keywords occur without being negated."""
        votes = np.zeros((len(words), len(self.by_label)))
        for phrase, class_id in zip(self.phrases, self.classes, strict=True):
            votes[words.texts_asserting(phrase), class_id] += 1
        return votes

    def verdicts(self, words: Words) -> NDArray[np.int64]:
        """The class with the most votes in each text, or -1 where there is none or a tie."""
        votes = self.votes(words)
        ranked = np.sort(votes, axis=1)
        return np.where(ranked[:, -1] > ranked[:, -2], votes.argmax(axis=1), -1)

    def polarities(self) -> NDArray[np.float64]:
        """Where each class lies from negative (-1) to positive (1). All zero for topics."""
        means = self._leanings()
        if np.ptp(means) < _MIN_POLARITY_GAP:
            return np.zeros(len(means))
        if len(ratings := label_ratings(self.labels)) == len(means):
            ranks = np.array([list(ratings).index(label) for label in self.labels])
            # With school grades, 1 is the best.
            means = ranks * (1 if means[ranks.argmax()] > means[ranks.argmin()] else -1)
        return np.asarray(2 * (means - means.min()) / np.ptp(means) - 1)

    def _leanings(self) -> NDArray[np.float64]:
        polarity = np.tanh(3 * load_starter().polarity(bag_texts(self.phrases)))
        # Words that the starter has never seen say nothing about their class.
        weight = np.abs(polarity) + 0.05
        return np.bincount(self.classes, polarity * weight) / np.bincount(self.classes, weight)

    def require_fitting_names(self) -> None:
        """Refuse keywords that say the opposite of their labels, as those of a swapped file do."""
        leanings = dict(zip(self.labels, self._leanings(), strict=True))
        named = {label: rank for label in self.labels if (rank := _rank_of_name(label)) is not None}
        for worse, better in permutations(named, 2):
            if named[worse] < named[better] and leanings[worse] - leanings[better] > _CONTRADICTION:
                raise VwsprError(
                    f"The keywords of '{worse}' ({', '.join(self.by_label[worse][:3])}) are more "
                    f"positive than those of '{better}' ({', '.join(self.by_label[better][:3])}). "
                    "Swap them, or rename the labels."
                )

    def scale(self) -> Scale | None:
        """The classes' order, if they are three or more degrees of sentiment."""
        polarities = self.polarities()
        is_ordered = len(label_ratings(self.labels)) == len(polarities) and polarities.any()
        return Scale(polarities) if is_ordered else None

    def require_evidence(self, words: Words) -> None:
        """Refuse a class that neither the corpus nor the starter model knows anything about."""
        self.require_fitting_names()
        found = self.votes(words).any(axis=0) | (np.abs(self.polarities()) > 0.5)
        if not found.all():
            classes = [
                item for item, ok in zip(self.by_label.items(), found, strict=True) if not ok
            ]
            names = " or ".join(f"'{label}' ({', '.join(phrases)})" for label, phrases in classes)
            raise VwsprError(
                f"No review holds a keyword of {names}. Check the spelling, or add words that "
                "your reviews use."
            )

    def warn_of_unseen(self, words: Words) -> None:
        unseen = [phrase for phrase in self.phrases if not len(words.find(phrase))]
        if unseen and self not in map(Keywords.from_file, _BUNDLED.values()):
            message = f"These keywords occur in no review: {', '.join(unseen)}. Check the spelling."
            warnings.warn(message, stacklevel=2)


def _rank_of_name(label: str) -> float | None:
    """Bare numbers may be grades, and "yes" may answer "is it a complaint?": neither tells."""
    if rating := parse_rating(label):
        return rating.value if rating.in_stars else None
    name = label.strip().casefold()
    if name in _NAMED_SIDES:
        return _NAMED_SIDES[name]
    return None if name in ("yes", "no", "true", "false", "up", "down") else parse_verdict(name)


def _phrases(label: str, entry: object) -> list[str]:
    # People also type `positive: great, well made`.
    items = entry.split(",") if isinstance(entry, str) else entry
    if not isinstance(items, Sequence) or any(isinstance(item, list | dict) for item in items):
        raise VwsprError(f"The keywords of '{label}' are not a plain list. {_EXAMPLE}")
    phrases = sorted({str(item).strip().lower() for item in items} - {""})
    if not phrases:
        raise VwsprError(f"The label '{label}' has no keywords. {_EXAMPLE}")
    return phrases
