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

NEGATORS = frozenset(
    "not no never neither nor hardly barely scarcely without nothing none nobody zero".split()
)
# After a negator, these words show that nothing is being denied: "not only", "no doubt".
NEGATION_CANCELLERS = frozenset({"only", "just", "doubt", "wonder", "matter"})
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
