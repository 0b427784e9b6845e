"""English, as data. The word lists are model-written.

Saved models depend on the negators, the clause ends and the contractions.
"""

lazy from spacy.lang.en.stop_words import STOP_WORDS as STOP_WORDS

PARSER = "en_core_web_sm"
TEACHER = "intfloat/e5-small-v2"
TEACHER_REVISION = "ffb93f3bd4047442299a41ebb6fa998a38507c52"
# One of the sets in `data`.
KEYWORDS = "two-classes"
# The sentences in which the teacher reads a keyword.
TEMPLATES = ("It was {}.", "This is {}.", "{}!", "My review: {}.", "Overall it is really {}.")
TOPIC_TEMPLATES = ("{}", "This is about {}.", "Topic: {}")
# Of several topics with no keywords, the one with such a name takes what fits none.
CATCH_ALLS = frozenset("other others misc miscellaneous none rest".split())

NEGATORS = frozenset(
    "not no never neither nor hardly barely scarcely without nothing none nobody zero".split()
)
# After a negator, these words show that nothing is being denied: "not only", "no doubt".
NEGATION_CANCELLERS = frozenset({"only", "just", "doubt", "wonder", "matter"})
# Words after which the others may mean their opposite.
TURNS = NEGATORS | frozenset(
    "if wish would could should used feared expected thought rarely seldom less too than".split()
)
CLAUSE_ENDS = frozenset(". , ! ? ; : but and because however although though except yet".split())
FUNCTION_WORDS = frozenset(
    "the and is it was this of to for with not very you my but that are have they we be".split()
)

CONTRACTIONS = (("can't", "can not"), ("won't", "will not"), ("ain't", "is not"), ("n't", " not"))
BARE_CONTRACTIONS = frozendict(
    {
        f"{verb}nt": (verb, "not")
        for verb in "is are was were do does did has have had could would should must need".split()
    },
    cant=("can", "not"),
    cannot=("can", "not"),
    wont=("will", "not"),
    aint=("is", "not"),
)

# How "4/5" and a row of stars are spelt out.
OUT_OF, STARS = "out of", "stars"

# Found in a sentence that judges the thing reviewed, and seldom in one that tells of a trouble.
VERDICT = (
    r"\b(?:recommend(?:ed)?|stars?|out of (?:5|10|five|ten)|worth|waste of|money back|overall"
    r"|(?:love|loved|hate|hated|like|liked|enjoyed) (?:it|this|these|them)|avoid (?:it|this)"
    r"|(?:buy|use|take|order|go|come|stay|try|be) (?:\w+ ){0,3}again|never again|stay away"
    r"|(?:dis|un)?satisfied|(?:dis)?pleased|disappoint(?:ed|ing|ment)|(?:happy|unhappy) with"
    r"|thank (?:you|god)|grateful|life ?saver|godsend|miracle|(?:changed|saved) my life|useless"
    r"|(?:works?|worked|working) (?:great|well|wonders|for me)|(?:not|never) (?:work|help)(?:ed)?"
    r"|(?:best|worst) \w+ (?:i have|i ve )?ever)\b"
)

# A clause ends before a contrast. Before a joiner it ends only if the subject changes.
CONTRASTS = tuple("but however although though whereas except yet".split())
JOINERS = ("and", "while")
ABBREVIATIONS = tuple("mr mrs ms dr st vs approx".split())
# The sentences in which the teacher reads an aspect's keyword.
ASPECT_TEMPLATES = ("{}", "The {}.", "I liked the {}.", "The {} was bad.")
ENDINGS = ("s", "es", "ed", "ing")

# Before a noun: what marks a part of the thing reviewed, and what marks the whole of it.
PART_MARKS = frozenset({"the", "their", "its", "our"})
WHOLE_MARKS = frozenset({"this", "these"})
COPULAS = frozenset({"is", "are", "was", "were"})
# Nouns that stand for anything, or for the writer's own life, and so make no aspect.
VAGUE = frozenset(
    """thing way lot bit one kind sort type part piece time day night week weekend month year
    morning evening afternoon reason idea point luck sense thanks star place experience visit trip
    stay problem issue fact end rest review rating comment people person guy lady man woman kid
    child family friend wife husband son daughter life world side top bottom front back middle
    beginning start future past moment case name number amount stuff item product option choice
    result difference downside complaint customer guest
    passenger user purchase use need help work try
    quality area minute hour second money
    job market purpose deal right left""".split()
)
# What people judge in any trade, and name with verbs and adjectives as much as with nouns.
THEMES = frozendict(
    staff=("staff", "service", "employees", "manager", "rude", "friendly"),
    waiting=("wait", "waiting", "slow", "quick", "queue", "delay"),
    price=("price", "expensive", "cheap", "overpriced", "cost"),
    cleanliness=("clean", "dirty", "filthy", "spotless"),
    delivery=("delivery", "shipping", "packaging", "courier"),
)
