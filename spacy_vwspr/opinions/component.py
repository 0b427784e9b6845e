"""The `vwspr_opinion_words` component."""

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from .extensions import install_extensions, set_rules
from .rules import LIKING_VERBS, RULES, SENSE_VERBS, Rules


class OpinionExtractor(Pipe):
    """Chooses the rules behind `doc._.opinions` and `doc._.opinion_words`."""

    def __init__(self, rules: Rules, name: str = "vwspr_opinion_words") -> None:
        self.rules = rules
        self.name = name
        install_extensions()

    def __call__(self, doc: Doc) -> Doc:
        set_rules(doc, self.rules)
        return doc


# Below the class, since spaCy reads the annotations as it registers the factory.
@Language.factory(
    "vwspr_opinion_words",
    requires=["token.dep", "token.tag"],
    assigns=["doc._.opinions", "doc._.opinion_words"],
    default_config={
        "rules": list(RULES),
        "liking_verbs": list(LIKING_VERBS),
        "sense_verbs": list(SENSE_VERBS),
        "negation": True,
        "conjuncts": True,
    },
)
def make_opinion_extractor(
    nlp: Language,
    name: str,
    *,
    rules: list[str],
    liking_verbs: list[str],
    sense_verbs: list[str],
    negation: bool,
    conjuncts: bool,
) -> OpinionExtractor:
    """Create the rule-based extractor of opinion words.

    rules (list[str]): Which of the four rules apply.
    liking_verbs (list[str]): Verbs that are opinion words when they take an object.
    sense_verbs (list[str]): Verbs whose complement is an opinion word.
    negation (bool): Whether to mark negated words.
    conjuncts (bool): Whether conjoined adjectives share a rule, a target and negation.
    """
    # A Doc that is read back with a blank vocabulary must still know its language.
    language = "" if nlp.lang == "en" else nlp.lang or ""
    verbs = tuple(liking_verbs), tuple(sense_verbs)
    settings = Rules(tuple(rules), *verbs, negation, conjuncts, language)
    return OpinionExtractor(settings, name)


def find_extractor(nlp: Language) -> OpinionExtractor | None:
    return next((pipe for _, pipe in nlp.components if isinstance(pipe, OpinionExtractor)), None)
