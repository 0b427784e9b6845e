"""The user's keywords: reading, checking, and the votes that they cast."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from ..errors import VwsprError
from ..features.meanings import load_english
from ..features.ngrams import Words
from ..lang import en
from ..lang.language import Language
from ..lang.spelling import split_words
from ..util.tuning import TUNING

# In the first line of each keywords file that a command writes.
KEYWORDS_ADVICE = "that do not fit, then pass this file to --keywords."

_BUNDLED = {path.stem: path for path in sorted(Path(__file__).parents[1].glob("data/*.yml"))}
_DEFAULT = "two-classes"
_EXAMPLE = "Give each label a list of words or phrases, as in 'positive: [great, well made]'."


class _TextLoader(yaml.BaseLoader):
    """Keeps `yes`, `no` and `5` as text, and refuses a label that would replace an earlier one."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        labels = [str(key.value) for key, _ in node.value]
        if repeated := sorted({label for label in labels if labels.count(label) > 1}):
            raise yaml.YAMLError(f"the label '{repeated[0]}' is given twice")
        return super().construct_mapping(node, deep)


@dataclass(frozen=True)
class Keywords:
    """Labels and their phrases, both sorted so that the order of typing never matters.

    One label may have none, and takes what fits no other. Where several are given none, their
    names are their keywords.
    """

    by_label: dict[str, list[str]]

    @classmethod
    def from_file(
        cls, path: Path | str | None = None, language: Language = en.LANGUAGE
    ) -> Keywords:
        """Read a YAML file, or a bundled set by its name. The default is positive and negative."""
        path = Path(path or _DEFAULT)
        if not (language.is_english or path.is_file()) and str(path) in _BUNDLED:
            return cls._of_language(str(path), language)
        if not path.is_file() and str(path) not in _BUNDLED:
            raise VwsprError(
                f"The keywords file {path} does not exist. Check the path, or name a bundled "
                f"set: {', '.join(_BUNDLED)}."
            )
        return cls.from_dict(_read_yaml(path if path.is_file() else _BUNDLED[str(path)]))

    @classmethod
    def _of_language(cls, name: str, language: Language) -> Keywords:
        if not language.keywords:
            raise VwsprError(
                f"There are no bundled keywords in {language.name}. Write a few for each label in "
                f"a file, and give it to `keywords=`. {_EXAMPLE}"
            )
        # In a mix of languages, one word may stand on two steps.
        steps = {word: 5 - place for place, own in enumerate(language.keywords) for word in own}
        labels = {"two-classes": {5: "positive", 2: "negative", 1: "negative"}}
        labels["three-classes"] = labels["two-classes"] | {3: "neutral"}
        labels["five-stars"] = {step: str(step) for step in steps.values()}
        found: dict[str, list[str]] = {label: [] for label in labels[name].values()}
        for word, step in steps.items():
            if step in labels[name]:
                found[labels[name][step]].append(word)
        return cls.from_dict(found)

    @classmethod
    def of_aspects(cls, aspects: object) -> Keywords:
        """From a file or a mapping. Unlike a label, an aspect may stand alone."""
        if isinstance(aspects, str | os.PathLike):
            if not Path(aspects).is_file():
                raise VwsprError(
                    f"The aspects file {aspects} does not exist. Check the path, or have "
                    "`vwspr aspects` propose one."
                )
            aspects = _read_yaml(Path(aspects))
        return cls.from_dict(aspects, are_aspects=True)

    @classmethod
    def from_dict(cls, content: object, *, are_aspects: bool = False) -> Keywords:
        """From a mapping, or from a list of its items, in which a config can hold any label."""
        if isinstance(content, list) and all(isinstance(x, list) and len(x) == 2 for x in content):
            content = {str(label): phrases for label, phrases in content}
        if isinstance(content, list | tuple) and all(isinstance(name, str) for name in content):
            content = dict.fromkeys(content)
        if not isinstance(content, Mapping) or len(content) < 2 - are_aspects:
            least = "one aspect" if are_aspects else "two labels"
            raise VwsprError(f"The keywords must name at least {least}. {_EXAMPLE}")
        given = {str(label): _phrases(str(label), entry) for label, entry in content.items()}
        bare = [label for label, phrases in given.items() if not phrases]
        rest = [x for x in bare if len(bare) == 1 or x.strip().casefold() in en.CATCH_ALLS]
        rest = [] if are_aspects else rest[:1]
        owners: dict[tuple[str, ...], str] = {}
        by_label: dict[str, list[str]] = {}
        for label in sorted(given):
            by_label[label] = []
            for phrase in given[label] or ([] if label in rest else [_as_phrase(label)]):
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
    def with_names(self) -> dict[str, list[str]]:
        """The labels that have keywords. A name that is made of words is one too."""
        names = {label: _as_phrase(label) for label in self.by_label}
        return {
            label: [
                *dict.fromkeys([*phrases, *[names[label]] * bool(re.search(r"[^\W\d_]{3}", label))])
            ]
            for label, phrases in self.by_label.items()
            if phrases
        }

    @property
    def named_phrases(self) -> list[str]:
        return [phrase for phrases in self.with_names.values() for phrase in phrases]

    @property
    def catch_all(self) -> str | None:
        return next((label for label, phrases in self.by_label.items() if not phrases), None)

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

    def leanings(self, polarity: NDArray[np.floating]) -> NDArray[np.float64]:
        """For each class, how positive its keywords are, given that of each of `phrases`."""
        weight = np.abs(polarity) + TUNING.unknown_keyword_weight
        return np.bincount(self.classes, polarity * weight) / np.bincount(self.classes, weight)

    def unseen(self, words: Words) -> list[str]:
        """To a topic, one of its words will do, or a word of like meaning."""
        missing = [phrase for phrase in self.phrases if not len(words.find(phrase))]
        if words.splitter.negates:
            return missing
        if not words.splitter.is_english:
            return []
        meanings = load_english()
        used = meanings.vectors[np.isin(Words.from_words([[*meanings.rows]]).hashes, words.hashes)]

        def is_spoken_of(parts: list[str]) -> bool:
            likeness = float((used @ meanings.of(parts)).max(initial=0))
            return likeness > TUNING.spoken_likeness or any(len(words.find(x)) for x in parts)

        return [x for x in missing if not is_spoken_of(words.splitter.content(words.splitter(x)))]

    def warn_of_unseen(self, words: Words) -> None:
        unseen = self.unseen(words)
        language = words.splitter.language
        bundled = (Keywords.from_file(name, language) for name in _BUNDLED if language.keywords)
        if unseen and self not in bundled:
            message = f"These keywords occur in no review: {', '.join(unseen)}. Check the spelling."
            warnings.warn(message, stacklevel=2)


def _read_yaml(path: Path) -> object:
    try:
        return yaml.load(path.read_bytes(), _TextLoader)
    except yaml.YAMLError as error:
        cause = " ".join(str(error).split())[:200]
        raise VwsprError(f"{path} is not valid UTF-8 YAML: {cause}. {_EXAMPLE}") from None


def _phrases(label: str, entry: object) -> list[str]:
    # People also type `positive: great, well made`.
    items = entry.split(",") if isinstance(entry, str) else () if entry is None else entry
    if not isinstance(items, Sequence | Set) or any(
        isinstance(item, list | dict) for item in items
    ):
        raise VwsprError(f"The keywords of '{label}' are not a plain list. {_EXAMPLE}")
    return sorted({str(item).strip().lower() for item in items} - {""})


def _as_phrase(label: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", label).lower().split())
