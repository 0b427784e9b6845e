"""Findings in a manager's words."""

from ..analysis.breakdown.axes import Axes
from ..analysis.breakdown.callouts import Callout


def describe_callout(found: Callout, axes: Axes) -> str:
    place = "" if found.group is None else f"{axes.groups.names[found.group]}: "
    what = f"{'more' if found.is_higher else 'fewer'} reviews {found.measure.phrase}"
    sentence = f"{place}{what} {_when(found, axes) or ''}".rstrip()
    return sentence if place else sentence[0].upper() + sentence[1:]


def describe_rest(found: Callout, axes: Axes) -> str:
    if found.periods is None:
        return "elsewhere"
    return "before" if found.periods.stop == len(axes.periods.names) else "at other times"


def _when(found: Callout, axes: Axes) -> str | None:
    if found.periods is None:
        return None
    names = [f"the {name}" if name.startswith("week") else name for name in axes.periods.names]
    first, last = names[found.periods[0]], names[found.periods[-1]]
    if first == last:
        return first if first.endswith("ago") else f"in {first}"
    return f"since {first}" if found.periods.stop == len(names) else f"from {first} to {last}"
