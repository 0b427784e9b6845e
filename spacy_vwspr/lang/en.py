"""English, as data. The word lists are model-written.

Saved models depend on the negators, the clause ends and the contractions.
"""

from .language import Language, words

PARSER = "en_core_web_sm"
TEACHER = "intfloat/e5-small-v2"
TEACHER_REVISION = "ffb93f3bd4047442299a41ebb6fa998a38507c52"
# Of several topics with no keywords, the one with such a name takes what fits none.
CATCH_ALLS = words(
    "other others misc none rest autre autres andere sonstiges otro otros outro outros altro overig"
)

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
# Common in English, and in none of the languages near it.
FUNCTION_WORDS = frozenset(words("the and it this with not very you my but that are they would"))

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

LANGUAGE = Language(
    "en",
    "English",
    teacher=TEACHER,
    parser=PARSER,
    parser_licence="MIT",
    grammar="clearnlp",
    keywords=(
        words("great excellent amazing wonderful perfect best"),
        words("good nice solid enjoyable"),
        words("okay average mediocre decent so_so"),
        words("disappointing disappointed poor boring"),
        words("terrible awful horrible worst bad"),
    ),
    templates=("It was {}.", "This is {}.", "{}!", "My review: {}.", "Overall it is really {}."),
    topic_templates=("{}", "This is about {}.", "Topic: {}"),
    aspect_templates=("{}", "The {}.", "I liked the {}.", "The {} was bad."),
    negators=tuple(sorted(NEGATORS)),
    cancellers=tuple(sorted(NEGATION_CANCELLERS)),
    contrasts=words("but however although though whereas except yet"),
    joiners=words("and while"),
    abbreviations=words("mr mrs ms dr st vs approx"),
    liking_verbs=words("like dislike love hate"),
    sense_verbs=words("seem look feel smell taste"),
    endings=words("s es ed ing"),
    part_marks=words("the their its our"),
    whole_marks=words("this these"),
    copulas=words("is are was were"),
    vague=words(
        """thing way lot bit one kind sort type part piece time day night week weekend month year
        morning evening afternoon reason idea point luck sense thanks star place experience visit
        trip stay problem issue fact end rest review rating comment people person guy lady man
        woman kid child family friend wife husband son daughter life world side top bottom front
        back middle beginning start future past moment case name number amount stuff item product
        option choice result difference downside complaint customer guest passenger user purchase
        use need help work try quality area minute hour second money job market purpose deal
        right left"""
    ),
    themes=frozendict(
        staff=words("staff service employees manager rude friendly"),
        waiting=words("wait waiting slow quick queue delay"),
        price=words("price expensive cheap overpriced cost"),
        cleanliness=words("clean dirty filthy spotless"),
        delivery=words("delivery shipping packaging courier"),
    ),
)
