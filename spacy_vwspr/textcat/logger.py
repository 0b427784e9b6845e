"""The training log: a progress bar, each term of the loss, and the cases of Eq. 9."""

import sys
from collections.abc import Callable
from typing import IO, Any

from spacy.language import Language
from spacy.util import registry

from ..model.regularizer import CASES
from ..workers import progress
from .component import find_textcat

TERMS = ("pretrain", "prior", "likelihood", "entropy", "regularizer", "keywords")
_COLUMNS = ("step", *TERMS, *CASES, "dev F1")


@registry.loggers("spacy-vwspr.Logger.v1")
def make_logger() -> Callable[..., Any]:
    """Losses are summed since the row before, and cases are shares of all pairs."""
    return _start


def _start(
    nlp: Language, stdout: IO[str] = sys.stdout, stderr: IO[str] = sys.stderr
) -> tuple[Callable[[dict[str, Any] | None], None], Callable[[], None]]:
    name = find_textcat(nlp).name
    steps = nlp.config.interpolate()["training"]["max_steps"]
    print(_row(_COLUMNS), file=stdout)
    bar = progress("Training", steps + 1 if steps else None, "steps")

    def log_step(info: dict[str, Any] | None) -> None:
        bar.update()
        if info is None:
            return
        losses = [info["losses"].get(f"{name}_{term}") for term in TERMS]
        pairs = [info["losses"].get(f"{name}_{case}_pairs", 0) for case in CASES]
        score = info["other_scores"].get("cats_score")
        cells = (
            str(info["step"]),
            *("-" if loss is None else f"{loss + 0:.0f}" for loss in losses),
            *(f"{count / sum(pairs):.1%}" if any(pairs) else "-" for count in pairs),
            "-" if score is None else f"{score:.3f}",
        )
        bar.write(_row(cells), file=stdout)

    return log_step, bar.close


def _row(cells: tuple[str, ...]) -> str:
    return " ".join(c.rjust(max(len(title), 6)) for c, title in zip(cells, _COLUMNS, strict=True))
