"""Class shares that the user knows, in place of the estimated ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...errors import VwsprError
from ..calibration import shift_to_shares
from ..evidence import Evidence, Reviews
from ..ridge import Floats


def from_shares(shares: Floats, reviews: Reviews, before: Evidence) -> Evidence:
    return replace(before, log_prior=shift_to_shares(before.log_prior, shares))


def resolve_shares(shares: Mapping[str, float], labels: Sequence[str]) -> Floats:
    """One share for each label. A single label left out gets what remains."""
    if unknown := sorted(set(shares) - set(labels)):
        raise VwsprError(f"A class share names '{unknown[0]}', but the labels are {list(labels)}.")
    rest = 1 - sum(shares.values())
    resolved = np.array([float(shares.get(label, rest)) for label in labels])
    if len(labels) - len(shares) > 1 or not (
        resolved.min() > -1e-9 and abs(resolved.sum() - 1) < 0.02
    ):
        raise VwsprError(
            f"The class shares {dict(shares)} must lie between 0 and 1 and add up to 1. "
            f"Give one for each of {list(labels)}, or for all but one."
        )
    return np.asarray(resolved / resolved.sum())
