"""How spaCy makes the `vwspr_textcat` component."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from ..model.objective import Objective
from ..supervision import starter
from ..supervision.keywords import Keywords
from ..supervision.label_set import Kind, LabelSet
from .component import VwsprTextcat


@Language.factory(
    "vwspr_textcat",
    assigns=["doc.cats", "doc._.expected_rating"],
    default_config={
        "model": {"@architectures": "spacy-vwspr.ContextualEncoder.v1"},
        "objective": {"@misc": "spacy-vwspr.Objective.v1"},
        "keywords": None,
        "kind": None,
        "pretrained": True,
        "scorer": {"@scorers": "spacy-vwspr.TextcatScorer.v1"},
    },
    # Gold labels are reported, and have no weight in the choice of a checkpoint.
    default_score_weights={"cats_score": 0.0},
)
def make_textcat(
    nlp: Language,
    name: str,
    *,
    model: Model[list[Doc], Floats2d],
    objective: Objective,
    keywords: dict[str, Any] | list[Any] | None,
    kind: str | None,
    pretrained: bool,
    scorer: Callable[..., dict[str, Any]] | None,
) -> VwsprTextcat:
    """Create a text classifier that learns from keywords and unlabelled reviews.

    model (Model[list[Doc], Floats2d]): The encoder, which gives one logit for each label.
    objective (Objective): The settings of the training objective.
    keywords (Optional[dict]): Each label with its words or phrases.
    kind (Optional[str]): "sentiment" or "topics". By default, training infers it.
    pretrained (bool): Whether to answer with the starter model until trained.
    scorer (Optional[Callable]): Reports on examples that have gold labels.
    """
    own_keywords = None if keywords is None else Keywords.from_dict(keywords)
    textcat = VwsprTextcat(nlp.vocab, model, name, objective, own_keywords, kind, scorer)
    textcat.home = nlp
    # Its answers to another language would be noise.
    if (
        pretrained
        and keywords is None
        and nlp.lang in ("en", "xx")
        and textcat.encoder.load_starter()
    ):
        textcat.set_labels(LabelSet(starter.LABELS, Kind.SIDES, (-1.0, 1.0)))
    return textcat
