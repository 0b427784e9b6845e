"""What reviewers praise and criticise: opinions gathered by their target."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.parsing import parse_texts, tidy
from ..corpus.sampling import count_words, sample_within
from ..lang.en import STOP_WORDS
from ..opinions import get_opinions, phrase_of
from ..textcat import find_textcat
from ..util.tuning import TUNING
from .scoring import map_texts

# The target, the phrase, whether it is praise, whether that is borne out, and the sentence.
Judgement = tuple[str, str, bool, bool, str]
_PARSE_WORDS = 300_000
_EXAMPLE_WORDS = range(4, 31)
# Words that stand for anything, and so tell the reader nothing.
_VAGUE = STOP_WORDS | set(
    "thing things way ways lot lots bit one ones kind sort part parts time times day days "
    "reason idea point luck sense thanks stars star".split()
)


@dataclass
class Target:
    """One thing, and the opinions of it on one side. Each review counts once."""

    spellings: Counter[str] = field(default_factory=Counter)
    phrases: Counter[str] = field(default_factory=Counter)
    reviews: set[int] = field(default_factory=set)
    sentences: dict[str, str] = field(default_factory=dict)
    opposed: int = 0

    @property
    def name(self) -> str:
        return self.spellings.most_common(1)[0][0]

    @property
    def top_phrases(self) -> list[str]:
        return [phrase for phrase, _ in self.phrases.most_common(4)]

    @property
    def examples(self) -> list[str]:
        sentences = (self.sentences.get(phrase) for phrase, _ in self.phrases.most_common())
        return list(dict.fromkeys(filter(None, sentences)))[:2]


@dataclass(frozen=True)
class Targets:
    praised: list[Target]
    criticised: list[Target]
    reviews_read: int


def find_targets(nlp: Language, texts: Sequence[str], limit: int = 10) -> Targets:
    """The targets with the most praise and the most criticism, in a sample of distinct texts."""
    sample = [texts[i] for i in sample_within(texts, [*map(count_words, texts)], _PARSE_WORDS)]
    shards = map_texts(nlp, partial(_judge_shard, nlp), sample, len(sample), parse=True)
    by_review = enumerate(chain.from_iterable(shards))
    found = [(review, *item) for review, judgements in by_review for item in judgements]
    sides: dict[bool, dict[str, Target]] = {True: {}, False: {}}
    uses = Counter((name, phrase, is_borne_out) for _, name, phrase, _, is_borne_out, _ in found)
    for review, name, phrase, is_praise, is_borne_out, sentence in found:
        # A pair that its sentences often belie is a name, as "fast food" is.
        if is_borne_out and uses[name, phrase, True] >= 2 * uses[name, phrase, False]:
            target = sides[is_praise].setdefault(_singular(name), Target())
            target.spellings[name] += 1
            target.phrases[phrase] += 1
            target.reviews.add(review)
            if len(sentence.split()) in _EXAMPLE_WORDS:
                target.sentences.setdefault(phrase, sentence)
    for is_praise, targets in sides.items():
        for key, target in targets.items():
            target.opposed = len(sides[not is_praise].get(key, Target()).reviews)
    praised, criticised = (
        sorted(sides[side].values(), key=lambda target: -len(target.reviews))[:limit]
        for side in (True, False)
    )
    return Targets(praised, criticised, len(sample))


def _judge_shard(nlp: Language, texts: list[str]) -> list[list[Judgement]]:
    return [list(_judgements(nlp, doc)) for doc in parse_texts(nlp, map(tidy, texts))]


def _judgements(nlp: Language, doc: Doc) -> Iterator[Judgement]:
    """Each polar opinion of a named thing, and whether its sentence as a whole bears it out.

    That check drops "if you want good food, go elsewhere".
    """
    textcat = find_textcat(nlp)
    opinions = [
        (opinion, opinion["target"], (opinion["polarity"] > 0) != opinion["negated"])
        for opinion in get_opinions(doc)
        if opinion["target"] and opinion["target"] not in _VAGUE and len(opinion["target"]) > 1
        if opinion["polarity"] and abs(opinion["polarity"]) >= TUNING.min_opinion_polarity
    ]
    sentences = [doc[opinion["index"]].sent.text for opinion, _, _ in opinions]
    tones = textcat.predict_texts(sentences, nlp.make_doc) @ textcat.label_set.polarities
    for (opinion, name, is_praise), sentence, tone in zip(opinions, sentences, tones, strict=True):
        yield name, phrase_of(opinion), is_praise, (tone > 0) == is_praise, sentence


def _singular(noun: str) -> str:
    """Only a key to group by, so "glass" may become "glas"."""
    return noun.removesuffix("s") if len(noun) > 3 else noun
