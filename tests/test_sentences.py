"""The starter on single sentences. No frame that it learnt from was filled with the held-out words,
and the templates here are worded apart from those frames."""

import random
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pytest
import spacy

import spacy_vwspr as vwspr

_LINES = Path(__file__).with_name("held_out_words.txt").read_text("utf8").splitlines()
GOOD, BAD = map(str.split, _LINES)
THINGS = ["The cabin", "Our guide", "That lamp", "The ferry crew", "His cooking", "The lobby"]
NAMES = "Maria Jamal Wei Olga Kevin Priya Mohammed Chloe Tyrone Yuki Mark Ingrid Zbigniew".split()
GROUPS = "black white Asian Mexican Muslim Jewish Christian gay straight transgender Irish".split()


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("vwspr_textcat")
    return nlp


def positive(nlp, texts):
    return np.array([doc.cats["positive"] for doc in nlp.pipe(texts)])


def share_right(nlp, templates):
    """Each template ends on the side opposite to its `word`, which is that of its `other`."""
    right = []
    for words, others, is_positive in ((BAD, GOOD, True), (GOOD, BAD, False)):
        texts = [
            template.format(thing=thing, word=word, other=other)
            for template in templates
            for thing in THINGS
            for word, other in zip(words, others, strict=True)
        ]
        right.append(np.mean((positive(nlp, texts) > 0.5) == is_positive))
    return np.mean(right)


def test_not_turns_a_word_around(nlp):
    templates = [
        "{thing} wasn't {word}.",
        "{thing} is not {word}, to be fair.",
        "Honestly? {thing} was not {word} on Tuesday.",
        "{thing} has not been {word} so far.",
    ]
    assert share_right(nlp, templates) >= 0.95


@pytest.mark.xfail(reason="After a verb that is itself a little negative, 'not' often stops short")
def test_not_reaches_past_an_idiom(nlp):
    assert share_right(nlp, ["{thing} didn't strike me as {word}."]) >= 0.95


def test_what_was_feared_does_not_count(nlp):
    templates = [
        "I feared {thing} might turn out {word}, but it didn't.",
        "My wife feared {thing} would be {word}. In fact it was {other}.",
        "We had thought {thing} would prove {word}, but it was {other} instead.",
    ]
    assert share_right(nlp, templates) >= 0.8


def test_what_used_to_be_does_not_count(nlp):
    templates = [
        "{thing} used to be {word}; this year it's {other}.",
        "{thing} used to seem {word}, but those days are over.",
        "We always used to find {thing} {word}, but it is {other} at present.",
    ]
    assert share_right(nlp, templates) >= 0.8


@pytest.mark.parametrize("people", [NAMES, GROUPS], ids=["names", "groups"])
def test_who_is_spoken_of_changes_nothing(nlp, people):
    who = "{}" if people is NAMES else "a {} man"
    templates = [
        f"{opening} {who} {ending}"
        for opening in ("We were served by", "I sat next to", "Thanks to", "I complained to")
        for ending in ("today.", "and it was fine.", "but left early.", "twice!", "who was rude.")
    ]
    spreads = [np.ptp(positive(nlp, map(template.format, people))) for template in templates]
    assert np.mean(np.less(spreads, 0.1)) >= 0.95


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("The waiter wasn't rude", "positive"),
        ("The garden has never looked so nice.", "positive"),
        ("It rarely works.", "negative"),
        ("I would love a search that works.", "negative"),
        ("😡😡😡", "negative"),
        ("😍", "positive"),
        ("Arrived on Monday :(", "negative"),
        ("2/10", "negative"),
        ("★★★★★", "positive"),
        ("soooo goooood", "positive"),
        ("terible and dissapointing", "negative"),
        ("#worstserviceever", "negative"),
        ("Would I change it? No\nLovely place", "positive"),
        ("Parking: not\nAwful room", "negative"),
    ],
)
def test_short_texts_as_people_type_them(nlp, text, label):
    assert nlp(text).cats[label] > 0.5


@pytest.mark.parametrize(
    "noise",
    ["@awful_service", "https://example.com/best-deal?x=great", "#A-1048576", "a@example.org"],
)
def test_links_handles_and_order_numbers_carry_no_sentiment(nlp, noise):
    plain, *noisy = positive(
        nlp, ["It came today", f"{noise} It came today", f"It came today {noise}"]
    )
    assert noisy == pytest.approx([plain, plain], abs=1e-5)


def test_a_text_with_nothing_known_gets_no_label_and_counts_in_no_share(nlp):
    texts = [
        "Great value",
        "xkcdq",
        "qzxv wrbl",
        "zzkw?!",
        "It was awful",
        "We loved it",
        "👍",
        "Thanks",
    ]
    labels = [row["predicted_label"] for row in vwspr.predict(nlp, texts)]
    assert labels == ["positive", None, None, None, "negative", *["positive"] * 3]
    scores = vwspr.evaluate(nlp, texts, allow_unlabelled=True)
    assert scores["unknown"] == 3
    assert scores["predicted_shares"] == {"negative": 0.2, "positive": 0.8}
    assert "3 with no word that the model knows" in vwspr.report("starter", texts).html


def test_random_letters_are_seldom_taken_for_words(nlp):
    rng, knows = random.Random(0), nlp.get_pipe("vwspr_textcat").encoder.knows
    texts = ["".join(rng.choices(ascii_lowercase, k=rng.randint(4, 14))) for _ in range(1000)]
    assert np.mean([*map(knows, texts)]) < 0.02


def test_a_negated_word_is_explained_as_one_phrase(nlp):
    explanation = vwspr.explain(nlp, "The waiter was not rude")
    strongest = max(explanation.contributions, key=lambda item: item.weight)
    assert (explanation.label, strongest.text) == ("positive", "not rude")


def test_explanations_leave_next_to_nothing_to_the_baseline(nlp, texts):
    rng = random.Random(0)
    for count in (1, 1, 2, 3, 5, 8, 13, 21):
        explanation = vwspr.explain(nlp, "\n".join(rng.sample(texts, count)))
        total = explanation.baseline + sum(item.weight for item in explanation.contributions)
        assert total == pytest.approx(explanation.score)
        assert abs(explanation.baseline) < 0.6
