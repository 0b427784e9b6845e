"""The page of `vwspr words`."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.words.effects import DEVIATION, TYPICAL, TYPICAL_RATIO, Effect
from ..analysis.words.features import MIN_WORD_REVIEWS
from ..analysis.words.findings import Findings
from ..lasso.kernel import Floats, Ints
from .rendering import Page, render_page

_CLOUD_WORDS = 36
_SMALLEST_TYPE, _LARGEST_TYPE = 13, 30
_OVERLAP_WORDS = 6
_MODEL_NAMES = {"mean": "No words", "pooled": "Pooled", "separate": "Separate", "shared": "Shared"}


def render_words(findings: Findings) -> Page:
    data, model = findings.data, findings.bootstrap.estimator_
    sample, shared = data.sample, findings.shared()
    groups = [_group(findings, name) for name in findings.groups]
    # Enough decimals to show a hundredth of the target's spread.
    decimals = max(0, 2 - int(np.floor(np.log10(2 * sample.y.std()))))
    return render_page(
        "words.html",
        data=data,
        source=data.source,
        model_name=data.measure.model and Path(data.measure.model).resolve().name,
        used=len(sample.y),
        held_out=int(data.is_held_out.sum()),
        fixed=f"{{:,.{decimals}f}}".format,
        signed=lambda value: f"{value:+,.{decimals}f}".replace("-", "−"),
        raising=[effect for effect in shared if effect.size > 0],
        lowering=[effect for effect in shared if effect.size < 0],
        cloud=_cloud,
        groups=groups,
        model_names=_MODEL_NAMES if groups else {"mean": "No words", "pooled": "Lasso"},
        errors=_mean_errors(findings, None),
        verdict=_verdict(findings.errors, np.asarray(sample.related)[data.is_held_out]),
        overlaps=_overlaps(findings),
        findings=findings,
        lasso=model,
        min_word_reviews=MIN_WORD_REVIEWS,
        typical_ratio=TYPICAL_RATIO,
    )


def _group(findings: Findings, name: str) -> dict[str, Any]:
    sample = findings.data.sample
    values = sample.y[sample.groups == name]
    typical, deviations = findings.stable(TYPICAL, name), findings.stable(DEVIATION, name)
    return {
        "name": name,
        "count": len(values),
        "mean": values.mean(),
        "typical": typical,
        "deviations": deviations,
        "has_words": bool(typical or deviations),
        "words": findings.specific(name),
        "errors": _mean_errors(findings, name),
    }


def _mean_errors(findings: Findings, group: str | None) -> dict[str, float]:
    held_out = findings.data.sample.groups[findings.data.is_held_out]
    rows = np.ones(len(held_out), bool) if group is None else held_out == group
    return {
        name: float(errors[rows].mean()) for name, errors in findings.errors.items() if rows.any()
    }


def _verdict(errors: dict[str, Floats], units: Ints) -> dict[str, Any]:
    """Which fits the one behind the page beats, or loses to, by more than chance."""
    *rivals, own = errors
    leads = {}
    for rival in rivals:
        gaps = errors[rival] - errors[own]
        # Copies of one review err alike, so they count as one draw.
        by_unit = np.bincount(units, gaps - gaps.mean())
        is_clear = abs(gaps.sum()) > 2 * np.sqrt(by_unit @ by_unit)
        leads[rival] = int(np.sign(gaps.mean()) * is_clear)
    unexplained = errors[own].mean() / max(errors["mean"].mean(), np.finfo(float).tiny)
    return {"leads": leads, "explained": 1 - unexplained}


def _cloud(effects: Sequence[Effect]) -> list[tuple[Effect, int]]:
    """Words with their type sizes, in an order that puts the largest in the middle."""
    words: deque[tuple[Effect, int]] = deque()
    largest = max(abs(effect.size) for effect in effects)
    for rank, effect in enumerate(effects[:_CLOUD_WORDS]):
        size = _SMALLEST_TYPE + (_LARGEST_TYPE - _SMALLEST_TYPE) * abs(effect.size) / largest
        (words.appendleft if rank % 2 else words.append)((effect, round(size)))
    return list(words)


def _overlaps(findings: Findings) -> list[dict[str, Any]]:
    words, weights = (
        findings.data.bag.words,
        np.abs(findings.bootstrap.estimator_.group_coef_).max(0),
    )
    largest = max((len(overlap.features) for overlap in findings.overlaps), default=1)
    return [
        {
            "region": overlap,
            "share": len(overlap.features) / largest,
            "words": [
                words[j]
                for j in sorted(overlap.features, key=lambda j: -weights[j])[:_OVERLAP_WORDS]
            ],
        }
        for overlap in findings.overlaps
    ]
