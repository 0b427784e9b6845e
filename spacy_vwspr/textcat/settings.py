"""The functions that configs name to set up the objective, the keywords and the teacher."""

from pathlib import Path

from spacy.util import registry

from ..errors import VwsprError
from ..lang import en
from ..model.objective import Objective
from ..supervision.keywords import Keywords
from ..supervision.teacher import Teacher


@registry.misc("spacy-vwspr.Objective.v1")
def make_objective(
    likelihood: float = 0.5,
    alpha: float = 1.0,
    beta: float = 0.3,
    gamma1: float = 0.7,
    gamma2: float = -0.5,
    delta: float = 0.1,
    opinion_samples: int = 5,
    negative_samples: int = 200,
    pretrain_steps: int = 40,
    uniform_prior: bool = False,
    freeze_embeddings: bool = False,
) -> Objective:
    """The VWS-PR objective. docs/method.md explains each setting.

    uniform_prior (bool): The paper's model: all classes are equally likely for every text, and
        pretraining learns from the keywords alone.
    freeze_embeddings (bool): Whether the opinion words' embeddings stay as they start.
    """
    if opinion_samples < 1 or negative_samples < 1:
        raise VwsprError("`opinion_samples` and `negative_samples` must be at least 1.")
    return Objective(
        likelihood,
        alpha,
        beta,
        gamma1,
        gamma2,
        delta,
        opinion_samples,
        negative_samples,
        pretrain_steps,
        uniform_prior,
        freeze_embeddings,
    )


@registry.misc("spacy-vwspr.Keywords.v1")
def read_keywords(path: str | None = None) -> dict[str, list[str]]:
    """The keywords in a YAML file, or with no path the default ones."""
    return Keywords.from_file(path).by_label


@registry.misc("spacy-vwspr.Teacher.v1")
def make_teacher(
    name: str | None = en.TEACHER,
    max_tokens: int = 256,
    budget: int = 800_000,
    trust: float = 0.0,
    cache: str | None = None,
    scheduler: str | None = None,
) -> Teacher | None:
    """A teacher, or none if `name` is null or "none"."""
    if not name or name.lower() == "none":
        return None
    return Teacher(
        name,
        max_tokens=max_tokens,
        budget=budget,
        trust=trust,
        cache=Path(cache) if cache else None,
        scheduler=scheduler,
    )
