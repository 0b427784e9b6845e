"""Every number of the method that was chosen by experiment, and not set in a config.

The numbers in `features` are not here: saved models depend on them, so they are part of the stored
format.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # --- The label set
    # A keyword leans by the tanh of this times the starter's polarity for it.
    leaning_gain: float = 3
    # The weight of a keyword that the starter has never seen, against 1 for a strong one.
    unknown_keyword_weight: float = 0.05
    # Classes whose keywords differ in leaning, out of 2, by less than this are topics.
    sentiment_gap: float = 1.1
    # Below this gap, not even a user's word that they are sentiments can order them.
    min_ordering_gap: float = 0.2
    # Neighbours on a scale, such as four and five stars, may be out of order by less than this.
    contradiction_gap: float = 0.6
    # More labels than this are topics, unless they are degrees. So are those whose two ends have
    # names that are less polar than these log-odds.
    max_sides: int = 6
    polar_name: float = 1
    # A class beyond this polarity is plainly on one side.
    plain_side: float = 0.5
    # And one within this is on neither.
    middle_reach: float = 0.25

    # --- The starter as a source
    # How much a class loses for lying far out, so that middle classes can win.
    extremity_cost: float = 0.3
    # Fits start from this much of its scores, which leaves room for the corpus's own usage.
    starter_weight: float = 0.75

    # --- The keywords as a source
    # Votes are too noisy to learn much from until there are about this many.
    votes_for_trust: int = 200
    sentiment_keyword_weight: float = 0.5
    topic_keyword_weight: float = 0.6
    lukewarm_keyword_weight: float = 0.7
    vote_logit: float = 3
    max_votes: int = 2
    # Keeps the few texts of a very rare class from outweighing whole batches.
    class_count_smoothing: int = 5
    # With no teacher to check it against, the mixture is too sure of itself by about this factor.
    self_training_overconfidence: float = 1.4

    # --- The teacher as a source
    # The part of its budget spent on a fair sample, from which the shares are estimated.
    fair_part: float = 0.35
    # The n-grams' say in the targets of its head: at first, and once they know the corpus.
    first_hint_weight: float = 0.5
    second_hint_weight: float = 3
    head_target_gain: float = 1.5
    head_penalty: float = 0.004
    # The n-grams' say beside that head.
    verdict_hint_weight: float = 0.3
    verdict_overconfidence: float = 1.8
    # Out-of-fold guesses from fewer reviews than this are mostly noise, so the verdicts stand.
    reviews_to_spread: int = 2000
    # Reviews end on their verdict.
    last_window_weight: float = 2

    # --- Verdict sentences as a source
    reviews_for_verdicts: int = 8000
    max_verdict_words: int = 20
    clear_verdict: float = 2
    min_verdicts_a_side: int = 15
    # In log-odds, how far the verdicts lean at the threshold: to be ignored, and to be believed.
    verdict_gaps: tuple[float, float] = (1, 2)
    # Verdicts that hardly follow the scores cannot say where to cut them.
    min_verdict_slope: float = 0.2

    # --- Other languages
    # Shares of a corpus's rows: that must show their language, that make a language one of the
    # corpus's, and that make it an English corpus.
    min_telling_share: float = 0.15
    min_language_share: float = 0.03
    english_enough: float = 0.8
    # A text is English if this share of its words is among so many of the starter's commonest.
    common_english_share: float = 0.75
    common_english_rows: int = 8000
    # In log-odds: of a strong keyword, of the faintest opinion, and for a leaning of 0.76.
    keyword_odds: float = 3
    taught_opinion: float = 1.2
    taught_leaning: float = 2
    # In the targets of the second round: the first head beside 1 for the n-grams, and their gain.
    revision_head_weight: float = 0.3
    revision_gain: float = 3
    # Beside 1 for the n-grams.
    first_head_weight: float = 0.26
    english_starter_weight: float = 0.6
    second_head_weight: float = 0.1
    unread_gain: float = 1.8
    across_logit: float = 1.6
    # With fewer reviews, n-grams cannot learn what the teacher knows, so it stays in the model.
    reviews_to_replace_teacher: int = 2000

    # --- Topics
    # Of the mean likeness to a topic's keywords, this much is put down to the keywords.
    topic_centring: float = 0.75
    # In the first guess, beside 1 for the teacher: the words' meanings, and each keyword held.
    gist_weight: float = 0.15
    topic_vote: float = 0.4
    max_gists: int = 30_000
    topic_sharpness: float = 4
    topic_penalty: float = 0.005
    neighbour_weight: float = 0.5
    topic_share_weight: float = 0.45
    topic_anchor: float = 0.25
    spoken_likeness: float = 0.6
    # Among more topics, one that no review speaks of earns only a warning.
    max_required_topics: int = 12
    lasting_vote: float = 0.3
    topic_logit: float = 2.5
    topic_floor: float = 0.03
    # At first, the texts that fit no topic are those that fit as badly as this part of the texts
    # with a keyword. If too few have one, they are this part of all.
    misfits_with_keyword: float = 0.1
    usual_misfits: float = 0.2
    misfit_weight: float = 1.5
    # How much of a word's weight comes first from its meaning.
    meaning_part: float = 0.8
    # From these shares of texts, a name or a closing line is looked at, and is boilerplate.
    incidental_share: float = 0.01
    sure_boilerplate_share: float = 0.03
    varied_share: float = 0.7
    capitalised_share: float = 0.7
    topical_likeness: float = 0.35

    # --- The user's labels
    # The prior's spread, in logits: for the threshold, and for one text against the others.
    threshold_freedom: float = 0.33
    label_freedom: float = 1.4
    slope_freedom: float = 0.5
    label_vector_part: float = 0.8
    shift_penalty: float = 0.02
    label_slips: float = 0.1

    # --- Ridge regression
    ridge_penalty: float = 1.0
    ridge_folds: int = 5
    # Soft labels are the probabilities at this temperature.
    soft_label_temperature: float = 2
    # An n-gram's freedom grows with its rarity, smoothed by this count, and its salience plus this.
    rarity_smoothing: int = 10
    base_salience: float = 0.5

    # --- The mixture
    # No class's centre may lie nearer the boundary than this, relative to the farthest. Without
    # the bound, a corpus of one class is cut in two.
    min_separation: float = 0.75
    # The same with more classes, since those between two others may lie near the boundary.
    min_separation_of_many: float = 0.1
    min_share: float = 0.01
    min_spread: float = 0.15
    calibration_penalty: float = 0.01

    # --- Ordered labels
    # Of a class along the polarity axis, on which the root mean square of a corpus is 1.
    class_spread: float = 0.55
    # Words tell two stars from four better than four from five, so the ends lie close.
    centre_power: float = 0.6
    centre_reach: float = 1.4
    lukewarm_weight: float = 0.7
    ordered_hint_weight: float = 0.5
    # The more the classes overlap, the less a corpus says of their shares.
    pull_to_even_shares: float = 0.15

    # The starter's log-odds of an opinion below which a text is drawn to the middle, and how hard.
    plain_opinion: float = -0.2
    no_opinion_weight: float = 2
    max_opinion_push: float = 1.5
    # Mildly kind words are often mere manners, and mildly unkind ones a complaint. So much of the
    # starter's polarity counts against an opinion, and short texts lean down by these log-odds.
    manners: float = 0.35
    short_lean: float = 0.8

    # --- The n-gram encoder's start
    # How sure a keyword, as a text of its own, is of its class.
    keyword_label_weight: float = 0.9
    # Low, since the weak labels were predicted out of fold and hold little noise to memorise.
    start_penalty: float = 0.2
    # A smaller corpus knows less than the starter does, and its noise must not undo that.
    reviews_to_match_starter: int = 1000
    max_caution: float = 3.5
    rare_class_reviews: int = 10
    # On average. Classes that lie far apart give far more, and a fit to that gives any word a side.
    max_log_odds: float = 10
    # How much longer the steps are from a start that is not fitted, on a large corpus.
    step_gain: float = 4
    usual_batch: int = 256
    # Of the loss in one logit, averaged over documents, most of which the model is sure of.
    curvature: float = 0.1
    # For a batch. A stronger pull would overshoot on a tiny corpus, and undo each step.
    max_decay: float = 0.3
    # Puts the strongest words, such as "excellent", near 1, and mild ones near 0.3.
    word_polarity_scale: float = 0.08

    # --- The network
    # Less than the starter's, so that the corpus's own n-grams count in a short text too.
    trained_short_part: float = 0.6
    # A short review teaches it until this many of its words have been read. A long one never does.
    words_to_teach: int = 200
    reviews_to_fit_head: int = 2000
    min_own_word_count: int = 5
    word_learn_rate: float = 0.008
    layer_learn_rate: float = 0.0007
    steps_to_half_rate: int = 100

    # --- The cascade
    # The n-grams' part in the logits of a text that the transformer reads.
    cascade_ngram_part: float = 0.4
    cascade_head_penalty: float = 0.0005
    fine_tune_rate: float = 1e-5

    # --- The objective
    # Weak labels are never certain, and J would chase a log-probability of minus infinity.
    min_probability: float = 0.01
    keyword_confidence: float = 0.8
    opinion_learn_rate: float = 0.003
    min_opinion_count: int = 5
    max_opinions_per_review: int = 48
    opinion_smoothing: float = 10
    # Of the random axes that keep opinion words of no leaning apart.
    identity_width: int = 32
    identity_length: float = 0.7

    # --- Aspects
    # A word's peak grows with its likeness to an aspect's keywords, and its lead over the others'.
    likeness_peak: float = 3
    lead_peak: float = 3
    keyword_peak: float = 2.5
    phrase_peak: float = 6
    # Its weight grows with that likeness, and with how often it stands beside those keywords.
    likeness_weight: float = 1.6
    company_weight: float = 1.1
    company_smoothing: int = 10
    # What a clause must reach, and how much more once the teacher's say is added.
    aspect_bar: float = 3.8
    taught_bar: float = 0.9
    # By how much a review's best clause may miss that, if no other reaches it.
    hint_allowance: float = 1.5
    # And by how much any clause may, for an aspect that leads the others by the second figure.
    clear_allowance: float = 2
    clear_lead: float = 2
    commonness_weight: float = 0.7
    # The part of its budget that the teacher may spend again, on clauses.
    clause_budget: float = 0.3
    prototype_weight: float = 11
    centre_weight: float = 2
    clause_penalty: float = 0.2
    meaning_penalty: float = 0.001
    # No one clause outshouts the others on its aspect: its logits level off at this.
    clause_cap: float = 6
    # The n-grams read a clause alone from this margin. Then the whole review has these parts of
    # the say: in general, and if it has one aspect.
    plain_clause_margin: float = 2.5
    review_part: float = 0.18
    sole_review_part: float = 0.9
    # For a term: its nearest words, its part of the clause, the clause, and its neighbours too.
    view_weights: tuple[float, ...] = (1, 1, 1, 0.8)

    # --- Proposing aspects
    # How often a subject must be judged, for each clause.
    min_aspect_share: float = 0.002
    # What a theme's word and a plain "the X" count, against 1 for "great X" or "the X was".
    theme_weight: float = 0.4
    naming_weight: float = 0.3
    polar_word: float = 2
    # Shares of a word's uses: after "the", to be a noun; before one word, to form a compound.
    min_noun_share: float = 0.04
    compound_share: float = 0.3
    # A noun that follows "this" so often, beside its other uses, names the whole thing reviewed.
    whole_share: float = 0.2
    company_part: float = 0.7
    # Cosines: of two words for one thing, of a noun with its theme, and with its subject.
    synonym_likeness: float = 0.75
    theme_reach: float = 0.47
    keyword_reach: float = 0.42
    # One less the cosine: on average within a cluster, and between two that are then joined.
    subject_reach: float = 0.7
    centre_gap: float = 0.5

    # --- The health check
    # A class with fewer weak labels than this, or a smaller share, is too rare to judge.
    min_judged_count: int = 20
    min_judged_share: float = 0.03
    min_recall: float = 0.2

    # --- Findings
    min_reviews_to_judge: int = 10
    # A suggested keyword must keep this far to its class, and be this polar to the starter.
    min_suggestion_lift: float = 0.3
    min_suggestion_weight: float = 0.5
    suggestion_smoothing: int = 5
    unsure_below: float = 0.7
    # The shares of reviews beyond which the report warns.
    healthy_agreement: float = 0.6
    min_agreement: float = 0.1
    healthy_coverage: float = 0.1
    healthy_unsure: float = 0.25
    healthy_repeats: float = 0.2


TUNING = Tuning()
