"""Differences between groups, and changes over time, that survive the number of comparisons.

Each is Fisher's exact test. A chance of 0.1 of any false call-out is shared out beforehand among
all the tests (weighted Bonferroni). The true chance is far less, since spells overlap.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
lazy from scipy.stats import hypergeom

from .measures import ALL, Measure
from .shares import Share
from .tally import Tally

_DIFFERENCES, _CHANGES, _CHANGES_IN_GROUPS = 0.02, 0.03, 0.05
# Most of a level goes to what matters most: to rises, and to changes that still hold.
_FOR_RISES, _FOR_LASTING = 0.8, 0.75
_SPELL_LENGTHS = 1, 2, 3, 4, 6, 9, 13

type Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Callout:
    """`inside` is the group's share, or that in the periods; `outside` that of all the rest.

    periods: For a change. If they run to the end, the rest are those before them.
    log_p: Of the one-sided test.
    """

    measure: Measure
    group: int | None
    periods: range | None
    inside: Share
    outside: Share
    log_p: float

    @property
    def is_higher(self) -> bool:
        return self.inside.value > self.outside.value


@dataclass(frozen=True)
class Callouts:
    differences: list[Callout]
    changes: list[Callout]
    comparisons: int


def find_callouts(tally: Tally) -> Callouts:
    watched = tally.measures.watched
    counts = tally.counts[..., [ALL, *(measure.number for measure in watched)]]
    groups, periods = len(counts) - 1, counts.shape[1] - 1
    differences, changes, comparisons = list[Callout](), list[Callout](), 0
    if groups > 1:
        sizes = counts[:-1].sum(axis=1)
        test = _Test(sizes, sizes.sum(axis=0), _DIFFERENCES)
        differences = [Callout(watched[m], g, None, *test.at(g, m)) for g, m in test.passed()]
        comparisons += test.size
    if periods > 1:
        spells, dated = _spells(periods), counts[:, :-1]
        lasts = np.array([spell.stop == periods for spell in spells])
        weights = np.where(
            lasts, _FOR_LASTING / lasts.sum(), (1 - _FOR_LASTING) / max(1, (~lasts).sum())
        )
        scopes = [dated.sum(axis=0, keepdims=True), *([dated[:-1]] if groups > 1 else [])]
        for by_group, scope in enumerate(scopes):
            inside = np.stack([scope[:, s.start : s.stop].sum(axis=1) for s in spells], axis=1)
            level = _CHANGES_IN_GROUPS if by_group else _CHANGES
            test = _Test(inside, scope.sum(axis=1, keepdims=True), level, weights[:, None])
            comparisons += test.size
            best: dict[tuple[int, int], Callout] = {}
            for g, s, m in test.passed():
                found = Callout(watched[m], g if by_group else None, spells[s], *test.at(g, s, m))
                if found.is_higher or spells[s].stop == periods:
                    best.setdefault((g, m), found)
            changes += [c for c in best.values() if not _is_everywhere(c, changes, tally)]
    return Callouts(differences, sorted(changes, key=lambda found: found.log_p), comparisons)


def _spells(count: int) -> list[range]:
    """From each period to the end, and shorter spells that passed."""
    since = [range(start, count) for start in range(1, count)]
    return since + [range(i, i + n) for n in _SPELL_LENGTHS for i in range(1, count - n)]


class _Test:
    """The last axis holds the number of reviews, and then each measure's count."""

    def __init__(self, inside: Counts, whole: Counts, level: float, weights: ArrayLike = 1) -> None:
        arrays = inside[..., 1:], inside[..., :1], whole[..., 1:], whole[..., :1]
        self._cells = hits, size, all_hits, total = np.broadcast_arrays(*arrays)
        is_possible = (size > 0) & (size < total) & (all_hits > 0) & (all_hits < total)
        self.size = int(is_possible.sum())
        rate, part = all_hits / np.maximum(total, 1), size / np.maximum(total, 1)
        gap, variance = hits - size * rate, size * rate * (1 - rate) * (1 - part)
        # The exact test is slow, and could pass nothing that is this near to what was expected.
        is_far = is_possible & (gap**2 > 3 * variance)
        own = total[is_far], all_hits[is_far], size[is_far]
        lower, upper = hypergeom.cdf(hits[is_far], *own), hypergeom.sf(hits[is_far] - 1, *own)
        p = np.ones(hits.shape)
        p[is_far] = np.minimum(lower, upper)
        parts = is_possible * np.asarray(weights)
        sides = np.where(gap > 0, _FOR_RISES, 1 - _FOR_RISES)
        self._is_passed = p < level * sides * parts / max(1e-9, parts.sum())
        # Where it is too small for a float, the normal approximation keeps the order.
        self._log_p = np.where(p > 0, np.log(p + 1e-320), -750 - gap**2 / (2 * variance + 1e-9))

    def passed(self) -> list[list[int]]:
        """The places of those that passed, the surest first."""
        order = np.argsort(self._log_p[self._is_passed], kind="stable")
        return list(np.argwhere(self._is_passed)[order].tolist())

    def at(self, *place: int) -> tuple[Share, Share, float]:
        hits, size, all_hits, total = (int(cells[place]) for cells in self._cells)
        return Share(hits, size), Share(all_hits - hits, total - size), float(self._log_p[place])


def _is_everywhere(found: Callout, overall: list[Callout], tally: Tally) -> bool:
    """Whether a group only went along with a change that is called out for the whole corpus."""
    if found.group is None or found.periods is None:
        return False
    same = (c for c in overall if c.measure == found.measure and c.is_higher == found.is_higher)
    if not any(same):
        return False
    others = np.delete(tally.counts, found.group, axis=0).sum(axis=0)[:-1]
    others = others[:, [found.measure.number, ALL]]
    inside = others[found.periods.start : found.periods.stop].sum(axis=0)
    theirs = Share(*inside).value - Share(*others.sum(axis=0) - inside).value
    return bool(theirs / (found.inside.value - found.outside.value) > 0.5)
