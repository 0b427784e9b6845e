"""How some aspects fit a corpus, as a file to edit."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

from ..aspects.detector import Detector
from ..aspects.mentions import find_hits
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
    detector: Detector, keywords: dict[str, list[str]], texts: Sequence[str]
) -> list[AspectCoverage]:
    """The most spoken of first."""
    texts, names = texts[:: 1 + len(texts) // _JUDGED_TEXTS], sorted(keywords)
    reviews, clauses = [set[int]() for _ in names], [dict[str, float]() for _ in names]
    for review, (start, end), aspect, logit in find_hits(texts, detector):
        reviews[aspect].add(review)
        clause = " ".join(clean(texts[review][start:end]).split())
        if len(clause) in _EXAMPLE_CHARS and clause.isprintable():
            clauses[aspect][clause] = logit
    found = [
        AspectCoverage(
            name, keywords[name], len(own) / len(texts), nlargest(_EXAMPLES, said, said.__getitem__)
        )
        for name, own, said in zip(names, reviews, clauses, strict=True)
    ]
    return sorted(found, key=lambda aspect: -aspect.share)


def as_yaml(found: Sequence[AspectCoverage]) -> str:
    lines = [f"# Rename, join, delete or add aspects and their keywords, {ASPECTS_ADVICE}"]
    for aspect in found:
        lines += ["", f"# In {aspect.share:.0%} of the reviews."]
        lines += [f"#   {example}" for example in aspect.examples]
        lines.append(f"{yaml_text(aspect.name)}: [{', '.join(map(yaml_text, aspect.keywords))}]")
    return "\n".join(lines) + "\n"
