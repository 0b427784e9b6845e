"""How some aspects fit a corpus, as a file to edit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..aspects import VwsprAspects
from ..lang.spelling import clean
from .advice import yaml_text

# In the first line of each aspects file that a command writes.
ASPECTS_ADVICE = "then pass this file to --aspects."
_JUDGED_TEXTS, _EXAMPLES, _EXAMPLE_CHARS = 3000, 2, range(25, 81)


@dataclass(frozen=True)
class AspectCoverage:
    """share: Of the reviews, in a sample, that speak of it."""

    name: str
    keywords: list[str]
    share: float
    examples: list[str]


def find_coverage(
    aspects: VwsprAspects, keywords: dict[str, list[str]], texts: Sequence[str]
) -> list[AspectCoverage]:
    """The most spoken of first."""
    texts = texts[:: 1 + len(texts) // _JUDGED_TEXTS]
    counts, clauses = Counter[int](), [dict[str, float]() for _ in aspects.labels]
    for text, spoken in zip(texts, aspects.find(texts), strict=True):
        counts.update(spoken.sides.keys())
        for aspect, start, end, strength, scores in spoken.mentions:
            clause = " ".join(clean(text[start:end]).split())
            if len(clause) in _EXAMPLE_CHARS and clause.isprintable():
                clauses[aspect][clause] = strength * max(scores)
    found = [
        AspectCoverage(
            name,
            keywords[name],
            counts[i] / len(texts),
            [c for c, _ in Counter(own).most_common(_EXAMPLES)],
        )
        for i, (name, own) in enumerate(zip(aspects.labels, clauses, strict=True))
    ]
    return sorted(found, key=lambda aspect: -aspect.share)


def as_yaml(found: Sequence[AspectCoverage]) -> str:
    lines = [f"# Rename, join, delete or add aspects and their keywords, {ASPECTS_ADVICE}"]
    for aspect in found:
        lines += ["", f"# In {aspect.share:.0%} of the reviews."]
        lines += [f"#   {example}" for example in aspect.examples]
        lines.append(f"{yaml_text(aspect.name)}: [{', '.join(map(yaml_text, aspect.keywords))}]")
    return "\n".join(lines) + "\n"
