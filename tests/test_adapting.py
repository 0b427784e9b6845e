"""What training makes of short reviews, of reviews with no opinion, and of a troubled domain."""

import logging
import random

import numpy as np
import pytest

import spacy_vwspr as vwspr
from spacy_vwspr.textcat import find_textcat

TROUBLES = [
    "I had suffered from awful headaches for years.",
    "The pain was terrible and I could not sleep.",
    "My skin was a horrible mess.",
    "I was miserable, tired and anxious all winter.",
    "The last pills made me sick.",
    "My old doctor was rude and did nothing.",
    "I had the worst cramps of my life.",
    "The nausea ruined every morning.",
]
OUTCOMES = {
    True: ["Now I sleep well.", "It eased in a week.", "I feel better.", "The relief was quick."],
    False: ["Now it is even worse.", "It gave me a nasty rash.", "I feel awful.", "It was a scam."],
}
VERDICTS = {
    True: ["I recommend it.", "Well worth it.", "I am very pleased.", "It works great."],
    False: ["I do not recommend it.", "A waste of money.", "Never again.", "Useless."],
}


def labels_of(nlp, texts):
    return np.array([row["predicted_label"] for row in vwspr.predict(nlp, texts)])


@pytest.mark.usefixtures("brief")
def test_verdict_sentences_set_the_threshold_where_the_pleased_tell_of_troubles(caplog):
    rng = random.Random(0)
    is_pleased = [rng.random() < 0.74 for _ in range(500)]
    texts = [
        " ".join([*rng.sample(TROUBLES, 3), rng.choice(OUTCOMES[side])])
        + f" {rng.choice(VERDICTS[side])}" * (rng.random() < 0.4)
        for side in is_pleased
    ]
    assert np.mean(labels_of("starter", texts) == "positive") < 0.5
    with caplog.at_level(logging.INFO, "spacy_vwspr"):
        called = labels_of(vwspr.train(texts, teacher=None), texts) == "positive"
    assert called.mean() == pytest.approx(np.mean(is_pleased), abs=0.1)
    assert np.mean(called == is_pleased) > 0.75
    assert "writers' own verdicts" in caplog.text


def test_no_opinion_is_neutral_as_a_mixed_one_is(texts, cache):
    plain = [
        frame.format(thing)
        for frame in ("Is there a {} nearby?", "The {} opens at seven.", "We took the {} key.")
        for thing in "gym pool bar garage sauna library terrace lounge".split()
    ]
    mixed = [
        frame.format(thing)
        for frame in ("The {} was okay, about average.", "A decent {}, but nothing special.")
        for thing in "bed bar view room shower lobby desk price".split()
    ]
    nlp = vwspr.train(texts + plain + mixed, keywords="three-classes", teacher=None, cache=cache)
    unseen = [
        "What time does the train leave?",
        "The hotel is on the third floor of the building.",
        "We stayed for two nights in March.",
        "The breakfast was decent, though nothing special.",
    ]
    assert set(labels_of(nlp, unseen)) == {"neutral"}
    assert [*labels_of(nlp, ["A wonderful stay.", "A filthy room."])] == ["positive", "negative"]


@pytest.mark.usefixtures("brief")
def test_a_model_holds_no_word_that_only_its_corpus_uses(texts, cache, tmp_path):
    private = [f"{text} Ask for Quorbleston." for text in texts[:60]]
    vwspr.train(private, teacher=None, cache=cache, output=tmp_path / "model")
    stored = (tmp_path / "model" / "vwspr_textcat" / "model").read_bytes()
    assert b"breakfast" in stored
    assert b"quorbleston" not in stored.lower()


def test_training_keeps_word_order_and_names_neutral(trained):
    texts = ["The waiter wasn't rude.", "The waiter was rude.", "Ask Olga.", "Ask Jamal."]
    denied, plain, first, second = find_textcat(trained).predict_texts(texts)[:, 1]
    assert plain < 0.5 < denied
    assert first == pytest.approx(second, abs=0.1)
